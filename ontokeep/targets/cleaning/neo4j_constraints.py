"""Refuses a plan that a uniqueness constraint would stop halfway."""

from contextlib import suppress

import msgspec

from ontokeep.model.cleaning import Row, State
from ontokeep.model.errors import RefusedError
from ontokeep.neo4j_io import Database
from ontokeep.neo4j_io.database import QueryError
from ontokeep.targets.cleaning.neo4j_rows import LABELS, TYPE

_UNIQUE = """SHOW CONSTRAINTS YIELD name, type, entityType, labelsOrTypes, properties
    WHERE type ENDS WITH 'UNIQUENESS' OR type ENDS WITH 'KEY'"""
_REMEDY = "Nothing was written. Merge the two in review, change one's value, or drop the constraint."


def require_unique(database: Database, planned: State) -> None:
    constraints: list[Row] = []
    with suppress(QueryError):  # a user may be allowed to write, and not to list constraints
        constraints = list(database.read(_UNIQUE))
    for constraint in constraints:
        (label,), names, seen = constraint["labelsOrTypes"], constraint["properties"], set[bytes]()
        table = "nodes" if constraint["entityType"] == "NODE" else "edges"
        for row in planned[table].values():
            if label in (row[LABELS] if table == "nodes" else [row[TYPE]]) and all(name in row for name in names):
                if (values := msgspec.msgpack.encode([row[name] for name in names])) in seen:
                    said = " and ".join(f"{name} {row[name]!r}" for name in names)
                    cause = f"two {table} of {label} would have {said}, against the constraint {constraint['name']}"
                    raise RefusedError(cause, file=database.name, remedy=_REMEDY)
                seen.add(values)
