"""Turns text into records through a language model, and believes only what the text bears out."""

from ontokeep.extraction.chunks import Chunk, chunks_of
from ontokeep.extraction.prompt import extract
from ontokeep.extraction.statements import records_of

__all__ = ["Chunk", "chunks_of", "extract", "records_of"]
