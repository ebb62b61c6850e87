"""Checks an Intent against the ontology, and compiles it to Cypher or SPARQL. No model takes part."""

from ontokeep.query.intent.compiled import CompiledIntent, Runnable
from ontokeep.query.intent.compiler import Compiler
from ontokeep.query.intent.replies import Reply

__all__ = ["CompiledIntent", "Compiler", "Reply", "Runnable"]
