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
from ontokeep.model.profiles import Spelling, combined, display_name
from ontokeep.model.records import Node
from ontokeep.model.taxonomy import Taxonomy
from ontokeep.ontology_store import Writer
from ontokeep.ontology_store.codec import Row
from ontokeep.ontology_store.rows import (
    EntityRow,
    MentionRow,
    RecordRow,
    RedirectRow,
    SnapshotRow,
    TombstoneRow,
    WaitingRow,
)
from ontokeep.ontology_store.view import Version
from ontokeep.timeline import supporting_claims


def purge(store: Writer, plan: Plan, taxonomy: Taxonomy) -> TombstoneRow:
    """The run has withdrawn the records already, so the present rests on none of them."""
    last_ids = store.last_ids()
    homes = {version.row.entity for version in store.history(MentionRow, "record", plan.records)}
    purge_evidence(store, plan, homes)
    _blank(store, plan)

    claims = store.history(Claim, "record", plan.records)
    store.rewrite(Claim, claims, [])
    store.rewrite(RecordRow, store.history(RecordRow, "id", plan.records), [])
    for kind in (MentionRow, WaitingRow, SnapshotRow):
        store.rewrite(kind, store.history(kind, "record", plan.records), [])

    gone = _mend_entities(store, homes, taxonomy)
    claims += (loosened := _mend_claims(store, homes))
    _mend_facts(store, {(version.row.subject, version.row.object) for version in claims})
    redirects = store.history(RedirectRow, "entity", gone)
    store.rewrite(RedirectRow, redirects, [])
    store.unfile(gone)

    touched = homes.union(*((version.row.subject, version.row.object) for version in claims)) - gone - {0}
    gone |= {version.row.id for version in redirects}
    return TombstoneRow(store.run, sorted(gone), sorted(touched), sorted({v.row.record for v in loosened}), last_ids)


def _blank(store: Writer, plan: Plan) -> None:
    """Takes the name out of the records that stay, and out of the values and the holds that they gave."""
    records = store.history(RecordRow, "id", plan.rewritten)
    store.revise(RecordRow, records, lambda row: replace(row, body=plan.rewritten[row.id]))
    if plan.source is not None:
        return
    keys = {version.row.id: getattr(version.row.body, "properties", None) or () for version in records}
    values: dict[tuple[int, str, str], str] = {}

    def claim(row: Claim) -> Claim:
        blanked = plan.names_in(row.record).blanked
        value = row.value and msgspec.json.encode(blanked(msgspec.json.decode(row.value))).decode()
        values[row.subject, row.predicate, row.value] = value
        return replace(row, value=value, properties=blanked(row.properties, plan.is_property))

    def waiting(row: WaitingRow) -> WaitingRow:
        names, hold = plan.names_in(row.record), row.hold
        if hold.part != "property":
            return row
        name = names.blanked_keys(keys[row.record], plan.is_property).get(hold.name, hold.name)
        return replace(row, hold=replace(hold, name=name, about=(*hold.about[:3], *names.blanked(hold.about[3:]))))

    store.revise(Claim, store.history(Claim, "record", plan.rewritten), claim)
    facts = store.history(Fact, "subject", {subject for subject, _, _ in values})
    store.revise(Fact, facts, lambda f: replace(f, value=values.get((f.subject, f.predicate, f.value), f.value)))
    store.revise(WaitingRow, store.history(WaitingRow, "record", plan.rewritten), waiting)


def _mend_entities(store: Writer, entities: set[int], taxonomy: Taxonomy) -> set[int]:
    """Returns those of which nothing is left."""
    mentions = store.history(MentionRow, "entity", entities)
    records = store.history(RecordRow, "id", {version.row.record for version in mentions})
    names = {v.row.id: v.row.body.name for v in records if isinstance(v.row.body, Node)}
    mentions_of = _grouped(mentions, lambda mention: mention.entity)

    def derive(entity: int, run: int) -> EntityRow | None:
        own = sorted(at(mentions_of[entity], run), key=lambda mention: mention.record)
        spellings = combined(Spelling(names[m.record], m.types, 1, [m.record]) for m in own)
        types = taxonomy.leaves(name for spelling in spellings for name in spelling.types)
        return EntityRow(entity, types, display_name(spellings), spellings) if own else None

    old = store.history(EntityRow, "id", entities)
    new = [n for v in old for n in rederived(v, mentions_of[v.row.id], partial(derive, v.row.id))]
    store.rewrite(EntityRow, old, new)
    return entities - {version.row.id for version in new}


def _mend_claims(store: Writer, entities: set[int]) -> list[Version[Claim]]:
    """Another source's edge holds only while both its ends exist. Returns the versions that were cut."""
    versions = (version for end in ("subject", "object") for version in store.history(Claim, end, entities))
    claims = {(v.row.record, v.row.position, v.added): v for v in versions if v.row.object}.values()
    lives = _grouped(store.history(EntityRow, "id", entities), lambda entity: entity.id)

    def held(claim: Version[Claim]) -> list[Version[Claim]]:
        ends = [lives[end] for end in (claim.row.subject, claim.row.object) if end in entities]
        grounds = [version for end in ends for version in end]
        return list(rederived(claim, grounds, lambda run: claim.row if all(at(end, run) for end in ends) else None))

    cut = [claim for claim in claims if held(claim) != [claim]]
    store.rewrite(Claim, cut, [version for claim in cut for version in held(claim)])
    return cut


def _mend_facts(store: Writer, pairs: Collection[tuple[int, int]]) -> None:
    """A fact was known only while a claim that is left stood behind it."""
    subjects = {subject for subject, _ in pairs}
    facts = _grouped(store.history(Fact, "subject", subjects), lambda fact: (fact.subject, fact.object))
    claims = _grouped(store.history(Claim, "subject", subjects), lambda claim: (claim.subject, claim.object))

    def supported(fact: Version[Fact]) -> Iterable[Version[Fact]]:
        pair = fact.row.subject, fact.row.object

        def derive(run: int) -> Fact | None:
            return fact.row if fact.row.id in supporting_claims(at(facts[pair], run), at(claims[pair], run)) else None

        return rederived(fact, claims[pair], derive)

    old = [version for pair in pairs for version in facts[pair]]
    store.rewrite(Fact, old, [new for version in old for new in supported(version)])


def _grouped(versions: Iterable[Version[Row]], key: Callable[[Row], Hashable]) -> dict[Any, list[Version[Row]]]:
    groups = defaultdict(list)
    for version in versions:
        groups[key(version.row)].append(version)
    return groups
