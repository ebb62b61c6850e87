"""The proposer that needs no language model."""

from ontokeep.governance.placement.literals import looks_like_value
from ontokeep.governance.placement.phrases import split_compound
from ontokeep.governance.placement.proposer import RuleProposer

__all__ = ["RuleProposer", "looks_like_value", "split_compound"]
