"""The evidence on a pair of terms. Each signal is from 0 to 1, and has one weight in the log odds of a match."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence

from ontokeep.alignment import candidates
from ontokeep.alignment.candidates import Pair
from ontokeep.alignment.naming import Naming
from ontokeep.alignment.terms import Term
from ontokeep.alignment.words import Lexicon, Words, spelling_keys, words_of
from ontokeep.model.embedding import Embedder
from ontokeep.model.mappings import Evidence
from ontokeep.model.ontology import Property
from ontokeep.model.taxonomy import Taxonomy

Signals = dict[str, float]

PRIORS = {"type": -9.5, "relation": -11.0, "property": -10.5}
"""The log odds of a match before any evidence."""
WEIGHTS = {
    "stated": 20.0,
    "equal names": 11.5,
    "shared words": 2.5,
    "close meaning": 5.0,
    "best of its rivals": 3.0,
    "only one of its kind": 1.5,
    "only the topic is added": 2.5,
    "one name only modifies the other": -1.0,
    "same own words": 1.5,
    "shared fields": 5.0,
    "contrasting words": -1.5,
    "one word is replaced": -0.1,
    "similar definitions": 2.0,
    "same ancestors": 1.0,
    "other ancestors": -1.0,
    "same descendants": 3.0,
    "same ends": 4.0,
    "other ends": -5.0,
    "other datatypes": -1.0,
    "other direction": -3.0,
    "shared instances": 6.0,
}
_ADJECTIVE_ENDINGS = ("ed", "able", "ible", "ive", "ous", "al", "ior")
_MOST_SPELLINGS = 8
_DIRECTIONS = frozenset({"by", "of", "in", "to", "at", "from", "on"})
_FAMILIES = {"integer": "number", "float": "number", "datetime": "date", "uri": "any", "string": "any"}


def weight(signals: Signals) -> float:
    return sum(WEIGHTS[name] * value for name, value in signals.items())


def confidence(pair: Pair, signals: Signals) -> float:
    chance = 1 / (1 + math.exp(-PRIORS[pair[0].kind] - weight(signals)))
    # Opposites are close in meaning and have the same ends, so only a person or shared instances can tell.
    return min(chance, 0.49) if signals.get("one word is replaced") and not signals.get("shared instances") else chance


def evidence(signals: Signals) -> tuple[Evidence, ...]:
    found = (Evidence(name, round(value, 2), round(WEIGHTS[name] * value, 2)) for name, value in signals.items())
    return tuple(sorted((one for one in found if one.weight), key=lambda one: -abs(one.weight)))


def name_keys(term: Term) -> set[str]:
    """The order of a relation's words is its direction."""
    if term.kind == "relation":
        return {"".join(words) for words in term.spellings}
    return {key for words in term.spellings for key in spelling_keys(words)}


def by_names(
    left: Sequence[Term], right: Sequence[Term], sides: Sequence[Taxonomy], embedder: Embedder | None,
    instances: Collection[tuple[str, str]] = (),
) -> dict[Pair, Signals]:  # fmt: skip
    """The pairs worth a look, with what their texts say. Only a term that has no equal is embedded."""
    found: dict[Pair, Signals] = {}
    for pair in candidates.sharing(left, right, name_keys):
        found[pair] = {"equal names": _equality(*pair)}
    for pair in candidates.sharing(left, right, lambda term: term.iris):
        found.setdefault(pair, {})["stated"] = 1
    taken = {term for pair in found for term in pair}
    ours, theirs = ([term for term in side if term not in taken and term.spellings] for side in (left, right))
    if ours and theirs:
        lexicon = Lexicon(*([list(term.spellings) for term in side] for side in (left, right)))
        found |= _unequal(ours, theirs, lexicon, (Naming(left, sides[0]), Naming(right, sides[1])), embedder)
    by_name = [{term.name: term for term in side} for side in (left, right)]
    for one, other in sorted(instances):
        if one in by_name[0] and other in by_name[1]:
            found.setdefault((by_name[0][one], by_name[1][other]), {})
    _add_definitions(found)
    for (first, second), signals in found.items():
        if isinstance(first.element, Property) and isinstance(second.element, Property):
            families = {_FAMILIES.get(own.datatype, own.datatype) for own in (first.element, second.element)}
            signals["other datatypes"] = len(families - {"any"}) > 1
    return found


