"""What has become of the records of a batch that the store has taken in."""

from collections import defaultdict
from collections.abc import Sequence

from ontokeep.graph.graph import Graph
from ontokeep.model.ontology import RELATED_TO
from ontokeep.model.records import Edge, Node, Record, content, slot_of

Wording = tuple[str, bool]
"""An edge's relation, and whether that runs the other way. The relation is empty where the edge keeps its own words."""


def entities_of(graph: Graph, records: Sequence[int]) -> list[int | None]:
    """None for a node that waits, or that the store does not hold."""
    entity_of = graph.mentions.entity_of(set(records) - {0})
    return [entity_of.get(record) for record in records]


def held_values(graph: Graph, records: Sequence[int], *, only_names_wait: bool) -> list[frozenset[str]]:
    """For each node, the properties whose values break the ontology. Under a contract, unknown properties do too."""
    held = defaultdict(set)
    reasons = ("ill-typed",) if only_names_wait else ("ill-typed", "unknown-property")
    for row in graph.quarantine.by_record(set(records)):
        if row.hold.reason in reasons:
            held[row.record].add(row.hold.name)
    return [frozenset(held.get(record, ())) for record in records]


def wordings_of(graph: Graph, edges: Sequence[Edge]) -> list[Wording | None]:
    """None for an edge that waits, or that the store does not hold."""
    records = stored_ids(graph, edges)
    claims = {claim.record: claim for claim in graph.claims.of_edges(set(records) - {0}) if claim.predicate}
    tails, found = graph.mentions.entity_of({claim.tail for claim in claims.values()}), dict[int, Wording]()
    for record, claim in claims.items():
        relation = graph.taxonomy.relations.get(claim.predicate) if claim.predicate != RELATED_TO else None
        turned = relation is not None and not relation.symmetric and tails[claim.tail] != claim.subject
        found[record] = (claim.predicate if relation else "", turned)
    return [found.get(record) for record in records]


def stored_ids(graph: Graph, records: Sequence[Record]) -> list[int]:
    """The id of each record in the store, or 0. A node that was stored in other words is found by its id."""
    stored = graph.records.by_slot(set(map(slot_of, records)))
    by_content = {content(one.body): one.id for one in stored}
    found = [by_content.get(content(record), 0) for record in records]
    lost = {one.id for one, number in zip(records, found, strict=True) if not number and isinstance(one, Node)}
    by_id = {_place(one.body): one.id for one in graph.records.with_node_ids(lost)}
    return [number or by_id.get(_place(record), 0) for number, record in zip(found, records, strict=True)]


def _place(record: Record) -> tuple[str, str] | None:
    return (record.id, record.source.rpartition("/")[2]) if isinstance(record, Node) else None
