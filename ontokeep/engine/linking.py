"""Asks which entity a mention is that a closed type keeps out, and carries out the answer."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence

from ontokeep.engine.editor import Editor
from ontokeep.graph import Graph
from ontokeep.model import ids
from ontokeep.model.decisions import Decision
from ontokeep.model.decisions.entities import Listing, RejectedMerge
from ontokeep.model.entity_names import name_key
from ontokeep.model.holds import topic
from ontokeep.model.questions import Item, LinkQuestion
from ontokeep.ontology_store import Writer


def open_links(store: Writer) -> dict[LinkQuestion, list[int]]:
    """Each question with the mentions that it stands for: those with one name, type and set of values."""
    held = store.quarantine.by_event([topic("closed", name) for name in store.taxonomy.types])
    near = {one.record: [ids.required_number(ids.ENTITY, e) for e in one.hold.about] for one in held if one.hold.about}
    if not near:
        return {}
    named = {entity for own in near.values() for entity in own}
    now = {entity: entity for entity in named} | store.redirects.successors(named)
    entities, nodes, refused = store.entities.get(set(now.values())), store.records.nodes(near), _refused(store)
    alike: dict[tuple[Hashable, int], list[int]] = defaultdict(list)
    for record, node in sorted(nodes.items()):
        for entity in sorted({now[entity] for entity in near[record]} & entities.keys()):
            if (record, entity) not in refused:
                alike[(name_key(node.name), node.types, str(node.properties or "")), entity].append(record)
    rows = {e.id: max(e.spellings, key=lambda spelling: spelling.master).records[0] for e in entities.values()}
    return {LinkQuestion.about(records[0], rows[entity]): records for (_, entity), records in alike.items()}


def _refused(store: Writer) -> set[tuple[int, int]]:
    """The pairs of a mention and an entity that a person has said it is not."""
    rejections = Graph(store).anchored(store.decisions.standing(RejectedMerge)).values()
    entity_of = store.mentions.entity_of({record for sides in rejections for record in sides})
    return {
        (record, entity_of[other])
        for sides in rejections
        for record in sides.keys() - entity_of.keys()
        for other in sides.keys() & entity_of.keys()
        if sides[record] != sides[other]
    }


def accept_links(editor: Editor, items: Sequence[Item], reason: str) -> None:
    """A mention is one thing, so answers that would link it to two entities leave it waiting."""
    asked = _asked(editor, items)
    earlier = editor.graph.anchored(editor.store.decisions.standing(Listing)).values() if asked else ()
    links = Counter(record for _, records in asked for record in records)
    links.update(record for sides in earlier if -1 in sides.values() for record in sides)
    for item, records in asked:
        if any(links[record] > 1 for record in records):
            editor.warn(f"{ids.ITEM}{item.id} is passed over, since another answer links its mention. Accept only one")
        else:
            listing = _decision(editor, item, records, Listing)
            editor.decide([listing], reason)
            listing.replay(editor)


def rejected_links(editor: Editor, items: Sequence[Item]) -> list[Decision]:
    return [_decision(editor, item, records, RejectedMerge) for item, records in _asked(editor, items)]


def _asked(editor: Editor, items: Sequence[Item]) -> list[tuple[Item, list[int]]]:
    own = [(item, item.question) for item in items if isinstance(item.question, LinkQuestion)]
    mentions = open_links(editor.store) if own else {}
    return [(item, mentions.get(question, [question.records[0]])) for item, question in own]


def _decision(editor: Editor, item: Item, records: list[int], kind: type[Listing | RejectedMerge]) -> Decision:
    pair, anchors = item.question.records, editor.graph.anchors
    both = anchors(records, 1) + anchors(pair[1:], -1)
    return kind(records=pair, anchors=both, items=(item.id,), stance="" if kind is Listing else "rejected")
