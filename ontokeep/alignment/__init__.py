"""Proposes mappings between the types, relations and properties of two schemas."""

from ontokeep.alignment.aligner import align
from ontokeep.alignment.given import located, validated

__all__ = ["align", "located", "validated"]
