"""Brings a Neo4j to the store's last run, and finds where it has drifted from it."""

from collections.abc import Sequence
from typing import Any, Literal

import msgspec
from msgspec.structs import replace

from ontokeep.graph import Graph
from ontokeep.model import ids
from ontokeep.model.chunking import batched
from ontokeep.model.errors import InputError, RefusedError
from ontokeep.model.neo4j_settings import Neo4jSettings
from ontokeep.model.projection import MARKER
from ontokeep.model.stored import Pair
from ontokeep.neo4j_io import Database
from ontokeep.neo4j_io.database import TooLargeError
from ontokeep.targets import comparing
from ontokeep.targets.delta import delta
from ontokeep.targets.projection import Projection
from ontokeep.targets.writing import REPAIR, Sender, State, Writes, read_state, sending

_OLDEST = (5, 26)
_LABELS_NAMED = 5


class PublishReport(msgspec.Struct, kw_only=True):
    """What one publish did."""

    target: str
    """The server and the database."""
    run: int
    """The run that it now holds."""
    previous_run: int
    """The last whole run that it held before; 0 for none."""
    mode: Literal["first", "delta", "rebuild"]
    resumed: bool
    """It first finished a publish that had been cut off."""
    nodes_written: int
    nodes_removed: int
    relationships_written: int
    relationships_removed: int
    transactions: int

    def to_json(self) -> dict[str, Any]:
        return msgspec.structs.asdict(self)


