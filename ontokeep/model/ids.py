"""The ids that users see: a letter for the kind of thing, then its number in the store."""

import re
from typing import Final

from ontokeep.model.errors import InputError

ENTITY: Final = "e"
FACT: Final = "f"
DECISION: Final = "d"
ITEM: Final = "r"
RECORD: Final = "x"

_KINDS = {ENTITY: "an entity", FACT: "a fact", DECISION: "a decision", ITEM: "a review item", RECORD: "a record"}


def number(prefix: str, text: str) -> int | None:
    """The number in an id of this kind, or None when `text` is no such id."""
    found = re.fullmatch(rf"{prefix}([0-9]{{1,15}})", text.strip())
    return int(found[1]) if found else None


def required_number(prefix: str, text: str) -> int:
    found = number(prefix, text)
    if found is None:
        raise InputError(f"'{text}' is not the id of {_KINDS[prefix]}", remedy=f"Those look like {prefix}12.")
    return found
