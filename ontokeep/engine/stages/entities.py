"""Gives each admitted node an entity. It never changes the ontology."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, repeat

from ontokeep.engine import membership
from ontokeep.engine.editor import Editor
from ontokeep.engine.stages import bonds
from ontokeep.engine.stages.closed_types import closed_types, near_entities, only_listed, to_try_again
from ontokeep.engine.stages.corrections import Corrections
from ontokeep.engine.stages.entity_index import StoredEntities
from ontokeep.engine.stages.mending import mend, reunite
from ontokeep.engine.values import Pending, Restored, Services, Touched, Withdrawn
from ontokeep.governance.admission import Admission
from ontokeep.graph.learning import learnt_weights
from ontokeep.graph.opening import keys_of
from ontokeep.model.decisions.entities import AboutPair, Link
from ontokeep.model.matching import Cluster, Doubt, Mention, as_mention
from ontokeep.model.profiles import RECORDS_PER_SPELLING, Spelling, combined
from ontokeep.model.settings import Settings
from ontokeep.model.stored import Entity, Membership
from ontokeep.model.taxonomy import Types
from ontokeep.ontology_store import Writer
from ontokeep.resolution import resolve


@dataclass(frozen=True)
class Resolved:
    entity_of: Mapping[int, int]
    """The entity of each record that the resolver placed."""
    types: Mapping[int, Types]
    """Those of each of these entities."""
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
    mentions = {
        record: as_mention(record, node, own)
        for record in sorted(pending.nodes)
        if record not in placed and (own := admission.node((node := pending.nodes[record]).types).types) is not None
    }
    editor = Editor(store, settings, services, "", "rule")
    for decision in store.decisions.standing(AboutPair).values():
        decision.replay(editor)
    touched |= mended | editor.finish(restored.former_ids) | reunite(store, pending)

    resolved = Resolved({}, {}, [])
    if mentions:
        corrections = Corrections(store, admission)
        bonds.tie(store, admission, pending, mentions, withdrawn.retyped)
        apart, rules = bonds.keep_apart(store, mentions, settings.resolution)
        index = StoredEntities(store, pending, apart, corrections)
        embedder, weights = services.embedder, learnt_weights(store)
        found = resolve(list(mentions.values()), index, store.taxonomy, rules, embedder, services.workers, weights)
        for warning in found.warnings:
            services.warn(warning)
        pending = corrections.settle(found.clusters, mentions, pending)
        doubts, groups = found.doubts, [cluster.mentions for cluster in found.clusters] if closed else []
        found = only_listed(found, mentions, closed or set())
        entity_of, types_of, merged = _keep(store, found.clusters, mentions, {**restored.former_ids, **inherited})
        near = near_entities(store, doubts, groups) if closed else {}
        resolved, touched = Resolved(entity_of, types_of, found.doubts, near), touched | merged
    types = store.taxonomy.types
    if (
        touched.entities
        and types != store.before.taxonomy.types
        and any(p.key for t in types.values() for p in t.properties)
    ):
        # A property may have become a key.
        store.file_under(keys_of(store, store.mentions.by_entity(touched.entities), settings.resolution), all_new=False)
    return resolved, pending, touched


def _keep(
    store: Writer, clusters: list[Cluster], mentions: Mapping[int, Mention], inherited: Mapping[int, int]
) -> tuple[dict[int, int], dict[int, Types], Touched]:
    """Write the clusters as entities. Returns the entity of each mention, and the types of each entity."""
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
    fresh, types_of = iter(store.new_ids(store.entities, numbers.count(0))), dict[int, Types]()
    numbers = [number or next(fresh) for number in numbers]
    entity_of = {record: n for n, cluster in zip(numbers, clusters, strict=True) for record in cluster.mentions}

    def entity(number: int, cluster: Cluster) -> Entity:
        spellings, old = _spellings(map(mentions.__getitem__, cluster.mentions)), known.get(number)
        if old:
            spellings = combined([*old.spellings, *spellings])
        new = Entity.of(store.taxonomy, number, spellings)
        types_of[number] = new.types
        return new

    store.end(store.entities.by_id, known)
    store.end(store.redirects.by_id, set(inherited.values()) - spare)
    store.add(store.entities, map(entity, numbers, clusters))
    store.add(
        store.mentions,
        (Membership(record, own, one.types) for record, one in mentions.items() if (own := entity_of.get(record))),
    )
    for new in (True, False):
        filed = (
            zip(cluster.keys, repeat(number))
            for number, cluster in zip(numbers, clusters, strict=True)
            if (number >= store.first_entity and number not in known) == new
        )
        store.file_under(chain.from_iterable(filed), all_new=new)
    store.decide(
        Link(reason=f"the evidence scores {m.score:.2f}", records=(m.left, m.right), score=m.score, signals=m.signals)
        for cluster in clusters
        for m in cluster.matches
    )
    retyped = {number for number, old in known.items() if old.types != types_of[number]}
    return entity_of, types_of, touched | Touched(entities=retyped, regrouped=set(inherited.values()) - spare)


def _spellings(mentions: Iterable[Mention]) -> list[Spelling]:
    """What `combined` makes of mentions that come oldest first, without a spelling for each of them."""
    found: dict[tuple[str, Types], Spelling] = {}
    for one in mentions:
        if spelling := found.get((one.name, one.types)):
            spelling.count += 1
            spelling.passages += len(one.chunks)
            spelling.master |= one.master
            if spelling.count <= RECORDS_PER_SPELLING:
                spelling.records.append(one.id)
        else:
            found[one.name, one.types] = Spelling(one.name, one.types, 1, [one.id], len(one.chunks), one.master)
    return list(found.values())
