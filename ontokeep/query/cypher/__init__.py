"""Cypher 5 and 25: a parser of reading queries, and the checks of what it reads."""

from ontokeep.query.cypher.check_clauses import check
from ontokeep.query.cypher.layout import Layout
from ontokeep.query.cypher.parse_clauses import parse

__all__ = ["Layout", "check", "parse"]
