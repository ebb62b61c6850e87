"""Measures how well each known type would suit a new one as its parent, signal by signal."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontokeep.governance.placement import phrases
from ontokeep.governance.placement.glossary import glossary, key
from ontokeep.governance.placement.tree import Scores, Tree, WordIndex
from ontokeep.model import names
from ontokeep.model.embedding import Embedder
from ontokeep.model.function_words import ARTICLES
from ontokeep.model.ontology import ROOT, EntityType
from ontokeep.model.proposals import NewType

_MOST_NAMES_EMBEDDED, _INSTANCES_EMBEDDED = 4000, 5
_DESCRIPTIONS_EMBEDDED, _DESCRIPTION_WORDS = 12, 24
_SHARPNESS, _RIDGE = 2.0, 0.3
_FILLERS = ARTICLES | {"and", "or", "of", "in", "for", "to"}


class Subject(NamedTuple):
    """A new type, with the words that its name comes to in English."""

    portrait: NewType
    words: list[str]

    @property
    def phrase(self) -> str:
        return " ".join(self.words)


class Likeness(NamedTuple):
    """The cosines between a new type and each known type."""

    names: Scores
    descriptions: Scores
    instances: Scores
    shares: Scores
    """The weights with which the known names best add up to the new one."""


class Signals:
    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self._types = [EntityType(name=ROOT), *(tree.taxonomy.types[name] for name in tree.names[1:])]
        self._words = [[], *map(_words_of, self._types[1:])]
        self._names = WordIndex([_stems(words) for words in self._words])
        self._heads = WordIndex([_stems(phrases.head_phrase(words))[-1:] for words in self._words])
        self._last_two = WordIndex([[" ".join(_stems(words)[-2:])] for words in self._words])
        self._first = WordIndex([_stems(words)[:1] for words in self._words])
        self._endings = WordIndex([["".join(words)[-4:]] for words in self._words])
        self._whole = WordIndex([[key(" ".join(words))] for words in self._words])
        self._nouns = WordIndex([[glossary().noun(" ".join(words)) or ""] for words in self._words])
        self._descriptions = WordIndex([_stems(phrases.words((t.description or "")[:300])) for t in self._types])

    def overlap(self, subject: Subject) -> Scores:
        """The share of words that each type's name has in common with the subject's."""
        stems = _stems(subject.words)
        return np.sqrt(self._names.share_of_ours(stems) * self._names.share_of_theirs(stems))

    def lexical(self, subject: Subject) -> dict[str, Scores]:
        tree, words, stems = self.tree, subject.words, _stems(subject.words)
        same_head = self._heads.users(*_stems(phrases.head_phrase(words))[-1:])
        same_start, overlap = self._first.users(*stems[:1]), self.overlap(subject)
        head_noun = next((found for h in phrases.heads(words) if (found := self._whole.users(key(h))).any()), None)
        contained = self._names.share_of_theirs(stems)
        described = self._descriptions.share_of_ours(stems)
        noun = next(filter(None, map(glossary().noun, (subject.phrase, *phrases.heads(words)))), None)
        broader = self._nouns.users(*(glossary().broader(noun) if noun else ()))
        return {
            "is the root": tree.marks([ROOT]),
            "is a leaf": 1.0 * (tree.children == 0),
            "children": np.log1p(tree.children),
            "descendants": np.log(tree.size),
            "is the head noun": tree.marks([]) if head_noun is None else head_noun,
            "opens the name": self._whole.users(*(key(" ".join(words[:end])) for end in range(1, len(words)))),
            "lies within the name": 1.0 * (contained > 0.999),
            "words within the name": contained,
            "words in common": overlap,
            "same head": same_head,
            "children with the head": np.log1p(tree.sum_of_children(same_head)),
            "share of children with the head": tree.mean_of_children(same_head),
            "share of the head's uses below": tree.sum_of_subtree(same_head) / (1 + same_head.sum()),
            "children with the last two words": np.log1p(
                tree.sum_of_children(self._last_two.users(" ".join(stems[-2:])))
            ),
            "share of children with the first word": tree.mean_of_children(same_start),
            "share of children with the ending": tree.mean_of_children(self._endings.users("".join(words)[-4:])),
            "best child's words in common": tree.best_of_children(overlap),
            "description has the words": described,
            "children's descriptions have the words": tree.mean_of_children(described),
            "broader in the glossary": broader,
            "under a broader one": tree.best_of_lineage(broader),
        }

    def semantic(self, likeness: Likeness) -> dict[str, Scores]:
        tree, cosines = self.tree, likeness.names
        below_the_root = 1 - tree.marks([ROOT])
        close, wide = _votes(cosines, 0.05), _votes(cosines, 0.12)
        return {
            "root by distance": tree.marks([ROOT]) * (1 - np.sort(cosines)[-3:].mean()),
            "cosine": cosines,
            "description cosine": likeness.descriptions,
            "best child's cosine": tree.best_of_children(cosines),
            "children's cosine": tree.mean_of_children(cosines),
            "children's description cosine": tree.mean_of_children(likeness.descriptions),
            "subtree's cosine": tree.sum_of_subtree(cosines) / tree.size,
            "lineage's cosine": tree.best_of_lineage(cosines),
            "children's votes": np.sqrt(tree.sum_of_children(close)),
            "subtree's votes": np.sqrt(tree.sum_of_subtree(close)),
            "branch's votes": tree.best_of_lineage(tree.sum_of_subtree(wide) * below_the_root),
            "own share": likeness.shares,
            "children's share": _rooted(tree.sum_of_children(likeness.shares)),
            "subtree's share": _rooted(tree.sum_of_subtree(likeness.shares)) * below_the_root,
            "branch's share": tree.best_of_lineage(tree.sum_of_subtree(likeness.shares) * below_the_root),
            "instance cosine": likeness.instances,
            "children's instance cosine": tree.mean_of_children(likeness.instances),
        }

    def likenesses(self, subjects: Sequence[Subject], embedder: Embedder | None) -> list[Likeness] | None:
        """None without a model."""
        chosen = self._worth_embedding(subjects)
        if embedder is None or not chosen:
            return None
        vectors = embedder.embed([*(s.phrase for s in subjects), *(" ".join(self._words[at]) for at in chosen)])
        if vectors is None:
            return None
        known = np.zeros((len(self._types), vectors.shape[1]), np.float32)
        known[chosen] = vectors[len(subjects) :]
        shares = np.zeros((len(subjects), len(known)))
        shares[:, chosen] = _shares(vectors[: len(subjects)], known[chosen])
        found = []
        for subject, vector, own_shares in zip(subjects, vectors, shares, strict=False):
            cosines = (known @ vector).astype(np.float64)
            described = np.zeros(len(cosines))
            nearest = np.argsort(-cosines, kind="stable")[:_DESCRIPTIONS_EMBEDDED]
            nearest = nearest[[bool(self._types[at].description) for at in nearest]]
            if len(nearest) and (glosses := embedder.embed([self._gloss(at) for at in nearest])) is not None:
                gain = glosses @ vector - cosines[nearest]
                described[nearest] = gain - gain.mean()
            instances = np.zeros(len(cosines))
            sample = subject.portrait.instances[:_INSTANCES_EMBEDDED]
            if sample and (examples := embedder.embed(sample)) is not None:
                instances[chosen] = known[chosen] @ examples.mean(axis=0)
                instances[chosen] -= instances[chosen].mean()
            found.append(Likeness(cosines, described, instances, own_shares))
        return found

    def _worth_embedding(self, subjects: Sequence[Subject]) -> list[int]:
        """Of a very large taxonomy: the types that share words with a subject, then those with the largest subtrees."""
        worth = self.tree.size / self.tree.size[0]
        if len(worth) > _MOST_NAMES_EMBEDDED:
            for subject in subjects:
                worth = np.maximum(worth, self.overlap(subject))
        return sorted((1 + np.argsort(-worth[1:], kind="stable")[:_MOST_NAMES_EMBEDDED]).tolist())

    def _gloss(self, at: int) -> str:
        sentence = re.split(r"(?<=[.!?])\s|\\n", self._types[at].description or "")[0]
        return f"{' '.join(self._words[at])}: {' '.join(sentence.split()[:_DESCRIPTION_WORDS])}"


def _words_of(entity_type: EntityType) -> list[str]:
    """A name such as `OBI_0000070` says nothing, and its label does."""
    opaque = re.search(r"\d{3}", entity_type.name)
    label = entity_type.labels.get("en") or entity_type.label
    return phrases.words(label if label and opaque else entity_type.name)


def _stems(words: Sequence[str]) -> list[str]:
    return [names.noun_key(word) for word in words if word not in _FILLERS]


def _votes(cosines: Scores, temperature: float) -> Scores:
    votes = np.exp((cosines - cosines.max()) / temperature)
    return np.asarray(votes / votes.sum())


def _shares(new: NDArray[np.float32], known: NDArray[np.float32]) -> Scores:
    """Kernel ridge regression. Unlike a vote, it counts a crowd of near-identical names once."""
    gram = np.exp(_SHARPNESS * (known @ known.T - 1))
    gram[np.diag_indices_from(gram)] += _RIDGE
    return np.linalg.solve(gram, np.exp(_SHARPNESS * (known @ new.T - 1))).T.astype(np.float64)


def _rooted(shares: Scores) -> Scores:
    return np.asarray(np.sign(shares) * np.sqrt(np.abs(shares)))
