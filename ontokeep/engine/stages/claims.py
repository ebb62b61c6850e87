"""Turns pending records into claims and holds, and does so again whenever the ontology grows."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

import msgspec

from ontokeep.engine.retyping import as_retyped
from ontokeep.engine.stages.binding import Binder, Binding
from ontokeep.engine.stages.closed_types import unlisted
from ontokeep.engine.stages.descriptions import Descriptions, Untyped
from ontokeep.engine.values import Pending
from ontokeep.governance.admission import Admission, EdgeVerdict, endpoints_topic
from ontokeep.governance.impact import properties_not_in
from ontokeep.model.claims import Claim
from ontokeep.model.holds import Hold
from ontokeep.model.names import is_placeholder_relation
from ontokeep.model.ontology import RELATED_TO
from ontokeep.model.records import Edge, Node
from ontokeep.model.stored import Pair
from ontokeep.model.taxonomy import PHRASE, Types
from ontokeep.ontology_store import Writer
from ontokeep.relations.sentences import Said
from ontokeep.timeline import ends_before_it_starts

Verdict = tuple[tuple[Claim, ...], tuple[Hold, ...]]

_as_json = msgspec.json.Encoder(order="sorted").encode
_is_no_name = lru_cache(maxsize=4096)(is_placeholder_relation)


class Judge:
    def __init__(
        self,
        store: Writer,
        binder: Binder,
        types: Mapping[int, Types],
        descriptions: Descriptions,
        admission: Admission,
        near: Mapping[int, Sequence[int]],
    ) -> None:
        self._near = near
        self._store, self._binder, self._descriptions, self._admission = store, binder, descriptions, admission
        self._said: dict[int, Said] = {}
        self._bindings: dict[int, Binding] = {}
        self._types = dict(types)
        """Those of the entities. The ones that are not given are looked up."""
        self._judged = Pending()
        self.claims: dict[int, tuple[Claim, ...]] = {}
        self.holds: dict[int, tuple[Hold, ...]] = {}
        self.ends: dict[int, Pair] = {}
        """The entities at the ends of the edges that are held in whole or in part."""

    def judge(self, pending: Pending, admission: Admission) -> None:
        """Judges the records that are new to it, and those that another ontology may judge otherwise."""
        again, self._admission = self._affected_by(admission), admission
        judge, entity_of, done = admission.node, self._binder.entity_of, self._judged
        nodes = [record for record in pending.nodes if record not in done.nodes]
        self._binder.look_up(
            [r for r in nodes if r not in entity_of and judge(pending.nodes[r].types).types is not None]
        )
        nodes = [
            r
            for r in nodes
            if (node := pending.nodes[r]).properties or node.named_by or r not in entity_of or judge(node.types).holds
        ]
        bindings = self._binder.bind({r: edge for r, edge in pending.edges.items() if r not in done.edges}, pending)
        self._bindings.update(bindings)
        ends = (end for binding in bindings.values() if not isinstance(binding, Hold) for end in binding)
        entities = {entity_of[record] for records in (nodes, ends) for record in records if record in entity_of}
        self._types.update(self._store.entities.types_of(entities - self._types.keys()))
        self._judged = pending
        if untyped := self._untyped(bindings):
            self._said.update(self._descriptions.read(untyped, admission))
        self._judge([*again, *nodes, *bindings])

    def _untyped(self, bindings: Mapping[int, Binding]) -> dict[int, Untyped]:
        """The edges that have a description in place of a type."""
        edges, known = self._judged.edges, self._judged.nodes
        described = {
            record: ends
            for record, ends in bindings.items()
            if (edges[record].prose or edges[record].properties)
            and _is_no_name(edges[record].phrase)
            and not isinstance(ends, Hold)
        }
        stored = self._store.records.nodes({end for ends in described.values() for end in ends if end not in known})
        return {
            record: Untyped(
                edges[record],
                ((known.get(tail) or stored[tail]).name, (known.get(head) or stored[head]).name),
                (self._types[self._binder.entity_of[tail]], self._types[self._binder.entity_of[head]]),
            )
            for record, (tail, head) in described.items()
        }

    def _affected_by(self, admission: Admission) -> set[int]:
        """What is held, and what was admitted under a relation or property that has changed."""
        old, new = self._admission.taxonomy, admission.taxonomy
        if old is new:
            return set()
        changed = {name for name, relation in old.relations.items() if new.relations.get(name) != relation}
        changed |= {own.name for name, one in old.types.items() for own in properties_not_in(new.types.get(name), one)}
        claims = self.claims.items() if changed else ()
        return {
            *self.holds,
            *(self._said if changed else ()),
            *(record for record, own in claims if any(claim.predicate in changed for claim in own)),
        }

    def _judge(self, records: Iterable[int]) -> None:
        nodes, edges = self._judged.nodes, self._judged.edges
        for record in records:
            edge = edges.get(record)
            self.claims[record], holds = self._edge(record, edge) if edge else self._node(record, nodes[record])
            if holds:
                self.holds[record] = holds
            else:
                self.holds.pop(record, None)

    def _node(self, record: int, node: Node) -> Verdict:
        admission, entity = self._admission, self._binder.entity_of.get(record)
        types, holds = admission.node(node.types)
        if types and not entity:
            return (), (unlisted(types, admission.taxonomy, self._near.get(record, ())),)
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

    def _edge(self, record: int, edge: Edge) -> Verdict:
        admission, binding, entity_of = self._admission, self._bindings[record], self._binder.entity_of
        if edge.valid_to and ends_before_it_starts(edge.valid_from, edge.valid_to):
            return (), (Hold("record", "bad-window", edge.type),)
        if isinstance(binding, Hold):
            return (), (binding,)
        tail, head = entity_of[binding[0]], entity_of[binding[1]]
        said, phrase, types = self._said.get(record), edge.phrase, (self._types[tail], self._types[head])
        verdict = admission.described(said, *types) if said else admission.edge(phrase, edge.undirected, *types)
        if verdict.hold and verdict.hold.reason == "wrong-endpoints" and not said:
            verdict = self._by_own_types(edge, binding, types) or verdict
        relation, swapped, turned, hold = verdict
        if relation and tail == head and (relation.irreflexive or relation.acyclic):
            hold = Hold("record", "self-loop", relation.name, wake=endpoints_topic(relation.name))
            relation = None
        holds: tuple[Hold, ...] = (hold,) if hold else ()
        values = None
        if relation:
            keeps_phrase = hold is not None and not said
            if tail > head if relation.symmetric and (edge.undirected or not keeps_phrase) else swapped:
                tail, head = head, tail
            if edge.properties:
                # What an extractor notes on all its edges, such as a weight, belongs to no one relation.
                owner = admission.taxonomy.relations[RELATED_TO] if said else relation
                field = edge.phrase_field
                given = {k: v for k, v in edge.properties.items() if k != field} if field else edge.properties
                admitted, held = admission.properties(given, owner)
                values, holds = dict(admitted) or None, (*holds, *held)
            if keeps_phrase:
                values = {**(values or {}), PHRASE: phrase}
        if holds:
            self.ends[record] = tail, head
        name = relation.name if relation else ""
        return (
            Claim(record, 0, tail, head, name, "", edge.valid_from, edge.valid_to, *binding, turned, values),
        ), holds

    def _by_own_types(self, edge: Edge, binding: Pair, types: tuple[Types, Types]) -> EdgeVerdict | None:
        """An entity lacks a type that few mentions give. A declared relation still takes those mentions' edges."""
        admission, known = self._admission, self._judged.nodes
        meant = admission.vocabulary.relation(edge.phrase)
        if not meant or admission.taxonomy.relations[meant[0]].origin != "declared":
            return None
        stored = as_retyped(self._store, self._store.records.nodes([end for end in binding if end not in known]))
        tail, head = (
            admission.taxonomy.leaves((*own, *(admission.node((known.get(end) or stored[end]).types).types or ())))
            for end, own in zip(binding, types, strict=True)
        )
        verdict = admission.edge(edge.phrase, edge.undirected, tail, head)
        return None if verdict.hold else verdict
