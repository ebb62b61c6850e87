"""What a run reports, and what the gate says of it."""

from typing import Any, Literal

import msgspec

from ontokeep.model.json import as_json
from ontokeep.model.language import Usage

Status = Literal["pass", "warn", "fail"]


class CheckResult(msgspec.Struct, frozen=True):
    """The verdict of one health check."""

    code: str
    status: Status
    message: str
    offenders: tuple[str, ...] = ()
    """The first of them, those that got worse before the others."""
    remedy: str = ""
    problem: str = ""
    count: int = 0
    """How many offenders there are, without the waived ones."""
    worse: int | None = None
    """How many of them are new or have grown since the baseline; None when there is no baseline."""
    waived: tuple[str, ...] = ()
    """One line for each waiver that covers offenders."""
    fingerprints: dict[str, float] = {}
    """The size of every offender, by an identity that outlives the store. A run's report has none."""


class HealthReport(msgspec.Struct, frozen=True):
    """The gate's verdict: the worst of its checks."""

    status: Status
    checks: tuple[CheckResult, ...]

    def to_json(self) -> dict[str, Any]:
        return as_json(self)


class RecordCounts(msgspec.Struct):
    """What was read, and its fates. The first three add up to the next four."""

    nodes: int = 0
    edges: int = 0
    malformed: int = 0
    admitted: int = 0
    quarantined: int = 0
    repeated: int = 0
    skipped: int = 0
    erased: int = 0
    """How many of the skipped records were held out because they are about something that was erased."""


class Changes(msgspec.Struct):
    """How the graph after a run differs from the graph before it."""

    entities_added: int = 0
    entities_merged: int = 0
    """Entities of earlier runs that were merged into another."""
    entities_lost: int = 0
    """Entities of earlier runs that have no mention left."""
    merges: int = 0
    """The links that the resolver made between mentions."""
    facts_added: int = 0
    """A fact that a merge or a rename only moved is not added."""
    facts_merged: int = 0
    """Facts that became one with another, as their ends merged."""
    facts_removed: int = 0
    facts_lost: int = 0
    """Facts that were current before the run, and that it closed or removed."""
    facts_untyped: int = 0
    """Facts whose relation no longer fits, so that they are now plain links."""
    values_lost: int = 0
    """Property values that were removed, with none in their place."""
    edges_turned: int = 0
    records_replayed: int = 0
    """Records of earlier runs that left the quarantine."""
    records_rejudged: int = 0
    """Records of earlier runs that were judged again."""
    records_withdrawn: int = 0
    """Records that were retracted, superseded or rolled back."""
    items_advised: int = 0


class Holdup(msgspec.Struct, frozen=True):
    """One cause of edges waiting."""

    reason: str
    name: str
    edges: int
    untyped: bool = False
    """The edges went in as links, and only their relation waits."""


class Decided(msgspec.Struct, frozen=True):
    """One decision of a run. `explain` gives its evidence, and `undo` takes it back."""

    id: str
    kind: str
    subject: str

    def __str__(self) -> str:
        return f"{self.id} {self.kind} {self.subject}"


class OntologyChange(msgspec.Struct, frozen=True):
    """One difference between two ontologies."""

    subject: str
    change: str
    breaking: bool
    """Data or queries that fit the first may not fit the second."""


class Run(msgspec.Struct, kw_only=True):
    """The report of one run."""

    run: int
    kind: str
    status: Literal["published", "blocked", "dry-run"]
    """`dry-run` too for answers in review that settle nothing, since those publish no run."""
    at: str
    """When it ended, in UTC."""
    actor: str = ""
    reason: str = ""
    overrides: int | None = None
    """The blocked run that this one replayed."""
    target: str | None = None
    """The place that a clean governed."""
    ontology_version: int = 0
    llm_calls: int = 0
    llm: Usage | None = None
    """None when the run had no model."""
    records: RecordCounts = msgspec.field(default_factory=RecordCounts)
    changes: Changes = msgspec.field(default_factory=Changes)
    edges_in: float | None = None
    """The share of the batch's new edges that went in."""
    edges_typed: float | None = None
    """The share of them that have a relation, and are not mere links."""
    holdups: list[Holdup] = []
    """What keeps the most of them out, and then what keeps the most untyped."""
    decisions: list[Decided] = []
    """All but the merges that a rule made."""
    ontology_changes: list[OntologyChange] = []
    open_items: int = 0
    files: list[tuple[str, str]] = []
    warnings: list[str] = []
    health: HealthReport = HealthReport("pass", ())
    skeptic: "Run | None" = None
    """The skeptic's run that followed this one. The store keeps it as a run of its own."""

    def to_json(self) -> dict[str, Any]:
        return as_json(self)


class Erasure(msgspec.Struct, kw_only=True, frozen=True):
    """What an erasure takes. The store keeps none of this but the run."""

    entities: tuple[str, ...]
    """Those of which no mention is left, each as its id and its name."""
    records: int
    edges: int
    """How many of the records are edges."""
    blocked: int
    """Further records, of batches that the gate blocked."""
    sources: tuple[str, ...]
    rewritten: int
    """Records that stay, with the name or the source taken out."""
    answers: int
    """Cached answers of a model."""
    queries: int
    """Entries of the query audit that lose their text and their parameters."""
    remaining: tuple[str, ...]
    """Where the name stays: other things that bear it, and text in which it may mean something else."""
    run: Run | None = None
    """None for a dry run."""

    def to_json(self) -> dict[str, Any]:
        return as_json(self)
