"""Judges each part of a record against the ontology: it goes in, or it is held with a reason."""

from typing import Any, NamedTuple

from msgspec.structs import replace

from ontokeep.governance.values import DateOrder, fitted
from ontokeep.governance.vocabulary import Vocabulary
from ontokeep.model import names, verbs
from ontokeep.model.holds import EITHER_WAY, HeldPart, Hold, Reason, topic
from ontokeep.model.ontology import RELATED_TO, ROOT, Property, Relation
from ontokeep.model.taxonomy import Taxonomy, Types
from ontokeep.model.values import is_blank
from ontokeep.relations.senses import sense
from ontokeep.relations.sentences import Said

RULES_VERSION = 2
"""Raise it when a record may be judged or dated otherwise. A store's next ingestion then judges all its records."""


class Policy(NamedTuple):
    """What judges a record, beside the ontology."""

    links: bool = False
    """An unknown name waits alone. Its node goes in as a Thing, and its edge as a link."""
    rejected: frozenset[int] = frozenset()
    """The keys of the topics that were rejected."""


class NodeVerdict(NamedTuple):
    types: Types | None
    """None when the node waits."""
    holds: tuple[Hold, ...]


class EdgeVerdict(NamedTuple):
    relation: Relation | None
    """None when the edge waits. With a hold, it is the plain link."""
    swapped: bool = False
    """The fact runs from the edge's `to` to its `from`."""
    turned: bool = False
    """It was the endpoints, not the relation's name, that set the direction."""
    hold: Hold | None = None


def type_topic(name: str) -> int:
    return topic("type", names.noun_key(name))


def relation_topic(name: str) -> int:
    return topic("relation", verbs.verb_key(name)[0])


def sense_topic(name: str) -> int:
    """A relation that means the same has come or changed."""
    return topic("sense", sense(name).key)


def property_topic(name: str) -> int:
    return topic("property", names.noun_key(name))


def endpoints_topic(relation: str) -> int:
    return topic("endpoints", relation)


