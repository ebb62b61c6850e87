"""Values as text, and values that say nothing."""

import re

_PLACEHOLDER = re.compile(
    r"n/?a|nan|nil|none|null|undefined|unknown|unspecified|tbd|[-?.]*"
    r"|not (?:applicable|available|given|known|mentioned|provided|specified|stated)"
)


def value_text(value: object) -> str:
    """`3.0` gives `3`, since a table has text where JSON has a number."""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def folded_value(value: object) -> str:
    """Equal for values that differ only in case, in outer spaces, or in being a number."""
    return value_text(value).strip().casefold()


def is_blank(value: object) -> bool:
    return value is None or value == [] or value == {} or (isinstance(value, str) and not value.strip())


def says_nothing(value: object) -> bool:
    """Whether a value is blank, or only says that there is none."""
    return is_blank(value) or (isinstance(value, str) and bool(_PLACEHOLDER.fullmatch(value.strip(" .").casefold())))
