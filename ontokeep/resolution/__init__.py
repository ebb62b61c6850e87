"""Decides which mentions name one thing."""

from ontokeep.resolution.evaluation import Evaluation, evaluate_pairs
from ontokeep.resolution.keys import KEYS_VERSION, lookup_keys
from ontokeep.resolution.resolver import are_different_people, resolve

__all__ = ["KEYS_VERSION", "Evaluation", "are_different_people", "evaluate_pairs", "lookup_keys", "resolve"]
