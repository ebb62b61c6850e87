"""Judges an agent's queries from the ontology alone, and describes the ontology for its prompt."""

from ontokeep.query.guard import Guard
from ontokeep.query.prompt import PromptSchema
from ontokeep.query.verdict import Code, Finding, Language, Verdict

__all__ = ["Code", "Finding", "Guard", "Language", "PromptSchema", "Verdict"]
