"""The proposers: one of rules, and one that asks a language model."""

from ontokeep.governance.placement.asking import ModelProposer
from ontokeep.governance.placement.literals import looks_like_value
from ontokeep.governance.placement.phrases import split_compound
from ontokeep.governance.placement.proposer import RuleProposer

__all__ = ["ModelProposer", "RuleProposer", "looks_like_value", "split_compound"]
