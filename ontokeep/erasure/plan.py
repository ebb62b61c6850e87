"""What an erasure takes."""

from dataclasses import dataclass, field
from functools import cached_property

from ontokeep.erasure.holdings import Place
from ontokeep.erasure.names import Names
from ontokeep.model.names import noun_key
from ontokeep.model.prose import ERASED
from ontokeep.model.records import Record


@dataclass(frozen=True)
class Plan:
    going: dict[Place, Record]
    """The records that go, live or not."""
    revised: dict[Place, Record]
    """Those that stay without the name or the source, as they will be."""
    vanishing: Names
    """The names that nothing will bear any more."""
    concerned: Names
    """The names of all that goes. A sample or a message that has one may quote what goes."""
    telling: Names
    """The vanishing names, and the values that only what goes had."""
    source: str | None = None
    related: set[Place] = field(default_factory=set)
    """The records that stay, in which even a name of one word means what goes."""
    properties: set[str] = field(default_factory=set)
    """The `noun_key`s of the ontology's properties."""
    remaining: set[str] = field(default_factory=set)
    """The things and the records in which the name stays."""

    @cached_property
    def records(self) -> dict[int, Record]:
        """Of `going`, the graph's."""
        return _stored(self.going)

    @cached_property
    def rewritten(self) -> dict[int, Record]:
        """Of `revised`, the graph's."""
        return _stored(self.revised)

    def names(self, related: bool) -> Names:
        """Those to blank in a text."""
        return self.vanishing if related else self.vanishing.unmistakable

    def names_in(self, record: int) -> Names:
        return self.names(Place(0, record) in self.related)

    def file_name(self, name: str) -> str:
        return ERASED if name == self.source else str(self.names(False).blanked(name))

    def is_property(self, key: str) -> bool:
        """Such a key stays, since facts are filed under it."""
        return noun_key(key) in self.properties


def documents_of(record: Record) -> set[str]:
    """A file that names no source may hold anything, so it relates nothing."""
    return {*getattr(record, "witnesses", ()), *([] if record.anonymous else [record.source])}


def _stored(records: dict[Place, Record]) -> dict[int, Record]:
    return {place.number: record for place, record in records.items() if not place.blocked_run}
