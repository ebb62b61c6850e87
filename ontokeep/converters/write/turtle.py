"""Writes Turtle in the order given, so that the same ontology is always the same text, and gives elements IRIs."""

import json
import math
import re
from collections.abc import Iterable, Mapping
from typing import TypeAlias
from urllib.parse import quote

from ontokeep.converters.vocabulary import MINTED, NAMESPACES, RESERVED, SCHEMA_ORG_DATATYPES, Text, compact, local_name
from ontokeep.model.ontology import ROOT, Datatype, Element, Ontology, Property, Scalar
from ontokeep.model.taxonomy import PHRASE, Taxonomy

Value: TypeAlias = "str | Text | Said | tuple[Value, ...]"
"""A term, a literal, a blank node or a list."""
Said: TypeAlias = list[tuple[str, Value]]
"""The predicates and values of one subject."""

XSD: dict[Datatype, str] = {
    "string": "xsd:string", "integer": "xsd:integer", "float": "xsd:double", "boolean": "xsd:boolean",
    "date": "xsd:date", "datetime": "xsd:dateTime", "time": "xsd:time", "duration": "xsd:duration", "uri": "xsd:anyURI",
}  # fmt: skip
TRUE, ONE = Text("true", "", "xsd:boolean"), Text("1", "", "xsd:integer")
_IRI = re.compile(r"""(https?://|urn:|tag:)[^\s\x00-\x20<>"{}|^`\\]+""")
_LANGUAGE = re.compile(r"[a-zA-Z]{1,8}(-[a-zA-Z0-9]{1,8})*")
_PREFIXED = re.compile(r"(\w*):[A-Za-z_][A-Za-z0-9_]*")


def is_iri(text: str | None) -> bool:
    return bool(text and _IRI.fullmatch(text) and not text.startswith("urn:ontokeep:"))


class Iris:
    """One term for each type, relation and property name: its own IRI where that is usable, else a minted one."""

    def __init__(self, ontology: Ontology) -> None:
        self._taken = {compact(ontology.iri or "")}
        self.types = {ROOT: "owl:Thing"} | {t.name: self._claim(t.name, t) for t in ontology.types if t.name != ROOT}
        self.relations = {relation.name: self._claim(relation.name, relation) for relation in ontology.relations}
        self.properties: dict[str, str] = {}
        for owner in (*ontology.types, *ontology.relations):
            for own in owner.properties:
                if own.name not in self.properties:
                    self.properties[own.name] = self._claim(own.name, own)
        self.properties[PHRASE] = self.properties.get(PHRASE) or self._claim(PHRASE)

    def type(self, name: str) -> str:
        """The term of a type, even one that the ontology uses without defining."""
        return self.types.get(name) or self.types.setdefault(name, self._claim(name))

    def relation(self, name: str) -> str:
        return self.relations.get(name) or self.relations.setdefault(name, self._claim(name))

    def _claim(self, name: str, element: Element | None = None) -> str:
        term = compact(element.iri) if element and element.iri and is_iri(element.iri) else None
        if term is None or term in self._taken or term.startswith(RESERVED) or term in SCHEMA_ORG_DATATYPES:
            term = MINTED + quote(name, safe="")
            while term in self._taken:
                term += "_"
        self._taken.add(term)
        return term


def named(term: str, name: str) -> Said:
    """The element's name, where its IRI does not end in it."""
    return [] if local_name(term) == name else [("ok:name", Text(name))]


def texts(predicate: str, main: str | None, by_language: Mapping[str, str]) -> Said:
    tagged = [Text(text, language) for language, text in by_language.items() if _LANGUAGE.fullmatch(language)]
    plain = [Text(main)] if main and main not in (text.value for text in tagged) else []
    return [(predicate, text) for text in plain + tagged]


def number(count: int) -> Text:
    return Text(str(count), "", "xsd:integer")


def literal(value: Scalar, own: Property) -> Text:
    if isinstance(value, bool):
        return Text(str(value).lower(), "", "xsd:boolean")
    if isinstance(value, float):
        return Text(
            repr(value) if math.isfinite(value) else repr(value).upper().replace("NAN", "NaN"), "", "xsd:double"
        )
    if isinstance(value, int):
        return Text(str(value), "", "xsd:integer")
    return Text(value, "", XSD[own.datatype] if own.datatype in ("date", "datetime", "time", "duration", "uri") else "")


def ends_by_start(taxonomy: Taxonomy, pairs: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    """What a relation may reach from each start. A rule on a type binds its subtypes too, so their ends count."""
    stated: dict[str, list[str]] = {}
    for start, end in pairs:
        stated.setdefault(start, []).append(end)
    return {
        start: sorted({
            end for other, ends in stated.items() if taxonomy.is_a(start, other) or taxonomy.is_a(other, start)
            for end in ends
        })
        for start in stated
    }  # fmt: skip


def document(subjects: Iterable[tuple[str, Said]], prefixes: Iterable[str]) -> str:
    declared = {"": MINTED} | {prefix: NAMESPACES[prefix] for prefix in prefixes}

    def term(name: str) -> str:
        short = name.replace(MINTED, ":", 1) if name.startswith(MINTED) else name
        if (parts := _PREFIXED.fullmatch(short)) and parts[1] in declared:
            return short
        prefix, _, rest = name.partition(":")
        return f"<{NAMESPACES[prefix] + rest if prefix in NAMESPACES else name}>"

    def value(node: Value) -> str:
        if isinstance(node, str):
            return term(node)
        if isinstance(node, Text):
            if node.datatype in ("xsd:integer", "xsd:boolean"):
                return node.value
            suffix = f"@{node.language}" if node.language else f"^^{term(node.datatype)}" if node.datatype else ""
            return json.dumps(node.value, ensure_ascii=False) + suffix  # JSON's escapes are Turtle's too
        return f"[ {statements(node, ' ; ')} ]" if isinstance(node, list) else f"( {' '.join(map(value, node))} )"

    def statements(said: Said, separator: str) -> str:
        return separator.join(f"{'a' if verb == 'rdf:type' else term(verb)} {value(node)}" for verb, node in said)

    head = "".join(f"@prefix {prefix}: <{namespace}> .\n" for prefix, namespace in declared.items())
    indented = " ;\n    "
    return head + "".join(f"\n{term(subject)} {statements(said, indented)} .\n" for subject, said in subjects if said)
