"""SPARQL: the engine's own parser judges the syntax, and an outline with positions serves the other checks."""

from ontokeep.query.sparql.checker import check
from ontokeep.query.sparql.terms import Terms

__all__ = ["Terms", "check"]
