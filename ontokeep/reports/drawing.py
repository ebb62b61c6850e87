"""Lays out the taxonomy and the trends, for the page to draw."""

import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

from ontokeep.model.ontology import ROOT, Ontology
from ontokeep.model.taxonomy import Taxonomy, Types
from ontokeep.reports.findings import Moment

_ROW, _GAP, _LETTER, _PADDING = 30, 36, 7.3, 20
_MOST_TYPES, _LONGEST_LABEL = 200, 32
CHART_WIDTH, CHART_HEIGHT, _MARGIN = 240, 72, 6


@dataclass
class Box:
    """One type, in the column of its depth and the row of its first leaf."""

    name: str
    count: int
    """Its entities, with those of its subtypes."""
    promoted: bool
    note: str
    parent: "Box | None"
    depth: int
    y: int
    x: int = 0

    @property
    def label(self) -> str:
        return self.name if len(self.name) <= _LONGEST_LABEL else self.name[: _LONGEST_LABEL - 1] + "…"

    @property
    def width(self) -> int:
        text = self.label + (f" {self.count:,}" if self.count else "")
        return round(_PADDING + _LETTER * sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in text))


class Tree(NamedTuple):
    boxes: list[Box]
    width: int
    height: int
    left_out: int


class Chart(NamedTuple):
    title: str
    points: list[tuple[float, float, int, Moment]]


def tree(ontology: Ontology, own_counts: Mapping[Types, int]) -> Tree:
    """A type with several parents is drawn once. Of a large taxonomy, the types with most entities are drawn."""
    taxonomy = Taxonomy(ontology)
    counts: Counter[str] = Counter()
    for types, count in own_counts.items():
        counts.update(dict.fromkeys({ROOT}.union(*map(taxonomy.lineage, types)), count))
    ranked = sorted(taxonomy.types, key=lambda name: (-counts[name], len(taxonomy.lineage(name)), name))
    unplaced = {name: rank for rank, name in enumerate(ranked[:_MOST_TYPES]) if name != ROOT}

    boxes: list[Box] = []
    pending: list[tuple[str, Box | None]] = [(ROOT, None)]
    y = _ROW // 2
    while pending:
        name, parent = pending.pop()
        known = taxonomy.types.get(name)
        note = f"{name}, also called {', '.join(known.aliases)}" if known and known.aliases else name
        promoted = known is not None and known.origin == "promoted"
        boxes.append(Box(name, counts[name], promoted, note, parent, parent.depth + 1 if parent else 0, y))
        children = sorted(unplaced.keys() & taxonomy.children.get(name, ()), key=unplaced.pop, reverse=True)
        pending += [(child, boxes[-1]) for child in children]
        y += 0 if children else _ROW

    widths: dict[int, int] = {}
    for box in boxes:
        widths[box.depth] = max(widths.get(box.depth, 0), box.width + _GAP)
    lefts = list(accumulate(widths.values(), initial=1))
    for box in boxes:
        box.x = lefts[box.depth]
    return Tree(boxes, lefts[-1] - _GAP + 1, y - _ROW // 2, len({ROOT, *taxonomy.types}) - len(boxes))


def charts(trend: Sequence[Moment]) -> list[Chart]:
    """One for each figure, from zero. One run is no trend."""
    drawn = []
    for title in trend[0].figures if len(trend) > 1 else ():
        values = [moment.figures[title] for moment in trend]
        step, scale = (CHART_WIDTH - 2 * _MARGIN) / (len(trend) - 1), (CHART_HEIGHT - 2 * _MARGIN) / (max(values) or 1)
        points = [
            (round(_MARGIN + at * step, 1), round(CHART_HEIGHT - _MARGIN - value * scale, 1), value, moment)
            for at, (value, moment) in enumerate(zip(values, trend, strict=True))
        ]
        drawn.append(Chart(title, points))
    return drawn
