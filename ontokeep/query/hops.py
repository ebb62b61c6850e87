"""Whether the ontology has a hop that a query makes, in either language."""

from dataclasses import dataclass, replace

from ontokeep.query.catalog import Catalog, Names
from ontokeep.query.verdict import Code


@dataclass(frozen=True, slots=True)
class Hop:
    """From `least` to `most` edges between two nodes. `most` is None for no bound."""

    tail: Names
    relations: Names
    head: Names
    directed: bool = True
    least: int = 1
    most: int | None = 1

    def turned(self) -> "Hop":
        return replace(self, tail=self.head, head=self.tail)


@dataclass(frozen=True, slots=True)
class Misfit:
    code: Code
    message: str
    alternatives: tuple[str, ...] = ()
    """The relations that do join the two ends."""


def misfit(catalog: Catalog, hop: Hop) -> Misfit | None:
    if (hop.tail is None and hop.head is None) or _possible(catalog, hop):
        return None
    what, tail, head = listed(hop.relations, "A relationship"), listed(hop.tail), listed(hop.head)
    if hop.directed and _possible(catalog, hop.turned()):
        return Misfit(Code.WRONG_DIRECTION, f"{what} runs from {head} to {tail}, not the other way.")
    message = f"{what} does not join {tail} and {head}."
    pairs = [pair for name in sorted(hop.relations or ()) for pair in catalog.relations[name].endpoints]
    if pairs:
        message += f" It runs from {', from '.join(f'{a} to {b}' for a, b in pairs[:4])}."
    return Misfit(Code.WRONG_ENDPOINTS, message, joining(catalog, hop))


def joining(catalog: Catalog, hop: Hop) -> tuple[str, ...]:
    """A few of the relations between a hop's two ends, either way."""
    found = (*catalog.between(hop.tail, None, hop.head), *catalog.between(hop.head, None, hop.tail))
    return tuple(dict.fromkeys(found))[:5]


def is_symmetric(catalog: Catalog, hop: Hop) -> bool:
    return bool(hop.relations) and all(catalog.relations[name].symmetric for name in hop.relations or ())


def listed(names: Names, otherwise: str = "any node") -> str:
    return " or ".join(sorted(names)[:4]) if names else otherwise


def _possible(catalog: Catalog, hop: Hop) -> bool:
    def fits(tail: Names, head: Names) -> bool:
        return catalog.fits(tail, hop.relations, head) or (not hop.directed and catalog.fits(head, hop.relations, tail))

    if hop.least == 0:
        compatible = catalog.compatible_types(hop.tail)
        if compatible is None or hop.head is None or not compatible.isdisjoint(hop.head):
            return True
    if hop.most == 1:
        return fits(hop.tail, hop.head)
    # Only a longer path's first and last edges are judged, since a node on the way may have several types.
    return fits(hop.tail, None) and fits(None, hop.head)
