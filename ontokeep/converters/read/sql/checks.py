"""Reads a CHECK constraint as a value set, or as limits on single columns."""

import re
from collections.abc import Iterator

import sqlglot
from sqlglot import exp
from sqlglot.errors import SqlglotError

from ontokeep.converters.read.sql.catalog import Catalog, Table
from ontokeep.model.ontology import Scalar

_BOUNDS = {exp.GTE: "minimum", exp.LTE: "maximum", exp.GT: "exclusive_minimum", exp.LT: "exclusive_maximum"}
_TURNED: dict[type, type] = {exp.GTE: exp.LTE, exp.LTE: exp.GTE, exp.GT: exp.LT, exp.LT: exp.GT}
_LENGTHS: dict[type, list[tuple[str, int]]] = {
    exp.GTE: [("min_length", 0)],
    exp.GT: [("min_length", 1)],
    exp.LTE: [("max_length", 0)],
    exp.LT: [("max_length", -1)],
    exp.EQ: [("min_length", 0), ("max_length", 0)],
}


def add_check(sql: str, name: str, table: Table, catalog: Catalog, dialect: str) -> None:
    """`name` is the constraint's, by which a later statement may drop it."""
    try:
        test = sqlglot.parse_one(sql, read="postgres" if "~" in sql else dialect).unnest()
        parts = list(test.flatten()) if isinstance(test, exp.And) else [test]
    except SqlglotError:
        parts = [exp.Null()]
    for part in parts:
        keys = {column.name.casefold() for column in part.find_all(exp.Column)}
        key = keys.pop() if len(keys) == 1 else ""
        # A domain calls its value VALUE.
        column = table.columns.get(key) or (table.columns.get(table.name.casefold()) if key == "value" else None)
        if column and (allowed := _allowed_values(part)):
            column.values = allowed
        elif column and (limits := list(_limits(part.unnest(), dialect))):
            constraint = (name or f"{table.name}_{column.name}_check").casefold()
            column.limits += tuple((constraint, limit, value) for limit, value in limits)
        else:
            place = f"{table.name} {' '.join(sql.split())[:60]}"
            catalog.draft.lose(place, "a CHECK that is no list, bound or pattern of one column has no place in the COM")


def _limits(test: exp.Expr, dialect: str) -> Iterator[tuple[str, Scalar]]:
    if isinstance(test, exp.Between):
        halves = (exp.GTE, "low"), (exp.LTE, "high")
        found = [list(_limits(kind(this=test.this, expression=test.args[end]), dialect)) for kind, end in halves]
        yield from (found[0] + found[1] if all(found) else ())
        return
    if not isinstance(test, exp.Binary) or test.args.get("negate"):
        return
    kind, subject, value = type(test), _bare(test.left), _literal(test.right)
    if value is None and kind in _TURNED:
        kind, subject, value = _TURNED[kind], _bare(test.right), _literal(test.left)
    if isinstance(subject, exp.Length) and isinstance(_bare(subject.this), exp.Column) and isinstance(value, int):
        yield from ((limit, value + step) for limit, step in _LENGTHS.get(kind, ()))
    elif not isinstance(subject, exp.Column) or value is None:
        return
    elif kind in _BOUNDS and (not isinstance(value, str) or re.match(r"\d{4}-\d\d", value)):
        yield _BOUNDS[kind], value
    elif kind in (exp.RegexpLike, exp.RegexpILike) and not test.args.get("flag"):
        yield "pattern", f"(?i){value}" if kind is exp.RegexpILike or dialect == "mysql" else value
    elif kind in (exp.Like, exp.ILike) and not re.search(r"[\[\\]", str(value)):
        # Whether LIKE minds case depends on the collation, so the pattern does not.
        wild = {"%": ".*", "_": "."}
        yield "pattern", f"(?is)^{''.join(wild.get(c) or re.escape(c) for c in str(value))}$"


def _allowed_values(test: exp.Expr) -> list[Scalar]:
    """The values of `c IN (...)`, or of what PostgreSQL and SQL Server rewrite that to."""
    test = test.unnest()
    if isinstance(test, exp.Or):
        left, right = _allowed_values(test.left), _allowed_values(test.right)
        return left + right if left and right else []
    if isinstance(test, exp.In):
        members = test.expressions
    elif isinstance(test, exp.EQ):
        array = test.right.find(exp.Array) if isinstance(test.right, exp.Any) else None
        members = array.expressions if array else [test.right]
    else:
        return []
    values = [value for member in members if (value := _literal(member)) is not None]
    return values if isinstance(_bare(test.this), exp.Column) and len(values) == len(members) else []


def _bare(node: exp.Expr) -> exp.Expr:
    while isinstance(node, exp.Cast | exp.Paren):
        node = node.this
    return node


def _literal(node: exp.Expr) -> Scalar | None:
    node = _bare(node)
    if isinstance(node, exp.Neg):
        return -value if isinstance(value := _literal(node.this), int | float) else None
    if not isinstance(node, exp.Literal | exp.National):
        return None
    return node.name if not node.is_number else int(node.name) if node.is_int else float(node.name)
