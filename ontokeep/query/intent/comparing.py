"""Checks a comparison, and gives its value the datatype of what it is compared with."""

from collections.abc import Callable, Mapping

from pydantic import TypeAdapter

from ontokeep.model import projection
from ontokeep.model.dates import after, instant, parse_moment
from ontokeep.model.errors import did_you_mean
from ontokeep.model.ontology import Scalar
from ontokeep.query.intent.language import Comparison, Operator
from ontokeep.query.intent.plan import Compare, Junction, Negation, Term, Test, refusal
from ontokeep.query.intent.terms import MOMENTS, NUMBERS, ORDERED, built_in, described

Spellings = Callable[[str], Mapping[str, bool]]
"""The spellings in the graph that a name may mean, each with whether it may be an alias of its entity."""

_ON_TEXT = ("contains", "starts_with", "ends_with")
_LONG = range(-(1 << 63), 1 << 63)
_WIDTHS = {"date": len("2020-06-30"), "datetime": len("2020-06-30T12:00:00Z")}


def compared(term: Term, other: Term | None, comparison: Comparison, spellings: Spellings, place: str) -> Test:
    op, value = comparison.op, comparison.value
    if term.aggregate == "collect":
        raise refusal(place, "a collected list cannot be tested", "Test its count, or use 'exists'.")
    if op in ("is_null", "not_null"):
        return Compare(term, "not_null") if op == "not_null" else Negation(Compare(term, "not_null"))
    if (value is None) == (other is None):
        raise refusal(place, f"'{op}' needs either a value or an other")
    if term.many and op in ("contains", "neq"):  # of a list, these say whether it has the element
        held = compared(term, other, comparison.model_copy(update={"op": "eq"}), spellings, place)
        return held if op == "contains" else _present_and_not(term, held)
    kinds = {"string", "any"} if op in _ON_TEXT else {term.datatype} if op in ("eq", "neq", "in") else ORDERED
    if term.datatype not in kinds:
        raise refusal(place, f"'{op}' does not apply to {described(term)}")
    if other is not None:
        pair = {term.datatype, other.datatype}
        alike = len(pair) == 1 or pair <= NUMBERS or ("any" in pair and pair.isdisjoint({"entity", "fact"}))
        if other.many or op == "in" or not alike:
            raise refusal(place, f"'{op}' cannot compare {described(term)} with {described(other)}")
        return Compare(term, op, other)
    if term.datatype in ("entity", "fact"):
        raise refusal(place, f"{described(term)} cannot be compared with a value", "Name a property.")
    if isinstance(value, tuple) != (op == "in"):
        raise refusal(place, "'in' takes a list, and no other op does")
    given = value if isinstance(value, tuple) else (value,)
    values = tuple(_typed(term, op, one, place) for one in given if one is not None)
    is_name = term.built_in and term.key == projection.NAME and not (term.apply or term.aggregate)
    if is_name and op in ("eq", "neq", "in") and values:
        called = _called(term, [str(one) for one in values], spellings)
        return _present_and_not(term, called) if op == "neq" else called
    if term.datatype in MOMENTS and values:
        return Junction("or", tuple(_dated(term, "eq" if op == "in" else op, str(one)) for one in values))
    return Compare(term, op, values if op == "in" else values[0])


def _called(name: Term, texts: list[str], spellings: Spellings) -> Test:
    """The aliases are searched only where they matter, since no index serves that."""
    known = {spelling: alias for text in texts for spelling, alias in (spellings(text) or {text: False}).items()}
    if any(known.values()):
        aliases = built_in(name, projection.ALIASES)
        return Junction("or", (Compare(name, "in", tuple(known)), Compare(aliases, "in", tuple(known))))
    return Compare(name, "in", tuple(known)) if len(known) > 1 else Compare(name, "eq", next(iter(known)))


def _present_and_not(term: Term, test: Test) -> Test:
    return Junction("and", (Compare(term, "not_null"), Negation(test)))


def _typed(term: Term, op: Operator, value: Scalar, place: str) -> Scalar:
    kind = "string" if op in _ON_TEXT else term.datatype
    try:
        if kind in MOMENTS:
            value = parse_moment(value)
        elif kind == "boolean":
            value = TypeAdapter(bool).validate_python(value)
        elif kind != "any" and isinstance(value, bool):
            raise ValueError
        elif kind == "string":
            value = str(value)
        elif kind in NUMBERS:
            value = TypeAdapter[int | float](int | float, config={"allow_inf_nan": False}).validate_python(value)
        if isinstance(value, int) and value not in _LONG:
            raise ValueError
    except ValueError:
        remedy = "Write it as 2020, 2020-06 or 2020-06-30." if kind in MOMENTS else ""
        raise refusal(place, f"{value!r} is no value for {described(term)}", remedy) from None
    allowed = term.definition.values if term.definition and not (term.apply or term.math or term.aggregate) else ()
    if allowed and op in ("eq", "neq", "in") and kind not in MOMENTS and value not in allowed:
        remedy = did_you_mean(str(value), map(str, allowed)) or f"It is one of {', '.join(map(repr, allowed[:20]))}."
        raise refusal(place, f"'{term.key}' is never {value!r}", remedy)
    return value


def _dated(term: Term, op: Operator, moment: str) -> Test:
    """A year or a month stands for all of it: `eq 1990` is any day of that year, and `gt 1990` is from 1991 on."""
    width = _WIDTHS[term.datatype]
    if len(moment) >= width:
        return Compare(term, op, moment[:width])
    start, end = instant(moment)[:width], min(after(moment), "9999-12-31T23:59:59Z")[:width]
    early, begun = Compare(term, "lt", start), Compare(term, "gte", start)
    unended, late = Compare(term, "lt", end), Compare(term, "gte", end)
    tests: dict[str, Test] = {"lt": early, "gte": begun, "lte": unended, "gt": late}
    return (tests | {"eq": Junction("and", (begun, unended)), "neq": Junction("or", (early, late))})[op]
