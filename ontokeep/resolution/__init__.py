"""Decides which mentions name one thing."""

from ontokeep.resolution.evaluation import Evaluation, evaluate_pairs
from ontokeep.resolution.keys import lookup_keys
from ontokeep.resolution.resolver import are_different_people, resolve

__all__ = ["Evaluation", "are_different_people", "evaluate_pairs", "lookup_keys", "resolve"]
