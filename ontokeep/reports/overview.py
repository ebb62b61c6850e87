"""The store at a glance, and the versions of its ontology."""

from collections import Counter
from collections.abc import Mapping

from ontokeep.graph import Graph
from ontokeep.model.errors import InputError
from ontokeep.model.json import Json
from ontokeep.model.ontology import ROOT, Ontology
from ontokeep.model.taxonomy import Types


def status(graph: Graph, facts: int | None = None) -> Json:
    """`facts` is their count, if the caller has it."""
    ontology, totals, last = graph.taxonomy.ontology, graph.totals, graph.runs.get(graph.runs.last())
    assert last
    return {
        "run": last.run,
        "at": last.at,
        "health": last.health.status,
        "ontology_version": ontology.version,
        "types": len(ontology.types),
        "promoted_types": sum(entity_type.origin == "promoted" for entity_type in ontology.types),
        "relations": len(ontology.relations),
        "records": totals.records,
        "entities": totals.entities,
        "facts": graph.facts.count_links() if facts is None else facts,
        "quarantined": graph.quarantine.count("record"),
        "waiting_properties": graph.quarantine.count("property"),
        "open_items": graph.items.count_open(),
    }


def type_counts(graph: Graph) -> dict[str, int]:
    """How many entities have each type itself, not through a subtype."""
    return by_type(graph.entities.count_by_types())


def by_type(by_types: Mapping[Types, int]) -> dict[str, int]:
    counts: Counter[str] = Counter()
    for types, count in by_types.items():
        counts.update(dict.fromkeys(types or [ROOT], count))
    return dict(counts)


def ontology_at(graph: Graph, version: int | None) -> Ontology:
    if version is None:
        return graph.taxonomy.ontology
    found = graph.ontologies.get(version) if 0 < version <= graph.taxonomy.ontology.version else None
    if not found:
        raise InputError(f"the ontology has no version {version}", remedy="See `ontokeep ontology log`.")
    return found
