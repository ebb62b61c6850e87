"""The settings of the query guard."""

from typing import Literal

from pydantic import Field

from ontokeep.model.errors import InputError, did_you_mean
from ontokeep.model.validation import Strict

_READING_PROCEDURES = (
    "db.labels", "db.relationshipTypes", "db.propertyKeys", "db.schema.*", "db.index.fulltext.query*",
    "db.index.vector.query*",
)  # fmt: skip
_PURE_FUNCTIONS = (
    "apoc.agg.*", "apoc.coll.*", "apoc.convert.*", "apoc.date.*", "apoc.map.*", "apoc.math.*", "apoc.meta.cypher.*",
    "apoc.node.*", "apoc.number.*", "apoc.temporal.*", "apoc.text.*", "gds.similarity.*",
)  # fmt: skip
_DAY = 86_400


class Role(Strict):
    """Limits that take the place of those under `[query]`. What a role leaves out stays as it is there."""

    seconds: float | None = Field(default=None, ge=0.01, le=_DAY)
    rows: int | None = Field(default=None, ge=1)
    answer_bytes: int | None = Field(default=None, ge=1)
    procedures: tuple[str, ...] | None = None
    functions: tuple[str, ...] | None = None


class QuerySettings(Strict):
    """What an agent's queries may do."""

    cypher_version: Literal[5, 25] | None = None
    """The server's Cypher, 5 or 25. A query's own `CYPHER 5` or `CYPHER 25` outranks it. Without it, what only Cypher
    25 has passes with a warning."""
    procedures: tuple[str, ...] = _READING_PROCEDURES
    """The procedures that a query may call. `*` stands for any text."""
    functions: tuple[str, ...] = _PURE_FUNCTIONS
    """The functions that a query may call besides the language's own: names in Cypher, IRIs in SPARQL. The guard knows
    neither their signatures nor whether the server has them."""
    most_characters: int = Field(default=20_000, ge=1, le=100_000)
    """A longer query is refused unread."""
    most_depth: int = Field(default=40, ge=1, le=64)
    """How deep brackets, subqueries and operators may nest."""
    seconds: float = Field(default=10, ge=0.01, le=_DAY)
    """How long a query may run."""
    rows: int = Field(default=1000, ge=1)
    """An answer is cut short after this many rows."""
    answer_bytes: int = Field(default=1_000_000, ge=1)
    """An answer is cut short before its rows, as JSON, grow larger than this."""
    tool_tokens: int = Field(default=4000, ge=200)
    """The most tokens of one answer over MCP. A longer one comes in pages."""
    roles: dict[str, Role] = Field(default_factory=dict)
    """Other limits, by name. A role may set `seconds`, `rows`, `answer_bytes`, `procedures` and `functions`."""

    def of_role(self, name: str | None) -> "QuerySettings":
        if name is None:
            return self
        if name not in self.roles:
            remedy = did_you_mean(name, self.roles) or "Define it under [query.roles] in ontokeep.toml."
            raise InputError(f"there is no role '{name}'", remedy=remedy)
        return self.model_copy(update=self.roles[name].model_dump(exclude_none=True))
