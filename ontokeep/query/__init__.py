"""Judges an agent's queries, runs those that pass, and describes the ontology for its prompt."""

from ontokeep.query.answers import Answer, Diagnosis, Estimate, Refinement
from ontokeep.query.guard import Guard
from ontokeep.query.prompt import PromptSchema
from ontokeep.query.verdict import Code, Finding, Language, Verdict

__all__ = [
    "Answer",
    "Code",
    "Diagnosis",
    "Estimate",
    "Finding",
    "Guard",
    "Language",
    "PromptSchema",
    "Refinement",
    "Verdict",
]
