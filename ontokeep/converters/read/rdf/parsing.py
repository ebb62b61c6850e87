"""Parses one RDF file with a parser that is given no chance to open a URL or expand an entity without bound."""

import logging
import re
import warnings
from typing import Any
from xml.parsers import expat
from xml.sax import SAXParseException

import pyoxigraph
import rdflib
from rdflib.exceptions import ParserError
from rdflib.plugins.parsers.jsonld import to_rdf
from rdflib.store import Store

from ontokeep.converters.detection import XML
from ontokeep.converters.draft import Draft
from ontokeep.converters.read.rdf.graph import Node, Triples
from ontokeep.converters.source import DATA_SUFFIXES, Source
from ontokeep.converters.vocabulary import NAMESPACES, Text, compact
from ontokeep.model.errors import InputError

LONGEST_ENTITY = 4096
_SCHEMA_ORG_CONTEXT = {"@vocab": NAMESPACES["sdo"], "schema": NAMESPACES["sdo"]} | {
    prefix: NAMESPACES[prefix] for prefix in ("rdf", "rdfs", "owl", "xsd", "skos")
}

# rdflib logs a traceback for each ill-formed date or IRI, neither of which stops a schema from being read.
logging.getLogger("rdflib").addHandler(logging.NullHandler())


class _Sink(Store):
    """Takes triples straight from a parser, which spares rdflib's own three indexes."""

    def __init__(self, file: str) -> None:
        super().__init__()
        self.found, self._file = Triples(), file
        self._blanks: dict[str, str] = {}

    def add(self, triple: Any, context: Any, quoted: bool = False) -> None:
        subject, predicate, value = triple
        self.found.add(self._resource(subject), self._resource(predicate), self._node(value))

    def bind(self, prefix: str, namespace: rdflib.URIRef, override: bool = True) -> None:
        self.found.prefixes.setdefault(str(namespace), prefix)

    def blank(self, label: str) -> str:
        """A parser's ids for blank nodes are random, and these are the same on every run."""
        return self._blanks.setdefault(label, f"_:{self._file}#{len(self._blanks):09}")

    def _resource(self, term: Any) -> str:
        return self.blank(str(term)) if type(term) is rdflib.BNode else compact(str(term))

    def _node(self, term: Any) -> Node:
        if type(term) is rdflib.Literal:
            return Text(str(term), term.language or "", self._resource(term.datatype) if term.datatype else "")
        return self._resource(term)


def parse(source: Source, draft: Draft) -> Triples:
    sink = _Sink(source.name)
    graph = rdflib.Graph(sink, bind_namespaces="none")
    base = source.path.resolve().as_uri() if source.path else "file:///stdin"
    with warnings.catch_warnings(action="ignore"):
        if source.is_json:
            to_rdf(_offline(source.data, source, draft), graph, base)
        elif XML.match(source.text):
            _parse_xml(source, graph, base)
        else:
            _parse_turtle(source, sink, base)
    return sink.found


def _parse_turtle(source: Source, sink: _Sink, base: str) -> None:
    """N-Triples is Turtle too. rdflib cannot say on which line a text is broken, so Oxigraph reads it."""

    def node(term: Any) -> Any:
        if isinstance(term, pyoxigraph.Literal):
            datatype = compact(term.datatype.value)
            return Text(
                term.value,
                _usual_case(term.language or ""),
                "" if term.language or datatype == "xsd:string" else datatype,
            )
        return compact(term.value) if isinstance(term, pyoxigraph.NamedNode) else sink.blank(str(term))

    try:
        triples = pyoxigraph.parse(source.text, pyoxigraph.RdfFormat.TURTLE, base_iri=base, lenient=True)
        for triple in triples:
            sink.found.add(node(triple.subject), node(triple.predicate), node(triple.object))
    except SyntaxError as error:
        cause = error.msg.partition(": ")[2] or error.msg
        raise InputError(f"broken Turtle: {cause}", file=source.name, line=error.lineno) from None
    sink.found.prefixes = {namespace: prefix for prefix, namespace in sorted(triples.prefixes.items())}


