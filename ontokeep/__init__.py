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
    from ontokeep.model.runs import Erasure, HealthReport, Run
    from ontokeep.model.settings import Settings
    from ontokeep.query import (
        Answer,
        Code,
        Diagnosis,
        Edit,
        Estimate,
        Finding,
        Guard,
        Near,
        PromptSchema,
        Refinement,
        Round,
        Step,
        Verdict,
    )
    from ontokeep.query.intent import Attempt, CompiledIntent, Reply, Usage
    from ontokeep.query.search import Context
    from ontokeep.reports.findings import Findings

__all__ = [
    "Answer",
    "Attempt",
    "Code",
    "CompiledIntent",
    "Context",
    "Diagnosis",
    "Edit",
    "Erasure",
    "Estimate",
    "Finding",
    "Findings",
    "Guard",
    "HealthReport",
    "InputError",
    "Near",
    "Ontokeep",
    "OntokeepError",
    "Ontology",
    "PromptSchema",
    "Refinement",
    "RefusedError",
    "Reply",
    "Round",
    "Run",
    "Settings",
    "Step",
    "UnavailableError",
    "Usage",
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
        found = getattr(module, name, None)
        if name in getattr(module, "__all__", ()) or getattr(found, "__module__", None) == module.__name__:
            return found
    raise AttributeError(f"module 'ontokeep' has no attribute '{name}'")
