"""The schema of a live Neo4j, from every node and relationship: nothing is sampled, and no pattern is inferred."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import product

from ontokeep.converters.conversion import Conversion
from ontokeep.converters.datatypes import SEVERAL_DATATYPES, common_datatype, cypher_type
from ontokeep.converters.draft import Draft, Fields, NothingFoundError
from ontokeep.converters.source import Source
from ontokeep.model.neo4j_settings import Neo4jSettings
from ontokeep.model.ontology import ROOT
from ontokeep.model.projection import MARKER
from ontokeep.neo4j_io import Database, QueryError, connect

_BUILDERS_LABELS = frozenset({"__Entity__", "__KGBuilder__"})
_VALUE_TYPES = "[key IN keys(x) | [key, valueType(x[key])]] AS properties"
_NODES = f"MATCH (x) WHERE NOT x:{MARKER} RETURN DISTINCT labels(x) AS labels, {_VALUE_TYPES}"
_RELATIONSHIPS = f"""MATCH (a)-[x]->(b) WHERE NOT a:{MARKER} AND NOT b:{MARKER}
    RETURN DISTINCT labels(a) AS starts, type(x) AS type, labels(b) AS ends, {_VALUE_TYPES}"""
_CONSTRAINTS = "SHOW CONSTRAINTS YIELD type, entityType, labelsOrTypes, properties"


def read(uri: str, settings: Neo4jSettings | None) -> Conversion:
    with connect(settings, uri) as database:
        draft = Draft(Source(database.name, ""))
        of_types: dict[tuple[str, str], set[str]] = defaultdict(set)
        of_relations: dict[tuple[str, str], set[str]] = defaultdict(set)
        for row in database.read(_NODES):
            labels = _types(row["labels"])
            draft.add_labels(labels)
            for label, (key, value_type) in product(labels, row["properties"]):
                of_types[label, key].add(value_type)
            for label in _BUILDERS_LABELS.intersection(row["labels"]):
                draft.lose(label, "the label is a graph builder's marker, not a type")
        for row in database.read(_RELATIONSHIPS):
            draft.add_relation(row["type"], *product(_types(row["starts"]), _types(row["ends"])))
            for key, value_type in row["properties"]:
                of_relations[row["type"], key].add(value_type)
        if not draft.types:
            remedy = "For what Ontokeep published, see `ontokeep ontology show`."
            raise NothingFoundError("the database holds no node of another writer", file=database.name, remedy=remedy)
        for owners, found in ((draft.types, of_types), (draft.relations, of_relations)):
            for (owner, key), value_types in found.items():
                _add_property(draft, owners[owner], key, value_types)
        _add_constraints(draft, database)
    return draft.finish("neo4j", sort=True)


def _types(labels: Iterable[str]) -> list[str]:
    return sorted(set(labels) - _BUILDERS_LABELS) or [ROOT]


def _add_property(draft: Draft, owner: Fields, key: str, value_types: set[str]) -> None:
    # An empty list fits a list of anything.
    known = [cypher_type(spelled) for spelled in value_types if "NOTHING" not in spelled]
    shapes = {many for _, many in known} | ({True} if len(known) < len(value_types) else set())
    datatype = common_datatype(name or "any" for name, _ in known) if len(shapes) == 1 else None
    if datatype is None:
        draft.lose(f"{owner['name']}.{key}", SEVERAL_DATATYPES)
    draft.add_property(owner, key, datatype=datatype, many=shapes == {True})


def _add_constraints(draft: Draft, database: Database) -> None:
    try:
        constraints = list(database.read(_CONSTRAINTS))
    except QueryError:
        draft.lose(database.name, "this user may not see the constraints, so keys and required properties are unknown")
        return
    for row in constraints:
        (name,) = row["labelsOrTypes"]
        if name in _BUILDERS_LABELS:
            draft.lose(f"{name}({', '.join(row['properties'])})", "the constraint is on a graph builder's marker")
        elif name != MARKER:
            add = draft.add_type if row["entityType"] == "NODE" else draft.add_relation
            draft.add_constraint(add(name), row["type"], row["properties"])
