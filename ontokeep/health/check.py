"""What a health check is, and what it looks at."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Literal, NamedTuple

from ontokeep.graph import Graph, Scope
from ontokeep.model import ids
from ontokeep.model.entity_names import name_key
from ontokeep.model.gate_settings import GateSettings
from ontokeep.model.ontology import ROOT
from ontokeep.model.records import Edge
from ontokeep.model.runs import Changes, RecordCounts
from ontokeep.model.stored import Entity
from ontokeep.model.taxonomy import Taxonomy

Kind = Literal["invariant", "regression", "contract", "mess"]
"""An invariant always fails. By default a regression or a broken contract fails, and mess warns."""


@dataclass(frozen=True)
class RunFacts:
    """What the run under the gate changed, so that checks need not read the whole store."""

    counts: RecordCounts | None
    """None when the run read no batch."""
    changes: Changes
    records: Scope
    facts: Scope
    before: Graph


class ShapeResult(NamedTuple):
    """One result of a SHACL validation."""

    entity: int
    """0 when the focus is no entity."""
    rule: str
    message: str
    fails: bool


@dataclass(frozen=True)
class Subject:
    """An ontology alone, a store, or a run that is not yet published."""

    taxonomy: Taxonomy
    settings: GateSettings
    store: Graph | None = None
    run: RunFacts | None = None
    seed: Taxonomy | None = None
    """In an audit, the ontology before the data was read."""
    unread: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The places in a schema file that its reader could not carry over, by reason."""
    unlisted_ends: Sequence[tuple[str, Edge]] = ()
    """In an audit, as the batch gave them."""
    drift: Callable[[], list[str]] | None = None
    """Compares Neo4j with the store, where the graph is published to one."""
    shapes: Callable[[], list[ShapeResult]] | None = None
    """Runs the user's own SHACL, where there is some."""
    now: datetime = field(default_factory=lambda: datetime.now(UTC))

    @property
    def whole(self) -> Graph | None:
        """The store, for the checks that read all of it and so stay out of runs."""
        return None if self.run else self.store

    @property
    def since(self) -> int | None:
        """In a run, the run before it, so that a check reads only what has been written since."""
        return self.run.before.after_run if self.run else None

    def named(self, entity: Entity) -> str:
        """An audit's store is thrown away, so its ids would mean nothing."""
        number = "" if self.seed else f", {ids.ENTITY}{entity.id}"
        return f"{entity.name} ({some(entity.types or [ROOT], 2)}{number})"


class Offender(NamedTuple):
    """One thing that a check found."""

    line: str
    identities: tuple[str, ...]
    """What a baseline knows it by: any one of these will do. None rests on a number that the store gave out."""
    size: float = 1
    """It has got worse when this has grown."""


def identities(entity: Entity) -> tuple[str, ...]:
    """An entity is known by each of its names, so that a further spelling does not make it a new offender."""
    return tuple(sorted({name_key(spelling.name) for spelling in entity.spellings}))


def too_large(subject: Subject, code: str) -> bool:
    """Whether a large run leaves this check, which only warns, to `ontokeep health`."""
    if subject.run is None or subject.settings.severity.get(code, "warn") != "warn":
        return False
    admitted = subject.run.counts.admitted if subject.run.counts else 0
    return admitted + subject.run.changes.records_rejudged > subject.settings.most_expected_in_run


def some(names: Iterable[str], most: int = 4) -> str:
    listed = list(names)
    between = " | " if any("," in name for name in listed[:most]) else ", "
    return between.join(listed[:most]) + (f" and {len(listed) - most} more" if len(listed) > most else "")


Finder = Callable[[Subject], Iterable[Offender | str] | None]
"""Gives the offenders, or None when there is nothing of its kind to look at. A plain line is its own identity."""


@dataclass(frozen=True)
class Check:
    code: str
    kind: Kind
    problem: str
    remedy: str
    find: Finder


def check(code: str, kind: Kind, *, problem: str, remedy: str) -> Callable[[Finder], Check]:
    return lambda find: Check(code, kind, problem, remedy, find)
