"""Joins the fields of rows, and tells what an extractor has added to a joined row or taken from it."""

from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import Any

import msgspec

from ontokeep.model.cleaning import Row
from ontokeep.model.names import is_placeholder
from ontokeep.targets.elements import is_empty

_encoded = msgspec.msgpack.Encoder(order="sorted").encode


def same(one: object, other: object) -> bool:
    """Unlike `==`, it takes NaN to be equal to itself."""
    return one == other or (one is not None and other is not None and _encoded(one) == _encoded(other))


def distinct(parts: Iterable[Any]) -> list[Any]:
    return list({_hashable(part): part for part in parts}.values())


def without(parts: Iterable[Any], others: Iterable[Any]) -> list[Any]:
    known = set(map(_hashable, others))
    return [part for part in parts if _hashable(part) not in known]


def free_key(key: str, taken: Container[str]) -> str:
    """The key, with a number after it if another row has it already."""
    return next(free for n in count() if (free := f"{key} {n}" if n else key) not in taken)


def _like_the_first(parts: list[Any]) -> list[Any]:
    """Neo4j cannot store a list of mixed datatypes."""
    return [part for part in parts if type(part) is type(parts[0])]


def _hashable(part: Any) -> Any:
    return tuple(part) if isinstance(part, list) else part


@dataclass(frozen=True)
class Fields:
    """How a table's fields join. A field that is not named here keeps the first row's value, if that has one."""

    joined: Mapping[str, str] = field(default_factory=dict)
    """Texts of several parts, each with what stands between the parts."""
    lists: Sequence[str] = ()
    sums: Sequence[str] = ()
    counts: Mapping[str, str] = field(default_factory=dict)
    """Fields that hold the length of a list, each with that list."""
    own: Sequence[str] = ()
    """Fields that identify a row, and so never pass to another."""
    origin: str = ""
    """The field that names the chunks which a row rests on."""
    type: str = ""
    """The field that has a node's type. A placeholder there, such as `UNKNOWN`, gives way to another row's type."""

    def parts(self, row: Row, name: str) -> list[Any]:
        value = row.get(name)
        if isinstance(value, list):
            return value
        return (
            [part for part in value.split(self.joined[name]) if part]
            if isinstance(value, str) and name in self.joined
            else []
        )

    def with_parts(self, row: Row, parts: Mapping[str, list[Any]]) -> Row:
        """Fields whose parts are the same stay exactly as they are."""
        new = {name: own for name, own in parts.items() if own != self.parts(row, name)}
        texts = {
            name: self.joined[name].join(own)
            for name, own in new.items()
            if name in self.joined and not isinstance(row.get(name), list)
        }
        return row | new | texts | {name: len(new[of]) for name, of in self.counts.items() if of in new and name in row}

    def many(self, *rows: Row) -> list[str]:
        """The fields of several parts that any of the rows has."""
        return [name for name in (*self.joined, *self.lists) if any(self.parts(row, name) for row in rows)]

    def combined(self, rows: Sequence[Row]) -> Row:
        """Each field keeps the datatype that it has in the first row, since in Neo4j the others may differ."""
        if len(rows) == 1:
            return rows[0]
        first = dict(rows[0])
        for row in rows[1:]:
            first |= {
                name: one
                for name, one in row.items()
                if is_empty(first.get(name)) and one is not None and name not in self.own
            }
        types = (row.get(self.type) for row in rows)
        if known := next((one for one in types if isinstance(one, str) and not is_placeholder(one)), None):
            first[self.type] = known
        for name in self.sums:
            if numbers := [row[name] for row in rows if isinstance(row.get(name), int | float)]:
                first[name] = sum(numbers)
        parts = {
            name: _like_the_first(distinct(part for row in rows for part in self.parts(row, name)))
            for name in self.many(*rows)
            if name not in self.own and isinstance(first.get(name), str | list if name in self.joined else list)
        }
        return self.with_parts(first, parts)

    def rebased(self, originals: Sequence[Row], written: Row, now: Row) -> list[Row]:
        """The originals with what the extractor did to the written row. What it added belongs to the first."""
        special = {*self.many(written, now), *self.sums, *self.counts}
        edits = {n: now.get(n) for n in {*written, *now} - special if not same(now.get(n), written.get(n))}
        first = {name: one for name, one in (originals[0] | edits).items() if name in now or name not in edits}
        added = {name: without(self.parts(now, name), self.parts(written, name)) for name in self.many(now)}
        rows = [self.with_parts(first, {n: distinct([*self.parts(first, n), *own]) for n, own in added.items()})]
        rows += map(dict, originals[1:])
        for name in self.sums:
            was, new = sum(row[name] for row in rows if isinstance(row.get(name), int | float)), now.get(name)
            if isinstance(written.get(name), int | float) and isinstance(new, int | float) and was != new:
                if new > was:
                    rows[0][name] = (rows[0].get(name) or 0) + new - was
                for row in rows if new < was else ():
                    row |= {name: row[name] * new / was} if row.get(name) else {}
        return rows

    def emptied(self, row: Row) -> Row:
        """The row with no parts and no sums."""
        zeros = {name: 0 * row[name] for name in self.sums if isinstance(row.get(name), int | float)}
        return self.with_parts(row, {name: [] for name in self.many(row)}) | zeros

    def covers(self, row: Row, other: Row) -> bool:
        """Whether the row rests on all that the other does, so that it is the same row written again."""
        origins = self.parts(other, self.origin)
        return same(row, other) or (bool(origins) and not without(origins, self.parts(row, self.origin)))
