"""Chooses a parent by what a new type resembles, and climbs until it is sure enough."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ontokeep.governance.placement.glossary import table
from ontokeep.governance.placement.odds import odds
from ontokeep.governance.placement.signals import Likeness, Signals, Subject
from ontokeep.governance.placement.tree import Scores, Tree
from ontokeep.model.embedding import Embedder
from ontokeep.model.ontology import ROOT
from ontokeep.model.taxonomy import Taxonomy

# A type's merit is its chance as an ancestor, plus this much of its chance as the parent.
_WORTH_OF_THE_PARENT, _LEAST_MERIT = 0.2, 0.72
_LEAST_FOR_THE_HEAD_NOUN = 0.5


class Question(NamedTuple):
    subject: Subject
    within: str = ROOT
    """The answer lies in this type's subtree."""
    head: str | None = None
    """The type that its head noun names."""


class Vote(NamedTuple):
    parent: str
    chance: float
    """That the parent is a true ancestor."""
    alike: list[str]
    """The types in the parent's subtree that it resembles most."""


def vote(questions: Sequence[Question], taxonomy: Taxonomy, embedder: Embedder | None) -> list[Vote | None]:
    signals = Signals(Tree(taxonomy))
    likenesses = signals.likenesses([question.subject for question in questions], embedder)
    return [_answer(question, signals, likenesses[at] if likenesses else None) for at, question in enumerate(questions)]


def _answer(question: Question, signals: Signals, likeness: Likeness | None) -> Vote | None:
    tree, measured = signals.tree, signals.lexical(question.subject)
    if likeness:
        measured |= signals.semantic(likeness)
    chances = odds(tree, measured, table("weights.toml")["semantic" if likeness else "lexical"])
    merit = chances.ancestor + _WORTH_OF_THE_PARENT * chances.parent
    within, head = question.within, question.head
    # The head noun gives way only to a hierarchy that files such names elsewhere, as a space station is no station.
    doubted = likeness and head and chances.ancestor[tree.index[head]] < _LEAST_FOR_THE_HEAD_NOUN
    if head and tree.taxonomy.is_a(head, within) and not (doubted and _is_filed_elsewhere(head, merit, tree)):
        within = head
    merit *= tree.marks(tree.taxonomy.subtree(within) - {ROOT})
    best = int(merit.argmax()) if merit.max() >= _LEAST_MERIT else tree.index[within]
    if tree.names[best] == ROOT:
        return None
    closeness = likeness.names if likeness else signals.overlap(question.subject)
    closeness = closeness * tree.marks(tree.taxonomy.subtree(tree.names[best]))
    alike = [tree.names[at] for at in np.argsort(-closeness, kind="stable")[:3] if closeness[at] > 0]
    return Vote(tree.names[best], float(chances.ancestor[best]), alike)


def _is_filed_elsewhere(head: str, merit: Scores, tree: Tree) -> bool:
    """Whether the best type is sure enough and on another branch, neither above nor below the head noun's."""
    own_branch = tree.marks(tree.taxonomy.subtree(head) | tree.taxonomy.lineage(head))
    return bool(merit.max() >= _LEAST_MERIT and not own_branch[merit.argmax()])
