"""What the query methods return can be named, and cannot be changed."""

import dataclasses
import inspect
import typing
from enum import Enum

import ontokeep
from ontokeep.api.asking import Asking
from ontokeep.api.querying import Querying
from ontokeep.query import Language
from tests.intent.world import ONTOLOGY, people


def kinds_in(hint):
    if inspect.isclass(hint) and hint.__module__.startswith("ontokeep."):
        yield hint
        fields = typing.get_type_hints(hint)
        yield from (kind for name in fields if name[0] != "_" for kind in kinds_in(fields[name]))
    for inner in typing.get_args(hint):
        yield from kinds_in(inner)


def test_each_is_exported_and_frozen():
    public = {name: getattr(ontokeep, name) for name in ontokeep.__all__}
    methods = [one for kind in (Querying, Asking, ontokeep.Guard) for name, one in vars(kind).items() if name[0] != "_"]
    returned = [typing.get_type_hints(one, localns=public | {"Language": Language})["return"] for one in methods]
    kinds = {kind for hint in returned for kind in kinds_in(hint)} - {ontokeep.Guard}
    assert {"Finding", "PromptSchema", "Usage"} < {kind.__name__ for kind in kinds}
    for kind in kinds:
        assert public.get(kind.__name__) is kind
        assert kind.__dataclass_params__.frozen if dataclasses.is_dataclass(kind) else issubclass(kind, tuple | Enum)


def test_nothing_internal_shows():
    keep, ontology = ontokeep.Ontokeep("unused", ontokeep.Settings()), ontokeep.Ontology.model_validate(ONTOLOGY)
    assert type(keep.compile_intent(people(), ontology=ontology)) is ontokeep.CompiledIntent
    assert [name for name in dir(keep.guard(ontology)) if name[0] != "_"] == ["check", "ontology", "schema", "settings"]
