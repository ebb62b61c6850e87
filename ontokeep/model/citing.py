"""Short names for sources, where text is paid for by the token."""

import re

_HASH = re.compile(r"([0-9a-f]{8})[0-9a-f]{24,}")


def short_source(source: str) -> str:
    """A chunk that is named by a hash is cited by the start of it."""
    return _HASH.sub(r"\1", source)
