"""Reads a type's name as an English noun phrase."""

from collections.abc import Collection, Iterator

from ontokeep.governance.placement.glossary import glossary
from ontokeep.governance.placement.literals import VALUE_NOUNS
from ontokeep.model import names
from ontokeep.model.function_words import COMMON_PREPOSITIONS

_PREPOSITIONS = COMMON_PREPOSITIONS | {"per", "without"}
_NEGATIONS = frozenset({"non", "not", "no", "anti", "pseudo", "fake"})
_PREFIXES = frozenset({
    "anti", "auto", "bio", "counter", "hyper", "inter", "macro", "mega", "meta", "micro", "mini", "multi", "non",
    "out", "over", "post", "pre", "pro", "semi", "sub", "super", "trans", "ultra", "under",
})  # fmt: skip
_HEADS = ("condition", "model", "type", "name", "system", "group", "source", "resource", "area", "unit", "code", "list")
_SHORTEST_PART = 4


def words(name: str) -> list[str]:
    return [word.casefold() for word in names.words(name)]


def head_phrase(parts: list[str]) -> list[str]:
    """The words up to the head noun: a `PlaceOfWorship` is a place. A `CheckInDesk` is a desk, and stays whole."""
    for at in range(1, len(parts) - 1):
        if parts[at] in _PREPOSITIONS and parts[at - 1] not in ("check", "sign", "add", "plug", "opt"):
            return parts[:at]
    return parts


def heads(parts: list[str]) -> Iterator[str]:
    """What the phrase is a kind of by its grammar, the longest first. A `NonPerson` is no person."""
    last = len(head_phrase(parts))
    for phrase in dict.fromkeys((tuple(parts), tuple(parts[:last]))):
        for start in range(len(phrase) == len(parts), last):
            if start and phrase[start - 1] in _NEGATIONS:
                break
            yield " ".join(phrase[start:])


def is_english(word: str) -> bool:
    import simplemma  # its dictionary is slow to load

    return word.isascii() and simplemma.is_known(word, "en")


def split_compound(name: str, nouns: Collection[str] = ()) -> str:
    """`SoldQuantity` for `SOLDQUANTITY`. A name that has boundaries, is a word or cannot surely be split is unchanged.

    The last word must be a common noun for a type, or have its `noun_key` among `nouns`.
    """
    word = name.casefold()
    if len(names.words(name)) != 1 or not (word.isascii() and word.isalpha()):
        return name
    if noun := glossary().noun(word):
        return names.pascal_case(noun) if " " in noun and names.letters(noun) == word else name
    for at in range(3, len(word) - 2):
        head = names.noun_key(word[at:])
        is_noun = head in nouns or head in glossary().english or head in VALUE_NOUNS or head in _HEADS
        if is_noun and (len(head) >= _SHORTEST_PART or head == "url") and (modifiers := _modifiers(word[:at])):
            return name if is_english(word) else "".join(part.capitalize() for part in (*modifiers, word[at:]))
    return name


def _modifiers(text: str) -> list[str]:
    """The text as one word, or as two in the only way that it can be."""
    if text in _PREFIXES:
        return []
    if (len(text) >= _SHORTEST_PART or glossary().english.get(text) == text) and is_english(text):
        return [text]
    cuts = ([text[:at], text[at:]] for at in range(_SHORTEST_PART, len(text) - _SHORTEST_PART + 1))
    found = [pair for pair in cuts if pair[0] not in _PREFIXES and all(map(is_english, pair))]
    return found[0] if len(found) == 1 else []