def _equality(one: Term, other: Term) -> float:
    return max(
        min(ours, theirs)
        for a, ours in one.spellings.items()
        for b, theirs in other.spellings.items()
        if spelling_keys(a) & spelling_keys(b)
    )


def _unequal(
    left: Sequence[Term],
    right: Sequence[Term],
    lexicon: Lexicon,
    naming: tuple[Naming, Naming],
    embedder: Embedder | None,
) -> dict[Pair, Signals]:
    terms = [*left, *right]
    rows = candidates.word_rows([[word[:5] for words in term.spellings for word in words] for term in terms])
    pairs = list(candidates.nearest(left, right, rows[: len(left)], rows[len(left) :]))
    rows = candidates.word_rows([term.fields for term in terms])
    pairs += candidates.nearest(left, right, rows[: len(left)], rows[len(left) :])
    fields = candidates.as_dicts(rows)
    vectors = embedder.embed([term.title for term in terms]) if embedder else None
    if vectors is not None:
        pairs += candidates.nearest(left, right, vectors[: len(left)], vectors[len(left) :])
    place = {term: at for at, term in enumerate(terms)}
    found: dict[Pair, Signals] = {}
    for one, other in dict.fromkeys(pairs):
        overlap, a, b = max(_overlaps(one, other, lexicon))
        meaning = overlap if vectors is None else float(vectors[place[one]] @ vectors[place[other]])
        found[one, other] = {
            "shared words": overlap,
            "close meaning": max(meaning, 0),
            "contrasting words": lexicon.contrast(a, b),
            # Under one modifier, two nouns for a type are often synonyms.
            "one word is replaced": lexicon.replaces_a_word(a, b) and (one.kind != "type" or a[-1] == b[-1]),
        }
        if one.kind == "relation":
            found[one, other]["other direction"] = (a[-1] in _DIRECTIONS) != (b[-1] in _DIRECTIONS)
        elif one.kind == "type":
            found[one, other] |= _modifiers(one, a, b, naming[0]) | _modifiers(other, b, a, naming[1])
            found[one, other]["same own words"] = set() != naming[0].own_words(one) == naming[1].own_words(other)
            # Two fields in common, such as an id and a name, say little.
            trust = min((len(one.fields & other.fields) - 1) / 3, 1)
            found[one, other]["shared fields"] = trust * sum(
                weight * fields[place[other]].get(column, 0) for column, weight in fields[place[one]].items()
            )
    return found


def _modifiers(term: Term, longer: Words, shorter: Words, naming: Naming) -> Signals:
    """What it means that one name holds the other. An adjective narrows, where a noun may only give the context."""
    if len(longer) <= len(shorter):
        return {}
    if longer[-len(shorter) :] != shorter:
        return {"one name only modifies the other": longer[: len(shorter)] == shorter}
    added = longer[: -len(shorter)]
    if any(word.endswith(_ADJECTIVE_ENDINGS) for word in added):
        return {}
    return {"only one of its kind": naming.stands_for_its_head(term), "only the topic is added": naming.topic(added)}


def _overlaps(one: Term, other: Term, lexicon: Lexicon) -> Iterator[tuple[float, Words, Words]]:
    for a, ours in list(one.spellings.items())[:_MOST_SPELLINGS]:
        for b, theirs in list(other.spellings.items())[:_MOST_SPELLINGS]:
            yield lexicon.overlap(a, b) * min(ours, theirs), a, b


def _add_definitions(found: Mapping[Pair, Signals]) -> None:
    pairs = [pair for pair in found if all(term.element.description for term in pair)]
    place = {term: at for at, term in enumerate(dict.fromkeys(term for pair in pairs for term in pair))}
    if pairs:
        rows = candidates.word_rows([words_of((term.element.description or "")[:400]) for term in place])
        ours, theirs = (rows[[place[pair[side]] for pair in pairs]] for side in (0, 1))
        for pair, value in zip(pairs, ours.multiply(theirs).sum(axis=1).A1, strict=True):
            found[pair]["similar definitions"] = float(value)
