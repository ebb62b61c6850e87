"""Checks what a proposer suggests. Whatever it says, the taxonomy stays rooted and acyclic."""

from collections.abc import Iterator, Sequence

from ontokeep.model.ontology import ROOT
from ontokeep.model.proposals import Proposal
from ontokeep.model.taxonomy import Taxonomy


def parent_fault(child: str, parent: str, taxonomy: Taxonomy) -> str | None:
    """Why `child`, which may be new, cannot hang from `parent`; None when it can."""
    if parent not in taxonomy:
        return f"there is no type '{parent}'"
    if taxonomy.is_a(parent, child):
        return "it would lie under itself, which is a cycle"
    if taxonomy.disjoint(parent, parent):
        return f"'{parent}' lies under two disjoint types"
    for name in sorted(taxonomy.subtree(child) & taxonomy.types.keys()):
        declared = (
            other
            for other in taxonomy.lineage(parent) & taxonomy.types.keys()
            if name in taxonomy.types[other].disjoint_with
        )
        clash = min(
            (*declared, *(o for o in taxonomy.types[name].disjoint_with if taxonomy.is_a(parent, o))), default=None
        )
        if clash:
            return f"'{name}' is declared disjoint with '{clash}'"
    return None


def sameness_fault(one: str, other: str, taxonomy: Taxonomy) -> str | None:
    """Why two types cannot become one; None when they can."""
    if taxonomy.is_a(one, other) != taxonomy.is_a(other, one):
        return "one lies under the other, so this would make a cycle"
    for below, above in ((one, other), (other, one)):
        if clash := min((name for name in taxonomy.subtree(below) if taxonomy.disjoint(name, above)), default=None):
            return f"'{clash}' is declared disjoint with '{above}'"
    return None


def validated(new_names: Sequence[str], proposals: Sequence[Proposal], taxonomy: Taxonomy) -> Iterator[Proposal]:
    """One sound proposal for each new type, with every target before what depends on it.

    A type whose proposal is refused goes under the root, and the reason says why.
    """
    open_names = dict.fromkeys(new_names)
    proposed: dict[str, Proposal] = {}
    for proposal in proposals:
        proposed.setdefault(proposal.name, proposal)  # a promoted type has one parent
    means: dict[str, str] = {}

    while open_names:
        chain = [next(iter(open_names))]
        while chain[-1] in proposed and (target := proposed[chain[-1]].target) in open_names and target not in chain:
            chain.append(target)
        name = chain[-1]
        proposal = proposed.get(name) or Proposal(name, "parent", ROOT, "nothing suggests a parent")
        fault: str | None = None
        if proposal.target in chain:
            fault = "it would make a cycle"
        elif proposal.kind == "synonym" and proposal.target == ROOT:
            fault = "the root has no synonyms"
        elif proposal.target not in means:
            fault = parent_fault(name, proposal.target, taxonomy)
        if fault:
            reason = f"'{proposal.target}' was proposed ({proposal.reason}) and refused: {fault}"
            proposal = Proposal(name, "parent", ROOT, reason)
        target = means.get(proposal.target, proposal.target)
        means[name] = target if proposal.kind == "synonym" else name
        del open_names[name]
        yield Proposal(name, proposal.kind, target, proposal.reason, proposal.by)
