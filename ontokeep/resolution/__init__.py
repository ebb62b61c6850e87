"""Decides which mentions name one thing."""

from ontokeep.resolution.evaluation import Evaluation, evaluate_pairs
from ontokeep.resolution.keys import KEYS_VERSION, lookup_keys
from ontokeep.resolution.resolver import are_different_people, resolve
from ontokeep.resolution.units import blocking_keys

__all__ = [
    "KEYS_VERSION",
    "Evaluation",
    "are_different_people",
    "blocking_keys",
    "evaluate_pairs",
    "lookup_keys",
    "resolve",
]
