"""Drafts: nodes and edges as a format gives them, and the one way in which they become records."""

import json
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

import msgspec

from ontokeep.model.dates import parse_moment
from ontokeep.model.errors import InputError, did_you_mean
from ontokeep.model.records import Batch, Edge, Malformed, Node
from ontokeep.readers.files import InputFile
from ontokeep.readers.options import ReadOptions
from ontokeep.readers.values import (
    TooDeepError,
    UnreadableError,
    as_name,
    as_text,
    as_texts,
    fold,
    plain,
    properties_of,
)

USUAL_FIELDS: Mapping[str, Sequence[str]] = {
    "context": ("context", "description"),
    "valid_from": ("valid_from",),
    "valid_to": ("valid_to", "valid_until"),
    "confidence": ("confidence",),
}
_Record = TypeVar("_Record", Node, Edge)
_NOTHING = frozenset({"", "-", "null", "none", "n/a", "na", "nan", "nat", "unknown"})
_STILL_TRUE = frozenset({"present", "current", "ongoing", "now"})


@dataclass(frozen=True, slots=True)
class Place:
    file: InputFile
    line: int | None = None
    inside: str = ""
    """A path within the file or the line, such as `nodes[3]`."""

    def __str__(self) -> str:
        return self.file.name + (f":{self.line}" if self.line else "") + (f" {self.inside}" if self.inside else "")

    def at(self, inside: str) -> "Place":
        return Place(self.file, self.line, inside)


@dataclass(slots=True)
class Draft:
    """A role, such as `name` or `from`, is filled by `--map`, else from `given`, else from a usual field."""

    place: Place
    fields: dict[str, Any]
    """What no role takes becomes a property."""
    given: dict[str, Any] = field(default_factory=dict)
    """Roles for which the format has a fixed place."""
    raw: Mapping[str, Any] = field(default_factory=dict)
    """The element as it arrived. `--map` may name its fields too, and it is what waits if the draft is unreadable."""
    usual: Mapping[str, Sequence[str]] = field(default_factory=lambda: USUAL_FIELDS)
    key: object = None
    """What edges call a node by, where that is not its id."""
    fallback_name: object = None
    """A node's name when no field gives a better one."""
    volatile: bool = False
    """A node's key changes from run to run, so its id is made from its name."""
    documents: Sequence[str] = ()
    chunks: Sequence[str] = ()
    undirected: bool = False
    native_key: str = ""
    descriptions: tuple[str, ...] = ()
    """The parts of its description, where the extractor had joined several."""


