"""Gives each admitted node an entity. It never changes the ontology."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from ontokeep.engine import membership
from ontokeep.engine.editor import Editor
from ontokeep.engine.stages import bonds
from ontokeep.engine.stages.adjacency import Adjacency, Adjacent
from ontokeep.engine.stages.closed_types import closed_types, near_entities, only_listed, to_try_again
from ontokeep.engine.stages.corrections import Corrections
from ontokeep.engine.stages.entity_index import StoredEntities
from ontokeep.engine.stages.entity_rows import EntityRows, entity_rows, lone_entities, write_entities
from ontokeep.engine.stages.mending import mend, reunite
from ontokeep.engine.stages.places import Places
from ontokeep.engine.stages.unplaced import Unplaced
from ontokeep.engine.values import Pending, Restored, Services, Touched, Withdrawn
from ontokeep.governance.admission import Admission
from ontokeep.graph.learning import learnt_weights
from ontokeep.graph.opening import keys_of
from ontokeep.model.decisions.entities import AboutPair
from ontokeep.model.matching import Cluster, Doubt, Mention, Resolution
from ontokeep.model.settings import Settings
from ontokeep.model.stored import Entity
from ontokeep.ontology_store import Writer, from_rows
from ontokeep.partitions.columns import as_ints
from ontokeep.resolution import Common, Evidence, Partition, Survey, divide, ranked


@dataclass(frozen=True)
class Resolved:
    places: Places
    """Of the records that the resolver placed."""
    doubts: Sequence[Doubt]
    near: Mapping[int, Sequence[int]] = field(default_factory=dict)
    """For the records that a closed type kept out, the entities that they may be."""


def resolve_entities(
    store: Writer,
    settings: Settings,
    services: Services,
    admission: Admission,
    restored: Restored,
    withdrawn: Withdrawn,
    pending: Pending,
    touched: Touched,
) -> tuple[Resolved, Pending, Touched]:
    placed, inherited, mended = mend(store, settings, admission, pending, withdrawn, touched)
    closed = closed_types(settings.governance.closed_types, admission) if pending.nodes or pending.repeated else None
    waiting = [] if closed is None else to_try_again(store, closed, pending)
    pending = pending.including(store, [*mended.records, *waiting])
    unplaced = Unplaced(pending, admission, placed)
    editor = Editor(store, settings, services, "", "rule")
    for decision in store.decisions.standing(AboutPair).values():
        decision.replay(editor)
    touched |= mended | editor.finish(restored.former_ids) | reunite(store, pending)

    resolved = Resolved(Places.none(), [])
    if unplaced:
        inherited = {**restored.former_ids, **inherited}
        corrections = Corrections(store, admission)
        central = [
            *inherited,
            *unplaced.with_types(lambda own: any(t in (closed or ()) for t in own)),
        ]
        bonds.tie(store, admission, pending, unplaced, withdrawn.retyped)
        apart, rules = bonds.keep_apart(store, unplaced, settings.resolution)
        adjacency, workers = Adjacency(pending), services.workers
        index, packed = (
            StoredEntities(store, adjacency, apart, corrections),
            unplaced.packed(store.taxonomy, rules, central, workers),
        )
        del unplaced
        survey = Survey(packed, index, store.taxonomy, rules, workers, learnt_weights(store))
        own, others, lone = divide(survey, workers)

        found, mentions = Resolution([], []), dict[int, Mention]()
        if own:
            evidence = Evidence(own, survey.common, index, survey.known, services.embedder, workers)
            found, mentions = evidence.resolution(), {mention.id: mention for mention in evidence.units.fresh}
            del evidence
        for warning in found.warnings:
            services.warn(warning)
        pending = corrections.settle(found.clusters, mentions, pending)
        about_all, groups = found.doubts, [cluster.mentions for cluster in found.clusters] if closed else []
        found = only_listed(found, mentions, closed or set())
        rows, merged = _joining_the_stored(store, found.clusters, mentions, inherited)
        doubts = list(found.doubts)

        def every_row() -> Iterator[EntityRows]:
            yield rows
            pieces = ((one, adjacency.of(as_ints(one.mentions["id"]))) for one in others)
            for more, own_doubts in workers.map(resolve_partition, survey.common, pieces):
                doubts.extend(own_doubts)
                yield more
            yield from workers.map(lone_entities, None, lone)

        places = write_entities(store, every_row())
        near = near_entities(store, about_all, groups) if closed else {}
        resolved, touched = Resolved(places, ranked(doubts), near), touched | merged
    types = store.taxonomy.types
    if (
        touched.entities
        and types != store.before.taxonomy.types
        and any(p.key for t in types.values() for p in t.properties)
    ):
        # A property may have become a key.
        store.file_under(keys_of(store, store.mentions.by_entity(touched.entities), settings.resolution), all_new=False)
    return resolved, pending, touched


def resolve_partition(common: Common, piece: tuple[Partition, Adjacent]) -> tuple[EntityRows, list[Doubt]]:
    """Its clusters are all new entities."""
    evidence = Evidence(piece[0], common, piece[1])
    found, mentions = evidence.resolution(), {mention.id: mention for mention in evidence.units.fresh}
    return entity_rows(found.clusters, mentions, common.taxonomy), found.doubts


def _joining_the_stored(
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