class Publisher:
    """One snapshot of a store, and one database. `now` is an instant, as `2024-06-30T12:00:00Z`."""

    def __init__(self, graph: Graph, database: Database, settings: Neo4jSettings, now: str) -> None:
        self._graph, self._database, self._settings = graph, database, settings
        self._now, self._head = now, graph.runs.last()

    def publish(self, *, rebuild: bool = False) -> PublishReport:
        """With `rebuild`, compare everything and repair what differs; else trust Neo4j, and send what changed."""
        database, settings = self._database, self._settings
        if (version := database.version()) < _OLDEST:
            raise InputError(f"publishing needs Neo4j 5.26 or later, not {version[0]}.{version[1]}", file=database.name)
        self._refuse_foreign_nodes()
        found, token = read_state(database)
        if found and not self._is_of_this_store(found):
            if not rebuild:
                remedy = "Name another database, or replace that graph with `ontokeep publish --rebuild`."
                raise RefusedError("it holds a run that is not this store's", file=database.name, remedy=remedy)
            found = None
        if found is None and not rebuild and list(database.read(f"MATCH (x:{MARKER}) RETURN 1 LIMIT 1")):
            raise RefusedError("its record of what was published is gone", file=database.name, remedy=REPAIR)
        state = found or State()
        previous, resumed = state.run, state.next_run is not None
        # An erasure rewrites the past, from which a delta is worked out.
        erased = found and any(tombstone.id > state.run for tombstone in self._graph.tombstones.every())
        rebuild = rebuild or bool(state.rebuilding or erased or (resumed and state.written is None))

        with sending(database, token, settings.batch_size) as sender:
            while True:
                try:
                    self._catch_up(sender, sender.arrived or state, rebuild)
                    break
                except TooLargeError:
                    if sender.batch_size == 1:
                        raise
                    sender.halve()
        counts = sender.counts
        return PublishReport(
            target=database.name,
            run=self._head,
            previous_run=previous,
            mode="rebuild" if rebuild else "delta" if previous else "first",
            resumed=resumed,
            nodes_written=counts["vertices"] + counts["new_vertices"],
            nodes_removed=counts["old_vertices"] + counts["nameless"],
            relationships_written=counts["links"],
            relationships_removed=counts["old_links"] + counts["old_facts"],
            transactions=counts["transactions"],
        )

    def drift(self) -> list[str]:
        """One line for each way in which Neo4j is not the store's last run. It changes nothing."""
        state, token = read_state(self._database)
        if state is None:
            return ["Neo4j has no record of a publish"]
        if not self._is_of_this_store(state):
            return ["Neo4j holds a run that is not this store's"]
        if not state.complete:
            return [f"the publish of run {state.next_run} has not finished"]
        projection = self._projection(state.run, state.as_of)
        lines = [f"Neo4j holds run {state.run}, and the store is at run {self._head}"] if state.run < self._head else []
        if state.next_change <= self._now:
            lines.append(f"a fact started or ended at {state.next_change}, after the last publish")
        if not (state.beside_foreign or self._settings.beside_foreign):
            foreign = comparing.foreign_labels(self._database, projection)
            for name, count in foreign.items():
                nodes, bear = ("node", "bears") if count == 1 else ("nodes", "bear")
                lines.append(f"{count:,} {nodes} of another writer {bear} the label {name}")
        for part in comparing.everywhere(self._database, projection, state.quarantined):
            lines += part.lines
        # What a publish changed meanwhile would look like drift.
        return lines if read_state(self._database)[1] == token else ["a publish ran during the comparison"]

    def _catch_up(self, sender: Sender, state: State, rebuild: bool) -> None:
        if rebuild:
            self._rebuild(sender, replace(self._begun(state), rebuilding=True))
        else:
            if state.next_run is not None:
                state = self._advance(sender, state)
                sender.wait()
            if self._is_behind(state):
                self._advance(sender, self._begun(state))
        sender.wait()

    def _projection(self, run: int, now: str, since: int = 0) -> Projection:
        return Projection(self._graph if run == self._head else self._graph.as_of(run), now, since)

    def _refuse_foreign_nodes(self) -> None:
        if self._settings.beside_foreign:
            return
        if foreign := comparing.foreign_labels(self._database, self._projection(self._head, self._now)):
            named = ", ".join(f"{count:,} {label}" for label, count in list(foreign.items())[:_LABELS_NAMED])
            raise RefusedError(
                f"other writers' nodes bear the ontology's labels ({named}), so queries would mix them with ours",
                file=self._database.name,
                remedy="Publish to another database, or accept that with --beside-foreign.",
            )

    def _is_of_this_store(self, state: State) -> bool:
        runs = ((state.run, state.run_at), (state.next_run, state.next_run_at))
        return all(self._graph.runs.time_of(run) == at for run, at in runs if run)

    def _is_behind(self, state: State) -> bool:
        wanted = (True, self._head, self._settings.quarantined)
        is_newly_beside = self._settings.beside_foreign and not state.beside_foreign
        has = (state.complete, state.run, state.quarantined)
        return has != wanted or is_newly_beside or state.next_change <= self._now

    def _begun(self, state: State) -> State:
        return replace(
            state,
            complete=False,
            next_run=self._head,
            next_run_at=self._graph.runs.time_of(self._head),
            next_as_of=max(self._now, state.as_of),  # a clock that is behind must not bring old facts back
            written=0,
        )

    def _finished(self, state: State, next_change: str) -> State:
        return State(
            run=state.next_run or 0,
            complete=True,
            run_at=state.next_run_at or "",
            as_of=state.next_as_of or "",
            next_change=next_change,
            quarantined=self._settings.quarantined,
            beside_foreign=self._settings.beside_foreign,
        )

    def _advance(self, sender: Sender, state: State) -> State:
        """Write what the state has not counted. That follows from the state and the store alone."""
        projection = self._projection(state.next_run or 0, state.next_as_of or "", since=state.run)
        changes = delta(projection.difference, state.as_of or projection.now, projection.now, state.next_change)
        size, is_first, written = sender.batch_size, not state.run, state.written or 0
        entities_left, pairs_left = changes.entities[written:], changes.pairs[max(0, written - len(changes.entities)) :]
        steps: list[tuple[Sequence[int], Sequence[Pair]]] = [(some, ()) for some in batched(entities_left, size)]
        steps += [((), some) for some in batched(pairs_left, size)]
        for entities, pairs in steps:
            writes = _facts(projection, pairs) if pairs else Writes()
            (writes.new_vertices if is_first else writes.vertices).extend(projection.vertices(entities))
            written += len(entities) + len(pairs)
            state = replace(state, written=written)
            sender.add(writes, state)

        before, after = self._graph.as_of(state.run).taxonomy.ontology, projection.graph.taxonomy.ontology
        if is_first or before.version != after.version or state.quarantined or self._settings.quarantined:
            state = replace(state, quarantined=state.quarantined or self._settings.quarantined)
            repair = comparing.apart_from_facts(self._database, projection, self._settings.quarantined).repair
            for writes in repair.split(size):
                sender.add(writes, state)
        sender.flush(state := self._finished(state, changes.next_change))
        return state

    def _rebuild(self, sender: Sender, state: State) -> None:
        projection = self._projection(self._head, state.next_as_of or "")
        for part in comparing.everywhere(self._database, projection, self._settings.quarantined):
            for writes in part.repair.split(sender.batch_size):
                sender.add(writes, state)
        sender.flush(
            self._finished(state, delta(projection.difference, projection.now, projection.now, "").next_change)
        )


def _facts(projection: Projection, pairs: Sequence[Pair]) -> Writes:
    versions = projection.graph.facts.history_between(pairs)
    published = {(fact.subject, fact.object) for fact, added, _ in versions if added <= projection.difference.since}
    old = [(f"{ids.ENTITY}{subject}", f"{ids.ENTITY}{other}") for subject, other in sorted(published)]
    return Writes(old_facts=old, links=projection.links(versions))
