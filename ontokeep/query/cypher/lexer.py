"""Cuts Cypher into tokens."""

import re

from ontokeep.query.text import refuse_escaped
from ontokeep.query.tokens import Token
from ontokeep.query.verdict import Code, Refusal, Span

DASHES = "\u00ad\u2010\u2011\u2012\u2013\u2014\u2015\ufe58\ufe63\uff0d"
"""Neo4j takes these for the line of an arrow."""

_TOKEN = re.compile(
    rf"""\s*+(?:
      (?P<word>[^\W\d](?:[\w$]|[^\x00-\x7f\s{DASHES}])*+)
    | (?P<number>(?:\d[\d_]*+(?:\.\d[\d_]*+)?|\.\d[\d_]*+)(?:[eE][+-]\d)?\w*+)
    | (?P<comment>//[^\r\n]*+|/\*.*?\*/)
    | (?P<string>'(?:[^'\\]++|\\.)*+'|"(?:[^"\\]++|\\.)*+")
    | (?P<quoted>(?:`[^`]*+`)++)
    | (?P<unclosed>['"`]|/\*)
    | (?P<symbol>\.\.|::|<>|!=|<=|>=|=~|\|\||[-+*/%^=<>()\[\]{{}},.:;|&!${DASHES}])
    | (?P<stray>.)
    | \Z
    )""",
    re.VERBOSE | re.DOTALL,
)
_BAD_ESCAPE = re.compile(r"(?<!\\)(?:\\\\)*+\\u(?![0-9a-fA-F]{4})")
_UNICODE_ESCAPE = re.compile(r"\\u([0-9a-fA-F]{4})")
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|[tbnrf'\"\\])")
_CONTROLS = {"t": "\t", "b": "\b", "n": "\n", "r": "\r", "f": "\f"}
_UNCLOSED = {"`": "quoted name", "/*": "comment"}


def tokenize(text: str) -> list[Token]:
    tokens = []
    for found in _TOKEN.finditer(text):
        kind = found.lastgroup
        if kind is None:
            break
        source, end = found[kind], found.end()
        start, key = end - len(source), ""
        if kind == "symbol":
            key = source
        elif kind == "word":
            if source.isascii():
                key = source.upper()
            elif not source.replace("$", "_").isidentifier():
                raise Refusal(Code.SYNTAX, "A name with such characters needs backticks.", Span(start, end))
        elif kind == "unclosed":
            raise Refusal(Code.SYNTAX, f"This {_UNCLOSED.get(source, 'string')} is never closed.", Span(start, end))
        elif kind == "stray":
            raise Refusal(Code.SYNTAX, f"Cypher has no use for the character {source!r} here.", Span(start, end))
        elif "\\" in source:
            if _BAD_ESCAPE.search(source):
                raise Refusal(Code.SYNTAX, "Four hexadecimal digits must follow \\u.", Span(start, end))
            refuse_escaped("\r\n*/\\" if kind == "comment" else source[0] + "\\", source, start)
        if kind != "comment":
            tokens.append(Token(kind, source, key, start, end))
    return tokens


def name_of(token: Token) -> str:
    if token.kind == "word":
        return token.text
    return _UNICODE_ESCAPE.sub(lambda found: chr(int(found[1], 16)), token.text[1:-1].replace("``", "`"))


def string_of(token: Token) -> str:
    def unescaped(found: re.Match[str]) -> str:
        return chr(int(found[1][1:], 16)) if len(found[1]) > 1 else _CONTROLS.get(found[1], found[1])

    return _ESCAPE.sub(unescaped, token.text[1:-1])


def quoted(name: str, *, always: bool = False) -> str:
    """A name as a query writes it."""
    return name if name.isidentifier() and not always else "`" + name.replace("`", "``") + "`"
