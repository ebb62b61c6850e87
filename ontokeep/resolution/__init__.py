"""Decides which mentions name one thing."""

from ontokeep.resolution.batch import blocking_keys
from ontokeep.resolution.evaluation import Evaluation, evaluate_pairs
from ontokeep.resolution.keys import KEYS_VERSION, lookup_keys
from ontokeep.resolution.learning import learn, rescored
from ontokeep.resolution.resolver import are_different_people, resolve
from ontokeep.resolution.weights import Weights

__all__ = [
    "KEYS_VERSION",
    "Evaluation",
    "Weights",
    "are_different_people",
    "blocking_keys",
    "evaluate_pairs",
    "learn",
    "lookup_keys",
    "rescored",
    "resolve",
]
