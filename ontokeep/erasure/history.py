"""Takes withdrawn records out of the past, and mends the entities, claims and facts that rested on them."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable
from functools import partial
from typing import Any

import msgspec
from msgspec.structs import replace

from ontokeep.erasure.evidence import purge_evidence
from ontokeep.erasure.plan import Plan
from ontokeep.erasure.spans import at, rederived
from ontokeep.model.claims import Claim, Fact
from ontokeep.model.profiles import combined, spelling_of
from ontokeep.model.records import Node
from ontokeep.model.stored import (
    Entity,
    Held,
    Tombstone,
    Value,
    Version,
)
from ontokeep.model.taxonomy import Taxonomy
from ontokeep.ontology_store import Writer
from ontokeep.timeline import supporting_claims


def purge(store: Writer, plan: Plan) -> None:
    """The run has withdrawn the records already, so the present rests on none of them."""
    last_ids = store.last_ids()
    homes = {version.value.entity for version in store.mentions.by_record.history(plan.records)}
    purge_evidence(store, plan, homes)
    _blank(store, plan)

    claims = store.claims.by_record.history(plan.records)
    store.rewrite(store.claims, claims, [])
    store.rewrite(store.records, store.records.by_id.history(plan.records), [])
    store.rewrite(store.mentions, store.mentions.by_record.history(plan.records), [])
    store.rewrite(store.quarantine, store.quarantine.by_record.history(plan.records), [])
    store.rewrite(store.snapshots, store.snapshots.by_record.history(plan.records), [])

    gone = _mend_entities(store, homes, store.taxonomy)
    claims += (loosened := _mend_claims(store, homes))
    _mend_facts(store, {(version.value.subject, version.value.object) for version in claims})
    redirects = store.redirects.by_entity.history(gone)
    store.rewrite(store.redirects, redirects, [])
    store.unfile(gone)

    touched = homes.union(*((version.value.subject, version.value.object) for version in claims)) - gone - {0}
    gone |= {version.value.id for version in redirects}
    edges = sorted({version.value.record for version in loosened})
    store.add(store.tombstones, [Tombstone(store.run, sorted(gone), sorted(touched), edges, last_ids)])


def _blank(store: Writer, plan: Plan) -> None:
    """Takes the name out of the records that stay, and out of the values and the holds that they gave."""
    records = store.records.by_id.history(plan.rewritten)
    store.revise(store.records, records, lambda row: replace(row, body=plan.rewritten[row.id]))
    if plan.source is not None:
        return
    keys = {version.value.id: getattr(version.value.body, "properties", None) or () for version in records}
    values: dict[tuple[int, str, str], str] = {}

    def claim(row: Claim) -> Claim:
        blanked = plan.names_in(row.record).blanked
        value = row.value and msgspec.json.encode(blanked(msgspec.json.decode(row.value))).decode()
        values[row.subject, row.predicate, row.value] = value
        return replace(row, value=value, properties=blanked(row.properties, plan.is_property))

    def waiting(row: Held) -> Held:
        names, hold = plan.names_in(row.record), row.hold
        if hold.part != "property":  # a relation's name may have been read from the record's text
            return replace(row, hold=replace(hold, name=names.blanked(hold.name)))
        name = names.blanked_keys(keys[row.record], plan.is_property).get(hold.name, hold.name)
        return replace(row, hold=replace(hold, name=name, about=(*hold.about[:3], *names.blanked(hold.about[3:]))))

    store.revise(store.claims, store.claims.by_record.history(plan.rewritten), claim)
    facts = store.facts.by_subject.history({subject for subject, _, _ in values})
    store.revise(store.facts, facts, lambda f: replace(f, value=values.get((f.subject, f.predicate, f.value), f.value)))
    store.revise(store.quarantine, store.quarantine.by_record.history(plan.rewritten), waiting)


def _mend_entities(store: Writer, entities: set[int], taxonomy: Taxonomy) -> set[int]:
    """Returns those of which nothing is left."""
    mentions = store.mentions.by_entity.history(entities)
    records = store.records.by_id.history({version.value.record for version in mentions})
    nodes = {v.value.id: v.value.body for v in records if isinstance(v.value.body, Node)}
    mentions_of = _grouped(mentions, lambda mention: mention.entity)

    def derive(entity: int, run: int) -> Entity | None:
        own = sorted(at(mentions_of[entity], run), key=lambda mention: mention.record)
        spellings = combined(spelling_of(m.record, nodes[m.record], m.types) for m in own)
        return Entity.of(taxonomy, entity, spellings) if own else None

    old = store.entities.by_id.history(entities)
    new = [n for v in old for n in rederived(v, mentions_of[v.value.id], partial(derive, v.value.id))]
    store.rewrite(store.entities, old, new)
    return entities - {version.value.id for version in new}


def _mend_claims(store: Writer, entities: set[int]) -> list[Version[Claim]]:
    """Another source's edge holds only while both its ends exist. Returns the versions that were cut."""
    claims = [version for version in store.claims.history_at(entities) if version.value.object]
    lives = _grouped(store.entities.by_id.history(entities), lambda entity: entity.id)

    def held(claim: Version[Claim]) -> list[Version[Claim]]:
        ends = [lives[end] for end in (claim.value.subject, claim.value.object) if end in entities]
        grounds = [version for end in ends for version in end]
        return list(rederived(claim, grounds, lambda run: claim.value if all(at(end, run) for end in ends) else None))

    cut = [claim for claim in claims if held(claim) != [claim]]
    store.rewrite(store.claims, cut, [version for claim in cut for version in held(claim)])
    return cut


def _mend_facts(store: Writer, pairs: Collection[tuple[int, int]]) -> None:
    """A fact was known only while a claim that is left stood behind it."""
    subjects = {subject for subject, _ in pairs}
    facts = _grouped(store.facts.by_subject.history(subjects), lambda fact: (fact.subject, fact.object))
    claims = _grouped(store.claims.by_subject.history(subjects), lambda claim: (claim.subject, claim.object))

    def supported(fact: Version[Fact]) -> Iterable[Version[Fact]]:
        pair = fact.value.subject, fact.value.object

        def derive(run: int) -> Fact | None:
            return (
                fact.value if fact.value.id in supporting_claims(at(facts[pair], run), at(claims[pair], run)) else None
            )

        return rederived(fact, claims[pair], derive)

    old = [version for pair in pairs for version in facts[pair]]
    store.rewrite(store.facts, old, [new for version in old for new in supported(version)])


def _grouped(versions: Iterable[Version[Value]], key: Callable[[Value], Hashable]) -> dict[Any, list[Version[Value]]]:
    groups = defaultdict(list)
    for version in versions:
        groups[key(version.value)].append(version)
    return groups
