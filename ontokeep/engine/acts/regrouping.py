"""A person says that things are one, that they differ, or which of a property's values to show."""

from collections.abc import Sequence

import msgspec

from ontokeep.engine import membership
from ontokeep.engine.editor import Editor
from ontokeep.engine.pairs import unqueued_pair
from ontokeep.graph.lookup import one_entity
from ontokeep.model import ids
from ontokeep.model.decisions.facts import Choice
from ontokeep.model.entity_names import name_key
from ontokeep.model.errors import InputError, did_you_mean

_MOST_RECORDS_OF_A_CHOICE = 16


def merge(editor: Editor, names: Sequence[str], reason: str) -> None:
    entities = {entity.id: entity for entity in (one_entity(editor.graph, name) for name in names)}.values()
    if len(entities) < 2:
        raise InputError(f"{' and '.join(names)} {'are already' if len(names) > 1 else 'is'} one entity")
    first, *others = (next(s.records[0] for s in entity.spellings if s.name == entity.name) for entity in entities)
    editor.merge([unqueued_pair(first, other, reason or "merged by a person") for other in others], overrule=True)


def split(editor: Editor, name: str, mentions: Sequence[str], reason: str) -> None:
    """Each of `mentions` is a record's id, a spelling, or a source. The rest keeps the entity's id."""
    entity = one_entity(editor.graph, name)
    members, chosen = membership.members_of(editor.store, [entity.id])[entity.id], set[int]()
    for wanted in mentions:
        found = (
            [m for m in members if m.record == ids.number(ids.RECORD, wanted)]
            or [m for m in members if m.node.name == wanted]
            or [m for m in members if m.node.source == wanted or name_key(m.node.name) == name_key(wanted)]
        )
        if not found:
            remedy = did_you_mean(wanted, {m.node.name for m in members})
            remedy = remedy or f"See `ontokeep explain {ids.ENTITY}{entity.id}`."
            raise InputError(f"{entity.name} has no mention, spelling or source '{wanted}'", remedy=remedy)
        chosen.update(member.record for member in found)
    decision, touched = editor.pairs.split(entity.id, members, chosen, "rejected")
    editor.touch(touched)
    editor.decide([decision], reason or "split by a person")


def choose(editor: Editor, name: str, property_name: str, value: str, reason: str) -> None:
    """`value` is the text of a value that a source has given, or its JSON."""
    entity = one_entity(editor.graph, name)
    claims = editor.store.claims.values_of([entity.id])
    own = [claim for claim in claims if claim.predicate == property_name]
    if not own:
        remedy = did_you_mean(property_name, {claim.predicate for claim in claims})
        raise InputError(f"{entity.name} has no value for '{property_name}'", remedy=remedy)
    records = [claim.record for claim in own if value in (claim.value, msgspec.json.decode(claim.value))]
    if not records:
        remedy = f"The values are {', '.join(sorted({claim.value for claim in own}))}."
        raise InputError(f"no source gives {entity.name} the {property_name} {value}", remedy=remedy)
    chosen = tuple(records[:_MOST_RECORDS_OF_A_CHOICE])
    choice = Choice(entity=entity.id, name=property_name, records=chosen, anchors=editor.graph.anchors(chosen))
    editor.decide([choice], reason or "chosen by a person")
