"""RDF instance data. Resources are nodes, literals their properties, and other triples edges."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import unquote

from ontokeep.model.iris import identity
from ontokeep.readers import rdf_files
from ontokeep.readers.columns import declared
from ontokeep.readers.drafts import USUAL_FIELDS, Draft, Place, Reading
from ontokeep.readers.extraction import Extraction
from ontokeep.readers.files import ForeignFileError, InputFile
from ontokeep.readers.values import UnreadableError, fold

_RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
_RDFS = "http://www.w3.org/2000/01/rdf-schema#"
_OWL = "http://www.w3.org/2002/07/owl#"
_SHACL = "http://www.w3.org/ns/shacl#"
_OF_INSTANCES = frozenset({f"{_OWL}NamedIndividual", f"{_OWL}Thing", f"{_RDFS}Resource"})
_SCHEMA_LINKS = frozenset(f"{_RDFS}{name}" for name in ("subClassOf", "subPropertyOf", "domain", "range"))
_USUAL = {**USUAL_FIELDS, "context": ("comment", "description", "definition")}


@dataclass
class _Resource:
    types: set[str] = field(default_factory=set)
    literals: dict[str, set[tuple[bool, str, str]]] = field(default_factory=lambda: defaultdict(set))
    """By property: whether it is in a language other than English, its text, and its datatype."""
    graphs: set[str] = field(default_factory=set)


_Links = dict[tuple[str, str, str], set[str]]


def detect(file: InputFile, reading: Reading) -> bool:
    return bool(rdf_files.syntax_of(file))


def read(file: InputFile, reading: Reading) -> None:
    resources, links = _collect(file, reading)
    schema = _schema(resources, links)
    if resources and len(schema) == len(resources):
        remedy = "Give it to `ontokeep init --ontology`."
        raise ForeignFileError("is an ontology, with no instances to ingest", file=file.path, remedy=remedy)
    reading.batch.skipped_nodes += len(schema)
    extraction = Extraction(reading, file.name)
    for key in sorted(resources.keys() - schema):
        extraction.node(_node(Place(file, inside=key), key, resources[key], reading))
    for (tail, predicate, head), graphs in sorted(links.items()):
        if tail in schema or head in schema:
            reading.batch.skipped_edges += 1
        else:
            given = {"from": tail, "to": head, "relation": _name(predicate, reading)}
            extraction.edge(Draft(Place(file, inside=tail), {}, given, raw=given, documents=list(graphs)))
    extraction.finish(ends_are_names=False, name_sole_document=True)


def _collect(file: InputFile, reading: Reading) -> tuple[dict[str, _Resource], _Links]:
    from pyoxigraph import BlankNode, Literal, NamedNode

    def key_of(term: NamedNode | BlankNode) -> str:
        return term.value.removeprefix(rdf_files.BASE) or "." if isinstance(term, NamedNode) else f"_:{term.value}"

    resources: dict[str, _Resource] = defaultdict(_Resource)
    links: _Links = defaultdict(set)
    for subject, predicate, value, graph in rdf_files.quads(file, reading):
        if not isinstance(value, Literal | NamedNode | BlankNode):
            cause = UnreadableError("a statement about a triple is neither a node nor an edge")
            reading.refuse(Place(file), f"{predicate} <<( {value} )>>", cause)
            continue
        graphs = [key_of(graph)] if isinstance(graph, NamedNode) else []
        resource = resources[key_of(subject)]
        resource.graphs.update(graphs)
        if predicate.value == f"{_RDF}type":
            resource.types.update([] if isinstance(value, BlankNode) else [value.value])
        elif isinstance(value, Literal):
            is_foreign = (value.language or "en").partition("-")[0] != "en"
            literal = (is_foreign, value.value, _local_name(value.datatype.value))
            resource.literals[_property_name(predicate.value, reading)].add(literal)
        elif isinstance(value, NamedNode) and identity(predicate.value) in reading.options.vocabulary.iri_properties:
            resource.literals[_property_name(predicate.value, reading)].add((False, key_of(value), "anyURI"))
        else:
            resources[key_of(value)].graphs.update(graphs)
            links[key_of(subject), predicate.value, key_of(value)].update(graphs)
    return resources, links


def _schema(resources: dict[str, _Resource], links: _Links) -> set[str]:
    """Declarations of classes and properties that came with the data, and what only they point at."""
    found = {
        key
        for key, resource in resources.items()
        if resource.types
        and all(
            iri == f"{_RDF}Property" or (iri.startswith((_RDFS, _OWL, _SHACL)) and iri not in _OF_INSTANCES)
            for iri in resource.types
        )
    }
    found |= {tail for tail, predicate, _ in links if predicate in _SCHEMA_LINKS and not resources[tail].types}
    heads: dict[str, list[str]] = defaultdict(list)
    for tail, _, head in links:
        heads[tail].append(head)
    waiting = list(found)
    while waiting:
        for head in heads.pop(waiting.pop(), ()):
            if head not in found and not resources[head].types and (head.startswith("_:") or head not in heads):
                found.add(head)
                waiting.append(head)
    # What an instance points at is needed as the end of that edge.
    return found - {head for tail, _, head in links if tail not in found}


def _node(place: Place, key: str, resource: _Resource, reading: Reading) -> Draft:
    values = {
        name: [declared(text, datatype) for _, text, datatype in sorted(literals)]
        for name, literals in resource.literals.items()
    }
    spelled = {fold(name): name for name in sorted(values)}
    name_keys = [*filter(None, [reading.options.mapping.get("name")]), *reading.options.name_keys]
    holder = next((spelled[fold(name)] for name in name_keys if fold(name) in spelled), None)
    is_blank = key.startswith("_:")
    given: dict[str, Any] = {
        "type": sorted(_name(iri, reading) for iri in resource.types - {f"{_RDFS}Resource"}),
        "id": None if is_blank else key,
    }
    raw: dict[str, Any] = {"iri": key}
    if holder:  # its other names stay as a property
        given["name"] = raw[holder] = values[holder].pop(0)
    fields = {name: many[0] if len(many) == 1 else many for name, many in values.items() if many}
    if holder in fields:
        fields[f"other_{holder}"] = fields.pop(holder)
    fallback = None if is_blank else " ".join(unquote(_local_name(key)).replace("_", " ").split()) or key
    return Draft(place, fields, given, raw, _USUAL, key, fallback, volatile=is_blank, documents=list(resource.graphs))


def _name(iri: str, reading: Reading) -> str:
    return reading.options.vocabulary.names.get(identity(iri)) or _local_name(iri)


def _property_name(iri: str, reading: Reading) -> str:
    """One that may hold the node's name or its prose is known by its local name, whichever vocabulary it is from."""
    options, local = reading.options, _local_name(iri)
    name = options.vocabulary.names.get(identity(iri))
    if name and fold(local) not in map(fold, (*options.name_keys, *_USUAL["context"])):
        return name
    return unquote(local)


def _local_name(iri: str) -> str:
    """What follows the namespace. After a `#` that is everything, slashes included."""
    fragment = iri.partition("#")[2]
    return fragment or re.split(r"/" if "/" in iri else r":", iri.rstrip("/#"))[-1] or iri
