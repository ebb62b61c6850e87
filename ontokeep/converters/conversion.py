"""What reading and writing a schema return."""

from collections.abc import Iterable
from dataclasses import dataclass

from ontokeep.model.limits import LIMITS
from ontokeep.model.ontology import ROOT, Element, Ontology, Owner


@dataclass(frozen=True, order=True)
class Loss:
    """A construct that was not carried over. Losses of one kind share their reason, so they can be grouped."""

    place: str
    reason: str

    def __str__(self) -> str:
        return f"{self.place}: {self.reason}"


@dataclass(frozen=True)
class Conversion:
    """A schema as a COM."""

    ontology: Ontology
    format: str
    losses: tuple[Loss, ...] = ()
    cyclic_links: tuple[tuple[str, str], ...] = ()
    """Each (child, parent) that was dropped because it would close a cycle."""

    def with_cycles(self) -> Ontology:
        """The hierarchy as the schema has it, for the gate to judge."""
        types = tuple(
            one.model_copy(update={"parents": (*one.parents, *(p for c, p in self.cyclic_links if c == one.name))})
            for one in self.ontology.types
        )
        return self.ontology.model_copy(update={"types": types})

    @property
    def coverage(self) -> float:
        """The statements that the COM holds, as a share of those and the losses."""
        kept = count_statements(self.ontology)
        return kept / (kept + len(self.losses)) if self.losses else 1.0


@dataclass(frozen=True)
class Written:
    """A COM in another format."""

    text: str
    losses: tuple[Loss, ...] = ()


def by_reason(losses: Iterable[Loss]) -> dict[str, list[str]]:
    """The places of the losses of each kind, the commonest kind first."""
    places: dict[str, list[str]] = {}
    for loss in losses:
        places.setdefault(loss.reason, []).append(loss.place)
    return dict(sorted(places.items(), key=lambda group: -len(group[1])))


def count_statements(ontology: Ontology) -> int:
    """How much an ontology says: one for each element, link, text and constraint."""
    return sum(map(_statements, (*ontology.types, *ontology.relations)))


def _statements(element: Element) -> int:
    count = 0
    for field, value in vars(element).items():
        if isinstance(element, Owner) and field == "properties":
            count += sum(map(_statements, element.properties))
        elif field in ("origin", "iri") or (field, value) in (("parents", (ROOT,)), ("datatype", "any")):
            continue
        elif field in LIMITS:
            count += value is not None
        else:
            count += len(value) if isinstance(value, tuple | dict) and field != "values" else bool(value)
    return count
