"""A live Neo4j as rows. Fields that start with a colon hold what is not a property."""

from collections import Counter
from collections.abc import Mapping

import msgspec
from xxhash import xxh3_64_hexdigest, xxh3_128_intdigest

from ontokeep.model.cleaning import Row, State

LABELS, TYPE, START, END = ":labels", ":type", ":start", ":end"
ELEMENT = ":element"
"""Only in a change: the id under which Neo4j has the row."""
PROGRESS = "__Cleaning__"
"""The label of the nodes that note which steps of a change are done. They are there only while it is under way."""
IDENTITY = ("uuid", "entity_id", "id", "name", "title")

_encoded = msgspec.msgpack.Encoder(order="sorted").encode


def properties(row: Row) -> Row:
    return {name: value for name, value in row.items() if not name.startswith(":")}


def is_vector(name: str, value: object) -> bool:
    """Vectors are most of a graph's bytes, so they are read only for the rows that change."""
    return name.lower().endswith("embedding") and isinstance(value, list) and all(type(n) is float for n in value[:1])


def light(row: Row) -> Row:
    return {name: value for name, value in row.items() if not is_vector(name, value)}


def identity(node: Row) -> str:
    return next((f"{name}={node[name]}" for name in IDENTITY if name in node), "")


def node_key(element: str, node: Row) -> str:
    """Neo4j gives the id of a deleted node to another, so the id alone is no key."""
    return f"{element} {xxh3_64_hexdigest(identity(node).encode(errors='replace'))}"


def is_lightrag(edge: Row) -> bool:
    return edge[TYPE] == "DIRECTED" and "source_id" in edge


def edge_key(edge: Row) -> str:
    """A relationship gets a new id when it moves, so it is known by what it says. LightRAG has one for each pair."""
    if is_lightrag(edge):
        return " ".join((edge[TYPE], *sorted((edge[START], edge[END]))))
    return f"{xxh3_128_intdigest(_encoded(light(edge))):x}"


def digests(state: State) -> dict[str, str]:
    """One for each label and each type of relationship. None depends on an id, so an undo gives the old ones."""
    nodes = {key: xxh3_128_intdigest(_encoded(light(node))) for key, node in state["nodes"].items()}
    sums: Counter[str] = Counter()
    for key, node in state["nodes"].items():
        sums.update({f"the nodes labelled {label}": nodes[key] for label in node[LABELS] or ["nothing"]})
    for edge in state["edges"].values():
        ends: Mapping[str, str] = {end: f"{nodes[edge[end]]:x}" for end in (START, END)}
        sums[f"the relationships {edge[TYPE]}"] += xxh3_128_intdigest(_encoded(light(edge) | dict(ends)))
    return {part: f"{total:x}" for part, total in sums.items()}
