"""Finds the values of declared keys that identify nothing."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable

from ontokeep.model.entity_names import name_key
from ontokeep.resolution import vocabulary as known
from ontokeep.resolution.dictionary import is_word
from ontokeep.resolution.names import Name
from ontokeep.resolution.words import initials

KeyValue = tuple[str, str]

_MANY_NAMES = 3
_PLACEHOLDER = re.compile(r"(?:not|no|none|to be)(?: [a-z]+){1,4}\.?|x{3,}|(?:0[ .-]?){3,}")


def is_placeholder(value: str) -> bool:
    """Whether a value in lower case only says that there is none."""
    return not any(map(str.isalnum, value)) or name_key(value) in known.NO_VALUES or bool(_PLACEHOLDER.fullmatch(value))


def is_a_code(value: str) -> bool:
    return any(map(str.isdigit, value))


def is_only_words(value: str) -> bool:
    """Such a value may be a remark, such as `withheld`."""
    return value.replace(" ", "").isalpha()


def void_values(bearers: Iterable[tuple[KeyValue, Name]], coded_keys: Collection[str]) -> set[KeyValue]:
    """The values that many unlike names share, and remarks such as `withheld` that stand where a code belongs."""
    names: dict[KeyValue, list[Name]] = defaultdict(list)
    for value, name in bearers:
        unlike = names[value]
        if len(unlike) < _MANY_NAMES and not any(_alike(name, other) for other in unlike):
            unlike.append(name)
    return {
        (key, value)
        for (key, value), unlike in names.items()
        if len(unlike) == _MANY_NAMES or ((len(unlike) > 1 or key in coded_keys) and _is_a_remark(value, unlike))
    }


def _is_a_remark(value: str, bearers: list[Name]) -> bool:
    words = value.rstrip(".").split()
    if len(value) < 5 or not is_only_words(" ".join(words)) or any(name_key(value) in name.core for name in bearers):
        return False
    return len(words) > 1 or is_word(words[0])


def _alike(one: Name, other: Name) -> bool:
    short, long = sorted((one, other), key=lambda name: (len(name.core), name.words))
    own = set(short.words) - known.GENERIC_WORDS
    shared = own.intersection(long.words)
    return short.core in long.core or short.core == initials(long.words) or 2 * len(shared) > len(own)
