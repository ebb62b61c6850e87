"""Finds the entities that a question names, through the keys that the store files each spelling under."""

from collections.abc import Collection, Iterator, Sequence
from typing import Literal, NamedTuple

from rapidfuzz.distance import OSA

from ontokeep.graph import Graph
from ontokeep.graph.lookup import entities_with_keys
from ontokeep.model import ids
from ontokeep.model.entity_names import name_key
from ontokeep.model.stored import Entity
from ontokeep.query.search.words import UNSPACED, Word, split
from ontokeep.resolution import keys, lookup_keys
from ontokeep.resolution.names import Kind, parse

How = Literal["name", "similar name", "meaning"]

MOST_NAMESAKES = 20
_LONGEST_NAME, _LONGEST_GUESS, _MOST_GUESSES, _LEAST_LIKENESS = 12, 4, 5, 0.8


class Seed(NamedTuple):
    entity: Entity
    how: How
    places: frozenset[int] = frozenset()
    """The words that name it."""
    score: float = 1


class _Span(NamedTuple):
    text: str
    places: range


def named(graph: Graph, text: str, words: Sequence[Word], terms: Collection[int]) -> list[Seed]:
    """The longest names win. A name made only of `terms`, the ontology's words, counts when there is no other."""
    spans = list(_spans(text, words, _LONGEST_NAME))
    sought = {span: lookup_keys(span.text) for span in spans}
    blocks = graph.entities.filed_under({key for own in sought.values() for key in own}, 10 * MOST_NAMESAKES)
    rows = graph.entities.get({entity for block in blocks.values() for entity in block})
    keyed = entities_with_keys(graph, [span.text for span in spans if _may_be_a_key(span.text)])
    found: dict[_Span, list[Entity]] = {}
    seen: dict[int, set[_Span]] = {}
    for span in spans:  # the short ones first, so that a title or a legal form joins a name only if it is spelt so
        near = [rows[entity] for entity in sorted({e for key in sought[span] for e in blocks.get(key, ())})]
        exact = [row for row in near if any(_is_same(span, words, s.name) for s in row.spellings)]
        if not any(words[place].stems for place in span.places):
            exact, near = [r for r in exact if span.places != range(1) and _is_spelt(r, span.text)], []
        elif not _has_firm_ends(span, words):
            near = []
        fresh = (r for r in near if not any(s.places[0] in span.places for s in seen.get(r.id, ())))
        alike = exact or [r for r in fresh if any(set(sought[span]) & {*lookup_keys(s.name)} for s in r.spellings)]
        if own := alike or keyed.get(span.text) or _by_id(graph, span.text):
            found[span] = own
            for row in own:
                seen.setdefault(row.id, set()).add(span)

    def is_term(span: _Span) -> bool:
        own = [place for place in span.places if words[place].stems]
        is_proper = span.places[0] > 0 and span.text[0].isupper() and any(_is_spelt(r, span.text) for r in found[span])
        return bool(own) and all(place in terms for place in own) and not is_proper

    def is_a_part(span: _Span) -> bool:
        """`Aasen` alone is not what `John Aasen` means."""
        beside = (p for p in (span.places[0] - 1, span.places[-1] + 1) if 0 < p < len(words) and p not in terms)
        return len(span.places) == 1 and any(
            p not in taken and _one_name(text, words, p, span.places[0]) for p in beside
        )

    chosen, taken = [], set[int]()
    for span in sorted([span for span in found if not is_term(span)] or found, key=lambda span: -len(span.places)):
        if taken.isdisjoint(span.places):
            chosen.append(span)
            taken.update(span.places)
    seeds = [
        Seed(row, "similar name" if is_a_part(span) else "name", frozenset(span.places))
        for span in sorted(chosen, key=lambda span: span.places[0])
        for row in found[span][: MOST_NAMESAKES + 1]
    ]
    sure = {place for seed in seeds if seed.how == "name" for place in seed.places}
    guesses = _guessed(graph, text, words, {*terms, *sure}, careful=bool(sure))
    better = {place for guess in guesses if len(guess.places) > 1 for place in guess.places}
    seeds = [seed for seed in seeds if better.isdisjoint(seed.places)]
    return [*seeds, *(guess for guess in guesses if all(guess.entity.id != seed.entity.id for seed in seeds))]


def _guessed(graph: Graph, text: str, words: Sequence[Word], taken: set[int], *, careful: bool) -> list[Seed]:
    """Misspelt names, and rare words of names. If `careful`, only what has a capital is taken for a name."""
    free = {
        p for p, word in enumerate(words) if word.stems and p not in taken and not (careful and word.text.islower())
    }
    spans = [span for span in _spans(text, words, _LONGEST_GUESS) if free.issuperset(span.places)]
    sounds = {span: keys.sound_key(parse(span.text, Kind.ARTEFACT)) for span in spans}
    parts = {span: keys.word_key(name_key(span.text)) for span in spans if len(span.places) == 1}
    blocks = graph.entities.filed_under({*sounds.values(), *parts.values()}, keys.COMMON)
    rows = graph.entities.get({entity for block in blocks.values() for entity in block})
    seeds: list[Seed] = []
    for span in sorted(spans, key=lambda span: -len(span.places)):
        key = name_key(span.text)
        scores = {
            entity: max(OSA.normalized_similarity(key, name_key(s.name)) for s in rows[entity].spellings)
            for entity in blocks.get(sounds[span], ())
        }
        scores = {entity: score for entity, score in scores.items() if score >= _LEAST_LIKENESS}
        if not scores and span in parts and len(block := blocks.get(parts[span], ())) <= _MOST_GUESSES:
            scores = {e: 0.5 for e in block if any(key in name_key(s.name) for s in rows[e].spellings)}
        if scores and free.issuperset(span.places):
            free.difference_update(span.places)
            best = sorted(scores, key=lambda entity: -scores[entity])[:_MOST_GUESSES]
            seeds += [Seed(rows[entity], "similar name", frozenset(span.places), scores[entity]) for entity in best]
    return seeds


def _spans(text: str, words: Sequence[Word], longest: int) -> Iterator[_Span]:
    for length in range(1, longest + 1):
        for first in range(len(words) - length + 1):
            own = text[words[first].start : words[first + length - 1].end]
            if not (len(own) == 1 and UNSPACED.match(own) and len(words) > 1):
                yield _Span(own, range(first, first + length))


def _has_firm_ends(span: _Span, words: Sequence[Word]) -> bool:
    return bool(words[span.places[0]].stems and words[span.places[-1]].stems)


def _is_same(span: _Span, words: Sequence[Word], spelling: str) -> bool:
    """Spacing does not count, except that "Adam's" is not Adams, nor "at Las" Atlas."""
    alike = name_key(spelling) == name_key(span.text)
    return alike and (_has_firm_ends(span, words) or len(split(spelling)) == len(span.places))


def _is_spelt(row: Entity, text: str) -> bool:
    return any(spelling.name == text for spelling in row.spellings)


def _one_name(text: str, words: Sequence[Word], one: int, other: int) -> bool:
    left, right = words[min(one, other)], words[max(one, other)]
    return text[left.end : right.start] == " " and all(w.stems and w.text.istitle() for w in (left, right))


def _may_be_a_key(text: str) -> bool:
    """The `3` of `the top 3` is none."""
    return " " not in text and (len(text) > 3 or not (text.isdigit() or text.islower()))


def _by_id(graph: Graph, text: str) -> list[Entity]:
    if (number := ids.number(ids.ENTITY, text)) is None:
        return []
    return graph.entities.by_id([row.entity for row in graph.redirects.by_id([number])] or [number])
