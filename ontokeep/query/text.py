"""What can be told of a query before it is parsed: its Markdown fence and its language."""

import re
from typing import get_args

from ontokeep.model.errors import InputError
from ontokeep.query.verdict import Code, Language, Refusal, Span

_OPENING = re.compile(r"(```+|~~~+)(?:[ \t]*[\w+-]*[ \t]*\r?\n|(?:cypher|sparql)[ \t])?", re.IGNORECASE)
_FENCE_LINE = re.compile(r"^[ \t]*```.*$", re.MULTILINE)
_SPARQL = re.compile(
    r"""\s*+(?:
        \# | (?:PREFIX|BASE|SELECT|ASK|CONSTRUCT|DESCRIBE|CLEAR|COPY|MOVE|ADD|VERSION)\b
        | (?:INSERT|DELETE)\s*+(?:DATA\b|WHERE\b|\{) | (?:LOAD|WITH)\s*+(?:SILENT\b|<)
        | (?:DROP|CREATE)\s++(?:SILENT|GRAPH|DEFAULT|NAMED|ALL)\b
    )""",
    re.IGNORECASE | re.VERBOSE,
)
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|U0000([0-9a-fA-F]{4}))")


def unfenced(text: str) -> str | None:
    """The query, where the text is one fenced block and nothing else."""
    whole = text.strip()
    opening = _OPENING.match(whole)
    if opening is None or not whole[opening.end() :].endswith(opening[1]):
        return None
    return whole[opening.end() : -len(opening[1])].strip()


def block_in_prose(text: str) -> str | None:
    """The one fenced block of a model's chatty answer."""
    fences = list(_FENCE_LINE.finditer(text))
    return text[fences[0].end() : fences[1].start()].strip() if len(fences) == 2 else None


def detect(query: str) -> Language:
    return "sparql" if _SPARQL.match(query) else "cypher"


def require_known(language: str) -> None:
    if language not in get_args(Language):
        raise InputError(f"unknown query language '{language}'", remedy="Use cypher or sparql.")


def refuse_escaped(delimiters: str, token: str, start: int) -> None:
    """Engines differ on whether `\\u0027` ends a string, so the guard and the engine could read two queries."""
    for escape in _ESCAPE.finditer(token):
        if chr(int(escape[1] or escape[2], 16)) in delimiters:
            message = f"The escape {escape[0]} could end the text that it is in. Write the character itself."
            raise Refusal(Code.SYNTAX, message, Span(start + escape.start(), start + escape.end()))
