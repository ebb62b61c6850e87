"""What a proposer is told about a type that has earned promotion, and what it may answer."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

from ontokeep.model.taxonomy import Taxonomy


@dataclass(frozen=True)
class NewType:
    """A type about to be promoted, with a sample of what is known about it."""

    name: str
    """The name that it will have."""
    spellings: tuple[str, ...] = ()
    instances: tuple[str, ...] = ()
    contexts: tuple[str, ...] = ()
    properties: tuple[str, ...] = ()
    """The names of the properties that its nodes carry."""
    expected: tuple[str, ...] = ()
    """The known types that declared relations expect where its nodes stand, one entry for each such edge."""
    namesakes: tuple[str, ...] = ()
    """The types, known or new, of other nodes that have the same name as one of its nodes, one entry for each."""


@dataclass(frozen=True)
class Proposal:
    """A suggestion. The validator decides."""

    name: str
    kind: Literal["parent", "synonym"]
    target: str
    """A known type, the root, or another of the new types."""
    reason: str
    by: Literal["rule", "model"] = "rule"


class Proposer(Protocol):
    def propose(self, new_types: Sequence[NewType], taxonomy: Taxonomy) -> list[Proposal]:
        """At most one proposal for each new type. One that gets none goes under the root."""
