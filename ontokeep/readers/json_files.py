"""JSON in any of its layouts: one value a line, an array, or documents end to end."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from ontokeep.model.errors import InputError
from ontokeep.readers.drafts import Place, Reading
from ontokeep.readers.files import LONGEST_LINE, InputFile
from ontokeep.readers.values import UnreadableError

_DECODER = json.JSONDecoder(strict=False)
_ASIDE = r"(?:```|//|#)[^\n]*"  # a comment, or the Markdown fence that a model puts round its answer
_BETWEEN = re.compile(rf"(?:[\s,]++|{_ASIDE})*+")
_OPENS = re.compile(r'\s*(\{\s*("|\}|$)|\[\s*([\[{\]]|$))')
_GRAPH_KEY = re.compile(r'"(kind|nodes|rels|relationships|labels|@context|@id)"\s*:')
_SAMPLED = 20


def is_lines(file: InputFile) -> bool:
    """Whether the file holds one value a line, so that a bad line need not spoil the rest."""
    if "is_lines" not in file.found:
        head = _start(file)
        lines = head.split("\n")
        if head.startswith("[") or lines[0].rstrip().endswith(("{", "[", "},")):
            found = head.startswith("[") and _is_value(lines[0]) and any(map(_is_value, lines[1:_SAMPLED]))
        else:
            found = any(line.startswith("{") and _is_value(line) for line in lines[:_SAMPLED])
            found = found or (len(lines) == 1 and head.startswith("{") and _has_second_line(file))
        file.found["is_lines"] = found
    return bool(file.found["is_lines"])


def samples(file: InputFile) -> list[dict[str, Any]]:
    """The first objects of a JSON file, cut down to what detection looks at; none if it is not JSON."""
    if "samples" not in file.found:
        found: list[Any] = []
        try:
            if is_lines(file) or _OPENS.match(_start(file)):
                for _, value in islice(_values(file, None), _SAMPLED):
                    found.append(_outline(value))
        except InputError:
            # A broken graph must not be mistaken for a foreign file, and passed over.
            if not found and (file.named or _GRAPH_KEY.search(file.head())):
                raise
        file.found["samples"] = [value for value in found if isinstance(value, dict)]
    return list(file.found["samples"])


def objects(file: InputFile, reading: Reading) -> Iterator[tuple[Place, dict[str, Any]]]:
    """The file's objects; an array at the top gives its elements. Anything else waits as malformed."""
    for place, value in _values(file, reading):
        if isinstance(value, dict):
            yield place, value
        else:
            reading.refuse(place, value, UnreadableError("a record must be a JSON object"))


def elements(place: Place, holder: dict[str, Any], *keys: str) -> Iterator[tuple[Place, Any]]:
    """The members of the lists or maps under these keys."""
    for key in keys:
        members = holder.get(key) or []
        members = members.values() if isinstance(members, dict) else members if isinstance(members, list) else [members]
        for index, member in enumerate(members):
            yield place.at(f"{key}[{index}]"), member


def decode_line(place: Place, line: str) -> list[Any]:
    """The values on a line: none, one, or an array's. Raises UnreadableError for a line that is not JSON."""
    text = line.strip().strip("\ufeff\x1e\x1a").removesuffix(",")
    try:
        value = _DECODER.decode(text) if text and not re.match(_ASIDE, text) else []
    except RecursionError:
        raise place.file.too_deep(place.line) from None
    except json.JSONDecodeError as error:
        if not line.endswith("\n") and text.startswith("{") and _ends_early(error):
            raise place.file.cut_off(place.line) from None
        raise UnreadableError(f"not valid JSON: {_complaint(error)} at column {error.colno}") from None
    except ValueError:
        raise UnreadableError("a number has too many digits") from None
    return value if isinstance(value, list) else [value]


def _values(file: InputFile, reading: Reading | None) -> Iterator[tuple[Place, Any]]:
    if not is_lines(file):
        yield from _document_values(file)
        return
    for number, line in file.lines():
        place = Place(file, number)
        try:
            yield from ((place, value) for value in decode_line(place, line))
        except UnreadableError as error:
            if reading:
                reading.refuse(place, line, error)


def _document_values(file: InputFile) -> Iterator[tuple[Place, Any]]:
    """Decode the elements of a top-level array one by one, which is how each learns its line."""
    text = file.text()
    at, counted, line, in_array = 0, 0, 1, False
    while (gap := _BETWEEN.match(text, at)) and (at := gap.end()) < len(text):
        line, counted = line + text.count("\n", counted, at), at
        if text[at] == ("]" if in_array else "["):
            in_array, at = not in_array, at + 1
            continue
        try:
            value, at = _DECODER.raw_decode(text, at)
        except RecursionError:
            raise file.too_deep(line) from None
        except json.JSONDecodeError as error:
            if _ends_early(error):
                raise file.cut_off(error.lineno) from None
            cause = f"not valid JSON: {_complaint(error)}"
            raise InputError(cause, file=file.path, line=error.lineno, column=error.colno) from None
        except ValueError:
            raise file.error("a number has too many digits", line) from None
        if at - counted > LONGEST_LINE and isinstance(value, dict) and "kind" in value:
            raise file.too_long(line)
        yield Place(file, line), value
    if in_array:
        raise file.cut_off(line)


def _start(file: InputFile) -> str:
    return _BETWEEN.sub("", file.head(), count=1)


def _ends_early(error: json.JSONDecodeError) -> bool:
    rest = error.doc[error.pos : error.pos + 64]
    return error.msg.startswith("Unterminated") or (len(rest) < 64 and bool(re.fullmatch(r"[\w.\\+-]*\s*", rest)))


def _complaint(error: json.JSONDecodeError) -> str:
    return error.msg[0].lower() + re.sub(r"( starting)? at$", "", error.msg[1:])


def _is_value(line: str) -> bool:
    try:
        return isinstance(_DECODER.decode(line), dict | list)
    except (ValueError, RecursionError):
        return False


def _has_second_line(file: InputFile) -> bool:
    """For a first line too long to judge from the head. One document on one line has no limit of a line's."""
    with file.path.open("rb") as stream:
        return stream.readline(LONGEST_LINE).endswith(b"\n") and stream.read(64).lstrip().startswith(b"{")


def _outline(value: Any, depth: int = 3) -> Any:
    if isinstance(value, dict):
        return {key: _outline(item, depth - 1) for key, item in islice(value.items(), 50)} if depth else {}
    if isinstance(value, list):
        return [_outline(item, depth - 1) for item in value[:3]] if depth else []
    return value[:100] if isinstance(value, str) else value


def member_keys(sample: dict[str, Any], *keys: str) -> set[str]:
    """The keys of the objects listed under these keys of a sample."""
    members = (member for key in keys if isinstance(sample.get(key), list) for member in sample[key])
    return {key for member in members if isinstance(member, dict) for key in member}
