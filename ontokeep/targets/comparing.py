"""Compares what Neo4j holds with what it should. `verify` reports the differences, and a rebuild applies them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ontokeep.model import ids
from ontokeep.model import projection as layout
from ontokeep.model.chunking import batched
from ontokeep.model.projection import ID, MARKER
from ontokeep.neo4j_io import Database
from ontokeep.targets.elements import Link, Vertex
from ontokeep.targets.meta_graph import meta_graph
from ontokeep.targets.projection import CHUNK, Projection
from ontokeep.targets.quarantined import quarantined_elements
from ontokeep.targets.writing import STATE_ID, Writes

_APART_LABELS = "|".join((layout.META_TYPE, layout.META_RELATION, layout.META_PROPERTY, layout.QUARANTINED_NODE))
_APART_TYPES = "|".join(sorted(layout.OWN_RELATIONSHIPS - {layout.HISTORY}))
_VERTICES = f"UNWIND $ids AS id MATCH (x:{MARKER} {{{ID}: id}}) RETURN labels(x) AS labels, properties(x) AS properties"
_AS_LINKS = f"""a.{ID} IS NOT NULL AND b.{ID} IS NOT NULL
    RETURN a.{ID} AS start, b.{ID} AS end, type(x) AS type, properties(x) AS properties"""
# Between two of our nodes, a relationship is ours if it has an id or a type of the ontology. Others are left alone.
_FACTS = f"""UNWIND $ids AS id MATCH (a:{MARKER} {{{ID}: id}})-[x]->(b:{MARKER})
    WHERE NOT x:{_APART_TYPES} AND (x.{ID} IS NOT NULL OR type(x) IN $types) AND {_AS_LINKS}"""
_APART_LINKS = f"MATCH (a:{MARKER})-[x:{_APART_TYPES}]->(b:{MARKER}) WHERE {_AS_LINKS}"


@dataclass
class Differences:
    lines: list[str] = field(default_factory=list)
    repair: Writes = field(default_factory=Writes)


def apart_from_facts(database: Database, projection: Projection, quarantined: bool) -> Differences:
    """The differences in the meta-graph and in what waits, which are small enough to compare whole."""
    vertices, links = _apart(projection, quarantined)
    query = f"MATCH (x:{_APART_LABELS}) WHERE x:{MARKER} AND x.{ID} IS NOT NULL RETURN x.{ID} AS id"
    found, expected = Differences(), {vertex.id for vertex in vertices}
    _strays([row["id"] for row in database.read(query) if not _is_among(row["id"], expected)], found)
    _compare_vertices(database, vertices, found)
    _compare_links(links, database.read(_APART_LINKS), found)
    return found


def everywhere(database: Database, projection: Projection, quarantined: bool) -> Iterator[Differences]:
    """Every difference, a part at a time. Nodes come before relationships, so each part can be repaired in turn."""
    entities, pairs = projection.difference.touched()
    vertices, links = _apart(projection, quarantined)
    expected = {STATE_ID, *(f"{ids.ENTITY}{entity}" for entity in entities), *(vertex.id for vertex in vertices)}
    found, there = Differences(), database.read(f"MATCH (x:{MARKER}) RETURN x.{ID} AS id")
    _strays([row["id"] for row in there if not _is_among(row["id"], expected)], found)
    _compare_vertices(database, vertices, found)
    yield found

    for some in batched(sorted(entities), CHUNK):
        _compare_vertices(database, projection.vertices(some), found := Differences())
        yield found

    others = defaultdict(list)
    for subject, other in pairs:
        others[subject].append(other)
    types = [*projection.relationship_types(), layout.HISTORY]
    for some in batched(sorted(entities), CHUNK):
        versions = projection.graph.facts.history_between(
            [(one, other) for one in some for other in others.get(one, ())]
        )
        rows = database.read(_FACTS, {"ids": [f"{ids.ENTITY}{entity}" for entity in some], "types": types})
        _compare_links(projection.links(versions), rows, found := Differences())
        yield found

    _compare_links(links, database.read(_APART_LINKS), found := Differences())
    yield found


def foreign_labels(database: Database, projection: Projection) -> dict[str, int]:
    """How many nodes of other writers bear each of the ontology's labels."""
    (counts,) = database.read(f"RETURN COUNT {{ () }} AS all, COUNT {{ (:{MARKER}) }} AS ours")
    if counts["all"] == counts["ours"]:
        return {}
    query = f"""MATCH (x:!{MARKER}) UNWIND labels(x) AS label WITH label WHERE label IN $labels
        RETURN label, count(*) AS nodes ORDER BY nodes DESC, label"""
    return {row["label"]: row["nodes"] for row in database.read(query, {"labels": projection.labels()})}


