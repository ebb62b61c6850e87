"""Divides a batch into partitions that have no link between them, so that each can be resolved anywhere."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ontokeep.model.workers import HERE, Workers
from ontokeep.partitions import parts as parting
from ontokeep.partitions.arrays import Index, components, distinct, in_order, in_parts, members_of, spans
from ontokeep.partitions.columns import Ints, Mask, ints
from ontokeep.partitions.parts import all_ints
from ontokeep.resolution.batch import Units
from ontokeep.resolution.census import Census, Properties, added_up, census_of
from ontokeep.resolution.lone_names import LoneNames, are_lone, lone_names
from ontokeep.resolution.resolver import background_of, pairs_to_score
from ontokeep.resolution.scoring import links_of
from ontokeep.resolution.survey import Common, Partition, Survey


class Division(NamedTuple):
    central: Partition | None
    """The central mentions, with all that they may join."""
    others: Iterator[Partition]
    lone: Iterator[LoneNames]


def divide(survey: Survey, workers: Workers) -> Division:
    if survey.mentions.size <= parting.ROWS:
        return Division(survey.whole(), iter(()), iter(()))
    name_of, alike = survey.table.of_mention, survey.alike
    families, central = _families(survey), name_of[survey.mentions.ints("central") != 0]
    survey.common = replace(survey.common, properties=_properties(survey, families, workers))
    groups = _joined(families, alike)
    # Among many names, chance likeness chains most of them together. Few of those pairs score enough for a link.
    is_large = np.bincount(groups[name_of], minlength=len(groups))[groups] > parting.ROWS
    is_plain = ~_marked(families, central)
    doubted = (is_large & is_plain)[alike].all(axis=1) & (families[alike[:, 0]] != families[alike[:, 1]])
    if doubted.any():
        alike = np.concatenate((alike[~doubted], *_linked(survey, families, alike[doubted], workers)))
        groups = _joined(families, alike)

    is_central = _marked(groups, central)
    is_lone = are_lone(survey, groups) & ~is_central
    to = np.where(is_lone, 0, 1)  # then come the central names, if there are any, and then the others in parts
    plain = name_of[~(is_central | is_lone)[name_of]]
    to[plain] = in_parts(groups[plain], parting.ROWS // 2) + 1 + is_central.any()
    count = int(to.max()) + 1
    (lone, *names), (_, *pairs) = members_of(to, count), members_of(to[alike[:, 0]], count)
    found = survey.partitions(names, [alike[own] for own in pairs]) if names else iter(())
    return Division(next(found) if is_central.any() else None, found, lone_names(survey, lone))


def _families(survey: Survey) -> Ints:
    """For each name, the lowest one that it is always judged with: by a spelling, a document, an id or a key."""
    table, (declared, bearers) = survey.table, survey.mentions.keys()
    keys = np.concatenate([all_ints(table.spellings, name) for name in ("core_key", "spelt", "without_article")])
    pairs = [table.of_mention[survey.in_documents]]
    for shared, owners in (
        (keys, np.tile(table.of_spelling, 3)),
        (declared, table.of_mention[bearers]),
        *((survey.mentions.ints(name), table.of_mention) for name in ("tie", "entity")),
    ):
        order = np.flatnonzero(shared)[np.argsort(shared[shared != 0])]
        shared, owners = shared[order], owners[order]
        at = np.flatnonzero((shared[1:] == shared[:-1]) & (owners[1:] != owners[:-1]))
        pairs.append(np.stack((owners[at], owners[at + 1]), axis=1))
    return components(len(table), *np.concatenate(pairs).T)


def _properties(survey: Survey, families: Ints, workers: Workers) -> Properties:
    name_of = survey.table.of_mention
    rows = name_of[(survey.mentions.ints("valued") | survey.mentions.ints("master")) != 0]
    counted = name_of[_marked(families, rows)[name_of]]
    to = np.zeros(len(families), np.int64)
    to[counted] = in_parts(families[counted], parting.ROWS // 2) + 1
    names = members_of(to, int(to.max()) + 1)[1:]
    partitions = survey.partitions(names, [survey.alike[:0]] * len(names)) if names else ()
    return added_up(workers.map(count_properties, survey.common, partitions))


def count_properties(common: Common, partition: Partition) -> Census:
    return census_of(Units(partition, common).all)


def _joined(families: Ints, alike: Ints) -> Ints:
    return components(len(families), *families[alike].T)[families]


def _marked(groups: Ints, names: Ints) -> Mask:
    """Whether each name's group has one of these names."""
    found = np.zeros(len(groups), bool)
    found[groups[names]] = True
    return found[groups]


def _linked(survey: Survey, families: Ints, alike: Ints, workers: Workers) -> Iterator[Ints]:
    """Those of the pairs of names that make a link."""
    order, sizes = in_order(families), np.bincount(families)
    firsts, mentions = np.cumsum(sizes) - sizes, np.bincount(families[survey.table.of_mention])
    # Pairs of one sound share their names, so they go together.
    alike = alike[np.argsort(all_ints(survey.table.spellings, "sound")[survey.table.first_spelling[alike[:, 0]]])]
    to = np.cumsum(mentions[families[alike]].sum(axis=1)) // (2 * parting.ROWS)
    pairs = np.split(alike, np.flatnonzero(np.diff(to)) + 1)
    names = [np.sort(order[spans(firsts[own], sizes[own])]) for own in (distinct(families[p.ravel()]) for p in pairs)]
    found = workers.map(screen_pairs, survey.common, survey.partitions(names, pairs))
    return (own[linked] for own, linked in zip(names, found, strict=True))


def screen_pairs(common: Common, partition: Partition) -> Ints:
    units, size = Units(partition, common), len(partition.name_of)
    background = background_of(units, common)
    links = links_of(pairs_to_score(units, units.alike_pairs(), common.taxonomy), units.all, background, HERE)
    linked = np.sort(ints(units.all[at].number for link in links for at in (link.left, link.right)).reshape(-1, 2))
    return np.asarray(partition.alike[Index(linked @ (size, 1)).places(partition.alike @ (size, 1)) >= 0])
