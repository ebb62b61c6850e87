"""OWL, RDFS and schema.org: classes are types, and a property is a relation or a property according to its range."""

from collections import defaultdict
from itertools import combinations, product

from ontokeep.converters.datatypes import FOREIGN_DATATYPE, SEVERAL_DATATYPES, common_datatype
from ontokeep.converters.draft import Fields
from ontokeep.converters.read.rdf import limits
from ontokeep.converters.read.rdf.graph import is_blank
from ontokeep.converters.read.rdf.terms import Terms
from ontokeep.converters.vocabulary import RESERVED, Text, local_name
from ontokeep.model.ontology import ROOT

_DOMAINS = ("rdfs:domain", "schema:domainIncludes", "sdo:domainIncludes", "http://purl.org/dc/dcam/domainIncludes")
_RANGES = ("rdfs:range", "schema:rangeIncludes", "sdo:rangeIncludes", "http://purl.org/dc/dcam/rangeIncludes")
_INVERSES = ("owl:inverseOf", "schema:inverseOf", "sdo:inverseOf")
_UNCARRIED_TRAITS = ("Asymmetric", "Reflexive", "InverseFunctional")
_OBJECT_KINDS = (
    "owl:ObjectProperty",
    "owl:SymmetricProperty",
    "owl:TransitiveProperty",
    "owl:AsymmetricProperty",
    "owl:IrreflexiveProperty",
)
_OTHER_KINDS = ("rdf:Property", "owl:DatatypeProperty", "owl:FunctionalProperty", "owl:InverseFunctionalProperty")
_EXACTLY = ("owl:cardinality", "owl:qualifiedCardinality")


def add(terms: Terms) -> None:
    _Reader(terms).read()


