"""What a change to the ontology is about, and the evidence that records give for it."""

from collections.abc import Mapping, Sequence
from typing import Literal

import msgspec

from ontokeep.model.holds import topic
from ontokeep.model.json import Json
from ontokeep.model.ontology import ROOT
from ontokeep.model.records import Edge, Node, Record

CandidateKind = Literal["type", "relation", "property", "endpoints", "datatype"]

_LONGEST_VALUE = 80


class Topic(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """A candidate for the ontology, a pair of types that may go together, or a way to read descriptions."""

    key: int
    kind: CandidateKind | Literal["type-pair", "mapping", "reading", "conflict", "link"] = "type"
    title: str = ""
    about: tuple[str, ...] = ()
    """The candidate in words, so that a decision on it outlives a rename, or a change in how names are folded."""

    def __str__(self) -> str:
        return f"{self.kind} {self.title}"


def pair_topic(pair: tuple[str, str]) -> Topic:
    return Topic(topic("overlap", *sorted(pair)), "type-pair", " and ".join(pair))


def reading_topic(relation: str, cue: str) -> Topic:
    title = f"descriptions that say '{cue}' as {relation}" if cue else f"descriptions as {relation}"
    return Topic(topic("reading", relation, cue), "reading", title, ("reading", relation, cue))


class Tally(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    """How much evidence a topic has. The examples are records, which the decision or the question lists."""

    things: int = 0
    sources: int = 0
    records: int = 0
    spellings: tuple[str, ...] = ()
    ends: tuple[tuple[str, str], ...] = ()
    """For a relation, the types at the ends of each example."""
    keys: tuple[str, ...] = ()
    """For a property, its spelling in each example."""

    def to_json(self, examples: Sequence[int], records: Mapping[int, Record]) -> Json:
        """An example that is not among `records` was erased."""
        lines = [self._example(at, records[number]) for at, number in enumerate(examples) if number in records]
        counts = {"things": self.things, "sources": self.sources, "records": self.records}
        return {**counts, "spellings": list(self.spellings), "examples": lines}

    def _example(self, at: int, record: Record) -> str:
        assert isinstance(record, Node | Edge)
        line = record.name if isinstance(record, Node) else " -> ".join(record.named_ends())
        if self.ends and self.ends[at] != (ROOT, ROOT):
            return f"{line} ({' -> '.join(self.ends[at])})"
        if self.keys and self.keys[at] in (values := record.properties or {}):
            return f"{line}: {str(values[self.keys[at]])[:_LONGEST_VALUE]}"
        return line
