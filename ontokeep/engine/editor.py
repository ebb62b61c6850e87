"""Records an act's decisions and makes their changes. It notes what the stages must then derive again."""

from collections.abc import Collection, Iterable, Mapping, Sequence

import msgspec

from ontokeep.engine.membership import members_of
from ontokeep.engine.pairs import Asked, Pairs, unqueued_pair
from ontokeep.engine.values import Services, Touched, fact_keys
from ontokeep.governance.candidates import candidate_key
from ontokeep.governance.draft import Draft
from ontokeep.governance.vocabulary import Vocabulary
from ontokeep.graph import Graph
from ontokeep.model import ids
from ontokeep.model.decisions import Anchor, Decision, Maker, Stance
from ontokeep.model.decisions.ontology import Retyping
from ontokeep.model.entity_names import name_key
from ontokeep.model.errors import InputError
from ontokeep.model.ontology import RELATED_TO
from ontokeep.model.patches import Patch
from ontokeep.model.settings import Settings
from ontokeep.model.topics import Topic
from ontokeep.ontology_store import Writer


class Editor:
    """Implements the protocol of the same name, through which a decision replays and undoes itself."""

    def __init__(self, store: Writer, settings: Settings, services: Services, actor: str, maker: Maker) -> None:
        self.store, self.graph, self.settings, self.services = store, Graph(store), settings, services
        self.actor, self.maker = actor, maker
        self.draft = Draft(store.taxonomy)
        self.pairs = Pairs(store, settings.resolution, services.warn)
        self._vocabulary = Vocabulary(store.taxonomy)
        self._touched: list[Touched] = []
        self._joined: list[Sequence[Anchor]] = []
        self._parted: list[Sequence[Anchor]] = []

    def decide(self, decisions: Iterable[Decision], reason: str = "") -> range:
        """Record them as this editor's. A `reason` takes the place of the decision's own. Returns their ids."""
        made = [
            msgspec.structs.replace(d, by=self.maker, actor=self.actor, reason=reason or d.reason) for d in decisions
        ]
        sides = self.graph.anchored_entities([decision.anchors for decision in made])
        regrouped = {entity for pair in sides for side in pair for entity in side}
        self.touch(Touched(regrouped=regrouped, topics={d.topic.key for d in made if d.topic}))
        return self.store.decide(made)

    def merge(self, pairs: Sequence[Asked], *, overrule: bool = False, because: int = 0) -> None:
        merges = self.pairs.merges(pairs, self.draft.taxonomy, overrule=overrule, cautious=self.maker == "model")
        self.decide(msgspec.structs.replace(merge, because=because) for merge in merges)

    def warn(self, *warnings: str) -> None:
        for warning in warnings:
            self.services.warn(warning)

    def touch(self, touched: Touched) -> None:
        self._touched.append(touched)

    def finish(self, former_ids: Mapping[int, int] = {}) -> Touched:
        """Hand the ontology to the store, and carry out the joins and separations, which are quicker together."""
        self.store.change_ontology(self.draft.taxonomy)
        return Touched.union([*self._touched, self.pairs.enforce(self._joined, self._parted, former_ids)])

    def change_ontology(self, patch: Patch) -> None:
        self.draft.apply(patch)

    def revert(self, number: int, patch: Patch) -> Patch:
        """What a decision added cannot be taken away once it is another element's name, or a retyped entity's type."""
        for changes, elements in ((patch.types, self.draft.types), (patch.relations, self.draft.relations)):
            for name in [name for name, (before, _) in changes.items() if before is None and name not in elements]:
                if successor := next((element.name for element in elements.values() if name in element.aliases), None):
                    remedy = f"Undo that first: `ontokeep explain {successor}` lists its decisions."
                    raise InputError(
                        f"{ids.DECISION}{number} added {name}, which has since become {successor}", remedy=remedy
                    )
        added = {name for name, (before, _) in patch.types.items() if before is None}
        for later, retyping in self.store.decisions.standing(Retyping).items() if added else ():
            if used := added.intersection(retyping.types):
                cause = f"{ids.DECISION}{number} added {min(used)}, which an entity has since been retyped to"
                raise InputError(cause, remedy=f"Undo {ids.DECISION}{later} first.")
        return self.draft.apply(patch.inverse())

    def reconsider(self, topic: Topic) -> None:
        keys = {topic.key, candidate_key(topic.about, self._vocabulary)} - {0}
        self.touch(Touched({held.record for held in self.store.quarantine.by_candidate(keys)}, topics=keys))
        if topic.kind == "reading":
            relation = (self._vocabulary.relation(topic.about[1]) or (RELATED_TO,))[0]
            self.touch(
                Touched({c.record for name in {relation, RELATED_TO} for c in self.store.claims.of_relation(name)})
            )

    def join(self, anchors: Sequence[Anchor]) -> None:
        self._joined.append(anchors)

    def separate(self, anchors: Sequence[Anchor]) -> None:
        self._parted.append(anchors)

    def revisit(self, anchors: Sequence[Anchor]) -> None:
        (records,) = self.graph.anchored_records([anchors])
        entities = set(self.store.mentions.entity_of(records).values())
        self.touch(Touched(regrouped=entities, facts=fact_keys(self.store.claims.by_record(records))))

    def judge_again(self, anchors: Sequence[Anchor]) -> None:
        (records,) = self.graph.anchored_records([anchors])
        self.touch(Touched(records=records.keys()))

    def release(self, number: int, anchors: Sequence[Anchor]) -> None:
        store, (records,) = self.store, self.graph.anchored_records([anchors])
        entities = set(store.mentions.entity_of(records).values())
        members = [member for own in members_of(store, entities).values() for member in own if not member.node.master]
        names = {name_key(member.node.name) for member in members if member.record in records}
        namesakes = {member.record for member in members if name_key(member.node.name) in names}
        made_in = store.decisions.by_id.history([number])[0].added
        released = namesakes - store.as_of(made_in - 1).mentions.entity_of(namesakes).keys()
        self.touch(Touched(records=released, released=released))

    def cut(self, number: int, records: Sequence[int], stance: Stance) -> Decision:
        split, touched = self.pairs.cut(number, records, stance)
        self.touch(touched)
        return split

    def rejoin(self, anchors: Sequence[Anchor], split: int) -> Decision | None:
        (sides,) = self.graph.anchored_records([anchors])
        placed = self.store.mentions.entity_of(sides)
        one, other = (min((record for record in placed if sides[record] == side), default=0) for side in (1, -1))
        merges = self.pairs.merges(
            [unqueued_pair(one, other, "")] if one and other else [], self.draft.taxonomy, overrule=True
        )
        return next((msgspec.structs.replace(merge, overrules=(*merge.overrules, split)) for merge in merges), None)

    def reinstate(self, numbers: Collection[int]) -> None:
        last = {version.value.id: version for version in self.store.decisions.by_id.history(numbers)}
        self.store.add(self.store.decisions, [version.value for version in last.values() if version.ended is not None])
