"""Turns clusters into the store's rows, wherever they were resolved, and then numbers and writes them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

import msgspec
import numpy as np

from ontokeep.engine.stages.places import Places
from ontokeep.model.decisions.entities import Link
from ontokeep.model.matching import Cluster, Mention
from ontokeep.model.profiles import RECORDS_PER_SPELLING, Spelling, combined
from ontokeep.model.stored import Entity, StoredDecision
from ontokeep.model.taxonomy import Taxonomy, Types
from ontokeep.ontology_store import Writer, as_rows
from ontokeep.partitions import parts as parting
from ontokeep.partitions.columns import Columns, Ints, as_ints, coded, from_lines, ints, lines, numbers
from ontokeep.partitions.parts import Part, Spill, all_ints, with_ranges
from ontokeep.resolution import LoneNames
from ontokeep.resolution.mentions import unpack_mentions

_TYPES = msgspec.json.Decoder(Types)


class EntityRows(NamedTuple):
    """Of one partition. In the last three, `owner` is a place among its entities."""

    entities: Columns
    """With the `first` mention of each. A new one has the id 0."""
    mentions: Columns
    keys: Columns
    links: Columns


def entity_rows(
    clusters: Sequence[Cluster],
    mentions: Mapping[int, Mention],
    taxonomy: Taxonomy,
    ids: Sequence[int] | None = None,
    known: Mapping[int, Entity] = {},
) -> EntityRows:
    def entity(number: int, cluster: Cluster) -> Entity:
        own = map(mentions.__getitem__, cluster.mentions)
        new = [Spelling(m.name, m.types, 1, [m.id], len(m.chunks), m.master) for m in own]
        return Entity.of(taxonomy, number, combined(known[number].spellings + new if number in known else new))

    def owners(sizes: Iterable[int]) -> Columns:
        return {"owner": numbers(np.repeat(np.arange(len(clusters)), ints(sizes)))}

    entities = as_rows(Entity, list(map(entity, ids or [0] * len(clusters), clusters)))
    records = [record for cluster in clusters for record in cluster.mentions]
    links = [
        StoredDecision(
            0,
            Link(
                reason=f"the evidence scores {m.score:.2f}", records=(m.left, m.right), score=m.score, signals=m.signals
            ),
        )
        for cluster in clusters
        for m in cluster.matches
    ]
    return EntityRows(
        entities | {"first": numbers([cluster.mentions[0] for cluster in clusters])},
        {"record": numbers(records), "types": lines([mentions[record].types for record in records])}
        | owners([len(cluster.mentions) for cluster in clusters]),
        {"key": numbers(ints(chain.from_iterable([cluster.keys for cluster in clusters])))}
        | owners([len(cluster.keys) for cluster in clusters]),
        as_rows(StoredDecision, links) | owners([len(cluster.matches) for cluster in clusters]),
    )


def lone_entities(_: None, lone: LoneNames) -> EntityRows:
    firsts, records, ends = unpack_mentions(lone.firsts["mention"]), lone.mentions.tolist(), np.cumsum(lone.sizes)
    entities = [
        Entity(
            0,
            one.types,
            one.name,
            [Spelling(one.name, one.types, size, records[at : at + min(size, RECORDS_PER_SPELLING)])],
        )
        for one, size, at in zip(firsts, lone.sizes.tolist(), (ends - lone.sizes).tolist(), strict=True)
    ]
    rows, (keys, key_owners) = as_rows(Entity, entities), lone.keys()
    owners = numbers(np.repeat(np.arange(len(entities)), lone.sizes))
    return EntityRows(
        rows | {"first": numbers(lone.mentions[ends - lone.sizes])},
        {"record": numbers(lone.mentions), "types": rows["types"].take(owners), "owner": owners},
        {"key": numbers(keys), "owner": numbers(key_owners)},
        as_rows(StoredDecision, []) | {"owner": numbers(())},
    )


def write_entities(store: Writer, found: Iterable[EntityRows]) -> Places:
    """New entities and links are numbered in the order of the first mentions, so no id depends on the partitions."""
    spill, tables = Spill(), [list[Part]() for _ in EntityRows._fields]
    for rows in found:
        for parts, columns in zip(tables, rows, strict=True):
            parts.append(spill.keep(columns))
    entities, mentions, keys, links = tables
    ids, firsts = all_ints(entities, "id"), all_ints(entities, "first")
    is_new = ids == 0
    ids[is_new] = store.new_ids(store.entities, int(is_new.sum())).start + _ranks(firsts[is_new])

    def owners(parts: list[Part]) -> Ints:
        own = (
            as_ints(part["owner"]) + rows.start for part, (_, rows) in zip(parts, with_ranges(entities), strict=True)
        )
        return np.concatenate([ints(()), *own])

    # The links go first, since the next stage reads the decisions while the rest is still being loaded.
    numbered = _ranks(firsts[owners(links)])
    numbered += store.new_ids(store.decisions, len(numbered)).start
    store.add_rows(store.decisions, len(numbered), _with_ids(links, numbered, "owner"))
    store.add_rows(store.entities, len(ids), _with_ids(entities, ids, "first"))

    codes, types = coded([part["types"] for part in (*entities, *mentions)])
    records = all_ints(mentions, "record")
    order = np.argsort(records)
    owner = owners(mentions)[order]
    places = Places(records[order], ids[owner], codes[len(ids) :][order], codes[owner], from_lines(types, _TYPES))
    chunks = (slice(start, start + parting.ROWS) for start in range(0, len(records), parting.ROWS))
    memberships = (
        {"record": numbers(places.records[own]), "entity": numbers(places.entities[own])}
        | {"types": types.take(numbers(places.own_types[own]))}
        for own in chunks
    )
    store.add_rows(store.mentions, len(records), memberships)

    owner, filed = owners(keys), all_ints(keys, "key")
    for new in (True, False):
        store.file_columns(filed[is_new[owner] == new], ids[owner[is_new[owner] == new]], all_new=new)
    return places


def _ranks(keys: Ints) -> Ints:
    ranks = np.empty(len(keys), np.int64)
    ranks[np.argsort(keys, kind="stable")] = np.arange(len(keys))
    return ranks


def _with_ids(parts: list[Part], ids: Ints, without: str) -> Iterator[Columns]:
    for part, rows in with_ranges(parts):
        yield {name: column for name, column in part.read().items() if name != without} | {"id": numbers(ids[rows])}
