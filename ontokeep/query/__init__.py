"""Judges an agent's queries, runs those that pass, and describes the ontology for its prompt."""

from ontokeep.query.answers import Answer, Diagnosis, Estimate, Near, Refinement, Round, Step
from ontokeep.query.guard import Guard
from ontokeep.query.prompt import PromptSchema
from ontokeep.query.verdict import Code, Edit, Finding, Language, Verdict

__all__ = [
    "Answer",
    "Code",
    "Diagnosis",
    "Edit",
    "Estimate",
    "Finding",
    "Guard",
    "Language",
    "Near",
    "PromptSchema",
    "Refinement",
    "Round",
    "Step",
    "Verdict",
]
