"""What a format cannot say."""

from collections.abc import Collection

from ontokeep.converters.conversion import Loss
from ontokeep.model.ontology import ROOT, Element, Ontology


def unsaid(ontology: Ontology, format: str, *, types: str, relations: str, properties: str) -> list[Loss]:
    """A loss for each field in use that is not among those the format carries, which are given as words."""
    losses: list[Loss] = []

    def report(place: str, kind: str, element: Element, carried: Collection[str]) -> None:
        for field, definition in type(element).__pydantic_fields__.items():
            value = getattr(element, field)
            is_default = value == definition.default or (field, value) == ("parents", (ROOT,))
            if not is_default and field not in carried and field not in ("name", "origin"):
                losses.append(Loss(place, f"{format} has no place for a {kind}'s `{field}`"))

    for kind, owners, carried in (
        ("type", ontology.types, types.split()),
        ("relation", ontology.relations, relations.split()),
    ):
        for owner in owners:
            report(owner.name, kind, owner, carried)
            for own in owner.properties if "properties" in carried else ():
                report(f"{owner.name}.{own.name}", "property", own, properties.split())
    return losses
