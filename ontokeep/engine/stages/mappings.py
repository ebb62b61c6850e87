"""Keeps the questions about mappings in step with the ontology and people's answers."""

from ontokeep.engine.stages.asking import ask_only
from ontokeep.engine.values import Pending
from ontokeep.governance.joining import Elements
from ontokeep.model.decisions.mappings import Alignment
from ontokeep.model.questions import MAPPING_GROUPS, MappingQuestion
from ontokeep.ontology_store import Writer


def ask_about_mappings(store: Writer, pending: Pending) -> None:
    """A proposed mapping is open while both elements exist apart, it could hold, and nobody has rejected it."""
    is_ingestion = len(pending.older) < len(pending.nodes) + len(pending.edges)
    if is_ingestion and store.taxonomy.ontology.types == store.before.taxonomy.ontology.types:
        return
    proposed = {one.topic.key: one for made in store.decisions.standing(Alignment).values() for one in made.mappings}
    were_open = {item.id for item in store.items.by_group(MAPPING_GROUPS)}
    gains = {}
    if proposed:
        elements = Elements(store.taxonomy)
        stances = {one.decision.topic: one.decision.stance for one in store.decisions.by_topic(proposed)}
        for one in proposed.values():
            if stances.get(one.topic) != "rejected" and elements.of(one) and not elements.fault(one):
                # The types come first, since they explain the rest.
                gains[MappingQuestion.about(one)] = one.confidence * (0.99 if one.kind == "type" else 0.1)
    ask_only(store, gains, were_open)
