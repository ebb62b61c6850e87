"""Counts the described things that a short name fits. If it fits one, it means that one; `the company` fits many."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import chain
from string import punctuation

from ontokeep.model.signal_kinds import SignalKind as Sig
from ontokeep.resolution.findings import COMMON, LEFT, Column
from ontokeep.resolution.links import Link
from ontokeep.resolution.names import Kind
from ontokeep.resolution.phrases import Phrase
from ontokeep.resolution.units import Unit


def add_rivals(links: list[Link], units: Sequence[Unit]) -> None:
    """Favour the only longer name that holds a short one, and let a generic noun join nothing by itself."""
    described = [link for link in links if link.found.column is Column.DESCRIBED]
    if not described:
        return
    bearers = _Bearers(units)
    generic = {at for link in described for at in (link.left, link.right)}
    generic = {at for at in generic if bearers.is_generic(units[at])}
    for link in described:
        found = link.found
        ends = (link.left in generic) + (link.right in generic)
        if ends == 1 or (ends and not found.has(Sig.SAME_WORDS, Sig.NAME_GIVEN_BESIDE_THE_OTHER)):
            found.add(Sig.GENERIC_NOUN)
            found.unsure = True
        elif found.has(Sig.PART_OF_A_PERSONAL_NAME, Sig.SAME_NOUN_WITH_WORDS_ADDED):
            short = units[link.left if found.vague == LEFT else link.right]
            found.add(Sig.NO_OTHER_NAME_FITS, short.about is not None and bearers.count(short.about.forms[0]) == 1)
        else:
            continue
        link.weigh()


class _Bearers:
    """The described things, by the words that may stand for them."""

    def __init__(self, units: Sequence[Unit]) -> None:
        self._units = units
        self._named: dict[str, set[frozenset[str]]] = defaultdict(set)
        self._defined: dict[str, set[frozenset[str]]] = defaultdict(set)
        for unit in units:
            if about := unit.about:
                name = about.forms[0]
                personal = unit.name.kind is Kind.PERSON and not (name.related or name.several)
                for word in name.words if personal else (name.head,):
                    self._named[word].add(name.bag)
                if about.sort != name.head:
                    self._defined[about.sort].add(name.bag)

    def count(self, name: Phrase) -> int:
        """How many things have the name within theirs."""
        bags, own = self._named.get(name.head, set()), name.bag
        return COMMON if len(bags) >= COMMON else _distinct([bag for bag in bags if own < bag])

    def is_generic(self, unit: Unit) -> bool:
        """Whether its name is a bare noun that descriptions write in lower case, and that fits several things."""
        forms = unit.about.forms if unit.about else ()
        return all(len(form.words) == 1 and self._fits_many(form) for form in forms)

    def _fits_many(self, name: Phrase) -> bool:
        defined = self._defined.get(name.head, set())
        many = self.count(name) > 1 or len(defined) >= COMMON or _distinct(list(defined)) > 1
        return many and not self._in_lower_case.isdisjoint((name.head, f"{name.head}s"))

    @cached_property
    def _in_lower_case(self) -> set[str]:
        words = set(chain.from_iterable(unit.first.context.split() for unit in self._units if unit.about))
        return {word.strip(punctuation) for word in words if word.islower()}


def _distinct(bags: list[frozenset[str]]) -> int:
    """A name within another is no second thing."""
    return sum(not any(bag < other for other in bags) for bag in bags)