class Admission:
    """The judge for one version of the ontology. It remembers its verdicts, since a batch has few distinct cases."""

    def __init__(self, taxonomy: Taxonomy, date_order: DateOrder = None, policy: Policy = Policy()) -> None:  # noqa: B008
        self.taxonomy, self.policy = taxonomy, policy
        self.vocabulary = Vocabulary(taxonomy)
        self._date_order = date_order
        self._nodes: dict[tuple[str, ...], NodeVerdict] = {}
        self._edges: dict[tuple[str, bool, Types, Types], EdgeVerdict] = {}
        self._described: dict[tuple[Said, Types, Types], EdgeVerdict] = {}
        self._properties: dict[tuple[Types | str, str], Property | Hold] = {}

    def node(self, labels: tuple[str, ...]) -> NodeVerdict:
        verdict = self._nodes.get(labels)
        if verdict is None:
            verdict = self._nodes[labels] = self._judge_node(labels)
        return verdict

    def edge(self, name: str, undirected: bool, tail: Types, head: Types) -> EdgeVerdict:
        verdict = self._edges.get((name, undirected, tail, head))
        if verdict is None:
            verdict = self._judge_edge(name, undirected, tail, head)
            if verdict.hold and self.policy.links:
                verdict = self._as_a_link(verdict.hold)
            self._edges[name, undirected, tail, head] = verdict
        return verdict

    def described(self, said: Said, tail: Types, head: Types) -> EdgeVerdict:
        """An edge with no type of its own never waits, and is never turned against its description."""
        if (said, tail, head) not in self._described:
            start, end = (head, tail) if said.turned else (tail, head)
            relation, swapped, turned, hold = self._judge_edge(said.phrase, said.undirected, start, end)
            if hold and hold.candidate and said.undirected and not sense(said.phrase).symmetric:
                verdict = self._as_a_link(replace(hold, candidate=0))  # only edges with a direction earn the relation
            elif hold:
                about = (
                    (*hold.about, EITHER_WAY) if said.undirected and hold.reason != "wrong-endpoints" else hold.about
                )
                verdict = self._as_a_link(replace(hold, about=about) if hold.candidate else None)
            elif relation is None or turned or (said.undirected and not self._has_one_way(relation, start, end)):
                verdict = self._as_a_link(None)
            else:
                verdict = EdgeVerdict(relation, swapped != said.turned)
            self._described[said, tail, head] = verdict
        return self._described[said, tail, head]

    def _has_one_way(self, relation: Relation, tail: Types, head: Types) -> bool:
        return relation.symmetric or self.taxonomy.fits(relation, tail, head) != self.taxonomy.fits(
            relation, head, tail
        )

    def _as_a_link(self, hold: Hold | None) -> EdgeVerdict:
        return EdgeVerdict(self.taxonomy.relations[RELATED_TO], hold=hold and replace(hold, part="relation"))

    def properties(self, values: dict[str, Any], owner: Types | Relation) -> tuple[list[tuple[str, Any]], list[Hold]]:
        """The admitted values under their own names, and the holds on the rest. A blank is neither."""
        admitted, holds = [], []
        for name, value in values.items():
            if is_blank(value):
                continue
            found = self._property(owner, name)
            if isinstance(found, Hold):
                holds.append(found)
                continue
            try:
                admitted.append((found.name, fitted(value, found, self._date_order)))
            except ValueError as fault:
                about = self._definer(owner, found)
                candidate = topic("datatype", *about, found.name) if found.origin == "promoted" else 0
                details = (*about, found.name, str(fault))
                holds.append(Hold("property", "ill-typed", name, details, candidate, property_topic(name)))
        return admitted, holds

    def _judge_node(self, labels: tuple[str, ...]) -> NodeVerdict:
        meanings = {label: self.vocabulary.types(label) for label in labels}
        types = self.taxonomy.leaves(found[0] for found in meanings.values() if len(found) == 1)
        if self.taxonomy.disjoint_pair(types):
            lineage = set().union(*map(self.taxonomy.lineage, types))
            pair = min(
                (t, o)
                for t in lineage & self.taxonomy.types.keys()
                for o in self.taxonomy.types[t].disjoint_with
                if o in lineage
            )
            return NodeVerdict(None, (Hold("record", "disjoint-types", " and ".join(sorted(pair))),))
        unknown = [label for label, found in meanings.items() if len(found) != 1]
        is_wanted = self.policy.links and any(type_topic(label) not in self.policy.rejected for label in unknown)
        goes_in = bool(types) or is_wanted or not unknown
        holds = []
        for at, label in enumerate(unknown):
            part: HeldPart = "label" if goes_in else "other-type" if at else "record"
            reason: Reason = (
                "ambiguous-type" if meanings[label] else "debris" if names.is_debris(label) else "unknown-type"
            )
            key = type_topic(label)
            holds.append(Hold(part, reason, label, tuple(meanings[label]), key if reason == "unknown-type" else 0, key))
        return NodeVerdict(types if goes_in else None, tuple(holds))

    def _judge_edge(self, name: str, undirected: bool, tail: Types, head: Types) -> EdgeVerdict:
        found = self.vocabulary.relation(name)
        if found is None:
            name = verbs.spelled_out(name)
            key, debris = relation_topic(name), names.is_debris(name)
            if debris:
                return EdgeVerdict(None, hold=Hold("record", "debris", name, self._ends(tail, head), 0, key))
            hold = Hold("record", "unknown-relation", name, self._ends(tail, head), key, sense_topic(name))
            return EdgeVerdict(None, hold=hold)
        kept, swapped = self.taxonomy.keeping(*found)
        relation = self.taxonomy.relations[kept]
        start, end = (head, tail) if swapped else (tail, head)
        if self.taxonomy.fits(relation, start, end):
            return EdgeVerdict(relation, swapped)
        if self.taxonomy.fits(relation, end, start):
            return EdgeVerdict(relation, not swapped, turned=not (undirected or relation.symmetric))
        ends = self._ends(start, end)
        candidate = topic("endpoints", relation.name, *ends)
        return EdgeVerdict(
            None, hold=Hold("record", "wrong-endpoints", relation.name, ends, candidate, endpoints_topic(relation.name))
        )

    def _ends(self, tail: Types, head: Types) -> tuple[str, str]:
        return self.taxonomy.most_specific(tail), self.taxonomy.most_specific(head)

    def _property(self, owner: Types | Relation, name: str) -> Property | Hold:
        case = (owner.name if isinstance(owner, Relation) else owner, name)
        if case not in self._properties:
            if isinstance(owner, Relation):
                found, about = self.vocabulary.property_of_relation(owner, name), ("relation", owner.name)
            else:
                found, about = (
                    self.vocabulary.property_of_types(owner, name),
                    ("type", self.taxonomy.most_specific(owner)),
                )
            # Column headings such as "price (USD)" are fair names for a property.
            debris = names.is_debris(" ".join(names.words(name)))
            candidate = 0 if debris else topic("property", *about, names.noun_key(name))
            reason: Reason = "debris" if debris else "unknown-property"
            self._properties[case] = found or Hold("property", reason, name, about, candidate, property_topic(name))
        return self._properties[case]

    def _definer(self, owner: Types | Relation, definition: Property) -> tuple[str, str]:
        if isinstance(owner, Relation):
            return "relation", owner.name
        lineage = sorted({ROOT}.union(*map(self.taxonomy.lineage, owner)) & self.taxonomy.types.keys())
        return "type", next(name for name in lineage if definition in self.taxonomy.types[name].properties)
