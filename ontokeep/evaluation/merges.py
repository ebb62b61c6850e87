"""Scores the resolver on a user's labelled pairs, or on their past reviews. It changes nothing."""

import contextlib
from itertools import count
from pathlib import Path

from ontokeep.embeddings import load_embedder
from ontokeep.governance.admission import Admission
from ontokeep.governance.upper import upper_ontology
from ontokeep.graph import Graph, reading
from ontokeep.model.decisions.entities import AboutPair, Same
from ontokeep.model.errors import InputError
from ontokeep.model.matching import Mention, as_mention
from ontokeep.model.settings import Settings
from ontokeep.model.stored import Membership
from ontokeep.model.taxonomy import Taxonomy
from ontokeep.ontology_store import Store
from ontokeep.readers.pairs import Side, read_pairs
from ontokeep.resolution import Evaluation, evaluate_pairs
from ontokeep.resolution.evaluation import Pair


def evaluate(store: Store, settings: Settings, pairs_file: Path | None, warnings: list[str]) -> Evaluation:
    """The store's first mentions, where there is a store, tell the resolver which words are common."""
    with reading(store) if pairs_file is None or store.exists() else contextlib.nullcontext() as graph:
        taxonomy = graph.taxonomy if graph else Taxonomy(upper_ontology())
        background = list(_mentions(graph, next(graph.mentions.scan(), [])).values()) if graph else []
        pairs = _labelled(pairs_file, taxonomy, background) if pairs_file else _reviewed(graph) if graph else []
    if not pairs:
        remedy = "Decide some merges with `ontokeep review`, or give labelled pairs with --pairs FILE."
        raise InputError("nobody has merged or split anything in this store yet", remedy=remedy)
    embedder = load_embedder(settings.embeddings, store.journal.cache if graph else None, warnings.append)
    return evaluate_pairs(
        pairs, background, taxonomy, settings.resolution, embedder if settings.embeddings.enabled else None
    )


def _mentions(graph: Graph, rows: list[Membership]) -> dict[int, Mention]:
    nodes = graph.records.nodes([row.record for row in rows])
    return {row.record: as_mention(row.record, nodes[row.record], row.types) for row in rows}


def _labelled(file: Path, taxonomy: Taxonomy, background: list[Mention]) -> list[Pair]:
    judge, numbers = Admission(taxonomy).node, count(max((mention.id for mention in background), default=0) + 1)
    mentions: dict[tuple[Side, bool], Mention] = {}

    def mention(side: Side, twin: bool = False) -> Mention:
        if (side, twin) not in mentions:
            types, number = judge((side.type,)).types, next(numbers)
            mentions[side, twin] = Mention(
                number, side.name, (side.type,) if types is None else types, f"{file} {number}", side.context
            )
        return mentions[side, twin]

    return [(mention(pair.left), mention(pair.right, pair.left == pair.right), pair.same) for pair in read_pairs(file)]


def _reviewed(graph: Graph) -> list[Pair]:
    decisions = graph.decisions.standing(AboutPair)
    rulings = {n: one for n, one in decisions.items() if one.by == "person" and one.stance != "held"}
    anchored = graph.anchored(rulings)
    mentions = _mentions(graph, graph.mentions.by_record({record for sides in anchored.values() for record in sides}))
    pairs = []
    for number, sides in anchored.items():
        left, right = (
            next((mentions[r] for r in sides if sides[r] == side and r in mentions), None) for side in (1, -1)
        )
        if left and right:
            pairs.append((left, right, isinstance(rulings[number], Same)))
    return pairs
