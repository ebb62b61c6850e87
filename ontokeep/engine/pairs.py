"""Carries out what people say of entities: that two are one, or that they differ."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple, TypeVar

from ontokeep.engine import membership
from ontokeep.engine.values import Touched
from ontokeep.governance.identity import Groups, Member, components, stand_in, with_their_things
from ontokeep.graph import Graph
from ontokeep.graph.decisions import records_ever
from ontokeep.graph.graph import Sides
from ontokeep.model import ids
from ontokeep.model.decisions import Anchor, Stance
from ontokeep.model.decisions.entities import AboutPair, Different, Merge, RejectedMerge, Split
from ontokeep.model.errors import InputError
from ontokeep.model.matching import Mention
from ontokeep.model.matching_settings import ResolutionSettings
from ontokeep.model.profiles import exemplars
from ontokeep.model.questions import MergeQuestion
from ontokeep.model.stored import Entity
from ontokeep.model.taxonomy import Taxonomy
from ontokeep.ontology_store import Writer
from ontokeep.resolution import are_different_people

Kind = TypeVar("Kind", bound=AboutPair)


class Asked(NamedTuple):
    """A pair of mentions to decide on."""

    item: int
    """0 for a pair that was never in the queue."""
    question: MergeQuestion
    reason: str


def unqueued_pair(one: int, other: int, reason: str) -> Asked:
    return Asked(0, MergeQuestion(group="", mentions=(one, other)), reason)


@dataclass(frozen=True)
class Pairs:
    store: Writer
    settings: ResolutionSettings
    warn: Callable[[str], None]

    def merges(
        self, pairs: Sequence[Asked], taxonomy: Taxonomy, *, overrule: bool = False, cautious: bool = False
    ) -> list[Merge]:
        """A merge for each pair that no earlier one settles. The splits that they overrule are revoked.

        Only with `overrule` does a firm split give way. If `cautious`, no split does, and no conflict of types.
        """
        entities, splits = self._entities(pairs), self.store.decisions.standing(Different) if pairs else {}
        sides = Graph(self.store).sides(splits)
        groups, merges = Groups(), list[Merge]()
        joined = {entity.id: [entity] for entity in entities.values()}
        for asked in pairs:
            one, other = (entities[record] for record in asked.question.mentions)
            pair = {groups.of(one.id), groups.of(other.id)}
            if len(pair) == 1:
                continue
            against = [number for number, own in sides.items() if _between(own, pair, groups)]
            ones, others = joined[groups.of(one.id)], joined[groups.of(other.id)]
            different_people = None if overrule else self._different_people(asked, ones, others, taxonomy)
            conflicts = (taxonomy.conflict(left.types, right.types) for left, right in product(ones, others))
            if cautious and (against or different_people or any(conflicts)):
                continue
            if not overrule and any(splits[number].stance == "rejected" for number in against):
                self.warn(f"{one.name} and {other.name} stay apart, by {ids.DECISION}{against[0]}")
                continue
            if different_people:
                remedy = "Reject it, or if they are one, say so with `ontokeep merge`"
                self.warn(f"{ids.ITEM}{asked.item} stays open, since it would now join {different_people}. {remedy}")
                continue
            types = ((a, b) for left in ones for right in others for a in left.types for b in right.types)
            if clash := next((both for both in types if taxonomy.disjoint(*both)), None):
                raise InputError(
                    f"{one.name} and {other.name} cannot be one: {' and '.join(clash)} are declared disjoint"
                )
            self.store.end(self.store.decisions.by_id, against)
            sides = {number: own for number, own in sides.items() if number not in against} if against else sides
            groups.join(one.id, other.id)
            joined[groups.of(one.id)] = [*ones, *others]
            merges.append(self._decision(Merge, asked, (one, other), overrules=tuple(against)))
        return merges

    def rejections(self, pairs: Sequence[Asked]) -> list[RejectedMerge]:
        entities = self._entities(pairs)
        return [
            self._decision(RejectedMerge, asked, (one, other), stance="rejected")
            for asked in pairs
            for one, other in [[entities[record] for record in asked.question.mentions]]
            if one.id != other.id
        ]

    def split(
        self, entity: int, members: Sequence[Member], chosen: Collection[int], stance: Stance, *, keep_id: bool = False
    ) -> tuple[Split, Touched]:
        """Move the chosen mentions to an entity of their own. With `keep_id`, they stay and the others move."""
        going = with_their_things((member for member in members if member.record in chosen), members)
        leavers = {member.record for member in going}
        staying = [member for member in members if member.record not in leavers]
        if not staying:
            remedy = "Records with one source and one id are always one thing."
            raise InputError("that would leave nothing behind", remedy=remedy)
        # One anchor stands for a spelling, unless both sides have it.
        near = {(m.node.name, m.types): m.record for m in reversed(staying)}
        far = {m.record if (form := (m.node.name, m.types)) in near else form: m.record for m in reversed(going)}
        anchors = Graph(self.store).anchors(near.values(), 1) + Graph(self.store).anchors(far.values(), -1)
        moving = {member.record for member in staying} if keep_id else leavers
        touched = membership.separate(self.store, self.settings, entity, members, moving)
        return Split(records=(going[0].record, staying[0].record), anchors=anchors, stance=stance), touched

    def cut(self, number: int, records: Sequence[int], stance: Stance) -> tuple[Split, Touched]:
        """Cut the link of a revoked merge. The mentions that only this link held become another entity."""
        store = self.store
        home = store.mentions.by_record.history(records[:1])[-1].value.entity
        entity = store.redirects.successors([home]).get(home, home)
        members, ends = membership.members_of(store, [entity])[entity], membership.ends_of(store, records)
        left, right = (stand_in(ends[record], members) for record in records)
        if left is None or right is None or left == right:
            raise InputError(
                f"{ids.DECISION}{number} joins nothing now, because the records of one side were withdrawn"
            )

        made_in = next((version.added for version in store.decisions.by_id.history([number])), store.run)
        before = store.as_of(made_in - 1).mentions.entity_of([member.record for member in members])
        parts = components(members, membership.links_of(store, [entity])[entity].values(), before)
        going = next({m.record for m in part} for part in parts if any(member.record == right for member in part))
        if left in going:  # other bonds join the two sides too
            spelling = {member.record: (member.node.name, member.types) for member in members}
            was_apart = right in before and before[right] != before.get(left)
            going = {
                record
                for record in spelling
                if (
                    before.get(record) == before[right]
                    if was_apart
                    else spelling[record] == spelling[right] != spelling[left]
                )
            } | {right}
        holder = min((record for record in before if before[record] == entity), default=members[0].record)
        return self.split(entity, members, going, stance, keep_id=holder in going)

    def enforce(
        self, joined: Sequence[Sequence[Anchor]], parted: Sequence[Sequence[Anchor]], former_ids: Mapping[int, int]
    ) -> Touched:
        """Merge the entities of each of the `joined` anchors, and split those that have both sides of the `parted`."""
        store, graph, groups = self.store, Graph(self.store), Groups()
        sets = [ones | others for ones, others in graph.anchored_entities(joined)]
        for entities in sets:
            for entity in entities:
                groups.join(min(entities), entity)
        named = sorted(set[int]().union(*sets))
        touched = [membership.absorb(store, {e: groups.of(e) for e in named if groups.of(e) != e})]

        for anchors, (ones, others) in zip(parted, graph.anchored_entities(parted), strict=True):
            if ones & others:  # an earlier split of this loop may have moved the records, so look again
                ((ones, others),), (sides,) = graph.anchored_entities([anchors]), graph.anchored_records([anchors])
                for entity, members in membership.members_of(store, ones & others).items():
                    leavers = _far_side(members, sides)
                    spare = {former_ids[r] for r in leavers if r in former_ids}
                    spare_id = min(spare - store.entities.types_of(spare).keys(), default=0)
                    if 0 < len(leavers) < len(members):
                        touched.append(membership.separate(store, self.settings, entity, members, leavers, spare_id))
        return Touched.union(touched)

    def _entities(self, pairs: Sequence[Asked]) -> dict[int, Entity]:
        """By mention."""
        entity_of = self.store.mentions.entity_of({record for asked in pairs for record in asked.question.mentions})
        entities = self.store.entities.get(set(entity_of.values()))
        return {record: entities[entity] for record, entity in entity_of.items()}

    def _different_people(
        self, asked: Asked, ones: list[Entity], others: list[Entity], taxonomy: Taxonomy
    ) -> str | None:
        """A short name that was merged with one person must not also merge that person with another."""
        names = {getattr(node, "name", "") for node in records_ever(self.store, asked.question.records).values()}
        for one, other in product(ones, others):
            left, right = (Mention(at, entity.name, entity.types, str(at)) for at, entity in enumerate((one, other), 1))
            if not {one.name, other.name} <= names and are_different_people(left, right, taxonomy, self.settings):
                return f"{one.name} and {other.name}"
        return None

    def _decision(self, kind: type[Kind], asked: Asked, entities: tuple[Entity, Entity], **more: object) -> Kind:
        question, graph = asked.question, Graph(self.store)
        nodes, anchors = graph.records.nodes(question.mentions), list[Anchor]()
        for side, record, entity in zip((1, -1), question.mentions, entities, strict=True):
            # A merge holds by the spellings that it joins, so that undoing another merge cannot undo it too.
            spellings = [one for one in entity.spellings if kind is not Merge or one.name == nodes[record].name]
            anchors += graph.anchors({record, *(sample for sample, _ in exemplars(spellings))}, side)
        return kind(
            reason=asked.reason,
            records=question.mentions,
            anchors=tuple(anchors),
            items=(asked.item,) if asked.item else (),
            score=question.score,
            signals=question.signals,
            **more,  # type: ignore[arg-type]
        )


def _between(sides: Sides, pair: set[int], groups: Groups) -> bool:
    return any({groups.of(one), groups.of(other)} == pair for one in sides[0] for other in sides[1])


def _far_side(members: Sequence[Member], sides: Mapping[int, int]) -> set[int]:
    """The far records, and the mentions spelled like them and like no near one."""
    near, far = ({(m.node.name, m.types) for m in members if sides.get(m.record) == side} for side in (1, -1))
    chosen = (m for m in members if sides.get(m.record) == -1 or (m.node.name, m.types) in far - near)
    return {member.record for member in with_their_things(chosen, members)}
