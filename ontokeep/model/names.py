"""Folds the spellings of a type, relation or property to one key, and names what is promoted."""

import re
import unicodedata
from collections.abc import Mapping
from functools import cache, lru_cache

import inflection

_DELIMITERS = " \t\r\n\"'`<>[](){}*:|,;.“”‘’«»"
_TYPE_PLACEHOLDERS = frozenset({
    "", "unknown", "other", "entity", "node", "thing", "none", "null", "nil", "nan", "na", "undefined", "unspecified",
    "untyped", "unlabeled", "unlabelled", "unclassified", "uncategorized", "misc", "miscellaneous", "default",
    "namedentity", "namedindividual", "entitytype", "nodetype", "unknowntype", "otherentity", "unknownentity",
})  # fmt: skip
_RELATION_PLACEHOLDERS = frozenset({
    "", "unknown", "other", "none", "null", "nil", "nan", "na", "undefined", "unspecified", "default", "edge", "rel",
    "relation", "relationship", "related", "relatedto", "relatesto", "isrelatedto",
})  # fmt: skip
_DEBRIS = re.compile(r"""["<>|%/\\`=\[\]{}(),;:!?\x00-\x1f]""")
_LONGEST_NAME, _MOST_WORDS = 60, 8


def trimmed(name: str) -> str:
    """The name without the stray quotes and brackets round it."""
    return unicodedata.normalize("NFKC", name).strip(_DELIMITERS)


@lru_cache(maxsize=65536)
def words(name: str) -> tuple[str, ...]:
    """The words of a name in any case style: `worksAt`, `WORKS_AT` and `works at` all have two."""
    found: list[str] = []
    # Combining marks are part of a word in many scripts, and `\w` leaves them out.
    spaced = "".join(c if unicodedata.category(c)[0] in "LNM" else " " for c in unicodedata.normalize("NFKC", name))
    for chunk in spaced.split():
        start = 0
        for at in range(1, len(chunk)):
            before, after = chunk[at - 1], chunk[at + 1 : at + 3]
            ends_acronym = before.isupper() and after[:1].islower() and after != "s"
            if chunk[at].isupper() and (before.islower() or ends_acronym or (before.isdigit() and after[:1].islower())):
                found.append(chunk[start:at])
                start = at
        found.append(chunk[start:])
    return tuple(found)


def letters(name: str) -> str:
    """The name without case or separators. `+` and `#` stay, since C, C++ and C# differ."""
    return "".join(words(name)).casefold() + "".join(re.findall(r"(?<=\w)[+#]+", name))


@lru_cache(maxsize=65536)
def noun_key(name: str) -> str:
    """One key for the spellings of a type or property, singular or plural, with or without word boundaries."""
    folded = letters(name)
    if len(folded) < 4:
        return folded
    # The singular rules cannot tell caches from beaches, cookies from cities or cases from campuses,
    # so both numbers are cut back to what they share.
    return re.sub(r"(?<=us)e?s?$|(?<=[cs]h)e$", "", re.sub(r"ie$", "y", re.sub(r"u$", "us", _singular(folded))))


def _singular(word: str) -> str:
    return word if word.endswith(("us", "ss")) else inflection.singularize(word)


def is_placeholder(name: str) -> bool:
    """Whether a type's name says only that the extractor had none to give."""
    folded = letters(name)
    return folded in _TYPE_PLACEHOLDERS or (len(folded) > 3 and _singular(folded) in _TYPE_PLACEHOLDERS)


def is_placeholder_relation(name: str) -> bool:
    return letters(name) in _RELATION_PLACEHOLDERS


def is_debris(name: str) -> bool:
    """Whether a name is the wreckage of an extractor's output, or several names in one, and so is never promoted."""
    core = trimmed(name)
    return (
        bool(_DEBRIS.search(core))
        or len(core) > _LONGEST_NAME
        or len(words(core)) > _MOST_WORDS
        or not any(character.isalpha() for character in core)
    )


def pascal_case(name: str) -> str:
    """The name of a promoted type. One that arrives in PascalCase is kept exactly."""
    core = trimmed(name)
    if core.isalnum() and core[0].isupper() and not core.isupper():
        return core
    shouted = core.isupper()
    return "".join(
        word.capitalize() if shouted and not _is_acronym(word) else word[0].upper() + word[1:] for word in words(core)
    )


def _is_acronym(word: str) -> bool:
    """The dictionary has it in capitals, like MRI, and not as an ordinary word, like CAT."""
    known = _english()
    return known.get(word.lower(), known.get(word)) == word


@cache
def _english() -> Mapping[str, str]:
    from simplemma.strategies import DEFAULT_DICTIONARY_FACTORY

    return DEFAULT_DICTIONARY_FACTORY.get_dictionary("en")


def upper_snake_case(name: str) -> str:
    """The name of a promoted relation."""
    return "_".join(words(name)).upper()
