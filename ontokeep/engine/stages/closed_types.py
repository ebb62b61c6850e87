"""Keeps out the things of a closed type that no master source lists."""

from collections.abc import Collection, Mapping, Sequence

from ontokeep.engine.values import Pending
from ontokeep.governance.admission import Admission
from ontokeep.model import ids
from ontokeep.model.errors import InputError, did_you_mean
from ontokeep.model.holds import Hold, topic
from ontokeep.model.matching import Doubt, Mention, Resolution
from ontokeep.model.taxonomy import Taxonomy, Types
from ontokeep.ontology_store import Writer
from ontokeep.partitions.records import MASTER


def closed_types(names: Sequence[str], admission: Admission) -> set[str]:
    """With their subtypes. A renamed type is still found by its old name."""
    taxonomy = admission.taxonomy
    for name in names:
        if not admission.vocabulary.types(name):
            remedy = did_you_mean(name, taxonomy.types) or "Import it, or take it out of the setting."
            raise InputError(f"governance.closed_types names '{name}', which is no type", remedy=remedy)
    return {own for name in names for found in admission.vocabulary.types(name) for own in taxonomy.subtree(found)}


def closed_type_hold(types: Types, taxonomy: Taxonomy, near: Sequence[int]) -> Hold:
    """The hold on a node that the ontology admits and that was given no entity. It may be one of the `near` ones."""
    name = taxonomy.most_specific(types)
    return Hold(
        "record", "closed-type", name, tuple(f"{ids.ENTITY}{entity}" for entity in near), wake=topic("closed", name)
    )


def to_try_again(store: Writer, closed: Collection[str], pending: Pending) -> list[int]:
    """The nodes that wait for a type that is open again; and all of them, when a batch brings a master source."""
    if not store.totals.holds:
        return []
    has_a_master = pending.nodes.flagged(MASTER).any()
    has_a_master |= any(getattr(one.body, "master", False) for one in pending.repeated.values())
    events = [topic("closed", name) for name in store.taxonomy.types if has_a_master or name not in closed]
    return [held.record for held in store.quarantine.by_event(events)]


def only_listed(found: Resolution, mentions: Mapping[int, Mention], closed: set[str]) -> Resolution:
    """Without the clusters that would add a thing to a closed type, and without the doubts about them."""
    left_out = {
        record
        for cluster in (found.clusters if closed else ())
        if not cluster.entities and not any(mentions[record].master for record in cluster.mentions)
        for record in cluster.mentions
        if not closed.isdisjoint(mentions[record].types)
    }
    if not left_out:
        return found
    for cluster in found.clusters:
        cluster.mentions = [record for record in cluster.mentions if record not in left_out]
        cluster.matches = [match for match in cluster.matches if left_out.isdisjoint((match.left, match.right))]
    doubts = [doubt for doubt in found.doubts if left_out.isdisjoint((doubt.match.left, doubt.match.right))]
    return Resolution([cluster for cluster in found.clusters if cluster.mentions], doubts, found.warnings)


def near_entities(store: Writer, doubts: Sequence[Doubt], clusters: Sequence[Sequence[int]]) -> dict[int, list[int]]:
    """For each record that was left out, the entities that its cluster may be."""
    pairs = [(doubt.match.left, doubt.match.right) for doubt in doubts]
    entity_of = store.mentions.entity_of({record for pair in pairs for record in pair})
    near: dict[int, list[int]] = {}
    for one, other in (*pairs, *(pair[::-1] for pair in pairs)):
        if one not in entity_of and other in entity_of:
            near.setdefault(one, []).append(entity_of[other])
    found = ((cluster, sorted({entity for r in cluster for entity in near.get(r, ())})) for cluster in clusters)
    return {record: entities for cluster, entities in found if entities for record in cluster}
