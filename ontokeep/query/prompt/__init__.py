"""The ontology, or the part of it that a question needs, as text for a model's prompt."""

from ontokeep.query.prompt.budget import PromptSchema, describe, estimate_tokens
from ontokeep.query.prompt.selection import Selector
from ontokeep.query.prompt.styles import CypherStyle, IntentStyle, SparqlStyle

__all__ = ["CypherStyle", "IntentStyle", "PromptSchema", "Selector", "SparqlStyle", "describe", "estimate_tokens"]
