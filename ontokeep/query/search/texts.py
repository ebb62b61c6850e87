"""The text by which an entity is found by meaning."""

import json
from collections import defaultdict
from collections.abc import Collection

from ontokeep.graph import Graph
from ontokeep.model.names import words
from ontokeep.model.profiles import exemplars

_MOST_RECORDS, _LONGEST_TEXT = 3, 600


def texts_of(graph: Graph, numbers: Collection[int]) -> dict[int, str]:
    """Each live entity in words: its name, its types, what its first mentions say, and its values that are text."""
    rows = graph.entities.get(numbers)
    records = {n: [record for record, _ in exemplars(row.spellings)[:_MOST_RECORDS]] for n, row in rows.items()}
    nodes = graph.records.nodes([record for own in records.values() for record in own])
    values: dict[int, list[str]] = defaultdict(list)
    for fact in graph.facts.values_of(rows):
        if fact.value.startswith('"'):
            values[fact.subject].append(json.loads(fact.value))

    def text(number: int) -> str:
        types = (" ".join(words(name)) for name in rows[number].types)
        parts = [rows[number].name, *types, *(nodes[r].context for r in records[number]), *sorted(values[number])]
        return ". ".join(dict.fromkeys(part.rstrip(". ") for part in parts if part))[:_LONGEST_TEXT]

    return {number: text(number) for number in rows}
