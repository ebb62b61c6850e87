"""The state of one run: what it must still judge, and what it has decided."""

from collections.abc import Collection, Iterable
from functools import cached_property

import msgspec

from ontokeep.governance.admission import Admission
from ontokeep.governance.candidates import stances
from ontokeep.governance.draft import Draft
from ontokeep.model.claims import Claim, Fact
from ontokeep.model.decisions import Anchor, Decision, Maker, Stance
from ontokeep.model.embedding import Embedder
from ontokeep.model.holds import Hold
from ontokeep.model.proposals import Proposer
from ontokeep.model.records import Edge, Node, Record, mark
from ontokeep.model.runs import Changes, RecordCounts
from ontokeep.model.settings import Settings
from ontokeep.model.workers import HERE, Workers
from ontokeep.ontology_store import Writer
from ontokeep.ontology_store.rows import DecisionRow, EntityRow, RecordRow, SnapshotRow, WaitingRow


class Work:
    """Whatever starts a run only marks records here. The steps then derive everything that follows from them."""

    def __init__(
        self, store: Writer, settings: Settings, embedder: Embedder | None, proposer: Proposer, actor: str
    ) -> None:
        self.store = store
        self.settings = settings
        self.embedder = embedder
        self.proposer = proposer
        self.actor = actor
        self.workers: Workers = HERE
        self.maker: Maker = "person"
        """Who answers the review items in this run."""

        self.draft = Draft(store.taxonomy.ontology)
        self.judged_by = Admission(self.draft.taxonomy, settings.input.date_order)
        """The judge of the last ontology whose impact on the store has been worked out."""
        self.first_record = self.next_record
        self.first_entity = store.new_ids(EntityRow, 0).start
        self.first_fact = store.new_ids(Fact, 0).start
        self.had_waiting = store.totals().get("waiting", 0) > 0

        self.nodes: dict[int, Node] = {}
        """The records to judge: the new ones, and older ones that something has touched."""
        self.edges: dict[int, Edge] = {}
        self.older: dict[int, RecordRow] = {}
        """The older ones among them."""
        self.repeats: dict[int, RecordRow] = {}
        """Older nodes that the batch brought again."""
        self.withdrawn: dict[int, Record] = {}
        self.successors: dict[int, int] = {}
        """For a node that supersedes another, that other's record."""

        self.unbound: set[int] = set()
        """Older edges whose ends must be looked up again."""

        self.former_ids: dict[int, int] = {}
        """For a mention that a rollback has unseated, the entity that a person's decision may give it back."""

        self.holds: dict[int, tuple[Hold, ...]] = {}
        self.candidates: set[int] = set()
        """The keys of the candidates whose evidence may have changed."""
        self.entity_of: dict[int, int] = {}
        self.edge_ends: dict[int, tuple[int, int]] = {}
        """The entities at the ends of the edges that are held in whole or in part."""
        self.shaken: set[int] = set()
        """Older entities whose edges and properties must be judged again."""
        self.absorbed: dict[int, int] = {}
        self.stale_facts: set[tuple[int, int, str]] = set()
        """Subject, object and predicate of the claims that came or went."""
        self.claims: list[Claim] = []
        """The claims of the records that were judged."""

        self.counts = RecordCounts()
        self.changes = Changes()
        self.files: list[tuple[str, str]] = []
        self.warnings: list[str] = []
        self.decided: list[DecisionRow] = []

    @property
    def next_record(self) -> int:
        return self.store.new_ids(RecordRow, 0).start

    def add(self, rows: Iterable[RecordRow]) -> None:
        for row in rows:
            if isinstance(row.body, Node):
                self.nodes[row.id] = row.body
            elif isinstance(row.body, Edge):
                self.edges[row.id] = row.body

    def pull(self, records: Iterable[int]) -> None:
        """Have older records judged again."""
        wanted = {r for r in records if r < self.first_record and r not in self.older}
        rows = [row for row in self.store.find(RecordRow, "id", wanted) if isinstance(row.body, Node | Edge)]
        self.older.update((row.id, row) for row in rows)
        self.add(rows)

    def wake(self, events: Collection[int]) -> None:
        self.pull(row.record for row in self.store.find(WaitingRow, "wake", events))

    def withdraw(self, rows: Collection[RecordRow]) -> None:
        self.store.end(RecordRow, "id", [row.id for row in rows])
        self.store.end(SnapshotRow, "record", [row.id for row in rows])
        for row in rows:
            self.withdrawn[row.id] = row.body
            for pending in (self.nodes, self.edges, self.older):
                pending.pop(row.id, None)
        self.changes.records_withdrawn += len(rows)

    def batch_of(self, record: int) -> int:
        """The run that brought a record that is being judged."""
        return self.older[record].batch if record in self.older and record not in self.repeats else self.store.run

    def mark_stale(self, claims: Iterable[Claim | Fact]) -> None:
        self.stale_facts.update((c.subject, c.object, c.predicate) for c in claims if c.predicate)

    @cached_property
    def standing(self) -> dict[int, Decision]:
        """The live decisions, but for the rules' merges, oldest first."""
        return {row.id: row.decision for row in self.store.standing_decisions()}

    def stances(self) -> dict[int, Stance]:
        return stances(self.standing.values(), self.judged_by.vocabulary)

    def decide(self, decisions: Iterable[Decision]) -> None:
        standing = self.standing
        made = list(decisions)
        rows = [
            DecisionRow(number, d.match.left if d.match else 0, int(d.by != "rule" or d.kind != "merge"), d)
            for number, d in zip(self.store.new_ids(DecisionRow, len(made)), made, strict=True)
        ]
        self.store.add(rows)
        self.decided += [row for row in rows if row.standing]
        standing.update((row.id, row.decision) for row in rows if row.standing)

    def decide_in_person(self, decisions: Iterable[Decision], reason: str) -> None:
        """The reviewer's reason takes the place of the rule's, where they give one."""
        self.decide(
            msgspec.structs.replace(d, by=self.maker, actor=self.actor, reason=reason or d.reason) for d in decisions
        )

    def revoke(self, decisions: Collection[int]) -> None:
        self.store.end(DecisionRow, "id", decisions)
        for number in decisions:
            self.standing.pop(number, None)

    def anchors(self, records: Collection[int], side: int = 1) -> tuple[Anchor, ...]:
        rows = self.store.find(RecordRow, "id", records)
        return tuple(dict.fromkeys(Anchor(row.slot, mark(row.body), side) for row in rows))

    def anchored(self, *kinds: str) -> dict[int, dict[int, int]]:
        """Each standing decision of these kinds, with the side of each live record that it points at."""
        return self.store.anchored({number: d for number, d in self.standing.items() if d.kind in kinds})
