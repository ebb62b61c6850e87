"""SHACL: target classes are types, and a property shape is a relation or a property according to its values."""

from collections.abc import Iterator

from ontokeep.converters.datatypes import FOREIGN_DATATYPE, SEVERAL_DATATYPES, common_datatype
from ontokeep.converters.draft import Fields
from ontokeep.converters.read.rdf import limits, own_shapes
from ontokeep.converters.read.rdf.graph import Triples, is_blank
from ontokeep.converters.read.rdf.terms import Terms
from ontokeep.converters.vocabulary import Text, local_name
from ontokeep.model.ontology import ROOT

_PRESENTATION = ("sh:order", "sh:group", "sh:ignoredProperties")
_RESOURCE_KINDS = {"sh:IRI", "sh:BlankNode", "sh:BlankNodeOrIRI"}


def node_shapes(graph: Triples) -> list[str]:
    """The shapes that stand for a type: those that target a class, and named ones that have properties."""
    found = graph.instances("sh:NodeShape") + graph.subjects("sh:targetClass", "sh:property")
    return [shape for shape in dict.fromkeys(found) if targets(graph, shape)]


def targets(graph: Triples, shape: str) -> list[str]:
    if subject := own_shapes.subject(graph, shape):
        return [subject]
    named = sorted(target for target in graph.peek(shape, "sh:targetClass") if not is_blank(target))
    if named or is_blank(shape):
        return named
    if graph.is_a(shape, "owl:Class", "rdfs:Class"):
        return [shape]
    if graph.has(shape, "sh:path") or not graph.has(shape, "sh:property"):
        return []
    if _is_about_a_predicate(graph, shape):
        return []
    return sorted(each for each in graph.peek(shape, "sh:class") if not is_blank(each)) or [shape]


def _is_about_a_predicate(graph: Triples, shape: str) -> bool:
    """Whether a shape targets the ends of a predicate and constrains no other, so that it describes no type."""
    targeted = set(graph.peek(shape, "sh:targetSubjectsOf", "sh:targetObjectsOf"))
    paths = [path for each in graph.peek(shape, "sh:property") for path in graph.peek(each, "sh:path")]
    return bool(targeted) and all(targeted.intersection([path, *graph.peek(path, "sh:inversePath")]) for path in paths)


def add(terms: Terms, shapes: list[str]) -> None:
    graph, draft = terms.graph, terms.draft
    if shapes:
        graph.take_everywhere(*_PRESENTATION)
    for shape in sorted(shapes, key=lambda each: (targets(graph, each), each)):
        graph.take(shape, "sh:targetClass")
        for target in targets(graph, shape):
            if terms.datatype(target):
                draft.lose(local_name(target), "a shape for a datatype has no place in the COM")
            elif graph.flag(shape, "sh:deactivated"):
                draft.lose(terms.add_type(target), "a deactivated shape is not read")
            else:
                _add_shape(terms, shape, terms.add_type(target))
    own_shapes.add_hierarchy(terms, shapes)
    for shape in graph.subjects("sh:targetObjectsOf"):
        if shapes and _is_about_a_predicate(graph, shape) and not graph.flag(shape, "sh:deactivated"):
            _add_keys(terms, shape)
    for shape in graph.subjects("sh:targetSubjectsOf"):
        if own_shapes.role(shape) == "relation":
            _add_relation(terms, shape)


def _add_keys(terms: Terms, shape: str) -> None:
    """A property is a key of a class when each of its values has at most one holder of that class."""
    graph, draft = terms.graph, terms.draft
    for constraint in graph.peek(shape, "sh:property"):
        paths = [each for path in graph.peek(constraint, "sh:path") for each in graph.peek(path, "sh:inversePath")]
        if len(paths) != 1 or paths[0] in terms.relation_names or graph.number(constraint, "sh:qualifiedMaxCount") != 1:
            continue
        name = terms.own_name(paths[0])
        for owner in _classes(terms, list(_options(graph, [constraint]))) or [ROOT]:
            if name in draft.types.get(owner, {}).get("properties", ()):
                draft.add_property(draft.add_type(owner), name, key=True)
                graph.take(shape, "sh:targetObjectsOf", "sh:property")
                graph.take(constraint, "sh:path", "sh:message")
                terms.places.setdefault(shape, f"{owner}.{name}")
                terms.places.setdefault(constraint, f"{owner}.{name}")


