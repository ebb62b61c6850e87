"""A schema's text, and its JSON or YAML value, read within limits."""

import ast
import json
import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from ontokeep.model.errors import InputError

MOST_BYTES = 256 * 2**20
RDF_SUFFIXES = (".ttl", ".owl", ".rdf", ".rdfs", ".nt", ".n3", ".jsonld", ".xml", ".shacl", ".skos")
DATA_SUFFIXES = (".json", ".yaml", ".yml")


@dataclass
class Source:
    """One file, or standard input."""

    name: str
    text: str
    path: Path | None = None
    companions: tuple["Source", ...] = ()
    """The other files of a folder that make one schema with this one."""
    repeated_keys: list[str] = field(default_factory=list)
    """Keys that one mapping of `data` gave twice."""

    @classmethod
    def from_bytes(cls, content: bytes, name: str, path: Path | None = None) -> "Source":
        if len(content) > MOST_BYTES:
            remedy = "Export the schema without its data."
            raise InputError(f"the file is over {MOST_BYTES // 2**20} MiB", file=name, remedy=remedy)
        try:
            return cls.from_text(content.decode("utf-8-sig"), name, path)
        except UnicodeDecodeError as error:
            line = content.count(b"\n", 0, error.start) + 1
            raise InputError("the text is not UTF-8", file=name, line=line, remedy="Save it as UTF-8.") from None

    @classmethod
    def from_text(cls, text: str, name: str, path: Path | None = None) -> "Source":
        text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
        # What a copy from a page or a chat brings with it is blanked, so that lines keep their numbers.
        if text.lstrip().startswith("```") and text.rstrip().endswith("\n```"):
            text = re.sub(r"```.*", "", text.rstrip().removesuffix("```"), count=1)
        if comments := re.match(r"(\s*+//.*\n)+", text):
            text = "\n" * comments[0].count("\n") + text[comments.end() :]
        return cls(name, text, path)

    @classmethod
    def from_path(cls, path: Path) -> "Source":
        try:
            with path.open("rb") as file:
                return cls.from_bytes(file.read(MOST_BYTES + 1), str(path), path)
        except OSError as error:
            raise InputError(error.strerror or str(error), file=path) from None

    @property
    def is_json(self) -> bool:
        return re.match(r"""\s*(\{|\[\s*[{\["'])""", self.text) is not None

    @cached_property
    def data(self) -> Any:
        """The text as JSON, as a Python literal (which is how Neo4j's drivers print a schema) or as YAML."""
        if not self.is_json:
            from ontokeep.converters.safe_yaml import load_yaml

            return load_yaml(self.text, self.name, self.repeated_keys)
        try:
            return json.loads(self.text, object_pairs_hook=self._mapping, strict=False)
        except json.JSONDecodeError as error:
            if re.match(r"[\s\[{]*'", self.text):
                with suppress(SyntaxError, ValueError, TypeError, MemoryError):
                    return ast.literal_eval(self.text.strip())
            cause = f"broken JSON: {error.msg}"
            raise InputError(cause, file=self.name, line=error.lineno, column=error.colno) from None

    def _mapping(self, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        mapping = dict(pairs)
        if len(mapping) < len(pairs):
            self.repeated_keys += [key for key, count in Counter(key for key, _ in pairs).items() if count > 1]
        return mapping

    def neighbour(self, reference: str, suffixes: tuple[str, ...]) -> Path | None:
        """The local schema file that an import names, with or without its suffix. A URL names none."""
        if self.path is None or not reference or re.match(r"[a-zA-Z][\w+.-]+:|[/\\]{2}", reference):
            return None
        for ending in ("", *suffixes):
            path = self.path.parent / f"{reference}{ending}"
            try:
                if path.suffix.lower() in suffixes and path.is_file():
                    return path.resolve()
            except OSError:  # too long to be a file's name
                return None
        return None


def listed(value: Any) -> list[Any]:
    """A value that a format lets be absent, single or a list, as a list."""
    return [] if value is None else list(value) if isinstance(value, list | tuple) else [value]
