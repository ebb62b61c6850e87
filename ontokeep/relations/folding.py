"""Gathers phrases that mean one relation: a known one if there is one, and else a new one.

An embedding alone never folds two phrases, since it rates `opened in` and `closed in` as close as synonyms.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ontokeep.model import names
from ontokeep.model.function_words import PREPOSITIONS
from ontokeep.model.ontology import RELATED_TO, Relation
from ontokeep.model.taxonomy import Taxonomy
from ontokeep.model.verbs import lemma
from ontokeep.relations.agreement import Pair, Phrase, ends_agree, fits, shares_pairs
from ontokeep.relations.likeness import Likeness
from ontokeep.relations.opposites import are_opposites
from ontokeep.relations.senses import is_ambiguous, sense
from ontokeep.relations.wording import wording

_CLOSE = 0.65
_FEWEST_SHARED, _SHARED = 3, 0.5


class Member(NamedTuple):
    phrase: Phrase
    turned: bool
    """It runs against the relation, or against the first member."""
    why: str


@dataclass
class Cluster:
    relation: str | None
    """None when the first member would become the relation."""
    members: list[Member] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.relation or self.members[0].phrase.name

    @property
    def pairs(self) -> set[Pair]:
        return {(b, a) if one.turned else (a, b) for one in self.members for a, b in one.phrase.pairs}


def clusters(
    phrases: Sequence[Phrase], taxonomy: Taxonomy, stated: Mapping[Pair, Collection[str]], likeness: Likeness
) -> list[Cluster]:
    """Each phrase is in one cluster. `stated` has the known relations that join the phrases' pairs."""
    by_sense: dict[str, list[Phrase]] = defaultdict(list)
    for phrase in sorted(phrases, key=lambda phrase: (-phrase.things, phrase.name)):
        by_sense[sense(phrase.name).key].append(phrase)
    known = _by_sense(taxonomy)
    found: list[Cluster] = []
    for key, same in by_sense.items():
        left = []
        for phrase in same:
            if target := _known_synonym(phrase, known.get(key, ()), stated, taxonomy):
                found.append(Cluster(target[0], [Member(phrase, target[1], _why(phrase.name, target[0]))]))
            else:
                left.append(phrase)
        usual = [p for p in left if wording(p.name).key == wording(key).key and 3 * p.things >= left[0].things]
        found += _new_clusters(sorted(left, key=lambda phrase: phrase not in usual[:1]), taxonomy)
    return _joined_by_pairs(found, stated, taxonomy, likeness)


def unproven_synonyms(phrases: Sequence[Phrase], taxonomy: Taxonomy) -> dict[str, str]:
    """For each phrase, the earned relation that it means by the table, although the data did not bear that out."""
    earned = {sense(one.name).key: one.name for one in taxonomy.relations.values() if one.origin == "promoted"}
    return {phrase.name: earned[key] for phrase in phrases if (key := sense(phrase.name).key) in earned}


def close_relations(
    phrases: Sequence[Phrase], relations: Sequence[Relation], taxonomy: Taxonomy, likeness: Likeness
) -> dict[str, str]:
    """For each phrase that may well be one of the relations, that relation."""
    fitting = {
        phrase.name: [
            relation.name
            for relation in relations
            if relation.name != RELATED_TO
            and not _differ_in_grammar(phrase.name, relation.name)
            and (fits(phrase, relation, False, taxonomy) or fits(phrase, relation, True, taxonomy))
        ]
        for phrase in phrases
    }
    likeness.learn(_text(name) for phrase, own in fitting.items() if own for name in (phrase, *own))

    def closeness(one: str, other: str) -> float:
        return 1 if sense(one).key == sense(other).key else likeness.cosine(_text(one), _text(other))

    best = {name: max((closeness(name, other), other) for other in own) for name, own in fitting.items() if own}
    return {name: relation for name, (score, relation) in best.items() if score >= _CLOSE}


def _by_sense(taxonomy: Taxonomy) -> dict[str, list[tuple[Relation, str, bool]]]:
    """Each spelling of each relation, with whether it runs against the relation."""
    found = defaultdict(list)
    for relation in (one for one in taxonomy.relations.values() if one.name != RELATED_TO):
        inverses = filter(None, (relation.inverse, *relation.inverse_aliases))
        for spelling, turned in (*((one, False) for one in relation.spellings()), *((one, True) for one in inverses)):
            found[sense(spelling).key].append((relation, spelling, turned))
    return found


def _new_clusters(same: Sequence[Phrase], taxonomy: Taxonomy) -> list[Cluster]:
    """Each phrase of one sense joins the first cluster that it agrees with."""
    found: list[Cluster] = []
    for phrase in same:
        for cluster in found:
            first = cluster.members[0].phrase
            turned = sense(phrase.name).turned != sense(first.name).turned
            ambiguous = is_ambiguous(phrase.name) or is_ambiguous(first.name)
            if (
                wording(phrase.name).key == wording(first.name).key
                or ends_agree(phrase, first.ends, turned, ambiguous, taxonomy)
                or shares_pairs(phrase, first.pairs, turned)
            ):
                cluster.members.append(Member(phrase, turned, _why(phrase.name, first.name)))
                break
        else:
            found.append(Cluster(None, [Member(phrase, False, "")]))
    return found


