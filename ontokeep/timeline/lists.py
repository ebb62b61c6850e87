"""The value that is shown for a property that has many."""

from collections.abc import Iterable
from typing import Any

import msgspec

from ontokeep.model.claims import Fact


def joined_lists(shown: Fact, facts: Iterable[Fact]) -> list[Any]:
    """Lists that hold until the same time are no rivals: each source knows some of the values."""
    members: dict[bytes, Any] = {}
    for text in (shown.value, *sorted(fact.value for fact in facts if fact.valid_to == shown.valid_to)):
        values = msgspec.json.decode(text)
        members |= {msgspec.json.encode(one): one for one in (values if isinstance(values, list) else [values])}
    return list(members.values())
