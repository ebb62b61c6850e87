"""The settings of the query guard."""

from typing import Literal

from pydantic import Field

from ontokeep.model.validation import Strict

_READING_PROCEDURES = (
    "db.labels", "db.relationshipTypes", "db.propertyKeys", "db.schema.*", "db.index.fulltext.query*",
    "db.index.vector.query*",
)  # fmt: skip
_PURE_FUNCTIONS = (
    "apoc.agg.*", "apoc.coll.*", "apoc.convert.*", "apoc.date.*", "apoc.map.*", "apoc.math.*", "apoc.meta.cypher.*",
    "apoc.node.*", "apoc.number.*", "apoc.temporal.*", "apoc.text.*", "gds.similarity.*",
)  # fmt: skip


class QuerySettings(Strict):
    """What an agent's queries may do."""

    cypher_version: Literal[5, 25] | None = None
    """The server's Cypher. Without it, what only Cypher 25 has passes with a warning."""
    procedures: tuple[str, ...] = _READING_PROCEDURES
    """The procedures that a query may call. `*` stands for any text."""
    functions: tuple[str, ...] = _PURE_FUNCTIONS
    """The functions that a query may call besides the language's own: names in Cypher, IRIs in SPARQL."""
    most_characters: int = Field(default=20_000, ge=1, le=100_000)
    """A longer query is refused unread."""
    most_depth: int = Field(default=40, ge=1, le=64)
    """How deep brackets, subqueries and operators may nest."""
