"""Keeps the review queue in step with the quarantine, the resolver's doubts and people's decisions.

No act opens or closes an item. What is open follows from the state, so an undo brings every question back.
"""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence

import msgspec

from ontokeep.engine.stages.entities import Resolved
from ontokeep.engine.stages.statements import Wanted
from ontokeep.engine.values import Touched
from ontokeep.governance import promotion
from ontokeep.governance.admission import Admission
from ontokeep.governance.candidates import Candidate
from ontokeep.governance.draft import Draft
from ontokeep.governance.ends import node_topic
from ontokeep.graph import Graph, Scope, waiting
from ontokeep.model.decisions import Stance
from ontokeep.model.matching import Doubt
from ontokeep.model.questions import CandidateQuestion, Item, MergeQuestion, TypePairQuestion, merges_among
from ontokeep.model.records import Node
from ontokeep.model.settings import GovernanceSettings, Settings
from ontokeep.ontology_store import Writer
from ontokeep.review import likeness

_MERGES_FOR_A_PAIR_OF_TYPES = 3
_ALWAYS_ROOM_FOR, _MENTIONS_AN_EDGE = 50, 4
_WORTH_OF_A_TYPE = 0.05
"""What it gains to type an edge that is in as a link, where letting one in gains 1."""


def update_queue(
    store: Writer, settings: Settings, admission: Admission, resolved: Resolved, wanted: Wanted, touched: Touched
) -> None:
    stances = waiting.stances(store, admission.vocabulary)
    candidates = _about_candidates(store, wanted.candidates, stances, settings.governance)
    more = len(candidates) - len(store.items.by_topic(wanted.keys))
    pairs = _ask_about_merges(store, _worth_asking(store, resolved.doubts, more, settings.governance), touched, stances)
    _ask_about_topics(store, {*pairs, *wanted.keys}, _about_type_pairs(store, pairs) + candidates)


def _worth_asking(store: Writer, doubts: Sequence[Doubt], more: int, settings: GovernanceSettings) -> Sequence[Doubt]:
    """The doubts that gain most, as far as the queue has room beside `more` other questions, and those about types."""
    if len(doubts) <= _ALWAYS_ROOM_FOR:
        return doubts
    # A table of things has few edges or none, and its duplicates are what its owner came for.
    edges, mentions = store.claims.count_admitted_edges(Scope()), store.mentions.count(Scope())
    size = edges if edges * _MENTIONS_AN_EDGE >= mentions else 2 * mentions
    room = int(size * settings.questions_per_100_edges / 100) - store.items.count_open() - more
    ranked = sorted((doubt for doubt in doubts if not doubt.types), key=lambda doubt: -doubt.gain)
    dropped = {id(doubt) for doubt in ranked[max(room, _ALWAYS_ROOM_FOR) :]}
    return [doubt for doubt in doubts if id(doubt) not in dropped]


def _ask_about_merges(
    store: Writer, doubts: Sequence[Doubt], touched: Touched, stances: Mapping[int, Stance]
) -> set[int]:
    """Each pair of entities that is in doubt has one open item, the best that was ever asked about their mentions.

    Returns the topics of the pairs of types that this may concern.
    """
    of_topics = merges_among([version.value for version in store.items.merges_by_group.history(touched.topics)])
    records = {record for doubt in doubts for record in (doubt.match.left, doubt.match.right)}
    entity_of = store.mentions.entity_of(records.union(question.mentions[0] for _, question in of_topics))
    entities = {entity for entity in entity_of.values() if entity < store.first_entity}
    versions = store.items.ever_on(entities | touched.entities | touched.regrouped)
    known = merges_among(sorted((version.value for version in versions), key=lambda item: (-item.gain, item.id)))
    entity_of |= store.mentions.entity_of({record for _, question in known for record in question.mentions})
    types = store.entities.types_of({entity_of[record] for record in records})
    new = [
        _about_doubt(doubt, [types[entity_of[r]] for r in (doubt.match.left, doubt.match.right)]) for doubt in doubts
    ]

    apart = Graph(store).kept_apart() if known or new else set()
    best: dict[frozenset[int], Item] = {}
    for item, question in (*known, *merges_among(new)):
        pair = frozenset(entity_of[record] for record in question.mentions if record in entity_of)
        if len(pair) == 2 and pair not in apart and stances[question.group_key] != "rejected":
            best.setdefault(pair, item)
    were_open = {version.value.id for version in versions if version.ended is None}
    store.end(store.items.by_id, were_open - {item.id for item in best.values()})
    store.add(store.items, [_numbered(store, item) for item in best.values() if item.id not in were_open])
    return {question.group_key for _, question in (*known, *merges_among(new)) if question.types}


