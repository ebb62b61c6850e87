"""Joins units, best evidence first, so that no single link chains two things."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping
from math import exp, log

from ontokeep.model.matching import KnownEntity
from ontokeep.model.signal_kinds import SignalKind as Sig
from ontokeep.model.taxonomy import Taxonomy
from ontokeep.resolution.findings import LEFT, RIGHT, Column, Findings
from ontokeep.resolution.groups import Group, Verdict, hold_two_rows
from ontokeep.resolution.links import Link, probability
from ontokeep.resolution.master_rows import rows_meant
from ontokeep.resolution.properties import keys_conflict
from ontokeep.resolution.units import Unit

_UNRELATED = 0.75
"""What two names of different groups count for when nothing speaks for or against them."""
_WITNESSES = 6
_MOST_RIVALS = 12
_ROUNDS = 3


class Clustering:
    """The groups of a run. A unit that nothing has touched has no group, and is a thing by itself."""

    def __init__(
        self,
        units: list[Unit],
        known: Mapping[int, KnownEntity],
        links: list[Link],
        compare: Callable[[int, int], Link],
        taxonomy: Taxonomy,
    ) -> None:
        self.groups: dict[int, Group] = {}
        self._units = units
        self._known = known
        self._links = links
        self._compare = compare
        self._taxonomy = taxonomy
        self._rows_meant = rows_meant(units, taxonomy)
        self._between = {(link.left, link.right): link for link in links}
        self._claims: dict[tuple[int, str | None], list[tuple[int, Link]]] = defaultdict(list)
        for link in sorted(links, key=lambda link: -link.weight):
            for claim, other in self._claims_of(link):
                if len(self._claims[claim]) < _MOST_RIVALS:
                    self._claims[claim].append((other, link))
        self._join_what_must_be()

    def merge(self, threshold: float) -> None:
        """Join the groups that score at least the threshold. A merge can settle a rivalry, so it takes rounds."""
        waiting = [link for link in self._links if probability(link.weight) >= threshold]
        for _ in range(_ROUNDS):
            waiting.sort(key=self._turn)
            left_over = []
            for link in waiting:
                one, other = self.group(link.left), self.group(link.right)
                if one is other or self.barred(one, other, link) or hold_two_rows(one, other):
                    continue
                verdict = self.judge(link)
                # To merge what earlier runs left apart takes a quarter less doubt.
                if verdict.score >= (threshold + (1 - threshold) / 4 if one.entities and other.entities else threshold):
                    self._join(one, other).links.append(verdict)
                else:
                    left_over.append(link)
            if len(left_over) == len(waiting):
                break
            waiting = left_over

    def open_verdicts(self, threshold: float) -> list[Verdict]:
        """The best verdict on each pair of groups that could be one, and scores at least the threshold."""
        best: dict[frozenset[Group], Verdict] = {}
        for link in self._links:
            if probability(link.weight) >= threshold:
                one, other = self.group(link.left), self.group(link.right)
                if one is not other and not self.barred(one, other, link):
                    verdict, pair = self.judge(link), frozenset((one, other))
                    if verdict.score >= threshold and (pair not in best or verdict.score > best[pair].score):
                        best[pair] = verdict
        return list(best.values())

    def group(self, at: int) -> Group:
        if at not in self.groups:
            unit = self._units[at]
            size = 0 if unit.stored else len(unit.mentions)
            rows = {unit.first.source: [unit]} if unit.row else {}
            self.groups[at] = Group([at], unit.first.types, size, set(unit.apart), set(unit.keys), set(), rows)
        return self.groups[at]

    def barred(self, one: Group, other: Group, link: Link | None = None) -> bool:
        """Conflicting types bar a merge, unless the link has weighed them and the ontology does not forbid it."""
        if link and link.found.has(Sig.TYPES_CONFLICT, Sig.OTHER_TYPE):
            types = any(self._taxonomy.disjoint(a, b) for a in one.types for b in other.types)
        else:
            types = self._taxonomy.conflict(one.types, other.types)
        # A retyped entity also shows the types that its records give, even disjoint ones.
        types = types and not (set(one.types) <= set(other.types) or set(other.types) <= set(one.types))
        return types or self.kept_apart(one, other)

    def kept_apart(self, one: Group, other: Group) -> bool:
        """Whether a person, the settings, a declared key or a master source says that they differ."""
        if hold_two_rows(one, other, of_a_master=True):
            return True
        if any(-mark in other.apart for mark in one.apart):
            return True
        return bool(one.keys and other.keys) and keys_conflict(one.keys, other.keys)

    def judge(self, link: Link) -> Verdict:
        weight = self._among_rivals(link)
        score = probability(weight)
        one, other = self.group(link.left), self.group(link.right)
        if len(one.units) + len(other.units) > 2 and not link.found.declared:
            score = min(score, self._linkage(link, score, one, other))
        return Verdict(link, weight, score)

    def _turn(self, link: Link) -> tuple[bool, float]:
        """Best first, but two bare surnames meet only after each has joined its full name, which may part them."""
        return self._units[link.left].anchored and self._units[link.right].anchored, -self._among_rivals(link)

    def _linkage(self, link: Link, score: float, one: Group, other: Group) -> float:
        """The mean score between the two groups' commonest names, cut by the share of contradictions."""
        total = weights = against = 0.0
        described = link.found.column is Column.DESCRIBED
        with_forms, forms_differ = [], False
        for a, a_weight in self._witnesses(one, link.left):
            for b, b_weight in self._witnesses(other, link.right):
                cross, weight = self._link(a, b), a_weight * b_weight
                found = cross.found
                chance = score if cross is link else probability(cross.weight)
                counts = found.equal and not (described and _wait_for_their_full_names(found))
                if not (found.contradicted or found.opposed or counts or found.column is Column.LISTING):
                    chance = max(chance, score if link.found.equal or described else _UNRELATED)
                if self._units[a].name.form and self._units[b].name.form:
                    with_forms.append(chance)
                    forms_differ |= found.has(Sig.LEGAL_FORMS_DIFFER)
                against += weight * (found.contradicted and chance < 0.5)
                total += weight * chance
                weights += weight
        mean = total / weights * (1 - against / weights) ** (1 if link.found.equal else 3)
        return min(mean, max(with_forms)) if forms_differ else mean  # a bare name is no bridge between two forms

    def _witnesses(self, group: Group, linked: int) -> list[tuple[int, float]]:
        """A few units to stand for the group, each weighted by the mentions that it speaks for."""
        if len(group.units) == 1:
            return [(linked, 1.0)]
        firsts: dict[Hashable, int] = {}
        mentions = Counter[int]()
        for at in dict.fromkeys((linked, *group.units[: 8 * _WITNESSES])):
            name = self._units[at].name
            look = name.core, name.note, name.title, name.marks, name.form, name.address[-1:], self._units[at].values
            mentions[firsts.setdefault(look, at)] += len(self._units[at].mentions)
        chosen = dict.fromkeys((linked, *dict(mentions.most_common(_WITNESSES))))
        return [(at, mentions[at] ** 0.5) for at in chosen]

    def _link(self, a: int, b: int) -> Link:
        pair = min(a, b), max(a, b)
        if pair not in self._between:
            self._between[pair] = self._compare(*pair)
        return self._between[pair]

    def _claims_of(self, link: Link) -> Iterator[tuple[tuple[int, str | None], int]]:
        """A vague or bare name is at most one of the things it fits, and a listed item at most one of another list.

        A mention with no key, however it is spelt, is at most one of those that a key or a master identifies.
        """
        ends = (link.left, link.right, LEFT), (link.right, link.left, RIGHT)
        for own, other, side in ends:
            source = self._units[other].first.source
            lacks_the_form = link.found.equal and self._units[other].name.form and not self._units[own].name.form
            lacks_a_key = _has_authority(self._units[other]) and not _has_authority(self._units[own])
            if link.found.vague == side or (lacks_the_form and not link.found.vague) or lacks_a_key:
                yield (own, None), other
            elif link.found.column is Column.LISTING and source != self._units[own].first.source:
                yield (own, source), other

    def _among_rivals(self, link: Link) -> float:
        """The link's log-odds against all that its ends could be instead."""
        if self._rows_meant and not link.found.declared:
            # A mention that means one row joins it. Any other bearer of the name might lead it to another row.
            ends = (link.left, link.right), (link.right, link.left)
            fit = [self.group(self._rows_meant[a]) is self.group(b) for a, b in ends if a in self._rows_meant]
            if fit:
                return link.weight if any(fit) else min(link.weight, 0)
        worst = 0.0
        for claim, partner in self._claims_of(link):
            chosen = self.group(partner)
            odds: dict[Group, float] = {}
            for other, rival in self._claims[claim]:
                group = self.group(other)
                if link.found.has(Sig.SAME_DOCUMENT) and not rival.found.has(Sig.SAME_DOCUMENT):
                    continue  # a short name means what its own document names in full
                if group is chosen or group in odds or self.kept_apart(group, self.group(claim[0])):
                    continue
                form = self._units[partner].name.form
                if form and rival.found.has(Sig.MAY_BE_A_LEGAL_FORM) and self._units[other].name.words[-1] not in form:
                    odds[group] = exp(min(link.weight, 30))  # beside a company of that name, it is one
                elif self._differ(partner, other) or self.barred(group, chosen) or hold_two_rows(group, chosen):
                    odds[group] = exp(min(rival.weight, 30))
            worst = max(worst, sum(odds.values()))
        return link.weight - log(1 + worst)

    def _differ(self, a: int, b: int) -> bool:
        link = self._link(a, b)
        return link.weight < 0 or link.found.has(Sig.LEGAL_FORMS_DIFFER)

    def _join_what_must_be(self) -> None:
        holders: dict[tuple[str, int], int] = {}
        for at, unit in enumerate(self._units):
            mention = unit.mentions[0]
            if mention.tie and not unit.stored:
                self._join(self.group(holders.setdefault(("tie", mention.tie), at)), self.group(at))
            if mention.entity:
                holder = holders.setdefault(("entity", mention.entity), at)
                group = self._join(self.group(holder), self.group(at))
                group.entities.add(mention.entity)
                if holder == at and (entity := self._known.get(mention.entity)):
                    group.types = self._taxonomy.leaves(group.types + entity.types)
                    group.size += entity.size
                    group.apart.update(entity.apart)

    def _join(self, one: Group, other: Group) -> Group:
        if one is other:
            return one
        if len(one.units) < len(other.units):
            one, other = other, one
        if one.types != other.types:
            one.types = self._taxonomy.leaves(one.types + other.types)
        one.units += other.units
        one.links += other.links
        one.size += other.size
        one.apart |= other.apart
        one.keys |= other.keys
        one.entities |= other.entities
        for source, rows in other.rows.items():
            one.rows[source] = [*one.rows.get(source, ()), *rows][:_WITNESSES]
        for at in other.units:
            self.groups[at] = one
        return one


def _has_authority(unit: Unit) -> bool:
    return bool(unit.keys or unit.first.master)


def _wait_for_their_full_names(found: Findings) -> bool:
    """As `Brandt` and `Mr. Brandt` do. Their own score is low only so that each joins its full name first."""
    return found.has(Sig.EACH_SURNAME_KNOWN_IN_FULL) and not found.has(Sig.MAY_BE_A_WIFE_OR_A_DAUGHTER)
