"""Fits a value to its property's datatype, and finds the datatype that values have."""

import re
from collections.abc import Iterable
from typing import Any, Literal

from ontokeep.governance.limits import broken_limit
from ontokeep.model.dates import parse_moment
from ontokeep.model.ontology import Datatype, Property

DateOrder = Literal["dmy", "mdy"] | None

_TRUTHS = {"true": True, "yes": True, "false": False, "no": False}
_NUMBER = re.compile(r"[+-]?([0-9]{1,30}(\.[0-9]*)?|\.[0-9]+)([eE][+-]?[0-9]{1,2})?")
_JSON_DATATYPES: dict[type, Datatype] = {bool: "boolean", int: "integer", float: "float", str: "string"}


def fitted(value: Any, definition: Property, order: DateOrder = None) -> Any:
    """The value in the property's datatype, where that loses nothing. Raises ValueError with the cause otherwise."""
    if definition.many:
        return [_fitted_one(one, definition, order) for one in (value if isinstance(value, list) else [value])]
    return _fitted_one(value, definition, order)


def _fitted_one(value: Any, definition: Property, order: DateOrder) -> Any:
    value = _converted(value, definition.datatype, order)
    if definition.has_limits and (fault := broken_limit(value, definition)):
        raise ValueError(fault)
    if not definition.values or value in definition.values:
        return value
    for allowed in definition.values:
        if str(allowed).casefold() == str(value).strip().casefold():
            return allowed
    raise ValueError("it is not one of the allowed values")


def _converted(value: Any, datatype: Datatype, order: DateOrder) -> Any:
    if datatype in ("any", "point"):
        return value
    if datatype == "boolean":
        if str(value).strip().casefold() in _TRUTHS:
            return _TRUTHS[str(value).strip().casefold()]
    elif isinstance(value, bool | list | dict) or value is None:
        pass
    elif datatype in ("date", "datetime"):
        return parse_moment(value, order)
    elif datatype not in ("integer", "float"):
        return str(value)
    elif not isinstance(value, str) or _NUMBER.fullmatch(value.strip()):
        number = value if not isinstance(value, str) else int(value) if value.strip("+- ").isdigit() else float(value)
        if datatype == "float":
            return float(number)
        if number == int(number):
            return int(number)
    raise ValueError(f"it is not of the datatype {datatype}")


def datatype_of(values: Iterable[Any]) -> tuple[Datatype, bool]:
    """The narrowest datatype that holds every value unchanged, and whether they are all lists of it."""
    values = list(values)
    many = all(isinstance(value, list) for value in values)
    found = {_JSON_DATATYPES.get(type(one), "any") for value in values for one in (value if many else [value])}
    if found == {"integer", "float"}:
        return "float", many
    return (found.pop(), many) if len(found) == 1 and found != {"any"} else ("any", False)
