"""Readers: one file per format, each turning an extractor's output into records."""

from ontokeep.readers.batches import read, read_packed
from ontokeep.readers.files import input_files
from ontokeep.readers.formats import FORMATS
from ontokeep.readers.options import MAP_KEYS, ReadOptions

__all__ = ["FORMATS", "MAP_KEYS", "ReadOptions", "input_files", "read", "read_packed"]
