"""Every setting, with its default. `ontokeep.toml` has one table for each section."""

from typing import Literal

from pydantic import Field, SecretStr

from ontokeep.model.gate_settings import GateSettings
from ontokeep.model.llm_settings import LlmSettings
from ontokeep.model.matching_settings import EmbeddingSettings, ResolutionSettings
from ontokeep.model.neo4j_settings import Neo4jSettings
from ontokeep.model.query_settings import QuerySettings
from ontokeep.model.validation import Strict
from ontokeep.model.workers import DaskSettings


class InputSettings(Strict):
    """How files are read."""

    name_keys: tuple[str, ...] | None = None
    """The properties that may hold a node's name, in order of preference, in place of the usual ones."""
    date_order: Literal["dmy", "mdy"] | None = None
    """How to read a date such as 01/02/2024. Without it, such a record waits."""
    retire_after: int = Field(default=2, ge=1)
    """A record retires when it is absent from this many snapshots in a row."""


class GovernanceSettings(Strict):
    """When an unknown type, relation or property joins the ontology."""

    waits: Literal["auto", "records", "names"] = "auto"
    """What waits when a type or relation is unknown: whole `records`, or only their `names`. `auto` is `records` if an
    ontology was declared before the first data came, and else `names`. A change applies from the next ingestion on."""
    promote_things: int = Field(default=5, ge=1)
    """Distinct things needed for promotion."""
    promote_sources: int = Field(default=2, ge=1)
    """Distinct sources needed for promotion, where the input names any."""
    review_things: int = Field(default=2, ge=1)
    """Distinct things from which a candidate goes to review."""
    review_links: int = Field(default=4, ge=1)
    """Distinct things from which a relation goes to review when its edges are in the graph already, as links."""
    questions_per_100_edges: float = Field(default=5, gt=0)
    """The length of the queue beyond which an ingestion opens only its 50 most useful questions about merges."""
    widen_things: int = Field(default=2, ge=1)
    """Distinct things needed to widen a promoted relation's endpoints or a promoted property's datatype."""
    require_approval: bool = False
    """Every change to the ontology waits for a person."""
    closed_types: tuple[str, ...] = ()
    """Types to which only a master source adds things."""


class CleanSettings(Strict):
    """Cleaning a target in place."""

    undo_days: float = Field(default=30, ge=0, le=36_500)
    """How long the store keeps what a target's last change replaced."""


class Settings(Strict):
    """All settings.

    They come from `ontokeep.toml` in the working folder, which has one table for each section. The environment outranks
    the file: `ONTOKEEP_STORE`, or `ONTOKEEP_GOVERNANCE__PROMOTE_THINGS` for a key in a table. Lists and tables are JSON
    there, and a table's entries join those of the file. An unknown key is an error. In Python, `Settings(...)` reads
    neither the file nor the environment.
    """

    store: str = ".ontokeep"
    """A folder, or a `postgresql://` URL."""
    busy_seconds: float = Field(default=5, ge=0)
    """How long a run waits for another one to finish before it gives up."""
    cores: int | None = Field(default=None, ge=1)
    """The most processes that a large run spreads over on this machine. By default, one for each core."""
    retry_seconds: tuple[float, ...] = (30, 120, 600)
    """The pause before each retry of a deployed flow that found a service down or the store busy."""
    token: SecretStr | None = Field(default=None, exclude=True)
    """What `ontokeep serve` asks of every request. Give it as `ONTOKEEP_TOKEN`. It is never passed on with the other
    settings."""
    input: InputSettings = Field(default_factory=InputSettings)
    governance: GovernanceSettings = Field(default_factory=GovernanceSettings)
    resolution: ResolutionSettings = Field(default_factory=ResolutionSettings)
    embeddings: EmbeddingSettings = Field(default_factory=EmbeddingSettings)
    llm: LlmSettings = Field(default_factory=LlmSettings)
    dask: DaskSettings = Field(default_factory=DaskSettings)
    clean: CleanSettings = Field(default_factory=CleanSettings)
    gate: GateSettings = Field(default_factory=GateSettings)
    neo4j: Neo4jSettings = Field(default_factory=Neo4jSettings)
    query: QuerySettings = Field(default_factory=QuerySettings)
