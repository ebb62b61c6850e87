"""What a tool's storage must do to be cleaned, and what the store says of its rows."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field

from ontokeep.model.cleaning import Change, Ledger, Retyping, Row, State
from ontokeep.model.errors import RefusedError
from ontokeep.model.records import Batch, Node
from ontokeep.readers import ReadOptions
from ontokeep.targets.cleaning.rewriting import Rewriter
from ontokeep.targets.cleaning.rows import Fields, same

Progress = Callable[[int, int], None]
"""Is told how many steps are done, and of how many."""


class ChangedError(RefusedError):
    """Another writer has changed the target."""


@dataclass
class Verdicts:
    """What the store has decided about a target's rows, by their keys."""

    survivors: dict[str, str]
    """For each node that merges into another, that other."""
    types: dict[str, str]
    """The governed type of each node that has one."""
    labels: dict[str, str]
    """The governed name of each of the target's types."""
    relations: dict[str, tuple[str, bool]]
    """The governed relation of each edge that has one, and whether it runs the other way."""
    chosen: dict[str, dict[str, str]]
    """By surviving node and field, the node that has the value which a person chose."""
    agreed: Callable[[Retyping], bool]
    retypings: Counter[Retyping] = field(default_factory=Counter)

    def end(self, node: str) -> str:
        return self.survivors.get(node, node)

    def retyped(self, kind: str, old: str, new: str | None) -> str:
        """The name to write. A new one can break the application's queries, so it is written only if asked for."""
        if not new or new == old:
            return old
        self.retypings[kind, old, new] += 1
        return new if self.agreed((kind, old, new)) else old


class Target(ABC):
    tool: str
    name: str
    """Its place, fit to show. The store files what it saves under this."""
    fields: Mapping[str, Fields]
    """By table."""

    @abstractmethod
    def read(self, ledger: Ledger) -> State: ...

    def load(self, state: State, nodes: Collection[str]) -> None:  # noqa: B027  (most targets are read whole)
        """Add what `read` left out of the rows of these nodes and of their edges."""

    @abstractmethod
    def fingerprint(self, state: State | None = None) -> dict[str, str]:
        """A digest of each part of the target: as it was read into `state`, or else as it is now."""

    @abstractmethod
    def batch(self, state: State, options: ReadOptions) -> Batch:
        """The records that a reader makes of these rows."""

    def entities(self, state: State, nodes: Sequence[Node], entities: Sequence[int | None]) -> dict[str, int]:
        """The entity of each row that has one, given that of each record."""
        return {n.native_key: e for n, e in zip(nodes, entities, strict=True) if e and n.native_key in state["nodes"]}

    def tenant(self, node: Row) -> object:
        """Nodes of different tenants are never merged."""
        return None

    @abstractmethod
    def ends(self, state: State) -> list[tuple[str, str]]:
        """The keys of the nodes at the ends of each edge."""

    @abstractmethod
    def title(self, key: str, node: Row) -> str: ...

    @abstractmethod
    def rewrite(self, rewriter: Rewriter, verdicts: Verdicts) -> None:
        """Rewrite each table."""

    def communities(self, before: State, after: State) -> list[str]:
        """Those whose members differ."""
        return []

    def notes(self) -> dict[str, str]:
        """What a merge leaves out of date, each with what to do about it."""
        return {}

    @abstractmethod
    def change(self, before: State, after: State) -> Change: ...

    @abstractmethod
    def inverse(self, change: Change, state: State) -> Change:
        """The change that takes a complete one back. `state` is the target as that left it."""

    @abstractmethod
    def apply(self, change: Change, progress: Progress) -> None:
        """Make the change, or finish it. It raises ChangedError rather than overwrite another writer's work."""

    def follow(self, survivors: Mapping[str, str]) -> None:  # noqa: B027  (most tools build no row a second time)
        """Give the merged names to what the tool would build its rows from again. Other names become as they were."""

    def made_again(self, change: Change) -> dict[str, str]:
        """For each node that the change has made under a new id, its key."""
        return {}

    def tidy(self) -> None:  # noqa: B027  (most targets keep no notes)
        """Remove the notes of a change's progress."""


def differing(before: Mapping[str, Row], after: Mapping[str, Row]) -> dict[str, tuple[Row | None, Row | None]]:
    pairs = ((key, (before.get(key), after.get(key))) for key in {**before, **after})
    return {key: pair for key, pair in pairs if pair[0] is not pair[1] and not same(*pair)}
