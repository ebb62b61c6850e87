"""The Intent: what a question asks of a graph, as data. `ontokeep query compile --help` defines its meaning."""

import re
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, ConfigDict, Discriminator, Field, Tag, model_validator

from ontokeep.model.json import Json
from ontokeep.model.ontology import Scalar
from ontokeep.model.validation import Strict

Aggregate = Literal["count", "sum", "avg", "min", "max", "collect"]
Function = Literal["number", "size", "lower", "year"]
Operator = Literal[
    "eq", "neq", "lt", "lte", "gt", "gte", "in", "contains", "starts_with", "ends_with", "is_null", "not_null"
]
Arithmetic = Literal["plus", "minus", "times", "over"]
Number = Annotated[int, Field(gt=-(1 << 63), lt=1 << 63)] | float
_Count = Annotated[int, Field(ge=0, lt=1 << 32)]
_MOST_STEPS, _MOST_BITS = 12, 1024
_SURROGATE = re.compile(r"[\ud800-\udfff]")


class _Part(Strict):
    model_config = ConfigDict(validate_by_name=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _refuse_what_no_query_can_hold(cls, data: Any) -> Any:
        for key, value in data.items() if isinstance(data, dict) else ():
            for one in (key, *(value if isinstance(value, list | tuple) else [value])):
                if isinstance(one, str) and _SURROGATE.search(one):
                    raise ValueError(f"{key!a} holds half of a character")
                if isinstance(one, int) and one.bit_length() > _MOST_BITS:
                    raise ValueError(f"{key!a} holds too large a number")
        return data


class Node(_Part):
    type: str | None = Field(default=None, alias="class")
    """It may be left out where the alias is already known."""
    alias: str


class Step(_Part):
    origin: str | None = Field(default=None, alias="from")
    """An earlier alias, to branch from. By default, where the last step ended."""
    relationship: str
    direction: Literal["out", "in", "both"] = "out"
    to: Node
    alias: str | None = None
    """Names the fact, to use its properties."""
    min_hops: _Count | None = None
    max_hops: _Count | None = None


class Value(_Part):
    alias: str
    property: str | None = None
    apply: Function | None = None
    math: "Math | None" = None
    aggregate: Aggregate | None = None
    distinct: bool = False


class Math(_Part):
    op: Arithmetic
    value: Number | None = None
    other: Value | None = None


class Comparison(Value):
    op: Operator
    value: Scalar | tuple[Scalar, ...] | None = None
    other: Value | None = None
    """Compared with in place of `value`."""

    @model_validator(mode="before")
    @classmethod
    def _null_is_a_missing_value(cls, data: Any) -> Any:
        if isinstance(data, dict) and data.get("value", "") is None and data.get("other") is None:
            return data | {"op": {"eq": "is_null", "neq": "not_null"}.get(str(data.get("op")), data.get("op"))}
        return data


class And(_Part):
    parts: tuple["Condition", ...] = Field(alias="and", min_length=1)


class Or(_Part):
    parts: tuple["Condition", ...] = Field(alias="or", min_length=1)


class Not(_Part):
    part: "Condition" = Field(alias="not")


class Exists(_Part):
    exists: "Pattern"


_KEYS: dict[type, str] = {And: "and", Or: "or", Not: "not", Exists: "exists"}


def _kind(condition: Any) -> str:
    if isinstance(condition, dict):
        return next((key for key in _KEYS.values() if key in condition), "comparison")
    return _KEYS.get(type(condition), "comparison")


Condition = Annotated[
    Annotated[Comparison, Tag("comparison")]
    | Annotated[And, Tag("and")]
    | Annotated[Or, Tag("or")]
    | Annotated[Not, Tag("not")]
    | Annotated[Exists, Tag("exists")],
    Discriminator(_kind),
]


class Pattern(_Part):
    start: Node
    traverse: tuple[Step, ...] = Field(default=(), max_length=_MOST_STEPS)
    filter: tuple[Condition, ...] = ()


class Column(Value):
    as_name: str | None = None


class Order(Value):
    descending: bool = False


def _several(order: Any) -> Any:
    return [order] if isinstance(order, dict | Order) else () if order is None else order


class Intent(Pattern):
    """A pattern in the graph, and the table to make of its matches."""

    not_exists: tuple[Pattern, ...] = ()
    optional: tuple[Pattern, ...] | bool = False
    """Parts that may be missing. `true` makes all of `traverse` one such part."""
    columns: tuple[Column, ...] = Field(alias="return", min_length=1)
    group_by: tuple[Value, ...] = ()
    """What to group by besides the columns that are not aggregates."""
    having: tuple[Condition, ...] = ()
    distinct: bool = False
    order_by: Annotated[tuple[Order, ...], BeforeValidator(_several)] = ()
    skip: _Count | None = None
    limit: _Count | None = None
    at: str | None = None
    """The year, month, day or instant at some time of which each fact holds, or `any`. By default, now."""

    def to_json(self) -> Json:
        return self.model_dump(mode="json", by_alias=True, exclude_defaults=True)
