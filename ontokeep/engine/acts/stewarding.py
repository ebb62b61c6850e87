"""A person gives entities another type: one by one, or by splitting or removing a type."""

import json
import operator
import re
from collections.abc import Callable, Sequence
from typing import Any

from msgspec.structs import replace

from ontokeep.engine.editor import Editor
from ontokeep.governance import edits, removing
from ontokeep.governance.values import fitted
from ontokeep.governance.vocabulary import Vocabulary
from ontokeep.graph.lookup import one_entity
from ontokeep.model.decisions.ontology import Retyping
from ontokeep.model.errors import InputError
from ontokeep.model.ontology import Property
from ontokeep.model.stored import Entity

_TESTS: dict[str, Callable[[Any, Any], Any]] = {
    "!=": operator.ne, "<=": operator.le, ">=": operator.ge, "=": operator.eq, "<": operator.lt, ">": operator.gt,
    "~": lambda value, text: text.casefold() in str(value).casefold(),
}  # fmt: skip
_RULE = re.compile(rf"\s*(.+?)\s*({'|'.join(_TESTS)})\s*(.+?)\s*")


def retype(editor: Editor, entity: str, type: str, reason: str) -> None:
    found, name = one_entity(editor.graph, entity), edits.require(type, editor.draft.taxonomy, "type").owner.name
    if found.types == (name,):
        raise InputError(f"{found.name} is a {name} already")
    _retype(editor, [found], lambda _: (name,), reason, 0)


def split_type(
    editor: Editor, name: str, new_name: str, rules: Sequence[str], entities: Sequence[str], reason: str
) -> None:
    """Makes a subtype of the entities that are listed, and of those that meet all the rules."""
    taxonomy, graph = editor.draft.taxonomy, editor.graph
    old = edits.require(name, taxonomy, "type").owner.name
    tests = [_test(rule, old, Vocabulary(taxonomy)) for rule in rules]
    moved = {one.id: one for one in (one_entity(graph, entity) for entity in entities)}
    if other := next((one for one in moved.values() if not any(taxonomy.is_a(own, old) for own in one.types)), None):
        raise InputError(f"{other.name} is no {old}")
    for chunk in graph.entities.scan() if tests else ():
        of_type = [one for one in chunk if any(taxonomy.is_a(own, old) for own in one.types)]
        values = graph.shown_values(of_type)
        moved |= {one.id: one for one in of_type if all(test({"name": one.name} | values[one.id]) for test in tests)}
    if not moved:
        raise InputError(f"no {old} would move to {new_name}", remedy="List entities, or give a rule that some meet.")
    (number,) = editor.decide([edits.add_subtype(editor.draft, old, new_name)], reason)
    _retype(
        editor, list(moved.values()), lambda one: editor.draft.taxonomy.leaves((*one.types, new_name)), reason, number
    )


def remove(editor: Editor, name: str, reason: str) -> None:
    """A type's entities stay, and have its parents instead."""
    before = editor.draft.taxonomy
    removal, rejections = removing.remove(editor.draft, name)
    (number,) = editor.decide([removal], reason)
    editor.decide(replace(one, because=number) for one in rejections)
    for gone in before.types.keys() - editor.draft.types.keys():

        def types(entity: Entity, gone: str = gone) -> tuple[str, ...]:
            return before.leaves({*entity.types, *before.parents(gone)} - {gone})

        # An entity of a subtype may have mentions of this type too.
        typed = {one.entity for chunk in editor.graph.mentions.scan() for one in chunk if gone in one.types}
        _retype(editor, editor.graph.entities.by_id(typed), types, reason, number)


def _retype(
    editor: Editor, entities: Sequence[Entity], types: Callable[[Entity], tuple[str, ...]], reason: str, because: int
) -> None:
    records = editor.graph.nodes_of([one.id for one in entities])
    decisions = [
        Retyping(entity=one.id, types=types(one), anchors=editor.graph.anchors(records[one.id]), because=because)
        for one in entities
    ]
    editor.decide(decisions, reason or "a person's edit")
    editor.judge_again([anchor for decision in decisions for anchor in decision.anchors])


def _test(rule: str, type: str, vocabulary: Vocabulary) -> Callable[[dict[str, Any]], bool]:
    """An entity meets a rule if any of its values does."""
    if not (parts := _RULE.fullmatch(rule)):
        raise InputError(f"'{rule}' is no rule", remedy=f"Write PROPERTY, one of {' '.join(_TESTS)}, and a value.")
    name, sign, text = parts.groups()
    own = vocabulary.property_of_types((type,), name) or (Property(name=name) if name == "name" else None)
    if own is None:
        raise InputError(f"{type} has no property '{name}'")
    try:
        wanted = text if sign == "~" else fitted(text, Property(name=name, datatype=own.datatype))
    except ValueError as fault:
        raise InputError(f"'{text}' does not fit {type}.{own.name}: {fault}") from None

    def meets(value: Any) -> bool:
        try:
            is_text = isinstance(wanted, str) and not isinstance(value, str) and sign != "~"
            return bool(_TESTS[sign](value, json.loads(wanted) if is_text else wanted))
        except (TypeError, ValueError):
            return False

    def test(values: dict[str, Any]) -> bool:
        value = values.get(own.name, [])
        return any(map(meets, value if isinstance(value, list) else [value]))

    return test
