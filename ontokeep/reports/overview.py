"""The store at a glance, and the versions of its ontology."""

from collections import Counter

from ontokeep.model.decisions import Json
from ontokeep.model.errors import InputError
from ontokeep.model.ontology import ROOT, Ontology
from ontokeep.ontology_store import View
from ontokeep.ontology_store.inspection import Inspection
from ontokeep.ontology_store.rows import OntologyRow, WaitingRow


def status(view: View) -> Json:
    ontology, totals, last = view.taxonomy.ontology, view.totals(), view.runs()[-1]
    return {
        "run": last.run,
        "at": last.at,
        "health": last.health.status,
        "ontology_version": ontology.version,
        "types": len(ontology.types),
        "promoted_types": sum(entity_type.origin == "promoted" for entity_type in ontology.types),
        "relations": len(ontology.relations),
        "records": totals.get("record", 0),
        "entities": totals.get("entity", 0),
        "facts": view.count_facts(current=False),
        "quarantined": view.count(WaitingRow, part="record"),
        "waiting_properties": view.count(WaitingRow, part="property"),
    }


def type_counts(view: View) -> dict[str, int]:
    """How many entities have each type itself, not through a subtype."""
    counts: Counter[str] = Counter()
    for types, count in Inspection(view).type_counts().items():
        counts.update(dict.fromkeys(types or [ROOT], count))
    return dict(counts)


def ontology_at(view: View, version: int | None) -> Ontology:
    if version is None:
        return view.taxonomy.ontology
    found = view.find(OntologyRow, "id", [version]) if 0 < version <= view.taxonomy.ontology.version else []
    if not found:
        raise InputError(f"the ontology has no version {version}", remedy="See `ontokeep ontology log`.")
    return Ontology.model_validate(found[0].body)
