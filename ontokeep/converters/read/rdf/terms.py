"""What the RDF languages share: which terms are classes and datatypes, their names, and their texts."""

import re
from collections import Counter
from collections.abc import Iterable

from ontokeep.converters.datatypes import datatype_named
from ontokeep.converters.draft import Draft, Fields
from ontokeep.converters.read.rdf.graph import Node, Triples, is_blank
from ontokeep.converters.vocabulary import MINTED, RESERVED, SCHEMA_ORG_DATATYPES, Text, expand, local_name, split
from ontokeep.model.iris import qualified
from ontokeep.model.ontology import ROOT, Datatype, Scalar

_LABELS = ("skos:prefLabel", "rdfs:label", "sh:name", "dct:title", "dc:title")
_ALIASES = ("skos:altLabel", "skos:hiddenLabel", "oio:hasExactSynonym", "obo:IAO_0000118")
_RELATED = ("oio:hasRelatedSynonym", "oio:hasBroadSynonym", "oio:hasNarrowSynonym", "oio:hasSynonym")
_EQUIVALENTS = ("owl:equivalentClass", "owl:equivalentProperty", "skos:exactMatch")
_DESCRIPTIONS = (
    "skos:definition", "obo:IAO_0000115", "oio:hasDefinition", "rdfs:comment", "sh:description", "dct:description",
    "dc:description", "dct:abstract", "skos:scopeNote",
)  # fmt: skip
_ROOTS = ("owl:Thing", "rdfs:Resource")
_LITERALS = ("rdfs:Literal", "rdf:langString", "rdf:PlainLiteral", "rdf:XMLLiteral", "rdf:HTML", "rdf:JSON", "owl:real",
             "owl:rational")  # fmt: skip


def own_name(graph: Triples, term: str) -> str:
    return next((text.value for text in graph.texts(term, "ok:name") if text.value), None) or local_name(term)


