"""The Cypher that writes, and its parameters. Labels and types are parameters too, so no statement holds a user's text.

Packing values is most of what a write costs in Python. So nodes and relationships go in groups, which give once what
their members share, and the properties that nearly all have go by position, without their names.
"""

from collections.abc import Sequence
from typing import Any

from ontokeep.model.projection import DISPUTED, ID, KNOWN_FROM, KNOWN_TO, MARKER, NAME, SOURCES, TYPE
from ontokeep.targets.elements import Link, Vertex

_SHARED = (TYPE, KNOWN_FROM, KNOWN_TO, DISPUTED)
_VERTEX_COLUMNS, _LINK_COLUMNS = (ID, NAME, SOURCES), (ID, SOURCES)


def _properties(columns: Sequence[str], first: int) -> str:
    shared = (f"{name}: group.shared.{name}" for name in _SHARED)
    by_position = (f"{name}: row[{number}]" for number, name in enumerate(columns, first))
    return f"rest {{.*, {', '.join((*shared, *by_position))}}}"


_ROWS = "UNWIND $rows AS row"
_GROUPS = "UNWIND $rows AS group UNWIND group.rows AS row WITH group, row, row[-1] AS rest"
_ENDS = f"MATCH (a:{MARKER} {{{ID}: row[0]}}) MATCH (b:{MARKER} {{{ID}: row[1]}})"
_OF_A_VERTEX, _OF_A_LINK = _properties(_VERTEX_COLUMNS, 0), _properties(_LINK_COLUMNS, 2)

STATEMENTS = {
    "nameless": f"MATCH (x:{MARKER}) WHERE x.{ID} IS NULL DETACH DELETE x",
    "old_links": f"{_ROWS} {_ENDS} MATCH (a)-[x]->(b) WHERE [type(x), coalesce(x.{ID}, '')] = row[2..] DELETE x",
    "old_facts": f"{_ROWS} {_ENDS} MATCH (a)-[x]->(b) WHERE x.{ID} STARTS WITH 'f' DELETE x",
    "old_vertices": f"{_ROWS} MATCH (x:{MARKER} {{{ID}: row}}) DETACH DELETE x",
    "new_vertices": f"{_GROUPS} CREATE (x:$(group.kind)) SET x = {_OF_A_VERTEX}",
    "vertices": f"""{_GROUPS} MERGE (x:{MARKER} {{{ID}: row[0]}})
        REMOVE x:$([label IN labels(x) WHERE NOT label IN group.kind]) SET x:$(group.kind), x = {_OF_A_VERTEX}""",
    "links": f"{_GROUPS} {_ENDS} CREATE (a)-[x:$(group.kind)]->(b) SET x = {_OF_A_LINK}",
}
"""By the fields of `Writes`."""


def packed(items: Sequence[Any]) -> list[Any]:
    """The parameter `rows` for one field of `Writes`."""
    if not isinstance(items[0], Vertex | Link):
        return list(items)
    groups: dict[tuple[Any, ...], dict[str, Any]] = {}
    for item in items:
        rest = dict(item.properties)
        shared = {name: rest.pop(name) for name in _SHARED if name in rest}
        if isinstance(item, Link):
            kind: str | tuple[str, ...] = item.type
            row = [item.start, item.end, *[rest.pop(name, None) for name in _LINK_COLUMNS], rest]
        else:
            kind, row = tuple(item.labels), [*[rest.pop(name, None) for name in _VERTEX_COLUMNS], rest]
        groups.setdefault((kind, *shared.items()), {"kind": kind, "shared": shared, "rows": []})["rows"].append(row)
    return list(groups.values())
