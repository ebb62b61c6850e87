"""Schemas of many formats to the COM and back. Whatever a conversion cannot carry is returned as a loss."""

from ontokeep.converters.conversion import Conversion, Loss, Written
from ontokeep.converters.reading import READ_FORMATS, read_schema, read_schema_text
from ontokeep.converters.writing import WRITE_FORMATS, write_schema

__all__ = [
    "READ_FORMATS",
    "WRITE_FORMATS",
    "Conversion",
    "Loss",
    "Written",
    "read_schema",
    "read_schema_text",
    "write_schema",
]
