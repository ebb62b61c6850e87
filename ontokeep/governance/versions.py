"""Which earlier import a schema is a new version of. Without one, an import only adds."""

import os
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ontokeep.model.errors import InputError, did_you_mean
from ontokeep.model.ontology import Ontology


class Schema(NamedTuple):
    """A schema, under the name of the file that it came from."""

    file: str
    ontology: Ontology
    paths: tuple[str, ...] = ()
    """As `paths_of` gives them. The imports of a store of format 1 have none."""


def paths_of(source: str, store: str) -> tuple[str, ...]:
    """A file's absolute path, and its path from the store's folder, which stays when the whole project moves."""
    if "://" in source:
        return (source,)
    path = os.path.abspath(source)  # noqa: PTH100  (a link such as `current.ttl` keeps its own path)
    if "://" in store or os.path.splitdrive(path)[0] != os.path.splitdrive(store)[0]:
        return (path,)
    return path, os.path.relpath(path, store)


def _same(one: Schema, other: Schema) -> bool:
    """Whether two imports are versions of one schema: they have one IRI or one path."""
    return bool((one.ontology.iri and one.ontology.iri == other.ontology.iri) or set(one.paths) & set(other.paths))


def _named(name: str, earlier: Mapping[int, Schema]) -> int:
    """The import that a person means by its decision's id, its IRI, its path or its file's name."""
    meant = {name, os.path.abspath(name)}  # noqa: PTH100
    found = [n for n, old in earlier.items() if meant & {f"d{n}", old.ontology.iri, *old.paths[:1]}]
    by_name = [n for n, old in earlier.items() if old.file == os.path.basename(name)]  # noqa: PTH119
    found = found or [n for n in by_name if name == earlier[n].file or not earlier[n].paths]
    if len(found) == 1:
        return found[0]
    listed = ", ".join(f"d{n} ({next(iter(earlier[n].paths), earlier[n].file)})" for n in found or earlier)
    if found:
        raise InputError(f"--replaces {name} could mean several imports", remedy=f"Name one by its id: {listed}.")
    remedy = did_you_mean(name, [old.file for old in earlier.values()]) or f"The imports are {listed or 'none'}."
    raise InputError(f"--replaces {name} names no earlier import", remedy=remedy)


def predecessors(schema: Schema, earlier: Mapping[int, Schema], replaces: str | None = None) -> list[int]:
    """The imports with the schema's IRI or path, and the one that a person says it replaces.

    Failing those, an import of which only the file's name is known counts, if nothing of it would be removed.
    """
    found = [number for number, old in earlier.items() if _same(old, schema)]
    if replaces is not None:
        found.append(_named(replaces, earlier))
    if found:
        return sorted(set(found))
    parts = _parts(schema.ontology)
    return [number for number, old in _namesakes(schema, earlier) if _parts(old.ontology) <= parts]


def doubts(schema: Schema, earlier: Mapping[int, Schema]) -> Iterator[str]:
    """Warnings for a schema with no predecessor, where the user may have meant one."""
    for number, old in earlier.items():
        if old.file == schema.file and old.ontology != schema.ontology:
            yield (
                f"{schema.file} only adds, although d{number} imported a file of that name. "
                f"If it is a new version of that one, import it with --replaces d{number}"
            )


def _namesakes(schema: Schema, earlier: Mapping[int, Schema]) -> Iterator[tuple[int, Schema]]:
    for number, old in earlier.items():
        if not old.paths and old.file == schema.file and not (old.ontology.iri and schema.ontology.iri):
            yield number, old


def _parts(ontology: Ontology) -> set[tuple[object, ...]]:
    owners = (*ontology.types, *ontology.relations)
    return {
        *((type(owner), owner.name) for owner in owners),
        *((type(owner), owner.name, own.name) for owner in owners for own in owner.properties),
        *((one.name, parent) for one in ontology.types for parent in one.parents),
        *((one.name, *pair) for one in ontology.relations for pair in one.endpoints),
    }
