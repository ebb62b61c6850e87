"""The stages of a run, in order.

A stage's signature says what it depends on. Each parameter gets the latest value of its annotated type, from the run
or from an earlier stage, and each value that a stage returns takes the place of the one of its type.
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple, get_type_hints

from ontokeep.engine.stages.conflicts import ask_about_conflicts
from ontokeep.engine.stages.entities import resolve_entities
from ontokeep.engine.stages.facts import date_facts
from ontokeep.engine.stages.mappings import ask_about_mappings
from ontokeep.engine.stages.queue import update_queue
from ontokeep.engine.stages.statements import admit_statements
from ontokeep.engine.stages.types import admit_types
from ontokeep.engine.values import Outputs


class Stage(NamedTuple):
    name: str
    function: Callable[..., Outputs | None]

    def inputs(self) -> dict[str, type]:
        return {name: kind for name, kind in get_type_hints(self.function).items() if name != "return"}

    def run(self, values: Mapping[type, object]) -> Outputs:
        return self.function(**{name: values[kind] for name, kind in self.inputs().items()}) or ()


STAGES = (
    Stage("admit types", admit_types),
    Stage("resolve entities", resolve_entities),
    Stage("admit statements", admit_statements),
    Stage("date facts", date_facts),
    Stage("queue reviews", update_queue),
    Stage("queue mappings", ask_about_mappings),
    Stage("queue conflicts", ask_about_conflicts),
)