class _Reader:
    def __init__(self, terms: Terms) -> None:
        self.terms, self.graph, self.draft = terms, terms.graph, terms.draft
        self.inverses: dict[str, list[str]] = defaultdict(list)
        self.relations: dict[str, Fields] = {}
        self.attributes: dict[str, Fields] = {}
        """What each data property says for whichever type has it."""
        self.narrowed: dict[tuple[str, str], Fields] = defaultdict(dict)
        """What a type, by name, says of a data property, where it says more."""
        self._taken: set[str] = set()

    def read(self) -> None:
        graph, terms = self.graph, self.terms
        for term in graph.subjects(*_INVERSES):
            for other in graph.peek(term, *_INVERSES):
                if not is_blank(term) and not is_blank(other):
                    self.inverses[term].append(other)
                    self.inverses[other].append(term)
        described = [t for t in graph.subjects(*_DOMAINS, *_RANGES) if not graph.is_a(t, "owl:AnnotationProperty")]
        declared = graph.instances(*_OBJECT_KINDS, *_OTHER_KINDS) + described + graph.subjects(*_INVERSES)
        properties = terms.by_precedence(term for term in declared if not is_blank(term))
        for term in properties:
            self._add_relation_or_attribute(term)
            for side in ("rdfs:domain", "rdfs:range"):
                if len(graph.peek(term, side)) > 1:
                    self.draft.lose(terms.places[term], f"several {side} statements mean all, and are read as any one")
        for term in self.relations:
            self._add_inverse(term)
            self._add_superproperties(term)
        for term in terms.classes:
            if terms.type_name(term) == ROOT or not term.startswith(RESERVED) or graph.has(term, "rdfs:subClassOf"):
                self._add_class(term)
        for group in graph.instances("owl:AllDisjointClasses"):
            self._add_disjoint(graph.member_nodes(group, "owl:members"))
        for term, fields in self.attributes.items():
            for relation in graph.nodes(term, "ok:qualifies"):
                self.draft.add_property(self.draft.add_relation(terms.relation_name(relation)), **fields)
            owners = self._type_names(fields["name"], self._ends(term, _DOMAINS))
            for name in owners or ([] if graph.has(term, "ok:qualifies") else [ROOT]):
                self.narrowed.setdefault((name, term), {})
        for (name, term), fields in self.narrowed.items():
            self.draft.add_property(
                self.draft.add_type(name), **self.attributes[term] | self._limit(name, term) | fields
            )

    def _limit(self, name: str, term: str) -> Fields:
        """A type's limit of one value holds for its subtypes."""
        lineage = [name]
        for each in lineage:
            if self.narrowed.get((each, term), {}).get("many") is False:
                return {"many": False}
            lineage += [parent for parent in self.draft.types.get(each, {}).get("parents", ()) if parent not in lineage]
        return {}

    def _add_relation_or_attribute(self, term: str) -> None:
        graph, terms = self.graph, self.terms
        ranges = self._ends(term, _RANGES)
        datatypes = [end for end in ranges if terms.datatype(end)]
        classes = [end for end in ranges if not terms.datatype(end)]
        is_data = graph.is_a(term, "owl:DatatypeProperty")
        is_object = graph.is_a(term, *_OBJECT_KINDS) or term in self.inverses
        is_relation = (is_object and not datatypes) or (bool(classes) and not is_data)
        if is_relation:
            name = terms.relation_name(term)
            starts, ends = self._type_names(name, self._ends(term, _DOMAINS)), self._type_names(name, classes)
            self.relations[term] = self.draft.add_relation(
                name,
                *(product(starts or [ROOT], ends or [ROOT]) if starts or ends else ()),
                single_valued=graph.is_a(term, "owl:FunctionalProperty"),
                symmetric=graph.is_a(term, "owl:SymmetricProperty"),
                transitive=graph.is_a(term, "owl:TransitiveProperty"),
                irreflexive=graph.is_a(term, "owl:IrreflexiveProperty", "owl:AsymmetricProperty"),
                acyclic=graph.flag(term, "ok:acyclic"),
                **terms.described(term, name),
            )
            for trait in _UNCARRIED_TRAITS:
                if graph.is_a(term, f"owl:{trait}Property"):
                    self.draft.lose(name, f"owl:{trait}Property has no place in the COM")
        if datatypes or is_data or not is_relation:
            name = terms.free_name(term, self._taken)
            self.attributes[term] = {
                "name": name,
                "many": not graph.is_a(term, "owl:FunctionalProperty"),
                "key": graph.is_a(term, "owl:InverseFunctionalProperty"),
                **terms.described(term, name),
                **self._data_range(name, ranges if is_data else datatypes),
            }

    def _add_inverse(self, term: str) -> None:
        name = self.relations[term]["name"]
        if any(map(is_blank, self.graph.nodes(term, *_INVERSES))):
            self.draft.lose(name, "an anonymous inverse has no place in the COM")
        if others := sorted({self.terms.relation_name(other) for other in self.inverses.get(term, ())}):
            self.draft.add_relation(name, inverse=others[0], inverse_aliases=others[1:])

    def _add_superproperties(self, term: str) -> None:
        name = self.relations[term]["name"]
        for parent in self.graph.nodes(term, "rdfs:subPropertyOf"):
            if parent in self.relations and parent != term:
                self.draft.add_relation(name, subproperty_of=[self.relations[parent]["name"]])
            elif parent not in (term, "owl:topObjectProperty"):
                self.draft.lose(name, "it is a subproperty of something that this schema does not define as a relation")

    def _ends(self, term: str, side: tuple[str, ...], seen: tuple[str, ...] = ()) -> list[str]:
        """A property's domains or ranges, unions expanded. One that has none has its inverse's or its parent's."""
        if term in seen:
            return []
        if own := self.graph.nodes(term, *side):
            return [member for end in own for member in self._alternatives(end)]
        other_side = _RANGES if side is _DOMAINS else _DOMAINS
        for inverse in sorted(self.inverses.get(term, ())):
            if ends := self.graph.nodes(inverse, *other_side):
                return [member for end in ends for member in self._alternatives(end)]
        parents = sorted(self.graph.peek(term, "rdfs:subPropertyOf"))
        return next(filter(None, (self._ends(parent, side, (*seen, term)) for parent in parents)), [])

    def _alternatives(self, node: str) -> list[str]:
        if is_blank(node) and (members := self.graph.member_nodes(node, "owl:unionOf")):
            return [leaf for member in members for leaf in self._alternatives(member)]
        return [node]

    def _type_names(self, place: str, ends: list[str]) -> list[str]:
        names = []
        for end in ends:
            if is_blank(end) or self.terms.datatype(end):
                self.draft.lose(place, "a class expression as an end is widened to a named class, or to Thing")
                named = sorted(
                    each for each in self.graph.member_nodes(end, "owl:intersectionOf") if not is_blank(each)
                )
                names.append(self.terms.add_type(named[0]) if named else ROOT)
            else:
                names.append(self.terms.add_type(end))
        return names

    def _data_range(self, place: str, ranges: list[str]) -> Fields:
        graph, terms = self.graph, self.terms
        definitions = ranges + [each for end in ranges for each in graph.peek(end, "owl:equivalentClass")]
        members = [member for end in sorted(definitions) for member in graph.members(end, "owl:oneOf")]
        found = {terms.datatype(end) or "any" for end in ranges}
        if members:
            found = {terms.datatype(m.datatype or "xsd:string") or "any" for m in members if isinstance(m, Text)}
        bounds = limits.of_datatype(terms, ranges[0], place) if len(ranges) == 1 else {}
        if len(ranges) > 1 and any(graph.has(end, "owl:withRestrictions") for end in definitions):
            self.draft.lose(place, "the limits of one datatype among several have no place in the COM")
        if not members and any(_is_foreign_datatype(terms, end) for end in ranges):
            self.draft.lose(place, FOREIGN_DATATYPE)
        datatype = common_datatype(found)
        if datatype is None and not members:
            self.draft.lose(place, SEVERAL_DATATYPES)
        return {"datatype": datatype or "any", "values": list(map(terms.scalar, members)), **bounds}

    def _add_class(self, term: str) -> None:
        graph, name = self.graph, self.terms.add_type(term)
        for parent in graph.nodes(term, "rdfs:subClassOf"):
            self._add_parent(name, parent)
        for same in filter(is_blank, graph.nodes(term, "owl:equivalentClass")):
            self.draft.lose(name, "equivalence with a class expression has no place in the COM")
            if graph.has(same, "owl:intersectionOf", "owl:onProperty"):
                self._add_parent(name, same)
        for other in graph.nodes(term, "owl:disjointWith"):
            if is_blank(other):
                self.draft.lose(name, "disjointness with a class expression has no place in the COM")
            else:
                self.draft.add_type(name, disjoint_with=[self.terms.add_type(other)])
        if parts := graph.member_nodes(term, "owl:disjointUnionOf"):
            self.draft.lose(name, "that its subtypes cover it has no place in the COM")
            for part in self._add_disjoint(parts):
                self.draft.add_type(part, parents=[name])
        for head in graph.nodes(term, "owl:hasKey"):
            keys = [key for key in graph.items(head) if isinstance(key, str) and key in self.attributes]
            if not keys or keys != graph.items(head):
                self.draft.lose(name, "a key over a relation has no place in the COM")
            elif len(keys) == 1:
                self.narrowed[name, keys[0]]["key"] = True
            else:
                self.draft.add_type(name, keys=[tuple(self.attributes[key]["name"] for key in keys)])

    def _add_disjoint(self, members: list[str]) -> list[str]:
        names = sorted({self.terms.add_type(member) for member in members if not is_blank(member)})
        if any(map(is_blank, members)):
            self.draft.lose(", ".join(names), "disjointness with a class expression has no place in the COM")
        for one, other in combinations(names, 2):
            self.draft.add_type(one, disjoint_with=[other])
        return names

    def _add_parent(self, name: str, parent: str) -> None:
        if self.graph.has(parent, "owl:onProperty") and is_blank(parent):
            self._add_restriction(name, parent)
        elif not is_blank(parent) and not self.terms.datatype(parent):
            if self.terms.type_name(parent) != name:  # every class is its own subclass
                self.draft.add_type(name, parents=[self.terms.add_type(parent)])
        elif members := self.graph.member_nodes(parent, "owl:intersectionOf"):
            for member in members:
                self._add_parent(name, member)
        else:
            self.draft.lose(name, "a datatype, union, complement or enumeration as a parent has no place in the COM")

    def _add_restriction(self, name: str, restriction: str) -> None:
        graph = self.graph
        term = next(iter(graph.nodes(restriction, "owl:onProperty")), "_:")
        place = f"{name}.{'(inverse)' if is_blank(term) else local_name(term)}"
        only = graph.has(restriction, "owl:allValuesFrom")
        fillers = graph.nodes(restriction, "owl:allValuesFrom", "owl:someValuesFrom", "owl:onClass", "owl:onDataRange")
        fillers = [member for filler in fillers for member in self._alternatives(filler)]
        if term not in self.attributes and not is_blank(term) and any(map(self.terms.datatype, fillers)):
            own = self.terms.free_name(term, self._taken)
            self.attributes[term] = {"name": own, "many": True, **self.terms.described(term, own)}
        least = graph.number(restriction, "owl:minCardinality", "owl:minQualifiedCardinality", *_EXACTLY)
        least = least or int(graph.has(restriction, "owl:someValuesFrom"))
        most = graph.number(restriction, "owl:maxCardinality", "owl:maxQualifiedCardinality", *_EXACTLY)
        if term in self.attributes and not graph.has(restriction, "owl:hasValue"):
            fields = self.narrowed[name, term]
            narrower = self._data_range(place, fillers)
            fields.update({key: value for key, value in narrower.items() if value not in ("any", [])})
            fields["required"] = fields.get("required") or least > 0
            if most == 1:
                fields["many"] = False
            elif most is not None:
                fields["max_count"] = most
            if least > 1:
                fields["min_count"] = least
            return
        is_kept = term in self.relations and self._narrow_ends(self.relations[term], name, fillers, only)
        if term in self.relations and not (only or graph.has(restriction, "owl:hasValue", "owl:hasSelf")):
            is_kept = len(fillers) < 2 and not any(map(is_blank, fillers))
            to = self.terms.add_type(fillers[0]) if fillers and is_kept else ROOT
            self.draft.add_cardinality(self.relations[term]["name"], name, least, most if is_kept else None, to)
        if not is_kept:
            self.draft.lose(place, "an owl:Restriction of this kind has no place in the COM")

    def _narrow_ends(self, relation: Fields, name: str, fillers: list[str], only: bool) -> bool:
        """Applies a restriction to a relation's pairs, and says whether that carries all of it."""
        if not fillers or any(is_blank(filler) or self.terms.datatype(filler) for filler in fillers):
            return False
        pairs = relation.setdefault("endpoints", {(ROOT, ROOT): None})
        named = dict.fromkeys((name, self.terms.add_type(filler)) for filler in fillers)
        if (ROOT, ROOT) in pairs:
            pairs.update(named)  # it stays open, and these are its known uses
        elif only and named.keys() <= pairs.keys():
            relation["endpoints"] = {pair: None for pair in pairs if pair[0] != name or pair in named}
            return True
        return False


def _is_foreign_datatype(terms: Terms, term: str) -> bool:
    return term != "rdfs:Literal" and terms.datatype(term) in (None, "any")
