"""Writes RDF/XML. pyoxigraph's writer checks neither names nor characters, and so gives files that are no XML."""

import re
from collections.abc import Iterable
from functools import cache
from itertools import groupby
from typing import IO

from pyoxigraph import Literal, NamedNode, Quad

from ontokeep.converters.vocabulary import NAMESPACES, expand
from ontokeep.targets.xml_text import attribute, content

_STRING = expand("xsd:string")
_SAME = NamedNode(expand("owl:equivalentProperty"))
_ESCAPE = re.compile(r"%[0-9A-Fa-f]{2}")
_LETTERS = "A-Za-z_À-ÖØ-öø-ÿΑ-ΡΣ-Ωα-ωА-яぁ-ゔァ-ヺ一-龥가-힣"
"""Those that every edition of XML 1.0 allows in a name."""
_LAST_NAME = re.compile(rf"[{_LETTERS}][{_LETTERS}0-9.-]*$")


def write(quads: Iterable[Quad], stream: IO[bytes]) -> None:
    """A predicate must end in an XML name. One that does not gains `_xml`, and is declared equivalent."""
    stream.write(f'<?xml version="1.0" encoding="utf-8"?>\n<rdf:RDF xmlns:rdf="{NAMESPACES["rdf"]}">\n'.encode())
    renamed = {iri: own for iri in sorted(_write(quads, stream)) if (own := "".join(_split(iri))) != iri}
    _write((Quad(NamedNode(own), _SAME, NamedNode(iri)) for iri, own in renamed.items()), stream)
    stream.write(b"</rdf:RDF>\n")


def _write(quads: Iterable[Quad], stream: IO[bytes]) -> set[str]:
    """Returns the predicates."""
    predicates = set()
    for subject, said in groupby(quads, lambda quad: quad.subject):
        lines = [f"  <rdf:Description rdf:about={_iri(subject)}>"]
        for quad in said:
            predicates.add(quad.predicate.value)
            lines.append(f"    {_element(quad.predicate.value, quad.object)}")
        stream.write("\n".join((*lines, "  </rdf:Description>\n")).encode())
    return predicates


def _element(predicate: str, value: object) -> str:
    namespace, name = _split(predicate)
    start = f"<p:{name} xmlns:p={attribute(namespace)}"
    if not isinstance(value, Literal):
        return f"{start} rdf:resource={_iri(value)}/>"
    datatype = "" if value.datatype.value == _STRING else f" rdf:datatype={_iri(value.datatype)}"
    return f"{start}{datatype}>{content(value.value)}</p:{name}>"


def _iri(term: object) -> str:
    assert isinstance(term, NamedNode), "the graph has no blank nodes"
    return attribute(term.value)


@cache
def _split(iri: str) -> tuple[str, str]:
    """A namespace and a name. The cut is never inside an escape such as `%2C`."""
    found = _LAST_NAME.search(_ESCAPE.sub("%%%", iri))
    return (iri[: found.start()], found[0]) if found else (iri, "_xml")
