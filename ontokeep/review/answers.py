"""What a reviewer says of some items."""

from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from ontokeep.model.errors import InputError
from ontokeep.model.validation import Strict

Reason = Annotated[str, Field(max_length=10_000)]


class Answer(Strict):
    """One verdict on one or more items. `follow` does what the skeptic advises for each."""

    items: tuple[str, ...] = Field(min_length=1, description="Ids of items (r12) or of groups (g12).")
    verdict: Literal["accept", "reject", "follow"]
    parent: str | None = Field(default=None, description="The type to put a new type under.")
    alias: str | None = Field(default=None, description="The name to make each item another name of.")
    inverse: bool = Field(default=False, description="With `alias`: the relation's ends are swapped.")
    reason: Reason = ""


class Row(NamedTuple):
    """An answer in a sheet, with the question that the sheet has beside it."""

    line: int
    question: str
    answer: Answer


def check_options(verdict: str, parent: str | None, alias: str | None, inverse: bool) -> None:
    if parent and alias:
        raise InputError("give a parent or an alias, not both")
    if inverse and not alias:
        raise InputError("only an alias can be inverse")
    if (parent or alias) and verdict != "accept":
        raise InputError("only an item that is accepted can have a parent or an alias")
