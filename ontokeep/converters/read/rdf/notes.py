"""Applies the notes that the OWL writer leaves where OWL has no word for something in the COM."""

import json
from dataclasses import replace

from ontokeep.converters.conversion import Conversion, Loss
from ontokeep.converters.exact import Dump, restored
from ontokeep.converters.read.rdf.terms import Terms
from ontokeep.model.ontology import ROOT, EntityType, Ontology
from ontokeep.model.validation import validated


def apply_notes(conversion: Conversion, terms: Terms) -> Conversion:
    graph = terms.graph
    if not graph.subjects("ok:exact"):
        return conversion
    losses = list(conversion.losses)

    def exact(term: str, dump: Dump, place: str) -> Dump:
        def on_stale(field: str) -> None:
            losses.append(Loss(place, f"the OWL was edited after export, so the note on its {field} is left out"))

        for text in graph.texts(term, "ok:exact"):
            dump = restored(dump, json.loads(text.value), on_stale)
        return dump

    data = conversion.ontology.model_dump()
    if graph.has("owl:Thing", "ok:exact") and all(each["name"] != ROOT for each in data["types"]):
        data["types"] = (*data["types"], EntityType(name=ROOT).model_dump())
    for key, names in (("types", terms.type_names), ("relations", terms.relation_names)):
        term_of = {name: term for term, name in names.items()} | ({ROOT: "owl:Thing"} if key == "types" else {})
        placed = []
        for dump in data[key]:
            term = term_of[dump["name"]]
            if graph.has(term, "rdf:type") or not graph.has(term, "ok:undefined"):
                position = graph.number(term, "ok:position")
                placed.append((position is None, position or 0, dump["name"], exact(term, dump, dump["name"])))
        data[key] = [dump for *_, dump in sorted(placed)]
    for header in graph.headers[:1]:
        data = exact(header, data, "the ontology")
    return replace(conversion, ontology=validated(Ontology, data, terms.draft.source.name), losses=tuple(losses))
