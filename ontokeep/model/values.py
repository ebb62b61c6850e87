"""Values that say nothing."""

import re

_PLACEHOLDER = re.compile(
    r"n/?a|nan|nil|none|null|undefined|unknown|unspecified|tbd|[-?.]*"
    r"|not (?:applicable|available|given|known|mentioned|provided|specified|stated)"
)


def is_blank(value: object) -> bool:
    return value is None or value == [] or value == {} or (isinstance(value, str) and not value.strip())


def says_nothing(value: object) -> bool:
    """Whether a value is blank, or only says that there is none."""
    return is_blank(value) or (isinstance(value, str) and bool(_PLACEHOLDER.fullmatch(value.strip(" .").casefold())))
