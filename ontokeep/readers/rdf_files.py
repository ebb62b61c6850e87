"""Parses RDF in the syntax that its content shows. Nothing is fetched: pyoxigraph has no way to."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ontokeep.readers import json_files, xml_files
from ontokeep.readers.drafts import Place, Reading
from ontokeep.readers.files import DEEPEST_NESTING, InputFile
from ontokeep.readers.values import TooDeepError, UnreadableError, plain

if TYPE_CHECKING:
    from pyoxigraph import Quad

BASE = "https://ontokeep.invalid/"
"""What relative IRIs are resolved against. A file's own address would differ from one computer to the next."""

_DIRECTIVE = re.compile(r"(@prefix|prefix)\s+[\w.-]*:\s*<|(@base|base)\s*<|@?version\s+[\"']", re.IGNORECASE)
_STATEMENT = re.compile(r"(<[^<>\s]*>|_:\S+|\[\s*\])\s*(<[^<>\s]*[:#/][^<>\s]*>|a\s|\{)|graph\s+<", re.IGNORECASE)
_ONE_A_LINE = re.compile(r"(<[^<>\s]*>|_:\S+)\s*<[^<>\s]*>.*\.\s*(#.*)?")
_TOKEN = re.compile(
    r'"""(?:[^"\\]|\\.|"(?!""))*+"""|"(?:[^"\\\n]|\\.)*+"|' r"'(?:[^'\\\n]|\\.)*+'|<<|>>|<[^<>\s]*+>|#.*|\\.|[\[\]()]"
)


def syntax_of(file: InputFile) -> str:
    """`xml`, `json-ld` or `text`; empty for a file that is not RDF."""
    first = next(_statements(file), "")
    if _DIRECTIVE.match(first) or _STATEMENT.match(" ".join(_statements(file))):
        return "text"
    if xml_files.root_tag(file):
        return "xml" if "/1999/02/22-rdf-syntax-ns#" in file.head() and xml_files.root_tag(file) != "html" else ""
    is_json_ld = any(sample.keys() & {"@context", "@graph", "@id"} for sample in json_files.samples(file))
    return "json-ld" if is_json_ld else ""


def quads(file: InputFile, reading: Reading) -> list["Quad"]:
    from pyoxigraph import RdfFormat, parse

    syntax = syntax_of(file) or "text"
    _check_limits(file, syntax, reading)
    # TriG includes Turtle and N-Triples.
    form = {"xml": RdfFormat.RDF_XML, "json-ld": RdfFormat.JSON_LD, "text": RdfFormat.TRIG}[syntax]
    try:
        return list(parse(file.text(), form, base_iri=BASE, lenient=True))
    except SyntaxError as error:
        lines = list(_statements(file))[:20]
        if syntax == "text" and 2 * sum(bool(_ONE_A_LINE.fullmatch(line)) for line in lines) >= len(lines) > 0:
            return list(_line_by_line(file, reading))
        if "LoadDocumentCallback" in error.msg or "remote context" in error.msg:
            cause = "the JSON-LD context is in another document, which is never fetched"
            raise file.error(cause, remedy="Put the context in the file.") from None
        if "unexpected end" in error.msg.casefold():
            raise file.cut_off(error.lineno) from None
        raise file.error(f"not valid RDF: {_complaint(error)}", error.lineno) from None


def _line_by_line(file: InputFile, reading: Reading) -> Iterator["Quad"]:
    """N-Quads and N-Triples, where a bad line spoils only itself."""
    from pyoxigraph import RdfFormat, parse

    for number, line in file.lines():
        try:
            yield from list(parse(line, RdfFormat.N_QUADS, lenient=True))
        except SyntaxError as error:
            if not line.endswith(("\n", ".")):
                raise file.cut_off(number) from None
            reading.refuse(Place(file, number), line, UnreadableError(f"not a valid statement: {_complaint(error)}"))


def _check_limits(file: InputFile, syntax: str, reading: Reading) -> None:
    if syntax == "xml":
        xml_files.Walker(file).walk()
    elif syntax == "json-ld":
        for place, value in json_files.objects(file, reading):
            try:
                plain(value)
            except TooDeepError:
                raise file.too_deep(place.line) from None
    else:
        depth, text = 0, file.text()
        for token in _TOKEN.finditer(text) if sum(map(text.count, ("[", "(", "<<"))) > DEEPEST_NESTING else ():
            depth += (token[0] in ("[", "(", "<<")) - (token[0] in ("]", ")", ">>"))
            if depth > DEEPEST_NESTING:
                raise file.too_deep(text.count("\n", 0, token.start()) + 1)


def _statements(file: InputFile) -> Iterator[str]:
    lines = (line.strip() for line in file.head().split("\n"))
    return (line for line in lines if line and not line.startswith("#"))


def _complaint(error: SyntaxError) -> str:
    return re.sub(r"^Parser error [^:]*: ", "", error.msg)[:200]
