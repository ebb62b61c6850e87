"""A Mermaid class diagram."""

import re

from ontokeep.converters.conversion import Written
from ontokeep.converters.write.losses import unsaid
from ontokeep.model.ontology import ROOT, Ontology, Property


def write(ontology: Ontology) -> Written:
    # Classes have numbered ids, because a type's name may be a keyword of Mermaid or hold any character.
    ids: dict[str, str] = {}
    lines = ["classDiagram"]

    def declared(name: str, label: str | None = None) -> str:
        if name not in ids:
            ids[name] = f"T{len(ids) + 1}"
            lines.append(f'  class {ids[name]}["{_escaped(label or name)}"]')
        return ids[name]

    for entity_type in ontology.types:
        own_id = declared(entity_type.name, entity_type.label)
        lines += [f"  {own_id} : {_member(own)}" for own in entity_type.properties]
    for entity_type in ontology.types:
        for parent in entity_type.parents:
            if parent != ROOT:
                lines.append(f"  {declared(parent)} <|-- {ids[entity_type.name]}")
    for relation in ontology.relations:
        arrow = ("--" if relation.symmetric else "-->") + (' "0..1"' if relation.single_valued else "")
        for start, end in relation.endpoints or [(ROOT, ROOT)]:
            lines.append(f"  {declared(start)} {arrow} {declared(end)} : {_escaped(relation.label or relation.name)}")
    if not ids:
        declared(ROOT)
    losses = unsaid(
        ontology,
        "Mermaid",
        types="label parents properties",
        relations="label endpoints single_valued symmetric",
        properties="datatype many key",
    )
    return Written("\n".join(lines) + "\n", tuple(losses))


def _member(own: Property) -> str:
    return f"{own.datatype}{'[]' if own.many else ''} {_escaped(own.name)}{' [key]' if own.key else ''}"


def _escaped(text: str) -> str:
    """Mermaid's entity codes for all that it could take as syntax, which includes `direction TB` on any line."""
    return re.sub(r"[^\w .-]|(?<=direction) |^ ", lambda found: f"#{ord(found[0])};", text)
