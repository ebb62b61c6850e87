"""The limits that a schema sets on a property's values, and on the number of a relation's facts."""

from typing import Annotated, Any

from pydantic import BeforeValidator, NonNegativeInt, field_validator

from ontokeep.model.validation import Strict

Bound = Annotated[int | float | str | None, BeforeValidator(lambda v: v.isoformat() if hasattr(v, "isoformat") else v)]
"""A number, or a date or time in ISO 8601."""


class Limits(Strict):
    """Each holds for every value of a list, except the two counts."""

    pattern: str | None = None
    """A regular expression that must match somewhere in the value. Anchor it with `^` and `$`."""
    minimum: Bound = None
    maximum: Bound = None
    exclusive_minimum: Bound = None
    exclusive_maximum: Bound = None
    min_length: NonNegativeInt | None = None
    max_length: NonNegativeInt | None = None
    min_count: NonNegativeInt | None = None
    """The fewest values in a list that is there at all."""
    max_count: NonNegativeInt | None = None

    @field_validator("pattern")
    @classmethod
    def _compiles(cls, pattern: str | None) -> str | None:
        if pattern is not None and (fault := pattern_fault(pattern)):
            raise ValueError(f"it is no regular expression: {fault}")
        return pattern

    @property
    def limits(self) -> dict[str, Any]:
        """The limits that are set."""
        return {name: value for name in LIMITS if (value := self.__dict__[name]) is not None}

    @property
    def has_limits(self) -> bool:
        """Quick, since admission asks for every value. A limit that was never given is not set."""
        return not self.__pydantic_fields_set__.isdisjoint(_LIMIT_NAMES)


LOWER_LIMITS = ("minimum", "exclusive_minimum", "min_length", "min_count")
UPPER_LIMITS = ("maximum", "exclusive_maximum", "max_length", "max_count")
LIMITS = ("pattern", *LOWER_LIMITS, *UPPER_LIMITS)
_LIMIT_NAMES = frozenset(LIMITS)


class Cardinality(Strict):
    """How many entities a relation may lead to from an entity of a type."""

    type: str
    to: str = "Thing"
    """Only the entities of this type are counted."""
    min: NonNegativeInt = 0
    max: NonNegativeInt | None = None

    def between(self, type: str, to: str) -> "Cardinality":
        return self.model_copy(update={"type": type, "to": to})

    def __str__(self) -> str:
        counts = [f"at least {self.min}"] * bool(self.min) + [f"at most {self.max}"] * (self.max is not None)
        return f"{' and '.join(counts) or 'any number'}{f' {self.to}' * (self.to != 'Thing')} for each {self.type}"


def pattern_fault(pattern: str) -> str:
    import regex  # unlike `re`, it knows the `\p{L}` of XML Schema and JavaScript

    try:
        regex.compile(pattern)
    except regex.error as error:
        return str(error)
    return ""


def is_tighter(limit: str, new: Any, old: Any) -> bool:
    """Whether the limit at `new` may refuse a value that it let in at `old`. None is no limit."""
    if new is None or old is None or new == old:
        return new is not None and old is None
    if limit == "pattern" or isinstance(new, str) != isinstance(old, str):
        return True
    return bool(new > old if limit in LOWER_LIMITS else new < old)
