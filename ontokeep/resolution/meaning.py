"""Asks an embedding model about the pairs that are in doubt."""

from ontokeep.model.embedding import Embedder
from ontokeep.model.matching_settings import ResolutionSettings
from ontokeep.model.signal_kinds import SignalKind as Sig
from ontokeep.resolution.findings import LISTING
from ontokeep.resolution.scoring import Link, probability
from ontokeep.resolution.units import Unit

_DOUBTFUL = 0.3, 0.85
_USUAL_COSINE = 0.55
_LONGEST_CONTEXT = 240


def add_meaning(links: list[Link], units: list[Unit], embedder: Embedder, settings: ResolutionSettings) -> list[str]:
    """Add the likeness of name and context to the doubtful links that matter most. Returns any warnings."""
    doubtful = [
        link
        for link in links
        if _DOUBTFUL[0] <= probability(link.weight) <= _DOUBTFUL[1]
        # A model scores near misses and sibling products as alike, and an unsure pair cannot merge anyway.
        and not (link.found.guessed or link.found.column == LISTING or link.found.unsure)
        and units[link.left].first.context
        and units[link.right].first.context
    ]
    doubtful.sort(key=lambda link: -len(units[link.left].mentions) * len(units[link.right].mentions))
    rows: dict[int, int] = {}
    asked = []
    for link in doubtful:
        if len(rows) + (link.left not in rows) + (link.right not in rows) <= settings.embedding_budget:
            asked.append((link, rows.setdefault(link.left, len(rows)), rows.setdefault(link.right, len(rows))))
    texts = [f"{units[at].first.name}: {units[at].first.context[:_LONGEST_CONTEXT]}" for at in rows]
    if not texts or (vectors := embedder.embed(texts)) is None:
        return []
    for link, left, right in asked:
        cosine = round(float(vectors[left] @ vectors[right]), 2)
        link.found.add(Sig.LIKENESS_OF_MEANING, cosine - _USUAL_COSINE, amount=cosine)
        link.weigh()
    if len(asked) == len(doubtful):
        return []
    budget, unasked = settings.embedding_budget, len(doubtful) - len(asked)
    return [f"The budget of {budget} embeddings is spent. Pairs in doubt judged without one: {unasked}."]
