"""Finds, with a multilingual model, the English type that a foreign name translates."""

from collections.abc import Sequence

from ontokeep.governance.placement import phrases
from ontokeep.model.embedding import Embedder

_PROBES = (("horse", "caballo"), ("window", "fenêtre"), ("school", "школа"))
_LEAST_FOR_PROBES, _LEAST_COSINE, _LEAST_LEAD = 0.7, 0.9, 0.05
_LANGUAGES = ("es", "pt", "fr", "it", "nl", "de")


def is_multilingual(embedder: Embedder) -> bool:
    """Judged by what the model does, since it may have any name."""
    vectors = embedder.embed([word for pair in _PROBES for word in pair])
    return vectors is not None and bool((vectors[::2] * vectors[1::2]).sum(axis=1).mean() > _LEAST_FOR_PROBES)


def lacks_english(words: Sequence[str]) -> bool:
    """Whether most of the words are unknown to English."""
    return 2 * sum(map(phrases.is_english, words)) < len(words) or not "".join(words).isascii()


def translations(foreign: Sequence[str], english: Sequence[str], embedder: Embedder) -> dict[str, tuple[str, float]]:
    """For each foreign name that has one, the English name that alone is very close to it, and their cosine."""
    vectors = embedder.embed([" ".join(phrases.words(name)) for name in (*foreign, *english)])
    if vectors is None or not english:
        return {}
    found = {}
    for name, cosines in zip(foreign, vectors[: len(foreign)] @ vectors[len(foreign) :].T, strict=True):
        best, second = sorted([*cosines.tolist(), 0.0], reverse=True)[:2]
        target = english[int(cosines.argmax())]
        if best >= _LEAST_COSINE and best - second >= _LEAST_LEAD and _could_translate(name, target):
            found[name] = target, best
    return found


def _could_translate(name: str, target: str) -> bool:
    """A coinage such as `Immunomics` is close to `Immunology` and no translation, and a modifier makes a subtype."""
    import simplemma

    words = phrases.words(name)
    if sum(len(word) > 3 for word in words) > len(phrases.words(target)) and name.isascii():
        return False
    return not name.isascii() or any(all(simplemma.is_known(word, code) for word in words) for code in _LANGUAGES)
