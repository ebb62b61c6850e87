"""The only code that talks to an embedding model."""

from ontokeep.embeddings.embedder import load_embedder

__all__ = ["load_embedder"]
