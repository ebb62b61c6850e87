"""The layout of the published property graph: what `publish` writes, and what a query may rely on.

    (:__Ontokeep__:Thing:Person {ok_id: 'e2', name: 'Ida Brandt', ...})
        -[:WORKS_AT {ok_id: 'f1', valid_from: datetime('2020'), known_from: 3, ...}]->
    (:__Ontokeep__:Thing:Organization:Company {ok_id: 'e1', name: 'Acme Corp.', ...})

A property with no value is absent, so an open end reads as null.
"""

from functools import lru_cache
from typing import Final, Literal

MARKER: Final = "__Ontokeep__"
"""The label of every node that Ontokeep owns. A live entity also has its types, their ancestors and `Thing`."""
FORMER: Final = "__Former__"
"""An entity that was merged away or withdrawn. It has no type's label, and only history touches it."""
QUARANTINED_NODE: Final = "__Quarantined__"
"""A node that waits. It has no type's label, and is published only when a setting asks."""
PUBLICATION: Final = "__Publication__"
"""The one node that says which run is there: `run`, and `complete`, which is false while a later one is written."""
META_TYPE: Final = "__Type__"
META_RELATION: Final = "__Relation__"
META_PROPERTY: Final = "__Property__"
"""The ontology as a meta-graph. Each of its nodes has a `name`."""

HISTORY: Final = "__HISTORY__"
"""Every version of a fact that does not hold now or that a later run replaced. Its relation is in `ok_type`."""
QUARANTINED_EDGE: Final = "__QUARANTINED__"
"""An edge that waits. The type that it came with is in `ok_type`."""
SUBTYPE_OF: Final = "__SUBTYPE_OF__"
HAS_PROPERTY: Final = "__HAS_PROPERTY__"
STARTS_AT: Final = "__STARTS_AT__"
ENDS_AT: Final = "__ENDS_AT__"
"""From a relation to a type. The two relationships of one pair of endpoints have the same `pair`."""

ID: Final = "ok_id"
"""On all that Ontokeep owns: `e12` on an entity, and `f7` on each version of a fact."""
TYPE: Final = "ok_type"
"""An entity's most specific type, or a fact's relation."""
NAME: Final = "name"
ALIASES: Final = "aliases"
"""An entity's other spellings."""
SOURCES: Final = "sources"
STATED: Final = "ok_stated"
"""JSON text that gives the user's dates as stated, where they are less precise than Neo4j's: `{"born":"1990"}`."""
MERGED_INTO: Final = "merged_into"
"""On a former entity, the id of the one that it became."""
REASON: Final = "ok_reason"
"""Why something waits."""
VALID_FROM: Final = "valid_from"
VALID_TO: Final = "valid_to"
"""Valid time, as UTC datetimes whatever the precision. A fact holds while `valid_from <= t < valid_to`."""
STATED_FROM: Final = "stated_from"
STATED_TO: Final = "stated_to"
"""The same, as text with the precision that the source gave: `2020`, `2020-06`."""
KNOWN_FROM: Final = "known_from"
KNOWN_TO: Final = "known_to"
"""Transaction time, as runs. The store held this version after each run with `known_from <= run < known_to`."""
CONFIDENCE: Final = "confidence"
DISPUTED: Final = "disputed"
CONTEXT: Final = "context"
"""The prose of the records behind an entity or a fact."""

OWN_LABELS: Final = frozenset({MARKER, FORMER, QUARANTINED_NODE, PUBLICATION, META_TYPE, META_RELATION, META_PROPERTY})
OWN_RELATIONSHIPS: Final = frozenset({HISTORY, QUARANTINED_EDGE, SUBTYPE_OF, HAS_PROPERTY, STARTS_AT, ENDS_AT})
ENTITY_PROPERTIES: Final = {
    ID: "STRING", TYPE: "STRING", NAME: "STRING", ALIASES: "LIST<STRING>", SOURCES: "LIST<STRING>", STATED: "STRING",
    CONTEXT: "LIST<STRING>", MERGED_INTO: "STRING", REASON: "STRING",
}  # fmt: skip
"""Ontokeep's own properties on an entity, with their Cypher types."""
FACT_PROPERTIES: Final = {
    ID: "STRING", TYPE: "STRING", VALID_FROM: "ZONED DATETIME", VALID_TO: "ZONED DATETIME", STATED_FROM: "STRING",
    STATED_TO: "STRING", KNOWN_FROM: "INTEGER", KNOWN_TO: "INTEGER", SOURCES: "LIST<STRING>", CONFIDENCE: "FLOAT",
    DISPUTED: "BOOLEAN", CONTEXT: "LIST<STRING>", STATED: "STRING", REASON: "STRING",
}  # fmt: skip
"""Ontokeep's own properties on a fact, with their Cypher types."""
CYPHER_TYPES: Final = {
    "string": "STRING", "integer": "INTEGER", "float": "FLOAT", "boolean": "BOOLEAN", "date": "DATE",
    "datetime": "ZONED DATETIME", "time": "STRING", "duration": "STRING", "uri": "STRING", "point": "ANY", "any": "ANY",
}  # fmt: skip
"""What a user's property of each datatype is in Cypher. A map, a mixed list or a huge integer is JSON text."""

Role = Literal["label", "relationship", "entity-property", "fact-property"]
_TAKEN: Final[dict[Role, frozenset[str]]] = {
    "label": OWN_LABELS,
    "relationship": OWN_RELATIONSHIPS,
    "entity-property": frozenset(ENTITY_PROPERTIES),
    "fact-property": frozenset(FACT_PROPERTIES),
}


@lru_cache(maxsize=65536)
def published_name(name: str, role: Role) -> str:
    """What a user's type, relation or property is called in the graph: its own name, unless that is one of ours.

    Then it gains an underscore, as does that name with underscores after it, so that no two meet: `sources` becomes
    `sources_`, and `sources_` becomes `sources__`. NUL, which no name in Neo4j may hold, becomes U+2400.
    """
    clashes = any(name.startswith(own) and not name[len(own) :].strip("_") for own in _TAKEN[role])
    return name.replace("\0", "\u2400") + ("_" if clashes or not name else "")


PUBLISHED_RUN: Final = f"MATCH (p:{PUBLICATION}) RETURN p.run AS run, p.complete AS complete"
"""Asks which run the graph reflects. It gives no row where nothing was published."""
