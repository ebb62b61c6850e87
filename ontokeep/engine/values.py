"""The values that a run's act and its stages hand on."""

from collections.abc import Callable, Collection, Iterable, Mapping, Set
from dataclasses import dataclass, field, fields, replace

from ontokeep.engine.retyping import as_retyped
from ontokeep.model.claims import Claim, Fact
from ontokeep.model.embedding import Embedder
from ontokeep.model.proposals import Proposer
from ontokeep.model.records import Edge, Node, Record
from ontokeep.model.runs import RecordCounts
from ontokeep.model.stored import StoredRecord
from ontokeep.model.taxonomy import Taxonomy
from ontokeep.model.workers import Workers
from ontokeep.ontology_store import Writer
from ontokeep.partitions.records import Packed

FactKey = tuple[int, int, str]
"""Subject, object and predicate."""


@dataclass(frozen=True)
class Services:
    """What a run may call on."""

    embedder: Embedder | None
    proposer: Proposer
    workers: Workers
    warn: Callable[[str], None]


@dataclass(frozen=True)
class Touched:
    """What a change leaves to be derived again."""

    records: Set[int] = frozenset()
    """Older records to judge again."""
    entities: Set[int] = frozenset()
    """Entities that lost mentions or changed types, so that their edges and values must be judged again."""
    regrouped: Set[int] = frozenset()
    """Other entities whose open merges may have changed."""
    topics: Set[int] = frozenset()
    """The keys of the topics whose question may have changed."""
    facts: Set[FactKey] = frozenset()
    released: Set[int] = frozenset()
    """Those of the records that leave their entities, to be resolved anew."""

    def __or__(self, other: "Touched") -> "Touched":
        return Touched.union([self, other])

    @staticmethod
    def union(parts: Collection["Touched"]) -> "Touched":
        return Touched(*(frozenset().union(*(getattr(part, one.name) for part in parts)) for one in fields(Touched)))


def fact_keys(statements: Iterable[Claim | Fact]) -> set[FactKey]:
    return {(one.subject, one.object, one.predicate) for one in statements if one.predicate}


@dataclass(frozen=True)
class Pending:
    """The records that a run judges: its new ones, and the older ones that something has touched."""

    nodes: Packed[Node] = field(default_factory=lambda: Packed(Node))
    edges: Packed[Edge] = field(default_factory=lambda: Packed(Edge))
    older: Mapping[int, int] = field(default_factory=dict)
    """For each older one among them, the run that brought it."""
    repeated: Mapping[int, StoredRecord] = field(default_factory=dict)
    """Older nodes that the batch brought again. They are not judged, but they count as part of the batch."""

    def including(self, store: Writer, records: Iterable[int]) -> "Pending":
        """With these older records too, as far as they are live nodes or edges."""
        found = store.records.by_id({r for r in records if r < store.first_record and r not in self.older})
        nodes = {record.id: record.body for record in found if isinstance(record.body, Node)}
        edges = {record.id: record.body for record in found if isinstance(record.body, Edge)}
        if not (nodes or edges):
            return self
        older = {record.id: record.batch for record in found if record.id in nodes or record.id in edges}
        return replace(
            self,
            nodes=self.nodes + as_retyped(store, Packed.with_ids(Node, nodes)),
            edges=self.edges + Packed.with_ids(Edge, edges),
            older={**self.older, **older},
        )

    def batch_of(self, record: int, this_run: int) -> int:
        return this_run if record in self.repeated else self.older.get(record, this_run)


@dataclass(frozen=True)
class Withdrawn:
    """The records that a run has ended."""

    records: Mapping[int, Record] = field(default_factory=dict)
    successors: Mapping[int, int] = field(default_factory=dict)
    """For each new node that supersedes one of them, that one."""
    rebound: Set[int] = frozenset()
    """Older edges that name an id which now means another node."""
    retyped: Mapping[int, int] = field(default_factory=dict)
    """For each new node that a snapshot gives with another type than before, the old one, which stays for now."""

    def __or__(self, other: "Withdrawn") -> "Withdrawn":
        successors = {**self.successors, **other.successors}
        records, retyped = {**self.records, **other.records}, {**self.retyped, **other.retyped}
        return Withdrawn(records, successors, self.rebound | other.rebound, retyped)


@dataclass(frozen=True)
class Restored:
    """What a rollback went back to."""

    taxonomy: Taxonomy
    """The ontology that the records stand judged by."""
    former_ids: Mapping[int, int] = field(default_factory=dict)
    """For a mention that lost its entity, the id that a person's split may give it back."""


@dataclass(frozen=True)
class Receipt:
    """What an act read, for the run's report."""

    counts: RecordCounts | None = None
    new_edges: int = 0
    files: Collection[tuple[str, str]] = ()
    items_advised: int = 0


Outputs = tuple[object, ...]
"""What an act returns: any of `Pending`, `Withdrawn`, `Restored` and `Receipt`."""
