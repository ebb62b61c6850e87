"""Decisions, by their kind, their topic and the mention that they link."""

from collections import defaultdict
from collections.abc import Collection
from typing import TypeVar, cast

import sqlalchemy as sa

from ontokeep.model.decisions import Decision, any_decision, kinds_of
from ontokeep.model.decisions.entities import Link, Same
from ontokeep.model.stored import StoredDecision, Version
from ontokeep.ontology_store import schema
from ontokeep.ontology_store.table import Condition, Lookup, Snapshot, Table

Kind = TypeVar("Kind", bound=Decision)


class Decisions(Table[StoredDecision]):
    kind, sql = StoredDecision, schema.decision
    decoded_as = {"decision": any_decision()}
    derived = {
        "kind": lambda one: one.decision.__struct_config__.tag,
        "topic": lambda one: one.decision.topic and one.decision.topic.key,
        "mention": lambda one: (
            one.decision.records[0] if isinstance(one.decision, Same) and one.decision.records else 0
        ),
    }

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot)
        self.by_id, self.by_topic = Lookup(self, self.c.id), Lookup(self, self.c.topic)
        self.merges_by_mention = Lookup(self, self.c.mention)

    def standing(self, *kinds: type[Kind]) -> dict[int, Kind]:
        """The live decisions of these kinds and their subclasses, oldest first, without the resolver's links."""
        return {one.id: cast(Kind, one.decision) for one in self.fetch(self.select(self._of(kinds)))}

    def anchored(self) -> dict[int, Decision]:
        """The live decisions that hold for particular records. A decision with a topic has no anchors."""
        found = self.fetch(self.select(self._of([Decision]), self.c.topic.is_(None)))
        return {one.id: one.decision for one in found if one.decision.anchors}

    def ever(self) -> list[Version[StoredDecision]]:
        """Every version of every decision but the resolver's links."""
        return self.history(self.sql.select().with_only_columns(*self.fields()).where(self._of([Decision])))

    def made_since(self, first: int) -> dict[int, Decision]:
        """The live decisions from the id `first` on, without the resolver's links."""
        made = self.fetch(self.select(self.c.id >= first, self.c.kind != Link.__struct_config__.tag))
        return {one.id: one.decision for one in made}

    def made_in(self, run: int) -> dict[str, list[int]]:
        """The ids of a run's decisions, standing or not, by their stored kind."""
        earlier, found = self.sql.alias(), defaultdict(list)
        is_new = ~sa.exists().where(earlier.c.id == self.c.id, earlier.c.added < run)
        query = sa.select(self.c.kind, self.c.id).where(self.c.added == run, is_new)
        for kind, number in self.snapshot.connection.execute(query):
            found[kind].append(number)
        return found

    def count_links(self, first: int) -> int:
        return self._count(self.c.id >= first, self.c.kind == Link.__struct_config__.tag)

    def _of(self, kinds: Collection[type[Decision]]) -> Condition:
        return self.c.kind.in_([kind.__struct_config__.tag for kind in kinds_of(*kinds) if kind is not Link])
