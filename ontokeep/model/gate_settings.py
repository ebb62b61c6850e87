"""The settings of the gate."""

from datetime import date
from typing import Literal

from pydantic import Field

from ontokeep.model.ontology import Names
from ontokeep.model.validation import Strict


class Waiver(Strict):
    """Lets a check's offenders pass, for a reason and for a time."""

    check: str
    offender: str = ""
    """Whole words of the offender's line. Without it, every offender of the check is waived."""
    reason: str = Field(pattern=r"\S")
    until: date
    """Its last day, in UTC."""


class GateSettings(Strict):
    """What the health checks tolerate."""

    severity: dict[str, Literal["fail", "warn", "off"]] = {}
    """By check code, in place of the check's own. The invariants always fail."""
    most_facts_lost: float = Field(default=0.3, ge=0, le=1)
    """The share of the current facts that one ingestion may close or remove."""
    most_entities_merged: float = Field(default=0.3, ge=0, le=1)
    """The share of the entities that one ingestion may merge away."""
    least_regression: int = Field(default=100, ge=1)
    """Fewer facts or entities than this are never a regression."""
    retrieval: str | None = None
    """A file of questions, each with the sources that answer it."""
    most_recall_lost: float = Field(default=0.01, ge=0, le=1)
    """How much recall on those questions one run may cost."""
    most_quarantined: float = Field(default=0.25, ge=0, le=1)
    """The share of the records that may wait."""
    most_under_root: int = Field(default=12, ge=0)
    """How many promoted types may hang from the root, if they are also over half of those promoted."""
    longest_queue: int = Field(default=1000, ge=0)
    """How many review items may be open."""
    deepest_type: int = Field(default=8, ge=1)
    """How many levels below the root a promoted type may lie."""
    most_names: int = Field(default=12, ge=1)
    """How many different names one entity may have."""
    most_orphans: float = Field(default=0.1, ge=0, le=1)
    """The share of the entities that may be in no fact."""
    most_share_shift: float = Field(default=0.25, ge=0, le=1)
    """How far one ingestion may move a type's share of the entities."""
    quarantine_days: int = Field(default=30, ge=0)
    """How long a record may wait."""
    queue_days: int = Field(default=30, ge=0)
    """How long a review item may stay open."""
    most_expected_in_run: int = Field(default=20_000, ge=0)
    """A run that judges more records leaves the expectations that only warn to `ontokeep health`."""
    suites: dict[str, Names] = {}
    """By type, the JSON files of the Great Expectations suites that its entities must meet."""
    shapes: Names = ()
    """The SHACL files that the graph must conform to."""
    waivers: tuple[Waiver, ...] = ()
