"""Turns what the parsers give into names and plain JSON values."""

import json
import math
import re
from collections.abc import Iterable, Mapping
from datetime import date
from decimal import Decimal
from functools import lru_cache
from typing import Any

from xxhash import xxh3_64_hexdigest

from ontokeep.model.dates import parse_moment
from ontokeep.readers.files import DEEPEST_NESTING

_OPENS_WITH_A_QUOTATION = re.compile(r'"[^"]*[^"\s]"\s')
_NUMBERS = re.compile(r"\[? ?(-?\d*\.\d+(e-?\d+)?[,; ]+){2}")
_VECTOR_WORD = re.compile(r"embed|vector|(emb|vec)s?\d*$")
_NAMED_DIMENSIONS, _UNNAMED_DIMENSIONS = 32, 128
_CODE = re.compile(r"(\S*[:/#_])?[A-Za-z]{0,3}\d+")
_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)


class UnreadableError(ValueError):
    """One record cannot be read; the rest of its file can."""


class TooDeepError(Exception):
    """A value is nested past the limit."""


@lru_cache(maxsize=4096)
def fold(field: str) -> str:
    """One key for the spellings of a field: `validFrom`, `Valid From` and `valid_from`."""
    return re.sub(r"[\W_]", "", field).casefold()


def unquote(text: str) -> str:
    """The text without the literal quotes that some extractors leave round it. `"A" and "B"` keeps its own."""
    text = text.strip()
    if len(text) > 1 and text[0] == text[-1] == '"' and not _OPENS_WITH_A_QUOTATION.match(text):
        return text[1:-1].strip()
    return text


def as_text(value: object, what: str) -> str:
    """A name, id or type. It may have arrived as a number; nothing is the empty string."""
    if isinstance(value, str):
        return value
    if isinstance(value, list | tuple | dict):
        raise UnreadableError(f"'{what}' must be text, not {'an object' if isinstance(value, dict) else 'a list'}")
    value = plain(value)
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None else value if isinstance(value, str) else json.dumps(value)


def as_name(value: object, what: str = "id") -> str:
    return unquote(as_text(value, what))


def as_texts(value: object, what: str) -> tuple[str, ...]:
    """One text or a list of them, without blanks and repeats."""
    texts = (as_text(item, what) for item in (value if isinstance(value, list | tuple) else [value]))
    return tuple(dict.fromkeys(text for text in texts if text.strip()))


def as_object(value: object, what: str) -> dict[str, Any]:
    if isinstance(value, dict):
        return value
    if value in (None, "", []):
        return {}
    raise UnreadableError(f"{what} must be an object")


def plain(value: object, depth: int = 0) -> Any:
    """A value as JSON can hold it. What it cannot hold, NaN and the infinities, is None."""
    if depth > DEEPEST_NESTING:
        raise TooDeepError
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, float | Decimal):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, Mapping):
        return {str(key): plain(value[key], depth + 1) for key in sorted(value, key=str)}
    if isinstance(value, list | tuple):
        return [plain(item, depth + 1) for item in value]
    if isinstance(value, bytes):
        return value.hex()
    return parse_moment(value) if isinstance(value, date) else str(value)


def properties_of(fields: Mapping[str, Any]) -> dict[str, Any] | None:
    return {name: value for name, value in plain(without(fields)).items() if value is not None} or None


def without(fields: Mapping[str, Any], noise: Iterable[str] = (), depth: int = 0) -> dict[str, Any]:
    """The fields less embeddings, and less what a writer derives and would derive differently next time."""
    dropped = frozenset(noise)
    return {
        name: without(value, (), depth + 1) if isinstance(value, dict) and depth < DEEPEST_NESTING else value
        for name, value in fields.items()
        if name not in dropped and not (isinstance(value, str | list) and _is_embedding(name, value))
    }


def _is_embedding(name: str, value: str | list[Any]) -> bool:
    """Numbers that are called an embedding, many that are called a vector, or very many of length one together."""
    least = _least_dimensions(name)
    if isinstance(value, str):
        if len(value) < 3 * least or not _NUMBERS.match(value):
            return False
        try:
            value = [float(part) for part in re.split(r"[,;\s]+", value.strip("[] \n"))]
        except ValueError:
            return not least  # cut short, as NumPy prints a long one
    if len(value) < least or not all(isinstance(item, int | float) for item in value):
        return False
    return least < _UNNAMED_DIMENSIONS or (min(value) < 0 and math.isclose(math.hypot(*value), 1, abs_tol=0.01))


@lru_cache(maxsize=4096)
def _least_dimensions(name: str) -> int:
    if fold(str(name)).endswith(("embedding", "embeddings")):
        return 0
    return _NAMED_DIMENSIONS if _VECTOR_WORD.search(fold(str(name))) else _UNNAMED_DIMENSIONS


def is_code(text: str) -> bool:
    """Whether a relation or a type is given by number, as in `RO:0002434` and `P31`."""
    return bool(_CODE.fullmatch(text))


def digest(text: str) -> str:
    return xxh3_64_hexdigest(text.encode("utf-8", "surrogatepass"))


def is_uuid(value: object) -> bool:
    return isinstance(value, str) and bool(_UUID.fullmatch(value))


def chunk_id(own_id: object, text: object) -> str:
    """A chunk's own id, unless that is random and its text can name it the same way on every run."""
    if isinstance(text, str) and text and (own_id in (None, "") or is_uuid(own_id)):
        return f"chunk-{digest(text)}"
    return "" if own_id is None else str(own_id)


def document_name(metadata: Mapping[str, Any]) -> str:
    """The document that a loader's metadata names. What writers put there by default names none."""
    for key in ("source", "path", "file_path", "fileName", "file_name", "filename", "url", "title"):
        value = metadata.get(key)
        if isinstance(value, str) and value.strip() not in ("", "document.txt", "unknown_source"):
            return value.strip()
    return ""