def _apart(projection: Projection, quarantined: bool) -> tuple[list[Vertex], list[Link]]:
    vertices, links = meta_graph(projection.graph.taxonomy)
    more_vertices, more_links = quarantined_elements(projection.graph) if quarantined else ([], [])
    return vertices + more_vertices, links + more_links


def _is_among(key: Any, expected: set[str]) -> bool:
    return isinstance(key, str) and key in expected


def _strays(keys: list[Any], found: Differences) -> None:
    for key in sorted(keys, key=str):
        found.lines.append(f"the node {key if key is not None else f'with no {ID}'} is not in the store")
    found.repair.old_vertices += [key for key in keys if key is not None]
    found.repair.nameless += [True] if None in keys else []


def _compare_vertices(database: Database, expected: Sequence[Vertex], found: Differences) -> None:
    rows = database.read(_VERTICES, {"ids": [vertex.id for vertex in expected]})
    there = {row["properties"][ID]: row for row in rows}
    for vertex in expected:
        if (row := there.get(vertex.id)) is None:
            fault = "is missing"
        elif labels := sorted(set(vertex.labels) ^ set(row["labels"])):
            fault = f"differs in the labels {', '.join(labels)}"
        else:
            fault = _fault(vertex.properties, row["properties"])
        if fault:
            found.lines.append(f"the node {vertex.id} ({vertex.properties[layout.NAME]}) {fault}")
            found.repair.vertices.append(vertex)


def _compare_links(expected: Sequence[Link], rows: Iterable[Mapping[str, Any]], found: Differences) -> None:
    """The versions of one fact may share their ends, type and id, so links are compared in such groups."""
    groups: dict[str, tuple[list[Link], list[Link]]] = defaultdict(lambda: ([], []))
    for side, links in enumerate((expected, (Link(**row) for row in rows))):
        for link in links:
            groups[repr(_key(link))][side].append(link)
    for _, (wanted, there) in sorted(groups.items()):
        if len(wanted) != len(there):
            fault = "is not in the store" if not wanted else "is missing" if len(there) < len(wanted) else "is doubled"
        else:
            pairs = zip(sorted(wanted, key=_version), sorted(there, key=_version), strict=True)
            fault = next(filter(None, (_fault(one.properties, other.properties) for one, other in pairs)), "")
        if fault:
            start, end, kind, key = _key((wanted or there)[0])
            named = f" {key}" if key and kind not in layout.OWN_RELATIONSHIPS - {layout.HISTORY} else ""
            found.lines.append(f"the relationship{named} ({start})-[:{kind}]->({end}) {fault}")
            found.repair.old_links += [(start, end, kind, key)] if there else []
            found.repair.links += wanted


def _key(link: Link) -> tuple[str, str, str, Any]:
    return link.start, link.end, link.type, link.properties.get(ID, "")


def _version(link: Link) -> str:
    return str(link.properties.get(layout.KNOWN_FROM))


def _fault(wanted: Mapping[str, Any], there: Mapping[str, Any]) -> str:
    if there == wanted:
        return ""
    return f"differs in {', '.join(sorted(name for name in {*wanted, *there} if there.get(name) != wanted.get(name)))}"
