"""Scores a proposer on a hierarchy that is known, by hiding some of its classes."""

import random
from collections.abc import Mapping
from typing import NamedTuple

from ontokeep.governance.validator import validated
from ontokeep.model import names
from ontokeep.model.ontology import ROOT, Ontology
from ontokeep.model.proposals import NewType, Proposer
from ontokeep.model.taxonomy import Taxonomy


class Cut(NamedTuple):
    base: Taxonomy
    new_types: list[NewType]
    gold: dict[str, dict[str, list[str]]]
    """The `parents` and the `ancestors` of each hidden class."""

    def placed_by(self, proposer: Proposer) -> dict[str, str]:
        proposals = proposer.propose(self.new_types, self.base)
        return {proposal.name: proposal.target for proposal in validated(list(self.gold), proposals, self.base)}

    def shares(self, placed: Mapping[str, str]) -> dict[str, float]:
        """Under the exact parent, under any true ancestor, and under a wrong type. The rest is at the root."""
        exact = sum(placed[name] in truth["parents"] for name, truth in self.gold.items())
        right = sum(placed[name] in truth["ancestors"] for name, truth in self.gold.items())
        wrong = sum(parent != ROOT for parent in placed.values()) - right
        return {key: n / len(self.gold) for key, n in {"parent": exact, "ancestor": right, "wrong": wrong}.items()}


def cut(whole: Taxonomy, most: int, seed: int) -> Cut:
    """Hide a few small subtrees, then leaves: at most a third of those, and none that hangs from the root."""
    rng = random.Random(seed)
    deep = sorted(own for own in whole.types if whole.parents(own) and ROOT not in whole.parents(own))
    inner = [own for own in deep if 1 < len(whole.subtree(own)) <= 5]
    leaves = [own for own in deep if len(whole.subtree(own)) == 1]
    size = min(most, len(leaves) // 3)
    gone = set[str]().union(*map(whole.subtree, rng.sample(inner, min(len(inner), size // 24))))
    gone |= set(rng.sample(leaves, max(0, size - len(gone))))
    base = Taxonomy(Ontology(types=tuple(own for own in whole.types.values() if own.name not in gone)))
    gold = {
        n: {"parents": [*whole.parents(n)], "ancestors": sorted(whole.lineage(n) - {n, ROOT})} for n in sorted(gone)
    }
    return Cut(base, [NewType(own) for own in gold], gold)


def readable(ontology: Ontology) -> Taxonomy:
    """The hierarchy with its types named by their labels, as an extractor would name them."""
    renamed = {own.name: names.pascal_case(own.label or own.name) for own in ontology.types}
    distinct = {
        renamed[own.name]: own.model_copy(
            update={"name": renamed[own.name], "parents": tuple(renamed.get(parent, ROOT) for parent in own.parents)}
        )
        for own in ontology.types
    }
    return Taxonomy(Ontology(types=tuple(distinct.values())))
