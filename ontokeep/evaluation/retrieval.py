"""Scores the raw graph and the governed one on a user's questions, with the same retriever."""

from pathlib import Path

from ontokeep.graph import Graph
from ontokeep.graph.retrieval import TOPS, networks
from ontokeep.model.errors import InputError
from ontokeep.model.json import Json
from ontokeep.query.scoring import interval
from ontokeep.readers.questions import read_retrievals


def evaluate_retrieval(graph: Graph, path: Path, seed: int) -> Json:
    questions, (raw, governed) = read_retrievals(path), networks(graph)
    known = {source for own in raw.sources.values() for source in own}
    unknown = sorted({source for one in questions for source in one.sources} - known)
    if all(known.isdisjoint(one.sources) for one in questions):
        remedy = f"The store's sources are named like '{min(known)}'." if known else "Ingest them first."
        raise InputError(f"the store has none of its sources, such as '{unknown[0]}'", file=path, remedy=remedy)
    before, after = ([side.recall(one.question, one.sources) for one in questions] for side in (raw, governed))
    return {
        "raw": interval(before, seed)._asdict(),
        "governed": interval(after, seed)._asdict(),
        "difference": interval([new - old for old, new in zip(before, after, strict=True)], seed)._asdict(),
        "questions": [
            {**one.model_dump(), "raw": old, "governed": new, "found": governed.retrieve(one.question)[: max(TOPS)]}
            for one, old, new in zip(questions, before, after, strict=True)
        ],
        "warnings": [f"the store lacks {len(unknown)} of the sources, such as '{name}'" for name in unknown[:1]],
    }
