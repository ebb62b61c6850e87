"""What a whole batch shows of its properties. Each partition counts its own units, and the counts are added up."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ontokeep.model.hashing import key_of
from ontokeep.partitions.arrays import distinct, recur, starts
from ontokeep.partitions.columns import Ints, ints, keys_of
from ontokeep.resolution import rows
from ontokeep.resolution.key_values import is_a_code, void_values
from ontokeep.resolution.properties import PropertyOdds, Values, agreements
from ontokeep.resolution.units import Unit


class Census(NamedTuple):
    """Of one partition. Texts are held by their keys."""

    agreements: Counter[tuple[str, bool]]
    """How often two records that share a rare name agree on a property, and how often they do not."""
    values: dict[str, Ints]
    """Each unit's, by property."""
    cells: Ints
    """A row for each value of each row of a table: its column, the value, and whether that could be a code."""
    key_values: Counter[tuple[str, bool]]
    """How many distinct values of each declared key are codes, and how many are not."""


@dataclass(frozen=True)
class Properties:
    odds: PropertyOdds
    code_columns: frozenset[int]
    """The columns in which each row has a code of its own."""
    coded_keys: frozenset[str]
    """The declared keys whose values are mostly codes."""

    def settle(self, units: Sequence[Unit]) -> None:
        """Sets aside the keys that identify nothing, and gives each row of a table its id."""
        void = void_values(((key, unit.name) for unit in units for key in unit.keys), self.coded_keys)
        for unit in units if void else ():
            unit.void_keys = tuple(key for key in unit.keys if key in void)
            unit.keys = tuple(key for key in unit.keys if key not in void)
        for unit in _rows(units):
            first = unit.first
            codes = (value for name, value in unit.values if self._has_codes(first.source, name))
            unit.row = first.row or next(codes, "") or (f"record {first.id}" if first.master else "")

    def _has_codes(self, source: str, name: str) -> bool:
        return any(_column(source, name, stored) in self.code_columns for stored in (False, True))


def census_of(units: Sequence[Unit]) -> Census:
    values: dict[str, list[str]] = defaultdict(list)
    for unit in units:
        for name, value in unit.values:
            values[name].append(value)
    listed = _rows(units)
    one_for_each_entity = {unit.first.entity: unit for unit in listed if unit.stored}.values()
    cells = [
        (_column(unit.first.source, name, unit.stored), key_of(value), rows.may_be_a_code(name, value))
        for unit in (*(unit for unit in listed if not unit.stored), *one_for_each_entity)
        for name, value in unit.values
    ]
    return Census(
        agreements(_likely_matches(units)),
        {name: keys_of(own) for name, own in values.items()},
        np.array(cells, np.int64).reshape(-1, 3),
        Counter((name, is_a_code(value)) for name, value in {key for unit in units for key in unit.keys}),
    )


def added_up(every: Iterable[Census]) -> Properties:
    agreed, keys, values = Counter[tuple[str, bool]](), Counter[tuple[str, bool]](), defaultdict(list)
    plain, columns, codes = [ints(())], [ints(())], [ints(())]
    for census in every:
        agreed += census.agreements
        keys += census.key_values
        for name, own in census.values.items():
            values[name].append(own)
        column, value, fits = census.cells.T
        plain.append(distinct(column[fits == 0]))
        columns.append(column[fits != 0])
        codes.append((column * 31 + value)[fits != 0])
    column = np.concatenate(columns)
    code_columns = set(distinct(column).tolist()).difference(
        distinct(column[recur(np.concatenate(codes))]).tolist(), np.concatenate(plain).tolist()
    )
    odds = PropertyOdds(agreed, {name: _counts(np.concatenate(own)) for name, own in values.items()})
    coded_keys = frozenset(name for name, _ in keys if keys[name, True] >= keys[name, False])
    return Properties(odds, frozenset(code_columns), coded_keys)


def _counts(values: Ints) -> tuple[int, int]:
    """How many there are, and how many ordered pairs of them are equal."""
    sizes = np.diff(np.flatnonzero(starts(np.sort(values))), append=len(values))
    return len(values), int((sizes * (sizes - 1)).sum())


def _rows(units: Sequence[Unit]) -> list[Unit]:
    return [unit for unit in units if (unit.values or unit.mentions[0].master) and rows.may_be_a_row(unit.first)]


def _column(source: str, name: str, stored: bool) -> int:
    """The stored rows of a source are counted apart from the batch's, which may give them again."""
    return key_of(f"{source}\x1f{name}\x1f{stored}")


def _likely_matches(units: Sequence[Unit]) -> Iterator[tuple[Values, Values]]:
    """The properties of records that share a name which few others bear."""
    bearers: dict[int, list[Values]] = defaultdict(list)
    for unit in units:
        if unit.values:
            bearers[unit.number] += [unit.values] * min(len(unit.mentions), 4)
    return ((found[0], found[-1]) for found in bearers.values() if 1 < len(found) < 4)
