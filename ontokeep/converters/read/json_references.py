"""Follows `$ref` within a JSON Schema and into local files. Nothing is fetched."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import unquote, urljoin

from ontokeep.converters.source import DATA_SUFFIXES, Source


@dataclass(frozen=True)
class Schema:
    """A schema, with the file that its references are relative to."""

    keywords: dict[str, Any]
    source: Source
    name: str = ""
    """What a reference to it calls it."""

    def inner(self, keywords: Any, name: str = "") -> "Schema":
        return Schema(keywords if isinstance(keywords, dict) else {}, self.source, name)  # `true` is a schema too

    def branches(self, *keywords: str) -> list["Schema"]:
        return [self.inner(branch) for keyword in keywords for branch in self.keywords.get(keyword) or ()]


def mappings(value: Any) -> Iterator[dict[str, Any]]:
    """Every mapping in a document."""
    pending = [value]
    for each in pending:
        if isinstance(each, dict):
            yield each
        pending += each.values() if isinstance(each, dict) else each if isinstance(each, list) else ()


def file_name(source: Source) -> str:
    return "Root" if source.path is None else source.path.name.split(".")[0] or "Root"


class References:
    def __init__(self, source: Source) -> None:
        self._files: dict[Path | None, Source] = {source.path and source.path.resolve(): source}
        self._anchors: dict[str, dict[str, dict[str, Any]]] = {}

    def follow(self, schema: Schema) -> Schema | None:
        """What a schema's `$ref` names, or None when that is remote or missing."""
        reference, source = schema.keywords["$ref"], schema.source
        address, _, fragment = reference.partition("#")
        if address and (embedded := self._anchored(source, address)):
            found: Any = embedded
        elif address:
            if (other := self._file(source, unquote(address))) is None:
                return None
            source, found = other, other.data
        else:
            found = source.data
        steps = [step.replace("~1", "/").replace("~0", "~") for step in unquote(fragment).split("/")]
        if steps[0]:
            found = self._anchored(source, f"#{steps[0]}")
        for step in steps[1:]:
            if isinstance(found, list) and step.isdecimal() and int(step) < len(found):
                found = found[int(step)]
            else:
                found = found.get(step) if isinstance(found, dict) else None
        name = steps[-1] or PurePosixPath(address).name.split(".")[0] or file_name(source)
        return None if found is None else Schema(found if isinstance(found, dict) else {}, source, name)

    def _anchored(self, source: Source, name: str) -> dict[str, Any] | None:
        if source.name not in self._anchors:
            self._anchors[source.name] = {
                (f"#{each[key]}" if key == "$anchor" else each[key].rstrip("#")): each
                for each in mappings(source.data)
                for key in ("$id", "id", "$anchor")
                if isinstance(each.get(key), str)
            }
        return self._anchors[source.name].get(name)

    def _file(self, source: Source, address: str) -> Source | None:
        # An address beside the file's own `$id` is a file beside it.
        home = urljoin(str(source.data.get("$id") or source.data.get("id") or ""), ".")
        path = source.neighbour(address.removeprefix(home) if "://" in home else address, DATA_SUFFIXES)
        if path is not None and path not in self._files:
            self._files[path] = Source.from_path(path)
        return None if path is None else self._files[path]
