"""Adds and ends records, and takes data back: one source's records, or everything since a run."""

from collections.abc import Mapping, Sequence
from itertools import repeat

import msgspec

from ontokeep.engine.editor import Editor
from ontokeep.engine.values import Outputs, Pending, Restored, Touched, Withdrawn, fact_keys
from ontokeep.governance.draft import Draft
from ontokeep.model import ids
from ontokeep.model.errors import InputError
from ontokeep.model.holds import Hold
from ontokeep.model.questions import CandidateQuestion
from ontokeep.model.records import Edge, Malformed, Node, Record
from ontokeep.model.stored import Held, StoredRecord
from ontokeep.ontology_store import Writer
from ontokeep.partitions.records import Packed


def keep(store: Writer, nodes: Packed[Node], edges: Packed[Edge], malformed: Sequence[Malformed] = ()) -> Pending:
    """Store new records. The malformed ones wait at once, and the others are still to be judged."""
    pending = Pending(store.add_records(nodes), store.add_records(edges))
    numbers = store.new_ids(store.records, len(malformed))
    store.add(store.records, map(StoredRecord, numbers, repeat(store.run), malformed))
    holds = (Hold("record", "no-evidence" if one.unsupported else "malformed", one.cause) for one in malformed)
    store.add(store.quarantine, map(Held, numbers, repeat(0), holds))
    return pending


def withdraw(store: Writer, records: Mapping[int, Record]) -> Withdrawn:
    store.end(store.records.by_id, records)
    store.end(store.snapshots.by_record, records)
    return Withdrawn(records)


def retract_source(editor: Editor, source: str) -> Outputs:
    """A record that other documents also witness stays, without this one."""
    store = editor.store
    found = {one.id: one.body for one in store.records.from_sources([source], nodes_only=False)}
    citing = {one.id: one.body for one in store.records.citing(source) if one.id not in found}
    if not found and not citing:
        remedy = "`ontokeep show NAME` lists a thing's sources."
        raise InputError(f"no live record comes from '{source}'", remedy=remedy)
    reduced = {
        record: msgspec.structs.replace(body, witnesses=rest)
        for record, body in citing.items()
        if isinstance(body, Node | Edge) and (rest := tuple(one for one in body.witnesses if one != source))
    }
    nodes = {record: body for record, body in reduced.items() if isinstance(body, Node)}
    edges = {record: body for record, body in reduced.items() if isinstance(body, Edge)}
    entries = store.snapshots.by_record(reduced)
    withdrawn = withdraw(store, found | citing)
    pending = keep(store, Packed.of(Node, list(nodes.values())), Packed.of(Edge, list(edges.values())))
    new_ids = {old: new for new, old in enumerate((*nodes, *edges), store.first_record)}
    store.add(store.snapshots, [msgspec.structs.replace(one, record=new_ids[one.record]) for one in entries])
    return pending, withdrawn | Withdrawn({}, {new_ids[old]: old for old in nodes})


def retract_records(editor: Editor, record_ids: Sequence[str]) -> Outputs:
    numbers = {ids.required_number(ids.RECORD, record_id) for record_id in record_ids}
    records = {one.id: one.body for one in editor.store.records.by_id(numbers)}
    if missing := sorted(numbers - records.keys()):
        raise InputError(f"there is no live record {ids.RECORD}{missing[0]}")
    return (withdraw(editor.store, records),)


def roll_back(editor: Editor, run: int) -> Outputs:
    """Return the store to its state after `run`, then replay what people have decided since."""
    store = editor.store
    if not 0 < run <= store.previous_run or store.runs.time_of(run) is None:
        remedy = "See `ontokeep runs`. A blocked run changed nothing."
        raise InputError(f"there is no published run {run}", remedy=remedy)
    personal = [version for version in store.decisions.ever() if version.value.decision.by == "person"]
    undone = {version.value.decision.undoes for version in personal if version.ended is None}
    then = store.as_of(run)
    newest = max((entity.id for chunk in then.entities.scan() for entity in chunk), default=0)
    newest = max([newest, *(redirect.id for redirect in then.redirects.every())])
    former_ids = {one.record: one.entity for chunk in store.mentions.scan() for one in chunk if one.entity > newest}
    store.restore(run, kept_decisions={version.value.id for version in personal} | undone)
    restored = Restored(store.taxonomy, former_ids)

    editor.draft = Draft(store.taxonomy)
    editor.touch(_left_by_erasures(store, run))
    since = [version for version in personal if version.added > run or (version.ended or 0) > run]
    for value, _, ended in since:
        editor.revisit(value.decision.anchors)
        if value.decision.topic:
            editor.touch(Touched(topics={value.decision.topic.key}))
        if ended is None:
            value.decision.replay(editor)
    if kept := dict.fromkeys(f"{ids.DECISION}{version.value.id}" for version in since if version.ended is None):
        editor.warn(f"people's decisions stay ({', '.join(kept)}); `ontokeep undo ID` takes one back")
    return (restored,)


def _left_by_erasures(store: Writer, run: int) -> Touched:
    """An erasure leaves the past readable, but its windows and its queue still show what the erased records did."""
    tombstones = [tombstone for tombstone in store.tombstones.every() if tombstone.id > run]
    entities = store.entities.types_of({entity for tombstone in tombstones for entity in tombstone.touched}).keys()
    questions = [item.question for item in store.items.every()] if tombstones else []
    return Touched(
        records={record for tombstone in tombstones for record in tombstone.loosened},
        entities=entities,
        topics={question.topic.key for question in questions if isinstance(question, CandidateQuestion)},
        facts=fact_keys(store.facts.at(entities)),
    )
