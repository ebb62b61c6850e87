"""Judges edges and properties against their entities' types, promotes what recurs, and stores claims and holds."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import TypeVar

import msgspec

from ontokeep.flows.steps.binding import Binding, bind
from ontokeep.flows.steps.growth import grow
from ontokeep.flows.work import Work
from ontokeep.governance.ends import id_topic, node_topic
from ontokeep.model.claims import Claim
from ontokeep.model.holds import Hold
from ontokeep.model.records import Edge, Node
from ontokeep.model.taxonomy import Types
from ontokeep.ontology_store.rows import MentionRow, WaitingRow
from ontokeep.timeline import ends_before_it_starts

Row = TypeVar("Row", Claim, WaitingRow)

_as_json = msgspec.json.Encoder(order="sorted").encode


def admit_statements(work: Work) -> None:
    _pull_the_affected(work)
    judge = _Judge(work)
    judge.judge_the_unjudged()
    while grow(work, ["relation", "endpoints", "property", "datatype"]):
        judge.reconsider()

    claims = work.claims = [claim for record in sorted(judge.claims) for claim in judge.claims[record]]
    work.mark_stale(claims)
    work.mark_stale(_store(work, Claim, claims))
    work.changes.edges_turned = sum(claim.turned for claim in claims if claim.record >= work.first_record)
    waiting = [
        WaitingRow(record, position, hold.part, hold.candidate, hold.wake, hold)
        for record in sorted(work.holds)
        for position, hold in enumerate(work.holds[record])
    ]
    waited = _store(work, WaitingRow, waiting)
    work.candidates.update(row.candidate for row in (*waiting, *waited) if row.candidate)
    work.changes.records_replayed = sum(
        row.part == "record" and row.record in work.older and not waits(work, row.record) for row in waited
    )


def waits(work: Work, record: int) -> bool:
    return any(hold.part == "record" for hold in work.holds.get(record, ()))


def _pull_the_affected(work: Work) -> None:
    """The statements of entities that were merged, split or retyped, and the edges that waited for a node."""
    store = work.store
    claims = [*store.find(Claim, "subject", work.shaken), *store.find(Claim, "object", work.shaken)]
    work.pull(claim.record for claim in claims)
    work.pull(mention.record for mention in store.find(MentionRow, "entity", work.shaken))
    if work.had_waiting:
        nodes = [*work.nodes.values(), *(body for body in work.withdrawn.values() if isinstance(body, Node))]
        work.wake({id_topic(node_id) for node_id in {node.id for node in nodes}} | set(map(node_topic, nodes)))


def _store(work: Work, kind: type[Row], rows: list[Row]) -> list[Row]:
    """Make `rows` those of the judged and the withdrawn records, writing only what differs. Returns the old rows."""
    old = work.store.find(kind, "record", {*work.older, *work.withdrawn})
    before: dict[int, list[Row]] = defaultdict(list)
    after: dict[int, list[Row]] = defaultdict(list)
    for row in old:
        before[row.record].append(row)
    for row in rows:
        if row.record in before:
            after[row.record].append(row)
    same = {record for record, own in before.items() if own == after.get(record)}
    work.store.end(kind, "record", before.keys() - same)
    work.store.add(row for row in rows if row.record not in same)
    return old


class _Judge:
    """Turns the run's records into claims and holds, again whenever the ontology grows."""

    def __init__(self, work: Work) -> None:
        self._work = work
        self._bindings: dict[int, Binding] = {}
        self._judged_nodes: set[int] = set()
        self._types: dict[int, Types] = {}
        self._taxonomy = work.judged_by.taxonomy
        self.claims: dict[int, tuple[Claim, ...]] = {}

    def judge_the_unjudged(self) -> None:
        work = self._work
        nodes = [
            r
            for r, node in work.nodes.items()
            if (node.properties or node.named_by or r in work.older) and r not in self._judged_nodes
        ]
        self._judged_nodes.update(nodes)
        work.entity_of.update(
            work.store.entity_of(
                [r for r in work.nodes if r not in work.entity_of and (r in work.older or r in work.successors)]
            )
        )
        bindings = bind(work, {r: edge for r, edge in work.edges.items() if r not in self._bindings})
        self._bindings.update(bindings)
        ends = (end for binding in bindings.values() if not isinstance(binding, Hold) for end in binding)
        self._load_types(work.entity_of[r] for records in (nodes, ends) for r in records if r in work.entity_of)
        self._judge([*nodes, *bindings])

    def reconsider(self) -> None:
        """Judge again what is held, and what was admitted under a relation or property that has since changed."""
        work, old, new = self._work, self._taxonomy, self._work.judged_by.taxonomy
        changed = {name for name, relation in old.relations.items() if new.relations.get(name) != relation}
        changed |= {
            p.name
            for name, t in old.types.items()
            for p in t.properties
            if name not in new.types or p not in new.types[name].properties
        }
        again = (
            [r for r, claims in self.claims.items() if any(claim.predicate in changed for claim in claims)]
            if changed
            else []
        )
        self._taxonomy = new
        self._judge({r for r in work.holds if r in self._judged_nodes or r in self._bindings}.union(again))
        self.judge_the_unjudged()

    def _load_types(self, entities: Iterable[int]) -> None:
        self._types.update(self._work.store.types_of(set(entities) - self._types.keys()))

    def _judge(self, records: Collection[int]) -> None:
        work = self._work
        for record in records:
            edge = work.edges.get(record)
            claims, holds = self._edge(record, edge) if edge else self._node(record, work.nodes[record])
            self.claims[record] = claims
            if holds:
                work.holds[record] = holds
            else:
                work.holds.pop(record, None)

    def _node(self, record: int, node: Node) -> tuple[tuple[Claim, ...], tuple[Hold, ...]]:
        admission, entity = self._work.judged_by, self._work.entity_of.get(record)
        holds = admission.node(node.types).holds
        if not entity or not (node.properties or node.named_by):
            return (), holds
        if ends_before_it_starts(node.valid_from, node.valid_to):
            return (), (*holds, *(Hold("property", "bad-window", name) for name in node.properties or ()))
        values, held = admission.properties(node.properties or {}, self._types[entity])
        if node.named_by:
            values += admission.properties({node.named_by: node.name}, self._types[entity])[0]
        claims = tuple(
            Claim(record, position, entity, 0, name, _as_json(value).decode(), node.valid_from, node.valid_to)
            for position, (name, value) in enumerate(values, 1)
        )
        return claims, (*holds, *held)

    def _edge(self, record: int, edge: Edge) -> tuple[tuple[Claim, ...], tuple[Hold, ...]]:
        work, binding = self._work, self._bindings[record]
        if edge.valid_to and ends_before_it_starts(edge.valid_from, edge.valid_to):
            return (), (Hold("record", "bad-window", edge.type),)
        if isinstance(binding, Hold):
            return (), (binding,)
        tail, head = ends = work.entity_of[binding[0]], work.entity_of[binding[1]]
        relation, swapped, turned, hold = work.judged_by.edge(
            edge.type, edge.undirected, self._types[tail], self._types[head]
        )
        holds: tuple[Hold, ...] = (hold,) if hold else ()
        values = None
        if relation:
            if tail > head if relation.symmetric else swapped:
                tail, head = head, tail
            if edge.properties:
                admitted, held = work.judged_by.properties(edge.properties, relation)
                values, holds = dict(admitted) or None, tuple(held)
        if holds:
            work.edge_ends[record] = (tail, head) if relation else ends
        name = relation.name if relation else ""
        return (
            Claim(record, 0, tail, head, name, "", edge.valid_from, edge.valid_to, *binding, turned, values),
        ), holds
