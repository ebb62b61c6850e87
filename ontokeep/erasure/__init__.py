"""Finds all that a store holds of an entity or a source, and takes it out of the present and the past."""

from ontokeep.erasure.history import purge
from ontokeep.erasure.journal import purge_journal, purge_vectors
from ontokeep.erasure.plan import Plan, plan_entity, plan_source

__all__ = ["Plan", "plan_entity", "plan_source", "purge", "purge_journal", "purge_vectors"]
