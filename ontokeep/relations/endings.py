"""Whether a description tells of a state that is over."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from ontokeep.model.verbs import STATES, is_past_form, lemma
from ontokeep.relations.senses import sense
from ontokeep.relations.sentences import Sentence
from ontokeep.relations.wording import wording

_ENDINGS = frozenset({
    "ceased", "departed", "dismissed", "divorced", "fired", "left", "quit", "resigned", "retired", "sacked", "stopped",
    "until",
})  # fmt: skip
_ENDING_PAIRS = frozenset({("no", "longer"), ("stepped", "down"), ("laid", "off"), ("moved", "away")})
_ROLES = frozenset({"ceo of", "member of", "partner of", "plays for", "president of", "wife of", "husband of"})
_STILL = frozenset({"is", "are", "has", "have", "been"})
_SUBJECTS = frozenset({"he", "she", "they", "it", "who", "was", "were", "had"})


def is_over(relation: str, sentence: Sentence, cue: int) -> bool:
    """Whether the relation is a state, and the word at `cue`, which speaks for it, is said of the past."""
    if cue < 0 or not _is_a_state(relation):
        return False
    words = sentence.words
    start = max((at + 1 for at in range(cue) if words[at] in (".", ";")), default=0)
    end = next((at for at in range(cue, len(words)) if words[at] in (".", ";")), len(words))
    before = words[max(start, cue - 2) : cue]
    if {"now", "still", "currently"}.intersection(before):
        return False
    # `a retired pilot` and `the left bank` end nothing.
    said = [words[at] for at in range(start, end) if at not in sentence.named and words[at - 1] not in ("a", "the")]
    return (
        not (_ENDINGS.isdisjoint(said) and _ENDING_PAIRS.isdisjoint(pairwise(said)))
        or (before == ["used", "to"] and _STILL.isdisjoint(words[max(0, cue - 3) : cue]))
        or _is_a_past_state(words[cue], before, cue - 1 in sentence.named and words[cue + 1 : cue + 2] != ["by"])
    )


@lru_cache(maxsize=4096)
def _is_a_state(relation: str) -> bool:
    key = sense(relation).key
    first = lemma(key.partition(" ")[0])
    return key in _ROLES or (first in STATES and first not in ("be", "have") and not wording(relation).ended)


def _is_a_past_state(word: str, before: Sequence[str], follows_a_name: bool) -> bool:
    """As in `where he worked`, but not in `has worked` or `a yard owned by`."""
    has_a_subject = follows_a_name or not _SUBJECTS.isdisjoint(before)
    return lemma(word) in STATES and is_past_form(word) and has_a_subject and _STILL.isdisjoint(before)
