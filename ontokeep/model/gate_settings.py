"""The settings of the gate."""

from datetime import date
from typing import Literal

from pydantic import Field

from ontokeep.model.ontology import Names
from ontokeep.model.validation import Strict


class Waiver(Strict):
    """Lets a check's offenders pass, for a reason and for a time."""

    check: str
    """The check's code. An invariant cannot be waived."""
    offender: str = ""
    """Whole words of the offender's line. Without it, every offender of the check is waived. A type, relation or
    property in it follows a rename."""
    reason: str = Field(pattern=r"\S")
    """Why. Every report names the waiver."""
    until: date
    """Its last day, in UTC."""


class GateSettings(Strict):
    """What the health checks tolerate."""

    severity: dict[str, Literal["fail", "warn", "off"]] = {}
    """`fail`, `warn` or `off` by check code, in place of the check's own. The invariants always fail."""
    most_facts_lost: float = Field(default=0.3, ge=0, le=1)
    """The share of the current facts, the entities or the values that one ingestion may close or remove (`facts-lost`,
    `entities-lost`, `values-lost`)."""
    most_entities_merged: float = Field(default=0.3, ge=0, le=1)
    """The share of the entities that one ingestion may merge away (`entities-merged`)."""
    least_regression: int = Field(default=100, ge=1)
    """Fewer facts or entities than this are never a regression."""
    retrieval: str | None = None
    """A file of questions, each with the sources that answer it (`retrieval-worse`). With it, every run reads the whole
    store twice, in memory."""
    most_recall_lost: float = Field(default=0.01, ge=0, le=1)
    """How much recall on those questions one run may cost, or how much further it may fall behind the raw graph."""
    most_quarantined: float = Field(default=0.25, ge=0, le=1)
    """The share of a batch's or the store's records that may wait (`large-quarantine`)."""
    most_under_root: int = Field(default=12, ge=0)
    """How many promoted types may hang from `Thing`, if they are also over half of those promoted (`flat-tree`)."""
    longest_queue: int = Field(default=1000, ge=0)
    """How many review items may be open (`long-queue`)."""
    deepest_type: int = Field(default=8, ge=1)
    """How many levels below `Thing` a promoted type may lie (`deep-tree`)."""
    most_names: int = Field(default=12, ge=1)
    """How many different names one entity may have (`oversized-merge`)."""
    most_orphans: float = Field(default=0.1, ge=0, le=1)
    """The share of the entities that may be in no fact (`orphans`)."""
    most_share_shift: float = Field(default=0.25, ge=0, le=1)
    """How far one ingestion may move a type's share of 100 or more entities (`type-shares`)."""
    quarantine_days: int = Field(default=30, ge=0)
    """How long a record may wait (`old-quarantine`)."""
    queue_days: int = Field(default=30, ge=0)
    """How long a review item may stay open (`old-queue`)."""
    most_expected_in_run: int = Field(default=20_000, ge=0)
    """A run that judges more records leaves the expectations that only warn to `ontokeep health`."""
    suites: dict[str, Names] = {}
    """By type, the JSON files of the Great Expectations suites that its entities must meet (`suite-expectations`).
    Paths start at the working folder. The table has a row for each entity of the type or a subtype, a column `name`,
    and a column for each property. Each member of a `many` property is judged, and any other list or object is JSON
    text. A run judges the rows that it changed; expectations of the whole table, such as a mean, run only in `ontokeep
    health`. A suite follows a rename or a merge, and one whose type or column does not exist is an offender. Severity
    is that of the check, and not of a single expectation."""
    shapes: Names = ()
    """The SHACL files that the graph must conform to. A violation fails `shape-violations`, and any other `sh:severity`
    warns as `shape-warnings`. The shapes see the current facts and the admitted values, as in the RDF export. An
    element answers to its own IRI, to those merged into it, and to its names under `urn:ontokeep:ontology#`. A run is
    judged only on new results for the entities that it changed, but a SPARQL pattern that starts at no known entity
    reads the whole store. The store keeps no language tags, so a shape about languages cannot be met."""
    waivers: tuple[Waiver, ...] = ()
    """Offenders that pass for a time, in runs, in `health` and in `audit`."""
