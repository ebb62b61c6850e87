"""The objects of other libraries as input, and their governed copies as output. None of the libraries is a dependency.

Objects are read as the file that their library would save, so that both give the same records.
"""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from ontokeep.model.errors import InputError
from ontokeep.targets.objects import frames, langchain, llama_index, neo4j_graphrag, networkx, records
from ontokeep.targets.objects.kind import Governed, Kind

__all__ = ["Governed", "Kind", "items_of", "kind_of", "records", "saved"]

_KINDS = (records.KIND, langchain.KIND, neo4j_graphrag.KIND, llama_index.KIND, networkx.KIND, frames.KIND)


def items_of(given: Any) -> list[Any]:
    """The objects of a list or any other collection, or else the one object."""
    if isinstance(given, str | bytes | Mapping) or _kind(given) or not isinstance(given, Iterable):
        return [given]
    return [item for part in given for item in items_of(part)]


def kind_of(item: Any) -> Kind:
    if kind := _kind(item):
        return kind
    known = ", ".join(kind.title for kind in _KINDS)
    raise InputError(f"a {type(item).__name__} is no input", remedy=f"Give paths, or one of these: {known}.")


def saved(items: Iterable[Any], folder: Path) -> list[Path]:
    groups: dict[Kind, list[Any]] = {}
    for item in items:
        groups.setdefault(kind_of(item), []).append(item)
    return [path for kind, own in groups.items() for path in kind.save(own, folder)]


def _kind(item: Any) -> Kind | None:
    classes = {(one.__module__.partition(".")[0].partition("_")[0], one.__name__) for one in type(item).__mro__}
    return next((kind for kind in _KINDS if not classes.isdisjoint(kind.classes)), None)
