"""Finds the words of running text, in any script."""

import re

from ontokeep.model.entity_names import folded

ERASED = "[erased]"
"""Stands in a text for what was erased."""

_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u2e80-\u9fff\uac00-\ud7af\uf900-\ufaff"
"""In these scripts nothing marks the end of a name, so each character counts as a word."""
WORD = re.compile(rf"[{_UNSPACED}]|(?:[^\W_{_UNSPACED}]|[\u0300-\u036f])+|[^\x00-\x7f\w\s\u2000-\u206f\u3000-\u303f]")


def words_of(text: str) -> tuple[str, ...]:
    """One for each match of `WORD`, in lower case and without accents."""
    return tuple(WORD.findall(text.lower())) if text.isascii() else tuple(map(folded, WORD.findall(text)))
