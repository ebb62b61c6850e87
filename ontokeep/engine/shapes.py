"""Gives the gate what the user's SHACL says of a graph, as its RDF export has it."""

from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from functools import cache, partial
from urllib.parse import quote

from ontokeep.graph import Graph
from ontokeep.health.check import ShapeResult
from ontokeep.model import ids
from ontokeep.model.ontology import Ontology
from ontokeep.model.records import Node


def shape_results(
    files: Sequence[str], graph: Graph, before: Graph | None = None
) -> Callable[[], list[ShapeResult]] | None:
    """With `before`, they are about the entities that have changed since, and were not there then."""
    return cache(partial(_results, files, graph, before)) if files else None


def _results(files: Sequence[str], graph: Graph, before: Graph | None) -> list[ShapeResult]:
    from ontokeep.health import shapes
    from ontokeep.health.shape_data import Data
    from ontokeep.targets import rdf

    now, rules = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"), shapes.read_shapes(files)
    unchecked, iris = shapes.drop_language_rules(rules), shapes.iris_in(rules)

    def judged(state: Graph, entities: set[int] | None) -> list[ShapeResult]:
        load, also = partial(rdf.triples_at, state, now), _other_iris(state.taxonomy.ontology)
        named = _entities_with_ids(state, iris)
        return shapes.results(Data(load, rdf.DATA + ids.ENTITY, named, also, rules), entities)

    if before is None:
        known = {iri for own, others in _other_iris(graph.taxonomy.ontology).items() for iri in (own, *others)}
        unknown = {str(kind) for _, kind in shapes.target_classes(rules)} - known - {str(rdf.term("owl:Thing").value)}
        idle = [
            ShapeResult(0, iri, "no type of the ontology has this IRI, so its shapes judge nothing", False)
            for iri in unknown
        ]
        return sorted(idle) + unchecked + judged(graph, None)
    since = before.after_run or 0
    ends = {end for pair in graph.facts.pairs_touched_since(since) for end in pair if end}
    changed = set(graph.entities.types_of({*ends, *graph.entities.touched_since(since)}))
    found = judged(graph, changed) if changed else []
    faulty = {one.entity for one in found}
    older = set(before.entities.types_of(changed if 0 in faulty else faulty))  # a value may be of any of them
    earlier = set(judged(before, older)) if older else set()
    return [one for one in found if one not in earlier]


def _entities_with_ids(graph: Graph, node_ids: set[str]) -> dict[str, int]:
    nodes = {one.id: one.body for one in graph.records.with_node_ids(node_ids) if isinstance(one.body, Node)}
    entities = sorted(graph.mentions.entity_of(nodes).items())
    return {nodes[record].id: entity for record, entity in entities if nodes[record].id in node_ids}


def _other_iris(ontology: Ontology) -> dict[str, set[str]]:
    """By its IRI in an export, the others that shapes may know an element by, such as those from before a merge."""
    from ontokeep.converters.vocabulary import MINTED, expand
    from ontokeep.converters.write.turtle import Iris, is_iri

    iris, found = Iris(ontology), dict[str, set[str]]()
    properties = [own for owner in (*ontology.types, *ontology.relations) for own in owner.properties]
    for terms, elements in (
        (iris.types, ontology.types),
        (iris.relations, ontology.relations),
        (iris.properties, properties),
    ):
        for one in elements:
            minted = (MINTED + quote(name, safe="") for name in (one.name, *one.aliases))
            found.setdefault(expand(terms[one.name]), set()).update(minted, filter(is_iri, one.equivalent_to))
    return found
