"""Finds all that a store holds of an entity or a source, and takes it out of the present and the past."""

from ontokeep.erasure.bans import erased_names, erased_names_beside, hashes_of, hold_out, without_erased
from ontokeep.erasure.entity import plan_entities, plan_name
from ontokeep.erasure.history import purge
from ontokeep.erasure.holdings import Holdings
from ontokeep.erasure.journal import purge_journal, purge_vectors
from ontokeep.erasure.plan import Plan
from ontokeep.erasure.source import plan_source
from ontokeep.erasure.summary import require_something, summary

__all__ = [
    "Holdings",
    "Plan",
    "erased_names",
    "erased_names_beside",
    "hashes_of",
    "hold_out",
    "plan_entities",
    "plan_name",
    "plan_source",
    "purge",
    "purge_journal",
    "purge_vectors",
    "require_something",
    "summary",
    "without_erased",
]
