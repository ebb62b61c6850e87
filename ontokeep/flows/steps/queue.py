"""Keeps the review queue in step with the quarantine and the resolver's doubts."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence

import msgspec

from ontokeep.flows.steps.growth import gather
from ontokeep.flows.work import Work
from ontokeep.governance import promotion
from ontokeep.governance.candidates import Candidate
from ontokeep.governance.ends import node_topic
from ontokeep.governance.overlaps import overlap_topic
from ontokeep.model.decisions import Question
from ontokeep.model.holds import topic
from ontokeep.model.matching import Doubt
from ontokeep.model.records import Node
from ontokeep.ontology_store.rows import ItemRow, WaitingRow
from ontokeep.review import likeness

_NAMES_FOR_A_PAIR_OF_TYPES = 3


def ask_about_candidates(work: Work) -> None:
    """Open, refresh or close the item of each candidate whose evidence may have changed. An item keeps its id."""
    store, stances = work.store, work.stances()
    old = {
        row.topic: row
        for row in store.find(ItemRow, "topic", work.candidates)
        if row.question.kind not in ("merge", "type-pair")
    }
    outcomes = [
        (c, promotion.outcome(c, stances[c.key], work.draft, work.settings.governance))
        for c in gather(work, work.candidates)
    ]
    asked = [(candidate, outcome.why) for candidate, outcome in outcomes if outcome.fate != "wait"]
    freed = _edges_behind(work, [candidate for candidate, _ in asked])
    rows = []
    for candidate, why in asked:
        group = likeness.of_candidate(candidate)
        evidence = {**candidate.evidence(), "edges": freed[candidate.key], "group": group}
        question = Question(candidate.kind, candidate.title, why, candidate.about, evidence)
        before = old.get(candidate.key)
        if before and msgspec.structs.replace(before.question, advice=None) == question:
            question = before.question  # advice holds for as long as its evidence does
        # The whole part of a candidate's gain is the edges that wait for it. Its things only break ties.
        weight = candidate.things * (0.1 if candidate.hold.part == "property" else 0.5)
        gain = freed[candidate.key] + weight / (1 + weight)
        number = before.id if before else store.new_ids(ItemRow, 1)[0]
        rows.append(ItemRow(number, candidate.key, 0, topic("group", group), gain, question))
    same = {row.id for row in rows if row == old.get(row.topic)}
    store.end(ItemRow, "id", {row.id for row in old.values()} - same)
    store.add(row for row in rows if row.id not in same)
    _close_settled_merges(work)


def _edges_behind(work: Work, candidates: Sequence[Candidate]) -> Counter[int]:
    """How many edges wait for each candidate, themselves or through one of their ends."""
    held = [(c.key, s.body) for c in candidates for s in c.sightings if s.hold.part == "record"]
    by_event = {node_topic(body): key for key, body in held if isinstance(body, Node)}
    through_an_end = Counter(by_event[row.wake] for row in work.store.find(WaitingRow, "wake", by_event))
    return through_an_end + Counter(key for key, body in held if not isinstance(body, Node))


def ask_about_merges(work: Work, doubts: Sequence[Doubt]) -> None:
    store, stances = work.store, work.stances()
    records = {record for doubt in doubts for record in (doubt.match.left, doubt.match.right)}
    entity_of = store.entity_of(records)
    known = {entity for entity in entity_of.values() if entity < work.first_entity}
    samples = {r: row.id for row in store.entities(known).values() for s in row.spellings for r in s.records}
    open_items = store.find(ItemRow, "one", samples)
    entity_of |= samples | store.entity_of({item.other for item in open_items})
    asked = {frozenset((entity_of.get(item.one), entity_of.get(item.other))) for item in open_items}

    nodes = store.nodes(records - work.nodes.keys())
    types = store.types_of({entity_of[record] for record in records})
    rows = []
    for doubt in doubts:
        left, right = doubt.match.left, doubt.match.right
        pair, key = frozenset((entity_of[left], entity_of[right])), overlap_topic(doubt.types) if doubt.types else 0
        if len(pair) == 2 and pair not in asked and stances[key] != "rejected":
            asked.add(pair)
            names = [(work.nodes.get(record) or nodes[record]).name for record in (left, right)]
            why = (
                f"only the types {' and '.join(doubt.types)} keep them apart"
                if doubt.types
                else f"the evidence scores {int(100 * doubt.match.score) / 100:.2f}"
            )
            group = likeness.of_doubt(doubt, [types[entity_of[record]] for record in (left, right)])
            evidence = {"names": names, "group": group}
            question = Question("merge", " = ".join(names), why, (), evidence, doubt.match, doubt.types)
            number = store.new_ids(ItemRow, 1)[0]
            rows.append(ItemRow(number, key or topic("group", group), left, right, doubt.gain, question))
    store.add(rows)
    _ask_about_type_pairs(work, {row.topic: row.question.types for row in rows if row.question.types})


def _ask_about_type_pairs(work: Work, pairs: Mapping[int, tuple[str, str]]) -> None:
    """Where one pair of types splits many equal names, ask once about the pair."""
    items = work.store.find(ItemRow, "topic", pairs)
    counts = Counter(item.topic for item in items)
    asked = {item.topic for item in items if item.question.kind == "type-pair"}
    why = "these two types keep equal names apart"
    work.store.add(
        ItemRow(
            work.store.new_ids(ItemRow, 1)[0],
            key,
            0,
            key,
            0.0,
            Question("type-pair", " and ".join(pair), why, (), {"group": likeness.of_type_pair(pair)}, types=pair),
        )
        for key, pair in pairs.items()
        if key not in asked and counts[key] >= _NAMES_FOR_A_PAIR_OF_TYPES
    )


def items_on(work: Work, records: Collection[int]) -> list[ItemRow]:
    found = {row.id: row for side in ("one", "other") for row in work.store.find(ItemRow, side, records)}
    return [found[number] for number in sorted(found)]


def reanchor(work: Work, stand_ins: Mapping[int, int]) -> None:
    """Point the items of mentions that are gone at another mention of their entity; 0 when it has none."""
    items = items_on(work, stand_ins)
    work.store.end(ItemRow, "id", [item.id for item in items])
    moved = (
        msgspec.structs.replace(i, one=stand_ins.get(i.one, i.one), other=stand_ins.get(i.other, i.other))
        for i in items
    )
    work.store.add(item for item in moved if item.one and item.other)


def _close_settled_merges(work: Work) -> None:
    items = items_on(work, set(work.older)) if work.absorbed else []
    entity_of = work.store.entity_of({record for item in items for record in (item.one, item.other)})
    work.store.end(ItemRow, "id", [item.id for item in items if entity_of.get(item.one) == entity_of.get(item.other)])
