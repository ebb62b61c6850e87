"""Blocking keys: where a name is filed, and where else it looks. Stores keep them, so they are part of the format."""

import re

from anyascii import anyascii

from ontokeep.model.entity_names import name_key
from ontokeep.model.hashing import key_of
from ontokeep.resolution.findings import COMMON as COMMON
from ontokeep.resolution.names import Kind, Name, parse
from ontokeep.resolution.words import Words, initials

KEYS_VERSION = 5
"""Raise it whenever the keys of some record change. A store with another version files its entities anew."""

WORD = "word "
"""What stands before a word in its key."""

_MOST_WORDS = 12
_SOUNDS = str.maketrans("cqwzj", "kkvsy", "aeiouyh'")
_STEM = re.compile(r".*[0-9]")


def lookup_keys(name: str) -> list[int]:
    """The blocking keys under which an entity with this spelling is filed, most exact first."""
    kinds = Kind.ARTEFACT, Kind.ORGANISATION, Kind.PERSON
    return list(dict.fromkeys([spelling_key(name), *(key_of(parse(name, kind).core) for kind in kinds)]))


def spelling_key(spelling: str) -> int:
    return key_of(name_key(spelling))


def declared_key(value: tuple[str, str]) -> int:
    """Of a key property's name, and a value in lower case."""
    return key_of(f"key {value[0]} {value[1]}")


def word_key(word: str) -> int:
    return key_of(WORD + word)


def sound_key(name: Name) -> int:
    """One key for names with the same consonants, in any script."""
    latin = name.core if name.core.isascii() else anyascii(name.core).lower()
    return key_of(f"sound {latin.replace('ph', 'f').translate(_SOUNDS).rstrip('s') or latin}")


def code_stem(code: str) -> str:
    """A model number without the letters at its end, which often give only a colour or a market."""
    stem = _STEM.match(code)
    return f"#{stem[0] if stem else code}"


def filed_words(name: Name) -> Words:
    """The words by which other names find this one. A given name finds nothing."""
    if name.kind is Kind.PERSON:
        return name.words[-1:] if len(name.words) < 3 else tuple(word for word in name.words[1:4] if len(word) > 1)
    if name.codes:
        return tuple(dict.fromkeys([*map(code_stem, name.codes), *name.words]))[:_MOST_WORDS]
    return name.words if len(name.words) < 2 else tuple(dict.fromkeys(name.words))[:_MOST_WORDS]


def shared_keys(name: Name) -> list[int]:
    """The keys that a name is filed under and also looks under, other than its sound and its words."""
    keys = [key_of(name.core)]
    if name.place:
        keys.append(key_of(f"place {name.place}"))
    if name.kind >= Kind.ARTEFACT and name.core.endswith("ies"):
        keys.append(key_of(f"{name.core[:-3]}y"))
    if name.kind is Kind.PERSON and len(name.words) > 1:
        keys.append(key_of(f"person {name.words[0][0]} {name.words[-1]}"))
    return keys


def acronym_keys(name: Name) -> list[int]:
    """Where a long name is filed for its acronym to find it."""
    keys = [key_of(f"initials {initials(name.words)}")] if _has_acronym(name) else []
    return [*keys, key_of(f"initials {name.note[0]}")] if len(name.note) == 1 else keys


def probes(name: Name) -> list[int]:
    """Where a name looks for its shorter and longer forms."""
    words = name.words
    if len(words) == 1:
        return [key_of(f"initials {name.core}")] if len(name.core) < 8 else []
    if name.kind is Kind.PERSON:
        return [key_of(words[-1]), key_of("".join(words[::-1]))]
    shorter = ["".join(words[:end]) for end in range(1, min(len(words), 5))]
    if _has_acronym(name) or name.kind is Kind.PLACE:
        shorter.append(initials(words))
    return [key_of(core) for core in (*shorter, *name.note[:1])]


def _has_acronym(name: Name) -> bool:
    return name.kind is not Kind.PERSON and 2 < len(name.words) < 8 and not name.codes