def _usual_case(language: str) -> str:
    """Oxigraph gives a tag in lower case, and people write `en-GB` and `zh-Hans`."""
    return re.sub(
        r"-(\w\w|[a-z]{4})\b", lambda part: part[0].upper() if len(part[1]) == 2 else part[0].title(), language
    )


def _parse_xml(source: Source, graph: rdflib.Graph, base: str) -> None:
    text = re.sub(r"^\s*<\?xml\s[^>\n]*\?>", "", source.text)  # it is decoded already, whatever it declares
    try:
        _check_xml(text, source.name)
        graph.parse(data=text.encode(), format="xml", publicID=base)
    except expat.ExpatError as error:
        cause = f"broken XML: {expat.ErrorString(error.code)}"
        raise InputError(cause, file=source.name, line=error.lineno, column=error.offset + 1) from None
    except SAXParseException as error:
        raise InputError(f"broken XML: {error.getMessage()}", file=source.name, line=error.getLineNumber()) from None
    except ParserError as error:
        place = re.search(r":(\d+):\d+: (.*)", str(error), re.DOTALL)
        line, cause = (int(place[1]), place[2]) if place else (None, str(error))
        raise InputError(f"broken RDF/XML: {cause}", file=source.name, line=line) from None


def _check_xml(text: str, file: str) -> None:
    """Lets through the short internal entities that ontologies use for namespaces, and no others."""
    parser = expat.ParserCreate()
    lengths: dict[str, int] = {}

    def refuse(cause: str, remedy: str = "") -> None:
        raise InputError(cause, file=file, line=parser.CurrentLineNumber, remedy=remedy)

    def on_entity(name: str, is_parameter: bool, value: str | None, *_: Any) -> None:
        if value is None or is_parameter:
            refuse(f"the XML entity '{name}' is external or a parameter, and those are never expanded")
            return
        inner = [each for each in re.findall(r"&([^#;\s]+);", value) if each not in ("amp", "lt", "gt", "quot", "apos")]
        if not lengths.keys() >= set(inner):
            refuse(f"the XML entity '{name}' uses one that is not declared before it")
        lengths[name] = len(value) + sum(lengths[each] for each in inner)
        if lengths[name] > LONGEST_ENTITY:
            refuse(f"the XML entity '{name}' expands to over {LONGEST_ENTITY} characters")

    def on_root(name: str, attributes: dict[str, str]) -> None:
        parser.StartElementHandler = None
        if name.rpartition(":")[2] == "Ontology" and not any(key.endswith(":about") for key in attributes):
            refuse("this is OWL/XML, which is not RDF", "Save it as RDF/XML or Turtle.")

    parser.EntityDeclHandler, parser.StartElementHandler = on_entity, on_root
    parser.Parse(text, True)


def _offline(value: Any, source: Source, draft: Draft, in_context: bool = False, seen: tuple[str, ...] = ()) -> Any:
    """JSON-LD with each context given by address replaced by its local file's, or left out and reported."""
    if isinstance(value, list):
        members = [_offline(member, source, draft, in_context, seen) for member in value]
        return [part for each in members for part in (each if in_context and isinstance(each, list) else [each])]
    if isinstance(value, dict):
        if "@import" in value:
            draft.lose(str(value["@import"]), "an imported JSON-LD context is never fetched")
        return {
            key: _offline(inner, source, draft, key == "@context", seen)
            for key, inner in value.items()
            if key != "@import"
        }
    if not (in_context and isinstance(value, str)):
        return value
    if re.fullmatch(r"https?://schema\.org/?", value):
        return _SCHEMA_ORG_CONTEXT
    if value not in seen and (path := source.neighbour(value, (".jsonld", *DATA_SUFFIXES))):
        local = Source.from_path(path)
        return _offline(local.data.get("@context", {}), local, draft, True, (*seen, value))
    draft.lose(value, "a remote JSON-LD context is never fetched, so the terms that it defines are not read")
    return {}
