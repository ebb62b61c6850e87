"""Cuts SPARQL into tokens."""

import re

from ontokeep.query.text import refuse_escaped
from ontokeep.query.tokens import Token
from ontokeep.query.verdict import Code, Refusal, Span

_LETTER = r"[\w\u00b7\u0300-\u1fff\u203f\u2040]"
_LOCAL = rf"(?:{_LETTER}|[:-]|%[0-9a-fA-F]{{2}}|\\[_~.!$&'()*+,;=/?\#@%-])"
_TOKEN = re.compile(
    rf"""\s*+(?:
      (?P<comment>\#[^\r\n]*+)
    | (?P<iri><[^<>"{{}}|^`\\\x00-\x20]*+>)
    | (?P<variable>[?$]{_LETTER}++)
    | (?P<string>'''(?:[^'\\]++|\\.|'(?!''))*+'''|\"\"\"(?:[^"\\]++|\\.|"(?!""))*+\"\"\"
        |'(?!'')(?:[^'\\\r\n]++|\\.)*+'|"(?!"")(?:[^"\\\r\n]++|\\.)*+")
    | (?P<language>@[a-zA-Z][a-zA-Z0-9-]*+)
    | (?P<number>(?:[0-9]++(?:\.[0-9]++)?|\.[0-9]++)(?:[eE][+-]?[0-9]++)?)
    | (?P<blank>_:{_LETTER}(?:\.*+(?:{_LETTER}|-))*+)
    | (?P<prefixed>(?:[^\W\d_](?:\.?(?:{_LETTER}|-)){{0,200}}+)?:(?:(?!-){_LOCAL}(?:\.*+{_LOCAL})*+)?)
    | (?P<word>[^\W\d]\w*+)
    | (?P<symbol>\^\^|&&|\|\||!=|<=|>=|[-+*/=<>!?^|()\[\]{{}},.;])
    | (?P<stray>.)
    | \Z
    )""",
    re.VERBOSE | re.DOTALL,
)


def tokenize(text: str) -> list[Token]:
    tokens = []
    for found in _TOKEN.finditer(text):
        kind = found.lastgroup
        if kind is None:
            break
        source, (start, end) = found[kind], found.span(kind)
        if kind == "stray":
            problem = "This string is never closed." if source in "'\"" else f"SPARQL has no use for {source!r} here."
            raise Refusal(Code.SYNTAX, problem, Span(start, end))
        if kind in ("comment", "string"):
            refuse_escaped("\r\n\\" if kind == "comment" else source[0] + "\\", source, start)
        if kind != "comment":
            tokens.append(Token(kind, source, source.upper() if kind in ("word", "symbol") else "", start, end))
    return tokens
