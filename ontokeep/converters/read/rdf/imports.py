"""Loads an RDF file with the local files that it imports. Each loads once, and nothing is fetched."""

import re
from collections.abc import Iterator
from html import unescape
from pathlib import Path
from urllib.parse import unquote, urlsplit
from urllib.request import url2pathname

from ontokeep.converters.draft import REMOTE_IMPORT, Draft, NothingFoundError
from ontokeep.converters.read.rdf.graph import Triples
from ontokeep.converters.read.rdf.parsing import parse
from ontokeep.converters.source import RDF_SUFFIXES, Source
from ontokeep.converters.vocabulary import expand, local_name
from ontokeep.model.errors import InputError


def load(source: Source, draft: Draft) -> Triples:
    graph = parse(source, draft)
    graph.headers = graph.instances("owl:Ontology") + graph.instances("skos:ConceptScheme")
    wanted = [(source, iri) for iri in _imports(graph)]
    loaded = {each.path.resolve() for each in (source, *source.companions) if each.path}

    def include(file: Source, triples: Triples) -> None:
        wanted.extend((file, iri) for iri in _imports(triples))
        graph.update(triples)

    for companion in source.companions:
        include(companion, parse(companion, draft))
    missing = []
    for importer, iri in wanted:  # it grows as files load
        if _declares(graph, iri):
            continue
        for path, is_sure in _candidates(importer, iri):
            if path in loaded:
                if is_sure:
                    break
                continue
            file = Source.from_path(path)
            try:
                triples = parse(file, draft)
            except InputError:
                if is_sure:
                    raise
                continue
            if is_sure or _declares(triples, iri):
                loaded.add(path)
                include(file, triples)
                break
        else:
            missing.append(iri)
    for iri in missing:
        if not _declares(graph, iri):
            draft.lose(iri, REMOTE_IMPORT)
    graph.take_everywhere("owl:imports")
    if not graph.statements:
        remedy = "A remote JSON-LD context is never fetched: put it in the file." if source.is_json else ""
        raise NothingFoundError("read as RDF, it holds no statement", file=source.name, remedy=remedy)
    return graph


def _imports(graph: Triples) -> list[str]:
    return sorted(
        expand(iri) for subject in graph.subjects("owl:imports") for iri in graph.peek(subject, "owl:imports")
    )


def _declares(graph: Triples, iri: str) -> bool:
    return any(
        expand(name).rstrip("#/") == iri.rstrip("#/")
        for ontology in graph.instances("owl:Ontology")
        for name in (ontology, *graph.peek(ontology, "owl:versionIRI"))
    )


def _candidates(importer: Source, iri: str) -> Iterator[tuple[Path, bool]]:
    """Files that may hold an import, and whether each is sure to: by its path, or by Protégé's catalog."""
    if importer.path is None:
        return
    if iri.startswith("file:///"):
        if path := importer.neighbour(url2pathname(urlsplit(iri).path), RDF_SUFFIXES):
            yield path, True
        return
    if catalog := importer.neighbour("catalog-v001.xml", RDF_SUFFIXES):
        for entry in re.findall(r"<uri\s[^>]*>", Source.from_path(catalog).text):
            attributes = {key: unescape(value) for key, _, value in re.findall(r"""(\w+)=(["'])(.*?)\2""", entry)}
            path = importer.neighbour(unquote(attributes.get("uri", "")), RDF_SUFFIXES)
            if path and attributes.get("name") == iri:
                yield path, True
    siblings = [path for path in sorted(importer.path.parent.iterdir()) if path.suffix.lower() in RDF_SUFFIXES]
    stem = Path(unquote(local_name(iri))).stem.casefold()
    for sibling in sorted(siblings, key=lambda path: path.stem.casefold() != stem):
        if sibling.is_file() and (sibling.stem.casefold() == stem or _mentions(sibling, iri)):
            yield sibling.resolve(), False


def _mentions(path: Path, iri: str) -> bool:
    """Whether a file's opening, where its header is, has the IRI."""
    with path.open("rb") as file:
        return iri.rstrip("#/").encode() in file.read(2**16)
