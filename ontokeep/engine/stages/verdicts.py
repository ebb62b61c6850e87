"""Judges a part of the pending records, each by itself. It reads its arguments and nothing else."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import msgspec

from ontokeep.engine.stages.closed_types import closed_type_hold
from ontokeep.governance.admission import Admission, EdgeVerdict, endpoints_topic
from ontokeep.model.claims import Claim
from ontokeep.model.holds import Hold
from ontokeep.model.ontology import RELATED_TO
from ontokeep.model.records import Edge, Node
from ontokeep.model.stored import Pair
from ontokeep.model.taxonomy import PHRASE, Types
from ontokeep.ontology_store import as_rows
from ontokeep.partitions.columns import Columns, as_values
from ontokeep.partitions.records import unpack
from ontokeep.relations.sentences import Said
from ontokeep.timeline import ends_before_it_starts

_as_json = msgspec.json.Encoder(order="sorted").encode


class Case(NamedTuple):
    """Nodes or edges, with their entities and types. A type is a place in `types`."""

    rows: Columns
    types: Sequence[Types]
    near: Mapping[int, Sequence[int]] = {}
    unbound: Mapping[int, Hold] = {}
    said: Mapping[int, Said] = {}


class Verdicts(NamedTuple):
    claims: Columns
    holds: dict[int, tuple[Hold, ...]]
    ends: dict[int, Pair]
    """The entities at the ends of the edges that are held in whole or in part."""


def judge_records(admission: Admission, cases: Sequence[Case]) -> Verdicts:
    judge = _Judge(admission)
    for case in cases:
        (judge.edges if "tail" in case.rows else judge.nodes)(case)
    return Verdicts(as_rows(Claim, judge.claims), judge.holds, judge.ends)


def _values(case: Case, *names: str) -> Iterator[list[int]]:
    return (as_values(case.rows[name]) for name in names)


class _Judge:
    def __init__(self, admission: Admission) -> None:
        self._admission = admission
        self.claims: list[Claim] = []
        self.holds: dict[int, tuple[Hold, ...]] = {}
        self.ends: dict[int, Pair] = {}

    def nodes(self, case: Case) -> None:
        nodes = unpack(Node, case.rows["body"])
        for node, record, entity, types in zip(nodes, *_values(case, "record", "entity", "types"), strict=True):
            if holds := self._node(record, node, entity, case.types[types], case.near.get(record, ())):
                self.holds[record] = holds

    def edges(self, case: Case) -> None:
        records, *ends = _values(case, "record", "tail", "head", "tail_entity", "head_entity")
        types = [
            [*map(case.types.__getitem__, own)]
            for own in _values(case, "tail_types", "head_types", "tail_own", "head_own")
        ]
        given = zip(
            records, unpack(Edge, case.rows["body"]), zip(*ends, strict=True), zip(*types, strict=True), strict=True
        )
        for record, edge, own_ends, own_types in given:
            holds: tuple[Hold, ...]
            if edge.valid_to and ends_before_it_starts(edge.valid_from, edge.valid_to):
                holds = (Hold("record", "bad-window", edge.type),)
            elif record in case.unbound:
                holds = (case.unbound[record],)
            else:
                holds = self._edge(record, edge, own_ends, own_types, case.said.get(record))
            if holds:
                self.holds[record] = holds

    def _node(self, record: int, node: Node, entity: int, entity_types: Types, near: Sequence[int]) -> tuple[Hold, ...]:
        admission = self._admission
        types, holds = admission.node(node.types)
        if types and not entity:
            return (closed_type_hold(types, admission.taxonomy, near),)
        if not entity or not (node.properties or node.named_by):
            return holds
        if ends_before_it_starts(node.valid_from, node.valid_to):
            return (*holds, *(Hold("property", "bad-window", name) for name in node.properties or ()))
        values, held = admission.properties(node.properties or {}, entity_types)
        if node.named_by:
            values += admission.properties({node.named_by: node.name}, entity_types)[0]
        self.claims += (
            Claim(record, position, entity, 0, name, _as_json(value).decode(), node.valid_from, node.valid_to)
            for position, (name, value) in enumerate(values, 1)
        )
        return (*holds, *held)

    def _edge(
        self, record: int, edge: Edge, ends: tuple[int, ...], types: tuple[Types, ...], said: Said | None
    ) -> tuple[Hold, ...]:
        """`ends` are its two nodes and then their entities; `types` are the entities' and then the nodes' own."""
        admission, phrase, (start, end, tail, head), (ones, others, _, _) = self._admission, edge.phrase, ends, types
        verdict = (
            admission.described(said, ones, others) if said else admission.edge(phrase, edge.undirected, ones, others)
        )
        if verdict.hold and verdict.hold.reason == "wrong-endpoints" and not said:
            verdict = self._by_own_types(edge, types) or verdict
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
        self.claims.append(
            Claim(record, 0, tail, head, name, "", edge.valid_from, edge.valid_to, start, end, turned, values)
        )
        return holds

    def _by_own_types(self, edge: Edge, types: tuple[Types, ...]) -> EdgeVerdict | None:
        """An entity lacks a type that few mentions give. A declared relation still takes those mentions' edges."""
        admission = self._admission
        meant = admission.vocabulary.relation(edge.phrase)
        if not meant or admission.taxonomy.relations[meant[0]].origin != "declared":
            return None
        tail, head = (admission.taxonomy.leaves(types[side] + types[side + 2]) for side in (0, 1))
        verdict = admission.edge(edge.phrase, edge.undirected, tail, head)
        return None if verdict.hold else verdict
