"""Gives each admitted node an entity. It never changes the ontology."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain

from ontokeep.engine.editor import Editor
from ontokeep.engine.stages import bonds
from ontokeep.engine.stages.adjacency import Adjacency
from ontokeep.engine.stages.closed_types import closed_types, near_entities, only_listed, to_try_again
from ontokeep.engine.stages.corrections import Corrections
from ontokeep.engine.stages.entity_index import StoredEntities
from ontokeep.engine.stages.entity_rows import write_entities
from ontokeep.engine.stages.mending import mend, reunite
from ontokeep.engine.stages.places import Places
from ontokeep.engine.stages.placing import join_the_stored, resolve_central, resolve_the_rest
from ontokeep.engine.stages.unplaced import Unplaced
from ontokeep.engine.values import Pending, Restored, Services, Touched, Withdrawn
from ontokeep.governance.admission import Admission
from ontokeep.graph.learning import learnt_weights
from ontokeep.graph.opening import keys_to_file
from ontokeep.model.decisions.entities import AboutPair
from ontokeep.model.matching import Doubt
from ontokeep.model.settings import Settings
from ontokeep.ontology_store import Writer
from ontokeep.resolution import Survey, divide, ranked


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
        bonds.tie(store, admission, pending, unplaced, withdrawn.retyped)
        resolved, pending, merged = _place(
            store, settings, services, admission, pending, unplaced, inherited, closed or set()
        )
        touched |= merged
    types = store.taxonomy.types
    if (
        touched.entities
        and types != store.before.taxonomy.types
        and any(p.key for t in types.values() for p in t.properties)
    ):
        # A property may have become a key.
        store.file_under(
            keys_to_file(store, store.mentions.by_entity(touched.entities), settings.resolution), all_new=False
        )
    return resolved, pending, touched


def _place(
    store: Writer,
    settings: Settings,
    services: Services,
    admission: Admission,
    pending: Pending,
    unplaced: Unplaced,
    inherited: Mapping[int, int],
    closed: set[str],
) -> tuple[Resolved, Pending, Touched]:
    corrections, adjacency, workers = Corrections(store, admission), Adjacency(pending), services.workers
    apart, rules = bonds.keep_apart(store, unplaced, settings.resolution)
    index = StoredEntities(store, adjacency, apart, corrections)
    central = [*inherited, *unplaced.with_types(lambda own: not closed.isdisjoint(own))]
    packed = unplaced.packed(store.taxonomy, rules, central, workers)
    survey = Survey(packed, index, store.taxonomy, rules, workers, learnt_weights(store))
    division = divide(survey, workers)

    found, mentions = resolve_central(survey, division.central, index, services)
    pending = corrections.settle(found.clusters, mentions, pending)
    groups = [cluster.mentions for cluster in found.clusters] if closed else []
    listed = only_listed(found, mentions, closed)
    rows, merged = join_the_stored(store, listed.clusters, mentions, inherited)
    doubts = list(listed.doubts)
    places = write_entities(store, chain([rows], resolve_the_rest(survey.common, division, adjacency, workers, doubts)))
    near = near_entities(store, found.doubts, groups) if closed else {}
    return Resolved(places, ranked(doubts), near), pending, merged
