"""Suggests a `--map` where an output's labels are one constant placeholder and a field says more."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice

from ontokeep.model.names import is_placeholder, is_placeholder_relation
from ontokeep.model.records import Edge, Node
from ontokeep.partitions.records import Packed, Statement
from ontokeep.readers.values import fold

_TELLING = {
    "type": ("type", "category", "class", "kind", "label"),
    "relation": ("relation", "relationship", "predicate", "type", "label", "name", "verb"),
}
_SAMPLED, _LONGEST_TYPE = 5000, 60


def map_hints(nodes: Packed[Node], edges: Packed[Edge]) -> Iterator[str]:
    labels = {name for own in nodes.labels[1] for name in own}
    if all(map(is_placeholder, labels)):
        yield from _hint("node", "type", labels, nodes)
    if all(is_placeholder_relation(edge.phrase) for edge in edges):
        yield from _hint("edge", "relation", {edge.type for edge in edges if edge.type}, edges)


def _hint(noun: str, key: str, labels: set[str], records: Packed[Statement]) -> Iterator[str]:
    sample = list(islice(records, 0, None, max(1, len(records) // _SAMPLED)))
    values: dict[str, Counter[str]] = defaultdict(Counter)
    for record in sample:
        for name, value in (record.properties or {}).items():
            if isinstance(value, str) and len(value) <= _LONGEST_TYPE and any(map(str.isalpha, value)):
                values[name][value] += 1
    candidates = []
    for name, counts in values.items():
        is_telling = fold(name).endswith(_TELLING[key])
        recurs = bool(labels) and 1 < len(counts) <= counts.total() / 3
        if 2 * counts.total() >= len(sample) and (is_telling or recurs) and set(counts) != labels:
            candidates.append((not is_telling, -len(counts), name))
    if candidates:
        name = min(candidates)[2]
        state = f"every {noun} has the placeholder type '{min(labels)}'" if labels else f"no {noun} has a type"
        examples = ", ".join(value for value, _ in values[name].most_common(3))
        yield f"{state}, but the field '{name}' says more ({examples}); try --map {key}={name}"
