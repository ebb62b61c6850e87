"""Reads the labelled sets of entity resolution, and scores a grouping of their mentions.

A set of records is a folder with `records.jsonl` (node records) and `gold.csv` (`id,cluster`). A graph is a folder
with an extractor's output and `same.json`, whose groups of ids are one thing (`same`) or may be (`unsure`).
"""

import csv
import json
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from math import comb
from pathlib import Path

from ontokeep.model.matching import Mention, Resolution
from ontokeep.model.names import is_placeholder, pascal_case
from ontokeep.model.ontology import Ontology
from ontokeep.model.taxonomy import Taxonomy
from ontokeep.readers import read
from ontokeep.resolution.memory import MemoryIndex

RECORDS_PER_REVIEW, NODES_PER_REVIEW = 10, 15
Labels = dict[int, Hashable]


@dataclass
class Case:
    name: str
    mentions: list[Mention]
    gold: Labels
    neighbours: dict[int, frozenset[str]] = field(default_factory=dict)
    unsure: set[frozenset[Hashable]] = field(default_factory=set)
    """Pairs of gold clusters whose merge is neither right nor wrong."""

    @property
    def is_graph(self) -> bool:
        return bool(self.neighbours)

    def taxonomy(self) -> Taxonomy:
        return Taxonomy(Ontology(types=sorted({name for mention in self.mentions for name in mention.types})))

    def index(self) -> MemoryIndex:
        return MemoryIndex(self.taxonomy(), self.neighbours)

    def label(self, ones: Sequence[int], others: Sequence[int]) -> bool | None:
        """Whether two groups of mentions are one thing, by the majority of each. None if the gold is unsure."""
        pair = frozenset(Counter(self.gold[at] for at in group).most_common(1)[0][0] for group in (ones, others))
        return None if pair in self.unsure else len(pair) == 1

    def score(self, found: Labels) -> tuple[float, float, float]:
        """Precision, recall and F1: of a graph by the merges made, and of records by all their pairs."""
        right, claimed, true = self._merges(found) if self.is_graph else self._pairs(found)
        return right / max(claimed, 1), right / max(true, 1), 2 * right / max(claimed + true, 1)

    def labels(self, resolution: Resolution, *, review: bool = False) -> Labels:
        """With `review`, the gold first answers the top of the queue."""
        found = {number: at for at, cluster in enumerate(resolution.clusters) for number in cluster.mentions}
        members = [cluster.mentions for cluster in resolution.clusters]
        asked = len(self.mentions) // (NODES_PER_REVIEW if self.is_graph else RECORDS_PER_REVIEW) if review else 0
        ends = [(doubt.match.left, doubt.match.right) for doubt in resolution.doubts[:asked]]
        for one, other in [(a, b) for a, b in ends if self.label(members[found[a]], members[found[b]])]:
            old, new = found[one], found[other]
            found = {number: new if at == old else at for number, at in found.items()}
        return dict(found)

    def _pairs(self, found: Labels) -> tuple[int, ...]:
        labellings = ((found[number], self.gold[number]) for number in self.gold), found.values(), self.gold.values()
        return tuple(sum(comb(size, 2) for size in Counter(labels).values()) for labels in labellings)

    def _merges(self, found: Labels) -> tuple[int, ...]:
        clusters = defaultdict(Counter)
        for number, label in found.items():
            clusters[label][self.gold[number]] += 1
        largest, wrong = Counter(), 0
        for sizes in clusters.values():
            largest |= sizes
            main, *others = dict(sizes.most_common())
            wrong += sum(frozenset((main, other)) not in self.unsure for other in others)
        right = largest.total() - len(largest)
        return right, right + wrong, len(self.gold) - len(largest)


def read_cases(folders: Sequence[Path]) -> list[Case]:
    records = [_records(gold.parent) for folder in folders for gold in sorted(folder.glob("*/gold.csv"))]
    return records + [_graph(gold.parent) for folder in folders for gold in sorted(folder.glob("*/same.json"))]


def _records(folder: Path) -> Case:
    with (folder / "gold.csv").open(encoding="utf-8-sig", newline="") as rows:
        clusters = {row["id"]: row["cluster"] for row in csv.DictReader(rows)}
    with (folder / "records.jsonl").open(encoding="utf-8-sig") as lines:
        records = dict(enumerate((json.loads(line) for line in lines if line.strip()), 1))
    mentions = [
        Mention(
            at, r["name"], (r["type"],), r["source"], r.get("context", ""), r.get("properties") or None, row=r["id"]
        )
        for at, r in records.items()
    ]
    return Case(folder.name, mentions, {number: clusters[r["id"]] for number, r in records.items()})


def graph_files(folder: Path) -> list[Path]:
    return [path for path in sorted(folder.iterdir()) if path.is_dir() or path.suffix == ".graphml"]


def _graph(folder: Path) -> Case:
    """Its types are taken as a first run takes them: one that fewer than five nodes have is none yet."""
    batch = read(graph_files(folder))
    labels = json.loads((folder / "same.json").read_text(encoding="utf-8"))
    nodes = dict(enumerate(batch.nodes, 1))
    uses = Counter(name for node in batch.nodes for name in node.types if not is_placeholder(name))
    types = {name: pascal_case(name) for name, times in uses.items() if times >= 5}
    mentions = [
        Mention(at, n.name, tuple(types[t] for t in n.types if t in types), n.source, n.context, chunks=n.chunks)
        for at, n in nodes.items()
    ]
    names, neighbours = {node.id: node.name for node in batch.nodes}, defaultdict(set)
    for edge in batch.edges:
        neighbours[edge.tail].add(names.get(edge.head, edge.head))
        neighbours[edge.head].add(names.get(edge.tail, edge.tail))
    heads = {name.strip('" '): group[0].strip('" ') for group in labels["same"] for name in group}

    def cluster(name: str) -> str:
        return heads.get(name.strip('" '), name.strip('" '))

    return Case(
        folder.name,
        mentions,
        {at: cluster(node.id) for at, node in nodes.items()},
        {at: frozenset(neighbours[node.id]) for at, node in nodes.items()},
        {frozenset(pair) for group in labels["unsure"] for pair in combinations(set(map(cluster, group)), 2)},
    )
