"""What reading and writing a schema return."""

from dataclasses import dataclass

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
        else:
            count += len(value) if isinstance(value, tuple | dict) and field != "values" else bool(value)
    return count
