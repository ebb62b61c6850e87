"""The only code that talks to a language model."""

from ontokeep.llm.client import Client

__all__ = ["Client"]
