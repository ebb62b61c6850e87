"""Keeps a set of review items in step with the questions that a stage derives."""

from collections.abc import Collection, Mapping
from typing import TypeVar

from ontokeep.model.questions import ConflictQuestion, Item, LinkQuestion, MappingQuestion
from ontokeep.ontology_store import Writer

Derived = TypeVar("Derived", MappingQuestion, ConflictQuestion, LinkQuestion)


def ask_only(store: Writer, gains: Mapping[Derived, float], were_open: Collection[int]) -> None:
    """Open these questions, and close the other items of `were_open`. One that was asked before keeps its id."""
    earlier = store.items.by_topic.history({question.topic.key for question in gains})
    numbers = {version.value.question: version.value.id for version in earlier}
    now = [Item(numbers.get(one) or store.new_ids(store.items)[0], gain, one) for one, gain in gains.items()]
    store.end(store.items.by_id, set(were_open) - {item.id for item in now})
    store.add(store.items, [item for item in now if item.id not in were_open])
