"""Names the group of an item from that item alone, so that a run never regroups the queue."""

from collections.abc import Sequence

from ontokeep.governance.candidates import Candidate
from ontokeep.governance.placement.phrases import head_phrase, words
from ontokeep.governance.promotion import value_likeness
from ontokeep.model import names
from ontokeep.model.matching import Doubt
from ontokeep.model.ontology import ROOT
from ontokeep.model.taxonomy import Types

_LIGHT_VERBS = frozenset(
    {"be", "have", "do", "can", "could", "may", "might", "must", "shall", "should", "will", "would"}
)


def of_candidate(candidate: Candidate) -> str:
    """Types go by their head noun, relations by their verb, and properties by their name, whoever has them."""
    match candidate.kind:
        case "type" if value_likeness(candidate):
            return "types that look like values"
        case "type":
            return f"kinds of {_head_noun(candidate.name)}"
        case "relation":
            return f"relations that say '{_verb(candidate.name)}'"
        case "endpoints":
            return f"new ends for {candidate.name}"
        case "property":
            return f"properties about {_head_noun(candidate.name)}"
        case "datatype":
            return f"values that do not fit {candidate.name}"


def of_doubt(doubt: Doubt, types: Sequence[Types]) -> str:
    """Merges go by their types and the strongest evidence for them, since those tend to be right or wrong together."""
    if doubt.types:
        return of_type_pair(doubt.types)
    kinds = " and ".join(sorted({own[0] for own in types if own})) or ROOT
    strongest = max(doubt.match.signals, key=lambda signal: signal.weight, default=None)
    return f"{kinds}: {strongest.kind.label}" if strongest else kinds


def of_type_pair(pair: tuple[str, str]) -> str:
    return f"one name as both {pair[0]} and {pair[1]}"


def _head_noun(name: str) -> str:
    parts = [part for word in words(name) if (part := word.rstrip("0123456789"))] or [name]
    return _lemma(head_phrase(parts)[-1])


def _verb(name: str) -> str:
    lemmas = [_lemma(word) for word in names.words(name)] or [name]
    return next((lemma for lemma in lemmas if lemma not in _LIGHT_VERBS), lemmas[0])


def _lemma(word: str) -> str:
    import simplemma  # its dictionary is slow to load

    return simplemma.lemmatize(word.casefold(), "en").casefold()
