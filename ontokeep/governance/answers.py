"""Asks a language model about several things in one call, and holds it to one answer for each."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, ConfigDict, Field, create_model

from ontokeep.model.chunking import batched
from ontokeep.model.language import LanguageModel, Shape

Item = TypeVar("Item")

_LONGEST = 300
Short = Annotated[str, Field(json_schema_extra={"maxLength": _LONGEST}), AfterValidator(lambda text: text[:_LONGEST])]
"""Cut, and not refused, so that one wordy reason does not lose a whole call's answers."""


def in_calls(items: Mapping[str, Item], size: int) -> Iterator[dict[str, Item]]:
    return map(dict, batched(items.items(), size))


def answer_each(
    model: LanguageModel, instructions: str, known: Mapping[str, object], items: Mapping[str, object], one: type[Shape]
) -> dict[str, Shape]:
    """The keys of `items` are ours and not users', because they become the keys of the answer's schema."""
    fields: dict[str, Any] = dict.fromkeys(items, (one, ...))
    shape = create_model(f"{one.__name__}s", __config__=ConfigDict(extra="forbid"), **fields)
    return dict(model.ask(instructions, {**known, "items": items}, shape))