class Reading:
    """One call of `read`, or a part of one: its options, and the batch so far."""

    def __init__(self, options: ReadOptions) -> None:
        self.options = options
        self.batch = Batch()
        self._fields_seen: set[str] = set()

    def take(self, other: "Reading") -> None:
        """Add what a later part has read."""
        self._fields_seen |= other._fields_seen
        for name, value in vars(other.batch).items():
            vars(self.batch)[name] += value

    def node(self, draft: Draft, scope: str) -> Node:
        roles = self._roles(draft)
        id_ = as_name(roles.take("id"), "id")
        types = as_texts(roles.take("type"), "type")
        fields = dict(roles.left)
        name = as_name(roles.take("name", self.options.name_keys), "name") or as_name(draft.fallback_name)
        taken = (key for key, value in fields.items() if key not in roles.left and value not in (None, ""))
        named_by = next((key for key in taken if fold(key) != "name"), "")
        if not name and not draft.volatile:
            raise UnreadableError("the node has no name")
        shared = self._statement(roles, scope)
        return _encodable(Node(id=id_ or name, name=name, types=types, named_by=named_by, **shared))

    def edge(self, draft: Draft, scope: str) -> Edge:
        roles = self._roles(draft)
        tail, head = (as_name(roles.take(end), end) for end in ("from", "to"))
        if not (tail and head):
            raise UnreadableError(f"the edge has no '{'to' if tail else 'from'}' end")
        relation = as_text(roles.take("relation"), "type")
        relation = relation if relation.strip() else ""
        shared = self._statement(roles, scope)
        return _encodable(Edge(tail=tail, head=head, type=relation, undirected=draft.undirected, **shared))

    def refuse(self, place: Place, element: object, error: Exception) -> None:
        """Keep what could not be read, with its cause. A limit that is passed refuses the whole file."""
        try:
            if isinstance(error, TooDeepError):
                raise error
            text = element if isinstance(element, str) else json.dumps(plain(element), ensure_ascii=False)
        except TooDeepError:
            raise place.file.too_deep(place.line) from None
        text, cause = (part.strip().encode("utf-8", "backslashreplace").decode() for part in (text, str(error)))
        record = Malformed(source=place.file.name, anonymous=True, text=text, cause=cause, place=str(place))
        self.batch.malformed.append(record)

    def check_mapping(self) -> None:
        """A mapped field may be absent from some records or files, but not from all."""
        seen = {fold(name) for name in self._fields_seen}
        for key, name in self.options.mapping.items():
            if fold(name) not in seen:
                known = sorted(self._fields_seen)
                remedy = f"{did_you_mean(name, known)} Its fields are {', '.join(known[:30])}."
                raise InputError(f"--map {key}={name}: the input has no field '{name}'", remedy=remedy)

    def _roles(self, draft: Draft) -> "_Roles":
        if self.options.mapping:
            self._fields_seen.update(draft.fields, draft.raw)
        return _Roles(draft, self.options.mapping)

    def _statement(self, roles: "_Roles", scope: str) -> dict[str, Any]:
        source = as_text(roles.take("source"), "source").strip()
        texts = as_texts(roles.take("context"), "context")
        if texts == (" ".join(roles.draft.descriptions),):
            texts = roles.draft.descriptions
        valid_from, valid_to = (self._moment(roles.take(role), role) for role in ("valid_from", "valid_to"))
        stated = roles.take("confidence")
        confidence = _confidence(stated)
        if confidence is None and str(stated).strip().casefold() not in _NOTHING:
            roles.left["confidence"] = stated
        return {
            "source": source or scope,
            "anonymous": not source,
            "prose": texts if len(texts) > 1 else "".join(texts),
            "native_key": roles.draft.native_key,
            "valid_from": valid_from,
            "valid_to": valid_to,
            "confidence": confidence,
            "properties": properties_of(roles.left),
            "chunks": tuple(sorted(set(roles.draft.chunks))),
        }

    def _moment(self, value: object, role: str) -> str | None:
        word = value.strip().casefold() if isinstance(value, str) else None
        if plain(value) is None or word in _NOTHING or (role == "valid_to" and word in _STILL_TRUE):
            return None
        try:
            return parse_moment(value, self.options.date_order)
        except ValueError as error:
            raise UnreadableError(f"{role}: {error}") from None


class _Roles:
    """Hands out a draft's values by role, and keeps the fields that are left."""

    def __init__(self, draft: Draft, mapping: Mapping[str, str]) -> None:
        self.draft = draft
        self.mapping = mapping
        self.left = dict(draft.fields)
        self._spellings = {fold(name): name for name in sorted(draft.fields, reverse=True)}

    def take(self, role: str, usual: Sequence[str] = ()) -> Any:
        if role in self.mapping and (value := self._mapped(self.mapping[role])) not in (None, ""):
            return value
        if (value := self.draft.given.get(role)) not in (None, ""):
            return value
        for name in self.draft.usual.get(role, usual):
            spelled = self._spellings.get(fold(name), name)
            if not isinstance(self.left.get(spelled), dict) and (value := self.left.pop(spelled, "")) not in (None, ""):
                return value
        return None

    def _mapped(self, name: str) -> Any:
        spelled = name if name in self.draft.fields else self._spellings.get(fold(name))
        if spelled is None:
            return next((value for key, value in self.draft.raw.items() if fold(key) == fold(name)), None)
        self.left.pop(spelled, None)
        return self.draft.fields[spelled]


def _confidence(value: object) -> float | None:
    """A share between 0 and 1. Anything else, such as `high`, is left to be a property."""
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        return None
    text = unicodedata.normalize("NFKC", str(value)).strip().replace(",", ".")
    try:
        number = float(text[:-1]) / 100 if text.endswith("%") else float(text)
    except ValueError:
        return None
    return number if 0 <= number <= 1 else None


def _encodable(record: _Record) -> _Record:
    try:
        msgspec.json.encode(record)
    except UnicodeEncodeError:
        raise UnreadableError("the text is not valid UTF-8") from None
    return record
