"""Ontokeep keeps knowledge graphs built by language models from rotting.

The names in `__all__` are the public API. Each loads on first use, so that the commands start quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from ontokeep import _telemetry

_telemetry.switch_off()

if TYPE_CHECKING:
    from ontokeep.api import Ontokeep, diff, read_schema, validate_mappings, write_mappings, write_schema
    from ontokeep.converters.conversion import Conversion, Written
    from ontokeep.model.cleaning import CleanReport, LikeReport
    from ontokeep.model.errors import InputError, OntokeepError, RefusedError, UnavailableError
    from ontokeep.model.mappings import Mapping
    from ontokeep.model.ontology import Ontology
    from ontokeep.model.runs import Erasure, HealthReport, OntologyChange, Run
    from ontokeep.model.settings import Settings
    from ontokeep.query import Answer, Code, Diagnosis, Estimate, Finding, Guard, PromptSchema, Refinement, Verdict
    from ontokeep.query.intent import CompiledIntent, Reply
    from ontokeep.query.search import Context
    from ontokeep.reports.findings import Findings
    from ontokeep.targets.neo4j import PublishReport

__all__ = [
    "Answer",
    "CleanReport",
    "Code",
    "CompiledIntent",
    "Context",
    "Conversion",
    "Diagnosis",
    "Erasure",
    "Estimate",
    "Finding",
    "Findings",
    "Guard",
    "HealthReport",
    "InputError",
    "LikeReport",
    "Mapping",
    "Ontokeep",
    "OntokeepError",
    "Ontology",
    "OntologyChange",
    "PromptSchema",
    "PublishReport",
    "Refinement",
    "RefusedError",
    "Reply",
    "Run",
    "Settings",
    "UnavailableError",
    "Verdict",
    "Written",
    "diff",
    "read_schema",
    "validate_mappings",
    "write_mappings",
    "write_schema",
]

_HOMES = (
    "model.errors",
    "model.mappings",
    "model.ontology",
    "model.runs",
    "model.cleaning",
    "model.settings",
    "converters.conversion",
    "reports.findings",
    "api",
    "query",
    "query.intent",
    "query.search",
    "targets.neo4j",
)
"""The lightest first."""


def __getattr__(name: str) -> object:
    for home in _HOMES if name in __all__ else ():
        module = import_module(f"ontokeep.{home}")
        found = getattr(module, name, None)
        if name in getattr(module, "__all__", ()) or getattr(found, "__module__", None) == module.__name__:
            return found
    raise AttributeError(f"module 'ontokeep' has no attribute '{name}'")
