"""Scores the configured model, beside the rules, on placing classes hidden from an ontology. It changes nothing."""

import msgspec

from ontokeep.embeddings import load_embedder
from ontokeep.engine.models import required_model
from ontokeep.governance.placement import ModelProposer, RuleProposer, hiding
from ontokeep.model.errors import InputError
from ontokeep.model.json import Json
from ontokeep.model.ontology import ROOT, Ontology
from ontokeep.model.settings import Settings
from ontokeep.ontology_store import Store

_MOST_MISTAKES = 10


def evaluate_placement(store: Store, settings: Settings, ontology: Ontology, hide: int, seed: int) -> Json:
    """A class that the model gave no usable answer for counts as left at the root."""
    cut = hiding.cut(hiding.readable(ontology), hide, seed)
    if not cut.gold:
        raise InputError("the ontology has too few subtypes to hide any", remedy="Name a deeper one with --ontology.")
    warnings: list[str] = []
    embedder = None
    if settings.embeddings.enabled:
        embedder = load_embedder(settings.embeddings, store.journal.cache if store.exists() else None, warnings.append)
    placed, usage = {"rules": cut.placed_by(RuleProposer(embedder))}, None
    if settings.llm.model:
        model = required_model(settings.llm, store)
        asking = ModelProposer(model, embedder, settings.llm.items_per_call, warnings.append, None)
        placed[model.name], usage = cut.placed_by(asking), msgspec.to_builtins(model.usage)
    mistakes = [
        {"type": name, "placed": parent, "parents": cut.gold[name]["parents"]}
        for name, parent in [*placed.values()][-1].items()
        if parent not in (ROOT, *cut.gold[name]["ancestors"])
    ]
    return {
        "hidden": len(cut.gold),
        "scores": [{"by": by, **cut.shares(parents)} for by, parents in placed.items()],
        "mistakes": mistakes[:_MOST_MISTAKES],
        "llm": usage,
        "warnings": warnings,
    }
