"""Ontokeep keeps knowledge graphs built by language models from rotting.

The names in `__all__` are the public API. Each loads on first use, so that the commands start quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from ontokeep import _telemetry

_telemetry.switch_off()

if TYPE_CHECKING:
    from ontokeep.api import Ontokeep, diff, read_schema, write_schema
    from ontokeep.model.errors import InputError, OntokeepError, RefusedError, UnavailableError
    from ontokeep.model.ontology import Ontology
    from ontokeep.model.runs import HealthReport, Run
    from ontokeep.model.settings import Settings
    from ontokeep.query import Answer, Diagnosis, Estimate, Guard, Refinement, Verdict
    from ontokeep.query.intent import CompiledIntent, Reply
    from ontokeep.query.search import Context
    from ontokeep.reports.findings import Findings

__all__ = [
    "Answer",
    "CompiledIntent",
    "Context",
    "Diagnosis",
    "Estimate",
    "Findings",
    "Guard",
    "HealthReport",
    "InputError",
    "Ontokeep",
    "OntokeepError",
    "Ontology",
    "Refinement",
    "RefusedError",
    "Reply",
    "Run",
    "Settings",
    "UnavailableError",
    "Verdict",
    "diff",
    "read_schema",
    "write_schema",
]

_HOMES = (
    "model.errors",
    "model.ontology",
    "model.runs",
    "model.settings",
    "reports.findings",
    "api",
    "query",
    "query.intent",
    "query.search",
)


def __getattr__(name: str) -> object:
    for home in _HOMES if name in __all__ else ():
        module = import_module(f"ontokeep.{home}")
        if hasattr(module, name):
            return getattr(module, name)
    raise AttributeError(f"module 'ontokeep' has no attribute '{name}'")
