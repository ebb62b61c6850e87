"""Decides which mentions name one thing."""

from ontokeep.resolution.dividing import Division, divide
from ontokeep.resolution.evaluation import Evaluation, evaluate_pairs
from ontokeep.resolution.keys import KEYS_VERSION, lookup_keys
from ontokeep.resolution.learning import learn, rescored
from ontokeep.resolution.lone_names import LoneNames
from ontokeep.resolution.outcome import ranked
from ontokeep.resolution.resolver import Evidence, are_different_people, blocking_keys, resolve
from ontokeep.resolution.survey import Common, Partition, Survey
from ontokeep.resolution.weights import Weights

__all__ = [
    "KEYS_VERSION",
    "Common",
    "Division",
    "Evaluation",
    "Evidence",
    "LoneNames",
    "Partition",
    "Survey",
    "Weights",
    "are_different_people",
    "blocking_keys",
    "divide",
    "evaluate_pairs",
    "learn",
    "lookup_keys",
    "ranked",
    "rescored",
    "resolve",
]
