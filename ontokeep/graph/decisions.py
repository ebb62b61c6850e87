"""Decisions and runs in words. The words are read from the records that the decisions refer to."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import msgspec

from ontokeep.graph.graph import Graph
from ontokeep.model import ids
from ontokeep.model.decisions import Decision
from ontokeep.model.json import Json
from ontokeep.model.prose import ERASED
from ontokeep.model.records import Record
from ontokeep.model.runs import Decided, Run
from ontokeep.ontology_store import View


@dataclass(frozen=True)
class Described:
    """A decision in its last version. It is the `Texts` that the decision reads."""

    id: int
    decision: Decision
    run: int
    ended: int | None
    records: Mapping[int, Record]
    _graph: Graph

    @property
    def subject(self) -> str:
        return self.decision.subject(self) or ERASED

    @property
    def decided(self) -> Decided:
        return Decided(f"{ids.DECISION}{self.id}", self.decision.kind, self.subject)

    def to_json(self) -> Json:
        decision = self.decision
        return {
            "kind": "decision",
            "id": f"{ids.DECISION}{self.id}",
            "decision": decision.kind,
            "subject": self.subject,
            "by": decision.by,
            "actor": decision.actor,
            "run": self.run,
            "ended_in_run": self.ended,
            "reason": decision.reason,
            "undoes": f"{ids.DECISION}{decision.undoes}" if decision.undoes else None,
            "evidence": decision.evidence(self) | ({"because": decision.because} if decision.because else {}),
        }

    def entity(self, number: int) -> str:
        return next((entity.name for entity in self._graph.as_of(self.run).entities.by_id([number])), ERASED)

    def fact(self, number: int) -> str:
        facts = (version.value for version in self._graph.facts.by_id.history([number]))
        return next((f"{self.entity(f.subject)} {f.predicate} {self.entity(f.object)}" for f in facts), ERASED)

    def value(self, records: Sequence[int], name: str) -> str:
        return self._graph.value_given(records, name) or ERASED

    def other(self, number: int) -> str:
        return next((f"{one.decision.kind} {one.subject}" for one in described(self._graph, [number])), ERASED)


def described(graph: Graph, numbers: Collection[int]) -> list[Described]:
    """The decisions, standing or not, in the order of their ids."""
    versions = graph.decisions.by_id.history(numbers)
    made_in = {version.value.id: version.added for version in reversed(versions)}
    last = {version.value.id: version for version in versions}
    records = records_ever(graph, {record for one in last.values() for record in one.value.decision.records})
    return [
        Described(number, last[number].value.decision, made_in[number], last[number].ended, records, graph)
        for number in sorted(last)
    ]


def records_ever(view: View, numbers: Collection[int]) -> dict[int, Record]:
    """Live or withdrawn."""
    return {version.value.id: version.value.body for version in view.records.by_id.history(numbers)}


def with_subjects(graph: Graph, runs: Sequence[Run]) -> list[Run]:
    """Stored reports, with the subject of each decision filled in."""
    numbers = {ids.required_number(ids.DECISION, one.id) for run in runs for one in run.decisions}
    known = {one.id: one for one in (each.decided for each in described(graph, numbers))}
    return [
        msgspec.structs.replace(
            run, decisions=[known.get(d.id) or Decided(d.id, d.kind, ERASED) for d in run.decisions]
        )
        for run in runs
    ]
