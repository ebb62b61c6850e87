"""Resolves a surveyed batch: its central partition in the run's process, and the others on the workers."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ontokeep.engine import membership
from ontokeep.engine.stages.adjacency import Adjacency, Adjacent
from ontokeep.engine.stages.entity_rows import EntityRows, entity_rows, lone_entities
from ontokeep.engine.values import Services, Touched
from ontokeep.model.matching import Cluster, Doubt, Mention, Neighbours, Resolution
from ontokeep.model.stored import Entity
from ontokeep.model.workers import Workers
from ontokeep.ontology_store import Writer, from_rows
from ontokeep.partitions.columns import as_ints
from ontokeep.resolution import Common, Division, Evidence, Partition, Survey


class Decided(NamedTuple):
    found: Resolution
    mentions: dict[int, Mention]


def resolve_central(survey: Survey, partition: Partition | None, index: Neighbours, services: Services) -> Decided:
    if partition is None:
        return Decided(Resolution([], []), {})
    evidence = Evidence(partition, survey.common, index, survey.known, services.embedder, services.workers)
    decided = _decided(evidence)
    for warning in decided.found.warnings:
        services.warn(warning)
    return decided


def resolve_the_rest(
    common: Common, division: Division, adjacency: Adjacency, workers: Workers, doubts: list[Doubt]
) -> Iterator[EntityRows]:
    """These are all new entities. What is in doubt about them is added to `doubts`."""
    pieces = ((one, adjacency.of(as_ints(one.mentions["id"]))) for one in division.others)
    for rows, own in workers.map(resolve_partition, common, pieces):
        doubts += own
        yield rows
    yield from workers.map(lone_entities, None, division.lone)


def resolve_partition(common: Common, piece: tuple[Partition, Adjacent]) -> tuple[EntityRows, list[Doubt]]:
    found, mentions = _decided(Evidence(piece[0], common, piece[1]))
    return entity_rows(found.clusters, mentions, common.taxonomy), found.doubts


def _decided(evidence: Evidence) -> Decided:
    return Decided(evidence.resolution(), {mention.id: mention for mention in evidence.units.fresh})


def join_the_stored(
    store: Writer, clusters: list[Cluster], mentions: Mapping[int, Mention], inherited: Mapping[int, int]
) -> tuple[EntityRows, Touched]:
    """Merge the stored entities that the clusters join, and end them, since the rows have their next versions."""
    clusters.sort(key=lambda cluster: cluster.mentions[:1])
    survivors = {other: min(c.entities) for c in clusters for other in c.entities if other != min(c.entities)}
    touched = membership.absorb(store, survivors)
    known = store.entities.get({min(cluster.entities) for cluster in clusters if cluster.entities})

    spare = set(inherited.values())
    spare -= store.entities.types_of(spare).keys()
    numbers = []
    for cluster in clusters:
        number = min(cluster.entities) if cluster.entities else 0
        if not number and spare:
            number = min(spare.intersection(inherited.get(record, 0) for record in cluster.mentions), default=0)
            spare.discard(number)
        numbers.append(number)
    store.end(store.entities.by_id, known)
    store.end(store.redirects.by_id, set(inherited.values()) - spare)
    rows = entity_rows(clusters, mentions, store.taxonomy, numbers, known)
    now = from_rows(Entity, rows.entities) if known else ()
    retyped = {one.id for one in now if one.id in known and known[one.id].types != one.types}
    return rows, touched | Touched(entities=retyped, regrouped=set(inherited.values()) - spare)