class Terms:
    def __init__(self, graph: Triples, draft: Draft) -> None:
        self.graph, self.draft = graph, draft
        self._datatypes: dict[str, Datatype | None] = {}
        declared = graph.instances("owl:Class", "rdfs:Class", "owl:DeprecatedClass") + graph.subjects("rdfs:subClassOf")
        declared += graph.subjects("owl:equivalentClass")
        self.classes = sorted({term for term in declared if not is_blank(term) and self.datatype(term) is None})
        self.type_names: dict[str, str] = dict.fromkeys(_ROOTS, ROOT)
        self.relation_names: dict[str, str] = {}
        self.places: dict[str, str] = {}
        """Where to report what is left unread of each subject that became an element."""
        self._taken_types: set[str] = set()
        self._taken_relations: set[str] = set()

    def name_types(self, others: Iterable[str]) -> None:
        for term in self.by_precedence([*self.classes, *others]):
            self.type_name(term)

    def by_precedence(self, terms: Iterable[str]) -> list[str]:
        """The terms with those of the main namespace first, since the first to ask for a local name keeps it."""
        spaces = {term: split(term)[0] for term in terms}
        sizes = Counter(spaces.values())
        own = {header.rstrip("#/") for header in self.graph.headers}
        ranks = {space: (space.rstrip("#/") not in own, -size) for space, size in sizes.items()}
        return sorted(spaces, key=lambda term: (not self.graph.has(term, "ok:name"), ranks[spaces[term]], term))

    def type_name(self, term: str) -> str:
        if term not in self.type_names:
            is_root = self.own_name(term) == ROOT
            self.type_names[term] = ROOT if is_root else self.free_name(term, self._taken_types)
        return self.type_names[term]

    def relation_name(self, term: str) -> str:
        if term not in self.relation_names:
            self.relation_names[term] = self.free_name(term, self._taken_relations)
        return self.relation_names[term]

    def own_name(self, term: str) -> str:
        return own_name(self.graph, term)

    def free_name(self, term: str, taken: set[str]) -> str:
        """The term's local name, with its namespace's prefix in front where another term has that name."""
        name = self.own_name(term)
        if term not in self.graph.statements and (word := re.sub(r"-[0-9]+$", "", name)) in taken:
            name = word  # a class that is only cited, with a number for its sense, such as WordNet's `Agent-3`
        if name in taken:
            iri = expand(term)
            name = qualified(name, iri, taken, self.graph.prefixes.get(split(iri)[0], ""))
        taken.add(name)
        return name

    def add_type(self, term: str) -> str:
        """Adds a class with its texts, unless it is there, and gives its name."""
        name = self.type_name(term)
        if term not in self.places:
            self.draft.add_type(name, **self.described(term, name))
        return name

    def datatype(self, term: str) -> Datatype | None:
        """The COM's datatype for a term, or None when the term is no datatype."""
        if term not in self._datatypes:
            self._datatypes[term] = None  # ends a cycle
            self._datatypes[term] = self._find_datatype(term)
        return self._datatypes[term]

    def _find_datatype(self, term: str) -> Datatype | None:
        if term.startswith("xsd:") or term in _LITERALS or term in SCHEMA_ORG_DATATYPES:
            return datatype_named(local_name(term)) or "any"
        graph = self.graph
        if graph.is_a(term, "rdfs:Datatype", "owl:DataRange") or graph.has(term, "owl:onDatatype"):
            bases = graph.peek(term, "owl:onDatatype", "owl:equivalentClass", "rdfs:subClassOf")
            return next(filter(None, map(self.datatype, bases)), "any")
        if term.startswith(("schema:", "sdo:")):
            base = next(filter(None, map(self.datatype, graph.peek(term, "rdfs:subClassOf"))), None)
            if base or graph.is_a(term, "schema:DataType", "sdo:DataType"):
                return datatype_named(local_name(term)) or base or "string"
        return None

    def scalar(self, node: Node) -> Scalar:
        """A member of a value set."""
        if not isinstance(node, Text):
            return expand(node)
        datatype = self.datatype(node.datatype) if node.datatype else None
        try:
            if datatype == "boolean":
                return node.value in ("true", "1")
            return (
                int(node.value) if datatype == "integer" else float(node.value) if datatype == "float" else node.value
            )
        except ValueError:
            return node.value

    def described(self, term: str, place: str) -> Fields:
        """The fields that any element has."""
        self.places.setdefault(term, place)
        fields = self.texts(term)
        if not (is_blank(term) or term.startswith((MINTED, "file:")) or term in _ROOTS):
            fields["iri"] = expand(term)
        same = [each for each in self.graph.peek(term, *_EQUIVALENTS) if not is_blank(each) and each != term]
        if same:
            self.graph.take(term, *_EQUIVALENTS)
            fields["equivalent_to"] = [self._reference(each) for each in sorted(same)]
        fields["deprecated"] = (
            self.graph.flag(term, "owl:deprecated")
            or self.graph.is_a(term, "owl:DeprecatedClass", "owl:DeprecatedProperty")
            or self.graph.has(term, "schema:supersededBy", "sdo:supersededBy")
        )
        return fields

    def _reference(self, term: str) -> str:
        return self.own_name(term) if term.startswith((MINTED, "file:")) else expand(term)

    def texts(self, term: str) -> Fields:
        """Labels and descriptions by language. A second label in a language is an alias; descriptions are joined."""
        graph = self.graph
        labels: dict[str, str] = {}
        aliases = [text.value for text in self._obo_texts(term, _ALIASES) + self._long_labels(term, "skosxl:altLabel")]
        for text in self._long_labels(term, "skosxl:prefLabel") + graph.texts(term, *_LABELS):
            if labels.setdefault(text.language, text.value) != text.value:
                aliases.append(text.value)
        paragraphs: dict[str, dict[str, None]] = {}
        for text in self._obo_texts(term, _DESCRIPTIONS):
            paragraphs.setdefault(text.language, {})[text.value] = None
        descriptions = {language: "\n\n".join(each) for language, each in paragraphs.items()}
        others = {"aliases": aliases, "related_names": [text.value for text in self._obo_texts(term, _RELATED)]}
        return others | _by_language("label", labels) | _by_language("description", descriptions)

    def _obo_texts(self, term: str, predicates: tuple[str, ...]) -> list[Text]:
        """Older OBO files give a synonym or a definition as a node with a label."""
        if not self.graph.has(term, *predicates):
            return []
        nodes = sorted(self.graph.peek(term, *predicates))
        self.places.update(dict.fromkeys(nodes, local_name(term)))
        labels = sorted(text for node in nodes for text in self.graph.texts(node, "rdfs:label"))
        return self.graph.texts(term, *predicates) + labels

    def _long_labels(self, term: str, predicate: str) -> list[Text]:
        return [
            text for node in self.graph.nodes(term, predicate) for text in self.graph.texts(node, "skosxl:literalForm")
        ]

    def describe_ontology(self) -> None:
        for header in self.graph.headers[:1]:
            fields = self.described(header, "the ontology")
            self.draft.describe(name=fields["label"], description=fields["description"], iri=fields.get("iri"))
            if len(fields["labels"]) > 1 or len(fields["descriptions"]) > 1:
                self.draft.lose("the ontology", "its own title and description are kept in one language")

    def short(self, term: str) -> str:
        namespace, name = split(term)
        return f"{self.graph.prefixes[namespace]}:{name}" if self.graph.prefixes.get(namespace) else term

    def report_unread(self) -> None:
        """Makes a loss of every statement that no reader took."""
        graph = self.graph
        graph.take_everywhere("ok:exact", "ok:position", "ok:undefined", "ok:name")
        used = {node for said in graph.statements.values() for values in said.values() for node in values}
        for subject in graph.statements:
            unread = list(graph.unread(subject))
            if subject in self.places:
                for predicate in unread:
                    self.draft.lose(self.places[subject], f"{self.short(predicate)} has no place in the COM")
            elif is_blank(subject):
                # One that another statement uses is reported with that statement.
                if unread and subject not in used:
                    about = sorted(n for n in graph.peek(subject, "owl:annotatedSource", *unread) if not is_blank(n))
                    sources = graph.peek(subject, "owl:annotatedSource") or about or ["a blank node"]
                    place = "a blank node" if is_blank(sources[0]) else local_name(sources[0])
                    self.draft.lose(place, "an anonymous axiom or annotation has no place in the COM")
            elif not subject.startswith(RESERVED) and (unread or self._kind(subject) == "an individual"):
                self.draft.lose(local_name(subject), f"{self._kind(subject)} has no place in the COM")

    def _kind(self, subject: str) -> str:
        if self.datatype(subject):
            return "the definition of a datatype"
        if self.graph.is_a(subject, "owl:AnnotationProperty"):
            return "an annotation property"
        if self.graph.is_a(subject, "owl:Ontology", "skos:ConceptScheme"):
            return "the header of a further ontology or scheme"
        is_individual = any(not kind.startswith("sh:") for kind in self.graph.peek(subject, "rdf:type"))
        if not is_individual and any(each.startswith("sh:") for each in self.graph.statements[subject]):
            return "a shape that targets no class"
        return "an individual" if is_individual else "a statement about a term defined elsewhere"


def _by_language(field: str, texts: dict[str, str]) -> Fields:
    """The text with no language, else the English one, else the first; and all those that have a language."""
    main = min(
        texts, key=lambda language: (language != "", language.split("-")[0].lower() != "en", language), default=""
    )
    return {field: texts.get(main), f"{field}s": {language: texts[language] for language in sorted(texts) if language}}
