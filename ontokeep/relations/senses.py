"""One key for the phrases that surely mean the same: by their wording, or by the table of common relations."""

import tomllib
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

from ontokeep.model.function_words import PREPOSITIONS
from ontokeep.model.verbs import STATES, lemma
from ontokeep.relations.wording import is_a, wording

_BEING_SOMEWHERE = frozenset({"be", "lie", "located", "situated", "sit", "stand"})
_PLACES = frozenset({"above", "along", "behind", "below", "beneath", "beside", "between", "opposite", "outside"})


class Sense(NamedTuple):
    key: str
    turned: bool
    """The phrase runs against the others of this key that are not turned."""
    listed: bool = False
    """The table has it, so it differs from every other sense that the table has."""
    symmetric: bool = False


@lru_cache(maxsize=65536)
def sense(phrase: str) -> Sense:
    said = wording(phrase)
    first, *rest = said.words or ("",)
    readings = [(said._replace(denied=False).key, said.no_longer), (" ".join(said.words), said.ended)]
    if lemma(first) in STATES and lemma(first) != first:
        readings.append((" ".join((lemma(first), *rest)), True))
    for key, ended in readings:
        if found := _table().get(key):
            is_over = said.no_longer if found.key in _file()["lasting"] else ended
            name = "not " * said.denied + "was " * is_over + found.key
            return found._replace(key=name, turned=found.turned != said.turned and not found.symmetric)
    return Sense(said._replace(words=_with_the_usual_verb(said.words)).key, said.turned)


@cache
def broader(narrow: Sense) -> Sense:
    """What follows from it, as `child of` does from `son of`. Most senses give only themselves."""
    for line in _file()["broader"]:
        wide, *others = line.split(", ")
        if narrow.key in others or f"~{narrow.key}" in others:
            return sense(wide)._replace(turned=narrow.turned != (narrow.key not in others))
    return narrow


def is_ambiguous(phrase: str) -> bool:
    """Whether it has the table's meaning only between some kinds of things. `employs` is so, and `employed by` not."""
    said = wording(phrase)
    return (said.words, said.turned) in _ambiguous()


@cache
def _ambiguous() -> set[tuple[tuple[str, ...], bool]]:
    marked = (wording(entry.strip("~?")) for phrases, _ in _read() for entry in phrases if entry.endswith("?"))
    return {(said.words, said.turned) for said in marked}


def _with_the_usual_verb(words: tuple[str, ...]) -> tuple[str, ...]:
    """`established as` is `founded as`, and `lies between` is `located between`."""
    if len(words) < 2:
        return words
    first, *rest = words
    if first in _BEING_SOMEWHERE and not _PLACES.isdisjoint(rest):
        return ("located", *rest)
    found = _table().get(lemma(first))
    if (
        found
        and not found.turned
        and not is_ambiguous(first)
        and " " not in found.key
        and lemma(first) not in STATES
        and is_a("VERB", first)
        and rest[0] in PREPOSITIONS - {"of"}
    ):
        return (found.key, *["past"] * (lemma(first) != first), *rest)
    return words


@cache
def _table() -> dict[str, Sense]:
    return {
        wording(one).key: Sense(phrases[0].rstrip("?"), entry.startswith("~") != wording(one).turned, True, symmetric)
        for phrases, symmetric in _read()
        for entry in phrases
        for one in [entry.strip("~?")]
    }


def _read() -> list[tuple[list[str], bool]]:
    return [(line.split(", "), group == "both_ways") for group in ("one_way", "both_ways") for line in _file()[group]]


@cache
def _file() -> dict[str, list[str]]:
    return tomllib.loads(files(__package__).joinpath("senses.toml").read_text(encoding="utf-8"))
