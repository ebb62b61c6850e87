"""Retrieval for open questions: the entities that a question means, and the facts around them."""

from ontokeep.query.search.context import Context

__all__ = ["Context"]
