"""The ontology as nodes and relationships."""

from urllib.parse import quote

from ontokeep.model import projection as layout
from ontokeep.model.ontology import ROOT, Element, EntityType, Owner, element_json
from ontokeep.model.taxonomy import Taxonomy
from ontokeep.targets.elements import Link, Vertex, storable

_DRAWN_AS_LINKS = ("properties", "parents", "endpoints")


def meta_graph(taxonomy: Taxonomy) -> tuple[list[Vertex], list[Link]]:
    vertices: list[Vertex] = []
    links: list[Link] = []

    def link(start: str, kind: str, end: str, **more: int) -> None:
        links.append(Link(start, end, kind, {layout.ID: " ".join((start, end, *map(str, more.values()))), **more}))

    def add(owner: Owner, label: str, key: str) -> None:
        vertices.append(_vertex(owner, label, key))
        for own in owner.properties:
            vertices.append(_vertex(own, layout.META_PROPERTY, _key(key, own.name)))
            link(key, layout.HAS_PROPERTY, vertices[-1].id)

    types = {ROOT: EntityType(name=ROOT, origin="builtin")} | taxonomy.types
    for name, entity_type in types.items():
        add(entity_type, layout.META_TYPE, _key("type", name))
        for parent in dict.fromkeys(entity_type.parents):
            if parent in types:
                link(_key("type", name), layout.SUBTYPE_OF, _key("type", parent))
    for name, relation in taxonomy.relations.items():
        add(relation, layout.META_RELATION, _key("relation", name))
        for number, pair in enumerate(relation.endpoints or [(ROOT, ROOT)]):
            for kind, end in zip((layout.STARTS_AT, layout.ENDS_AT), pair, strict=True):
                if end in types:
                    link(_key("relation", name), kind, _key("type", end), pair=number)
    return vertices, links


def _key(owner: str, name: str) -> str:
    return f"{owner}/{quote(name, safe='')}"


def _vertex(element: Element, label: str, key: str) -> Vertex:
    fields = element_json(element)
    said = {name: storable(value) for name, value in fields.items() if name not in _DRAWN_AS_LINKS and value != []}
    return Vertex([layout.MARKER, label], {layout.ID: key, **said})