def _add_relation(terms: Terms, shape: str) -> None:
    """Ontokeep's shape for a relation adds to what the types' shapes say whether it is single-valued or irreflexive."""
    graph = terms.graph
    graph.take(shape, "sh:class", "sh:node", "sh:or", "sh:nodeKind")
    is_single = any(graph.number(each, "sh:maxCount") == 1 for each in graph.nodes(shape, "sh:property"))
    for path in graph.nodes(shape, "sh:targetSubjectsOf"):
        name = terms.relation_name(path)
        fields = terms.described(path, name) | {"irreflexive": path in graph.nodes(shape, "sh:disjoint")}
        terms.draft.add_relation(name, **fields)["single_valued"] = is_single


def _add_shape(terms: Terms, shape: str, name: str) -> None:
    graph, draft = terms.graph, terms.draft
    if shape not in terms.type_names:
        draft.add_type(name, **terms.texts(shape))
    terms.places.setdefault(shape, name)
    graph.take(shape, "sh:nodeKind")
    if graph.flag(shape, "sh:closed"):
        draft.lose(name, "sh:closed has no place in the COM")
    parts = [shape]
    for part in parts:  # it grows with the anonymous shapes that this one includes
        for other in graph.nodes(part, "sh:node") + graph.member_nodes(part, "sh:and"):
            if parents := [each for each in targets(graph, other) if not terms.datatype(each)]:
                draft.add_type(name, parents=[each for each in map(terms.add_type, parents) if each != name])
            elif other not in parts:
                parts.append(other)
                terms.places.setdefault(other, name)
        classes = [terms.add_type(each) for each in graph.nodes(part, "sh:class") if not is_blank(each)]
        draft.add_type(name, parents=[each for each in classes if each != name])
        for negated in graph.nodes(part, "sh:not"):
            excluded = [each for each in graph.nodes(negated, "sh:class") if not is_blank(each)]
            excluded += filter(None, (own_shapes.subject(graph, each) for each in graph.peek(negated, "sh:node")))
            draft.add_type(name, disjoint_with=list(map(terms.add_type, excluded)))
            if excluded and not graph.has(negated, "sh:class"):
                graph.take(negated, "sh:node")
            terms.places.setdefault(negated, f"{name} (sh:not)")
    # Some generators write one property shape for each constraint, so those of one path are read as one.
    by_path: dict[str, list[str]] = {}
    for part in parts:
        for constraint in graph.nodes(part, "sh:property"):
            path = next(iter(graph.nodes(constraint, "sh:path")), "_:")
            if graph.flag(constraint, "sh:deactivated"):
                draft.lose(name, "a deactivated shape is not read")
            else:
                by_path.setdefault(path, []).append(constraint)
    taken: set[str] = set()
    for path in sorted(by_path):
        if not is_blank(path):
            _add_path(terms, name, path, by_path[path], taken)
            continue
        inverse = next((each for each in graph.nodes(path, "sh:inversePath") if not is_blank(each)), None)
        starts = _classes(terms, list(_options(graph, by_path[path]))) if inverse else []
        if inverse and starts:
            draft.add_relation(terms.relation_name(inverse), *((start, name) for start in starts))
        draft.lose(name, "the constraints on an inverse, alternative or sequence path have no place in the COM")


