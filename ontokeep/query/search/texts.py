"""The text by which an entity is found by meaning."""

import json
from collections import defaultdict
from collections.abc import Collection

from ontokeep.model.claims import Fact
from ontokeep.model.names import words
from ontokeep.model.profiles import exemplars
from ontokeep.ontology_store import View

_MOST_RECORDS, _LONGEST_TEXT = 3, 600


def texts_of(view: View, numbers: Collection[int]) -> dict[int, str]:
    """Each live entity in words: its name, its types, what its first mentions say, and its values that are text."""
    rows = view.entities(numbers)
    records = {n: [record for record, _ in exemplars(row.spellings)[:_MOST_RECORDS]] for n, row in rows.items()}
    nodes = view.nodes([record for own in records.values() for record in own])
    values: dict[int, list[str]] = defaultdict(list)
    for fact in view.find_pairs(Fact, [(number, 0) for number in rows]):
        if fact.value.startswith('"'):
            values[fact.subject].append(json.loads(fact.value))

    def text(number: int) -> str:
        types = (" ".join(words(name)) for name in rows[number].types)
        parts = [rows[number].name, *types, *(nodes[r].context for r in records[number]), *sorted(values[number])]
        return ". ".join(dict.fromkeys(part.rstrip(". ") for part in parts if part))[:_LONGEST_TEXT]

    return {number: text(number) for number in rows}