def _about_doubt(doubt: Doubt, types: Sequence[tuple[str, ...]]) -> Item:
    match, pair = doubt.match, (doubt.match.left, doubt.match.right)
    group = likeness.of_doubt(doubt, types)
    question = MergeQuestion(
        group=group, records=pair, mentions=pair, score=match.score, signals=match.signals, types=doubt.types
    )
    return Item(0, doubt.gain, question)


def _about_type_pairs(store: Writer, topics: Collection[int]) -> list[Item]:
    """Where one pair of types splits many equal names, ask once about the pair."""
    pairs = Counter(question.types for _, question in merges_among(store.items.merges_by_group(topics)))
    return [
        Item(0, 0.0, TypePairQuestion(group=likeness.of_type_pair(pair), types=pair))
        for pair, merges in pairs.items()
        if pair and merges >= _MERGES_FOR_A_PAIR_OF_TYPES and store.taxonomy.conflict(pair[:1], pair[1:])
    ]


def _about_candidates(
    store: Writer, candidates: Sequence[Candidate], stances: Mapping[int, Stance], settings: GovernanceSettings
) -> list[Item]:
    draft = Draft(store.taxonomy)
    outcomes = ((one, promotion.outcome(one, stances[one.key], draft, settings)) for one in candidates)
    asked = [(candidate, outcome.why) for candidate, outcome in outcomes if outcome.fate != "wait"]
    edges, items = _edges_behind(store, [candidate for candidate, _ in asked]), []
    for one, why in asked:
        group = likeness.of_candidate(one)
        question = CandidateQuestion(
            group=group, records=one.examples, topic=one.topic, why=why, tally=one.tally, edges=edges[one.key]
        )
        # The whole part of a candidate's gain is the edges that wait for it. Its things only break ties.
        weight = one.things * (0.1 if one.hold.part == "property" else 0.5)
        is_in = one.hold.part in ("relation", "label")
        items.append(
            Item(0, _WORTH_OF_A_TYPE * one.things if is_in else edges[one.key] + weight / (1 + weight), question)
        )
    return items


def _edges_behind(store: Writer, candidates: Sequence[Candidate]) -> Counter[int]:
    """How many edges wait for each candidate, themselves or through one of their ends."""
    held = [(c.key, s.body) for c in candidates for s in c.sightings if s.hold.part == "record"]
    by_event = {node_topic(body): key for key, body in held if isinstance(body, Node)}
    through_an_end = Counter(by_event[one.hold.wake] for one in store.quarantine.by_event(by_event))
    return through_an_end + Counter(key for key, body in held if not isinstance(body, Node))


def _ask_about_topics(store: Writer, keys: Collection[int], items: Sequence[Item]) -> None:
    """Make `items` the open ones among these topics. Each keeps its id, and any advice that still fits."""
    last = {_topic(v.value): v for v in store.items.by_topic.history(keys)}
    now = []
    for item in items:
        if version := last.get(_topic(item)):
            old = version.value
            is_same = msgspec.structs.replace(old.question, advice=None) == item.question
            item = Item(old.id, item.gain, old.question if is_same else item.question)
        now.append(_numbered(store, item))
    were_open = {version.value.id: version.value for version in last.values() if version.ended is None}
    same = {item.id for item in now if item == were_open.get(item.id)}
    store.end(store.items.by_id, were_open.keys() - same)
    store.add(store.items, (item for item in now if item.id not in same))


def _topic(item: Item) -> int:
    assert not isinstance(item.question, MergeQuestion)
    return item.question.topic.key


def _numbered(store: Writer, item: Item) -> Item:
    return item if item.id else Item(store.new_ids(store.items)[0], item.gain, item.question)
