"""Turns groups of units into the clusters and doubts that the store keeps."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator

from ontokeep.model.matching import Cluster, Doubt, Match, Mention, Signal
from ontokeep.model.signal_kinds import SignalKind as Sig
from ontokeep.model.taxonomy import Taxonomy
from ontokeep.resolution.batch import Units
from ontokeep.resolution.clustering import Clustering
from ontokeep.resolution.findings import Column
from ontokeep.resolution.groups import Group, Verdict
from ontokeep.resolution.links import probability
from ontokeep.resolution.starting_weights import RULES
from ontokeep.resolution.units import Unit

_DOUBTS_A_CLUSTER = 4
_SAME_NAME = RULES[Sig.SAME_NAME]
_SAME_NAME_SCORE = round(probability(_SAME_NAME), 4)
_SAME_NAME_SIGNALS = (Signal(Sig.SAME_NAME, _SAME_NAME),)


def clusters(units: Units, clustering: Clustering) -> list[Cluster]:
    """One cluster for each group that holds mentions of the batch, in the order of their first mentions."""
    groups = {
        min(group.units): group for group in set(clustering.groups.values()) if len(group.units) > 1 or group.entities
    }
    joined = {at: _joined(group, units) for at, group in groups.items() if not units.all[at].stored}
    members = {at for group in groups.values() for at in group.units}
    found = []
    for at, unit in enumerate(units.all):
        if at in joined:
            found.append(joined[at])
        elif not (unit.stored or at in members):
            matches = [_respelt(unit.first, m) for m in _spellings(unit)[1:]] if len(unit.mentions) > 1 else []
            found.append(Cluster([m.id for m in unit.mentions], [], matches, [*units.keys_of(unit)]))
    return found


def _joined(group: Group, units: Units) -> Cluster:
    members = [units.all[member] for member in sorted(group.units)]
    fresh = [member for member in members if not member.stored]
    keys = [*{key for member in fresh for key in units.keys_of(member)}]
    mentions = sorted(mention.id for member in fresh for mention in member.mentions)
    return Cluster(mentions, sorted(group.entities), _tree(members, group, units), keys)


def _spellings(unit: Unit) -> list[Mention]:
    """The first mention of each spelling."""
    if len(unit.mentions) == 1:
        return unit.mentions
    firsts: dict[str, Mention] = {}
    for mention in unit.mentions:
        firsts.setdefault(mention.name, mention)
    return list(firsts.values())


def _respelt(one: Mention, other: Mention) -> Match:
    return Match(one.id, other.id, _SAME_NAME_SCORE, _SAME_NAME_SIGNALS)


def _match(verdict: Verdict, units: Units) -> Match:
    left, right = units.all[verdict.link.left], units.all[verdict.link.right]
    return Match(left.first.id, right.first.id, round(verdict.score, 4), verdict.signals())


def _tree(members: list[Unit], group: Group, units: Units) -> list[Match]:
    """The links that span the group's spellings and known entities, without those that need none."""
    parents: dict[Hashable, Hashable] = {}

    def root(node: Hashable) -> Hashable:
        while (parent := parents.get(node, node)) != node:
            parents[node] = parents.get(parent, parent)
            node = parent
        return node

    def join(one: Hashable, other: Hashable) -> bool:
        one, other = root(one), root(other)
        parents[one] = other
        return one != other

    def node(unit: Unit, mention: Mention) -> Hashable:
        return mention.entity if unit.stored else (mention.name, mention.types)

    stored = {(m.name, m.types): m.entity for unit in reversed(members) if unit.stored for m in unit.mentions}
    fresh = [(unit, mention) for unit in members if not unit.stored for mention in _spellings(unit)]
    for unit, mention in fresh:
        if entity := mention.entity or stored.get((mention.name, mention.types)):
            join(node(unit, mention), entity)
        if mention.tie:
            join(node(unit, mention), ("tie", mention.tie))
    matches = [_respelt(u.first, m) for u, m in fresh if join(node(u, u.first), node(u, m))]
    for verdict in sorted(group.links, key=lambda verdict: -verdict.score):
        left, right = units.all[verdict.link.left], units.all[verdict.link.right]
        if join(node(left, left.first), node(right, right.first)):
            matches.append(_match(verdict, units))
    return matches


def doubts(verdicts: list[Verdict], units: Units, clustering: Clustering, taxonomy: Taxonomy) -> Iterator[Doubt]:
    """The likeliest few for each cluster. An answer gains the pairs of mentions that it may join."""
    asked = Counter[Group]()
    for verdict in sorted(verdicts, key=lambda verdict: -verdict.score):
        one, other = clustering.group(verdict.link.left), clustering.group(verdict.link.right)
        # A cluster of many spellings may have more questions than its smaller partners.
        smaller = min(one, other, key=lambda group: group.size)
        if asked[smaller] < _DOUBTS_A_CLUSTER:
            asked.update((one, other))
            found, types = verdict.link.found, None
            if found.equal and found.has(Sig.TYPES_CONFLICT) and taxonomy.conflict(one.types, other.types):
                first, second = sorted(taxonomy.most_specific(group.types) for group in (one, other))
                types = first, second
            joined = 1 if found.column is Column.DESCRIBED else one.size * other.size
            yield Doubt(_match(verdict, units), round(verdict.score * joined, 4), types)


def ranked(found: Iterable[Doubt]) -> list[Doubt]:
    """Those that gain most come first, whichever partition they came from."""
    return sorted(found, key=lambda doubt: (-doubt.gain, -doubt.match.score, doubt.match.left, doubt.match.right))
