"""The gate. It fails on damage and warns of mess."""

from ontokeep.health.check import RunFacts, Subject
from ontokeep.health.gate import CHECKS, check_settings, judge
from ontokeep.health.tolerance import read_baseline

__all__ = ["CHECKS", "RunFacts", "Subject", "check_settings", "judge", "read_baseline"]
