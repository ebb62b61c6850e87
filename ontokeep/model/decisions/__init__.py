"""Decisions. Each kind is one type, which knows how to describe, replay and undo itself.

To add a kind, write its class in one of these files. The store finds every subclass of `Decision` by itself.
"""

from ontokeep.model.decisions import entities, facts, mappings, ontology, relations  # noqa: F401  (defines the kinds)
from ontokeep.model.decisions.base import Anchor, Decision, Editor, Maker, Stance, Texts, Undo, any_decision, kinds_of

__all__ = ["Anchor", "Decision", "Editor", "Maker", "Stance", "Texts", "Undo", "any_decision", "kinds_of"]