def _options(graph: Triples, shapes: list[str]) -> Iterator[str]:
    """The shapes, with their alternatives and the value shapes that they refer to."""
    found = list(shapes)
    for shape in found:
        yield shape
        inner = graph.member_nodes(shape, "sh:or", "sh:xone", "sh:and")
        inner += graph.nodes(shape, "sh:node", "sh:qualifiedValueShape")
        found += [each for each in inner if each not in found and not targets(graph, each)]


def _class_terms(graph: Triples, options: list[str]) -> list[str]:
    found = []
    for option in options:
        for value in graph.nodes(option, "sh:class"):
            found += graph.member_nodes(option, "sh:class") if is_blank(value) else [value]
        shapes = graph.nodes(option, "sh:node", "sh:qualifiedValueShape") + graph.member_nodes(
            option, "sh:or", "sh:xone"
        )
        found += [target for shape in shapes for target in targets(graph, shape)]
    return sorted({term for term in found if not is_blank(term)})


def _classes(terms: Terms, options: list[str]) -> list[str]:
    return [terms.add_type(term) for term in _class_terms(terms.graph, options) if not terms.datatype(term)]


def _add_path(terms: Terms, owner: str, path: str, shapes: list[str], taken: set[str]) -> None:
    graph, draft = terms.graph, terms.draft
    options = list(_options(graph, shapes))
    place = f"{owner}.{terms.own_name(path)}"
    for option in options:
        terms.places.setdefault(option, place)
    ends = _classes(terms, options)
    kinds = {kind for option in options for kind in graph.nodes(option, "sh:nodeKind")}
    named = [each for option in options for each in graph.nodes(option, "sh:datatype")]
    named += filter(terms.datatype, _class_terms(graph, options))
    members = [member for option in options for member in graph.members(option, "sh:in")]
    least = max(graph.number(shape, "sh:minCount") or 0 for shape in shapes)
    most = min((n for shape in shapes if (n := graph.number(shape, "sh:maxCount")) is not None), default=None)
    fields = _described(terms, path, shapes, place)
    is_literal = bool(named) or "sh:Literal" in kinds
    is_link = bool(ends) or (bool(kinds & _RESOURCE_KINDS) and not is_literal and not members)
    if is_link:
        name = terms.relation_name(path)
        draft.add_relation(name, *((owner, end) for end in ends or [ROOT]), single_valued=most == 1, **fields)
        draft.add_cardinality(name, owner, 0 if is_literal else least, most)
        for shape in shapes:
            if len(to := _classes(terms, graph.peek(shape, "sh:qualifiedValueShape"))) == 1:
                fewest, limit = (graph.number(shape, f"sh:qualified{end}Count") for end in ("Min", "Max"))
                draft.add_cardinality(name, owner, fewest or 0, limit, to[0])
        if members:
            draft.lose(place, "the allowed objects of a relation have no place in the COM")
    if is_literal or not is_link:
        named = named or [each.datatype or "xsd:string" if isinstance(each, Text) else "xsd:anyURI" for each in members]
        datatypes = {terms.datatype(each) or "any" for each in named if each != "rdfs:Literal"}
        datatype = common_datatype(datatypes)
        if datatype is None or "any" in datatypes:
            draft.lose(place, FOREIGN_DATATYPE if datatype else SEVERAL_DATATYPES)
        draft.add_property(
            draft.add_type(owner),
            terms.free_name(path, taken),
            datatype=datatype,
            many=most != 1,
            required=least > 0 and not is_link,
            values=map(terms.scalar, members),
            min_count=least if least > 1 and not is_link else None,
            max_count=None if most == 1 else most,
            **limits.of_shapes(terms, shapes, place),
            **fields,
        )


def _described(terms: Terms, path: str, shapes: list[str], place: str) -> Fields:
    """The path's own texts, and its shapes' where it has none."""
    fields = terms.described(path, place)
    for texts in sorted(map(terms.texts, shapes), key=str):
        fields |= {key: value for key, value in texts.items() if not fields[key]}
    return fields
