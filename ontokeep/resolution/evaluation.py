"""Scores the resolver on labelled pairs, and suggests thresholds."""

from collections.abc import Sequence
from dataclasses import dataclass

import msgspec

from ontokeep.model.embedding import Embedder
from ontokeep.model.matching import Mention
from ontokeep.model.matching_settings import ResolutionSettings
from ontokeep.model.taxonomy import Taxonomy
from ontokeep.resolution.learning import learn
from ontokeep.resolution.memory import MemoryIndex
from ontokeep.resolution.resolver import Evidence

Pair = tuple[Mention, Mention, bool]

_MERGE_THRESHOLDS = 0.5, 0.6, 0.7, 0.8, 0.9, 0.95
_REVIEW_THRESHOLDS = 0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5
_MISTAKES = 10
_WANTED_IN_REVIEW = 0.95


@dataclass(frozen=True)
class Outcome:
    """How the labelled pairs fare at one merge threshold. A ratio of no pairs is None."""

    threshold: float
    rightly_merged: int
    wrongly_merged: int
    missed: int
    precision: float | None
    recall: float | None
    f1: float | None


@dataclass(frozen=True)
class Mistake:
    left: str
    right: str
    same: bool
    """The label. The resolver decided otherwise."""
    score: float
    """For a wrong merge, the highest threshold tried that makes it. For a miss, its score in review, or 0."""


@dataclass(frozen=True)
class Evaluation:
    pairs: int
    same: int
    """How many of the pairs are labelled as one thing."""
    current: Outcome
    with_learning: Outcome
    """The same, when each half of the pairs is judged with the weights learnt from the other half."""
    missed_but_in_review: int
    curve: tuple[Outcome, ...]
    suggested_merge_threshold: float
    """It makes the fewest mistakes, a wrong merge counting as two. The current one wins a draw."""
    suggested_review_threshold: float
    """The highest that still asks about 95% of the misses which review can reach."""
    mistakes: tuple[Mistake, ...]
    """The worst at the current settings: the surest wrong merges, then the lowest misses."""


def evaluate_pairs(
    pairs: Sequence[Pair],
    others: Sequence[Mention],
    taxonomy: Taxonomy,
    settings: ResolutionSettings,
    embedder: Embedder | None,
) -> Evaluation:
    """Resolve the pairs' mentions afresh among `others`, and compare with the labels. One id is one mention."""
    given = {mention.id: mention for mention in (*others, *(end for pair in pairs for end in pair[:2]))}
    # What a person decided is the label, and must not be evidence too.
    mentions = [msgspec.structs.replace(given[number], entity=0, apart=()) for number in sorted(given)]
    evidence = Evidence.of(mentions, MemoryIndex(taxonomy), taxonomy, settings, embedder)
    now = settings.merge_threshold
    scores = {threshold: _scores(pairs, evidence, threshold) for threshold in sorted({*_MERGE_THRESHOLDS, now})}
    curve = {threshold: _outcome(threshold, pairs, found) for threshold, found in scores.items()}
    best = min(curve.values(), key=lambda at: (2 * at.wrongly_merged + at.missed, abs(at.threshold - now))).threshold
    mistakes = [
        Mistake(
            left.name, right.name, same, max(t for t in scores if scores[t][at] is None) if score is None else score
        )
        for at, ((left, right, same), score) in enumerate(zip(pairs, scores[now], strict=True))
        if same != (score is None)
    ]
    mistakes.sort(key=lambda mistake: (mistake.same, mistake.score if mistake.same else -mistake.score))
    reachable = [score for (_, _, same), score in zip(pairs, scores[best], strict=True) if same and score]
    return Evaluation(
        pairs=len(pairs),
        same=sum(same for _, _, same in pairs),
        current=curve[now],
        with_learning=_outcome(now, pairs, _learnt_scores(pairs, evidence, now)),
        missed_but_in_review=sum(mistake.same and mistake.score >= settings.review_threshold for mistake in mistakes),
        curve=tuple(curve.values()),
        suggested_merge_threshold=best,
        suggested_review_threshold=min(_review_threshold(reachable, settings.review_threshold), best),
        mistakes=tuple(mistakes[:_MISTAKES]),
    )


def _scores(pairs: Sequence[Pair], evidence: Evidence, threshold: float) -> list[float | None]:
    """For each pair None if it merges, else the score of the doubt between its clusters, or 0."""
    resolution = evidence.decide(threshold, min(_REVIEW_THRESHOLDS))
    home = {mention: at for at, cluster in enumerate(resolution.clusters) for mention in cluster.mentions}
    doubted = {frozenset((home[d.match.left], home[d.match.right])): d.match.score for d in resolution.doubts}
    ends = [frozenset((home[left.id], home[right.id])) for left, right, _ in pairs]
    return [None if len(clusters) == 1 else doubted.get(clusters, 0.0) for clusters in ends]


def _learnt_scores(pairs: Sequence[Pair], evidence: Evidence, threshold: float) -> list[float | None]:
    matches = evidence.matches([(left.id, right.id) for left, right, _ in pairs])
    scores: list[float | None] = [0.0] * len(pairs)
    for half in (0, 1):
        answers = zip(matches[1 - half :: 2], pairs[1 - half :: 2], strict=True)
        evidence.reweigh(learn((match, same) for match, (_, _, same) in answers if match))
        scores[half::2] = _scores(pairs[half::2], evidence, threshold)
    return scores


def _outcome(threshold: float, pairs: Sequence[Pair], scores: list[float | None]) -> Outcome:
    cases = [(same, score is None) for (_, _, same), score in zip(pairs, scores, strict=True)]
    right, wrong, missed = cases.count((True, True)), cases.count((False, True)), cases.count((True, False))
    ratios = (right, right + wrong), (right, right + missed), (2 * right, 2 * right + wrong + missed)
    precision, recall, f1 = (part / whole if whole else None for part, whole in ratios)
    return Outcome(threshold, right, wrong, missed, precision, recall, f1)


def _review_threshold(reachable: list[float], current: float) -> float:
    if not reachable:
        return current
    wanted = _WANTED_IN_REVIEW * len(reachable)
    return max(t for t in _REVIEW_THRESHOLDS if sum(score >= t for score in reachable) >= wanted)