def _known_synonym(
    phrase: Phrase,
    same: Sequence[tuple[Relation, str, bool]],
    stated: Mapping[Pair, Collection[str]],
    taxonomy: Taxonomy,
) -> tuple[str, bool] | None:
    """Equal wording comes first, and then what was declared. Between two declared equals, a person chooses."""
    ranks: dict[tuple[bool, bool], dict[str, bool]] = defaultdict(dict)
    for relation, spelling, inverse in same:
        turned = inverse != (sense(spelling).turned != sense(phrase.name).turned)
        is_earned, reworded = relation.origin != "declared", wording(spelling).key != wording(phrase.name).key
        if not (is_earned or fits(phrase, relation, turned, taxonomy)):
            continue
        ambiguous = is_ambiguous(phrase.name) or (is_earned and is_ambiguous(spelling))
        if reworded and not ends_agree(phrase, relation.endpoints, turned, ambiguous, taxonomy):
            both_ways = (pair for a, b in phrase.pairs for pair in ((a, b), (b, a)))
            if not shares_pairs(phrase, {pair for pair in both_ways if relation.name in stated.get(pair, ())}, turned):
                continue
        ranks[is_earned, reworded].setdefault(relation.name, turned)
    if not ranks or (len(ranks[best := min(ranks)]) > 1 and not best[0]):
        return None
    return next(iter(ranks[best].items()))


def _why(phrase: str, other: str) -> str:
    if wording(phrase).key == wording(other).key:
        return f"it has the words of {other}, but for grammar"
    return f"it and {other} are both ways to say '{sense(phrase).key}'"


def _joined_by_pairs(
    found: list[Cluster], stated: Mapping[Pair, Collection[str]], taxonomy: Taxonomy, likeness: Likeness
) -> list[Cluster]:
    """A cluster follows a known relation or a larger cluster that joins most of its pairs, and is close in meaning."""
    kept = [cluster for cluster in found if cluster.relation]
    new: dict[str, Cluster] = {}
    joining: dict[Pair, list[str]] = defaultdict(list, {pair: list(own) for pair, own in stated.items()})
    for cluster in sorted((one for one in found if not one.relation), key=lambda one: -len(one.pairs)):
        pairs = cluster.pairs
        at_other_times = {pair for one in cluster.members for pair in one.phrase.at_other_times}
        is_one_event = 2 * len(at_other_times) < max(_FEWEST_SHARED, _SHARED * len(pairs))
        match = next(_sharing(cluster.name, pairs, joining, likeness), None) if is_one_event else None
        if match is None or (
            match[0] not in new
            and taxonomy.relations[match[0]].origin == "declared"
            and not fits(cluster.members[0].phrase, taxonomy.relations[match[0]], match[1], taxonomy)
        ):
            new[cluster.name] = cluster
            for pair in pairs:
                joining[pair].append(cluster.name)
            continue
        name, turned, count = match
        why = f"{name} joins {count} of its {len(pairs)} pairs of entities, and is close in meaning"
        members = [Member(one.phrase, one.turned != turned, why) for one in cluster.members]
        if name in new:
            new[name].members += members
        else:
            kept.append(Cluster(name, members))
    return [*kept, *new.values()]


def _sharing(
    name: str, pairs: set[Pair], joining: Mapping[Pair, Collection[str]], likeness: Likeness
) -> Iterator[tuple[str, bool, int]]:
    shared = Counter(
        (other, turned)
        for pair in pairs
        for turned in (False, True)
        for other in joining.get((pair[1], pair[0]) if turned else pair, ())
    )
    for (other, turned), count in sorted(shared.items(), key=lambda item: (-item[1], item[0])):
        if count >= max(_FEWEST_SHARED, _SHARED * len(pairs)) and other != RELATED_TO and not _differ(name, other):
            likeness.learn([_text(name), _text(other)])
            if likeness.cosine(_text(name), _text(other)) >= _CLOSE:
                yield other, turned, count


def _differ(one: str, other: str) -> bool:
    """In tense, in negation, in a preposition as `to` and `from` do, or by the table of common relations."""
    prepositions = {tuple(word for word in wording(name).words if word in PREPOSITIONS) for name in (one, other)}
    is_listed = sense(one).listed and sense(other).listed
    return is_listed or _differ_in_grammar(one, other) or len(prepositions - {(), ("of",)}) > 1


def _differ_in_grammar(one: str, other: str) -> bool:
    """In tense, voice or negation, or as opposites, to all of which an embedding is nearly blind."""
    first, second = wording(one), wording(other)
    if sense(one).key == sense(other).key:
        return False
    return (
        first.denied != second.denied
        or are_opposites(one, other)
        or sense(one).key.startswith("was ") != sense(other).key.startswith("was ")
        or [*map(lemma, first.words)] == [*map(lemma, second.words)]
    )


def _text(name: str) -> str:
    return " ".join(names.words(name)).casefold()
