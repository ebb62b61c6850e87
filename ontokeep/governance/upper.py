"""The small upper ontology that a store starts from when it is given none."""

from ontokeep.governance.placement.glossary import glossary
from ontokeep.model import names
from ontokeep.model.ontology import EntityType, Ontology

_TYPES = {
    "Person": ("A human being, real or fictional.", ("Human", "PER")),
    "Organization": ("A company, institution, team or other organized body.", ("Organisation", "ORG")),
    "Place": ("A country, city, building, natural feature or other location.", ("Location", "GEO", "GPE", "LOC")),
    "Event": ("A meeting, incident, contest or anything else that happens at a time.", ()),
    "Product": ("A device, vehicle, piece of software or other goods or service that is made or offered.", ()),
    "CreativeWork": ("A book, film, article, document, dataset or other authored work.", ("WORK_OF_ART",)),
    "Organism": ("An animal, plant, microbe or other living thing that is not a person.", ("LivingThing",)),
    "Substance": ("A chemical, drug, material or other kind of matter.", ()),
    "Method": ("A technique, procedure, algorithm or other way of doing something.", ()),
    "Concept": ("An idea, topic, category, measure or other abstraction.", ()),
}


def upper_ontology() -> Ontology:
    """It declares no relations, so each one learns its endpoints from the data. Its labels admit other languages."""
    return Ontology(
        types=tuple(
            EntityType(
                name=name,
                description=description,
                aliases=aliases,
                labels=glossary().labels(" ".join(names.words(name)).lower()),
                origin="builtin",
            )
            for name, (description, aliases) in _TYPES.items()
        )
    )
