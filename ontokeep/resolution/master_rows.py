"""Tells which of a master's rows of one name a mention means, by the place that it gives."""

from collections import defaultdict
from collections.abc import Sequence

from ontokeep.model.taxonomy import Taxonomy
from ontokeep.resolution import vocabulary as known
from ontokeep.resolution.findings import COMMON
from ontokeep.resolution.properties import similarity
from ontokeep.resolution.units import Unit


def rows_meant(units: Sequence[Unit], taxonomy: Taxonomy) -> dict[int, int]:
    """The row of each unit whose place is that of one row of its name, and clashes with those of all the others."""
    namesakes: dict[str, list[int]] = defaultdict(list)
    for at, unit in enumerate(units):
        if unit.row and unit.first.master:
            namesakes[unit.name.core].append(at)
    meant: dict[int, int] = {}
    for at, unit in enumerate(units if namesakes else ()):
        rows = namesakes.get(unit.name.core, ())
        if 1 < len(rows) < COMMON and not (unit.first.master or unit.keys):
            rows = [row for row in rows if not taxonomy.conflict(unit.first.types, units[row].first.types)]
            left = [row for row in rows if min(_likeness(unit, units[row]), default=1) >= 0.5]
            if len(rows) > len(left) == 1 and 1 in _likeness(unit, units[left[0]]):
                meant[at] = left[0]
    # Mentions that already are one entity may give two places.
    of_entity: dict[int, set[int]] = defaultdict(set)
    for at, row in meant.items():
        of_entity[units[at].first.entity or -at].add(row)
    return {at: row for at, row in meant.items() if len(of_entity[units[at].first.entity or -at]) == 1}


def _likeness(unit: Unit, row: Unit) -> list[float]:
    """Of each place that both give."""
    places = {name: value for name, value in row.values if name.endswith(known.PLACE_PROPERTIES)}
    return [similarity(value, places[name]) for name, value in unit.values if name in places]
