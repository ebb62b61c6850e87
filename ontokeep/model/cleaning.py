"""What cleaning a target reads, remembers and reports."""

from collections.abc import Callable
from typing import Any, Literal

import msgspec

from ontokeep.model.json import Json, as_json
from ontokeep.model.runs import Run

Row = dict[str, Any]
State = dict[str, dict[str, Row]]
"""A target's rows by table and key. The tables `nodes` and `edges` are the graph, and the others refer to it."""

Retyping = tuple[str, str, str]
"""`type` or `relation`, the target's name, and the governed one."""


class Rewrite(msgspec.Struct, array_like=True, gc=False):
    """A row that cleaning wrote, and the extractor's rows that it stands for."""

    table: str
    key: str
    written: Row | None
    """None for an edge that went because its ends merged. `key` is then the node that they became."""
    originals: dict[str, Row]
    """The row that lent its identity comes first."""
    removed: dict[str, list[Any]] = {}
    """By field, the parts of the originals that the extractor has since taken out of the written row."""


class Ledger(msgspec.Struct):
    """How a target differs from what its extractor wrote. It is kept for as long as those differences stand."""

    rewrites: list[Rewrite] = []
    retypings: set[Retyping] = set()
    """Those that a person has asked for."""
    keys: dict[str, str] = {}
    """For a node that Neo4j made again under a new id, the key that it had."""
    survivors: dict[str, str] = {}
    """For the key and the title of each node that was merged away, its survivor.

    A saved edge may refer to a node whose own saved row has gone, with its chunks or in an erasure.
    """

    def without(self, is_erased: Callable[[object], bool]) -> "Ledger":
        """A cleaned row whose originals go counts as the extractor's own from then on, and cannot be split."""
        rewrites = [one for one in self.rewrites if not is_erased(msgspec.structs.astuple(one))]
        survivors = dict(pair for pair in self.survivors.items() if not is_erased(pair))
        return Ledger(rewrites, self.retypings, self.keys, survivors)


class Change(msgspec.Struct):
    """One write to a target. Each entry is what was there before and what is there after."""

    id: str
    files: dict[str, tuple[bytes, bytes]] = {}
    rows: dict[str, dict[str, tuple[Row | None, Row | None]]] = {}


class LastChange(msgspec.Struct):
    """What is saved before a target is written to, so that the write can be finished or undone."""

    change: Change
    before: Ledger
    after: Ledger | None
    """None once the change is complete."""
    at: str
    is_undo: bool = False
    can_be_undone: bool = True
    fingerprint: dict[str, str] = {}
    """Of the target as the change left it."""


class Merged(msgspec.Struct, frozen=True):
    into: str
    names: list[str]


class Retyped(msgspec.Struct, frozen=True):
    kind: str
    old: str
    new: str
    rows: int
    applied: bool


class CleanReport(msgspec.Struct, kw_only=True):
    """What a clean does to a target, or would do."""

    target: str
    tool: str
    status: Literal["planned", "applied", "unchanged", "blocked", "undone"] = "planned"
    run: Run | None = None
    """The ingestion that governed the target."""
    nodes: tuple[int, int] = (0, 0)
    """Before and after."""
    edges: tuple[int, int] = (0, 0)
    merges: list[Merged] = []
    splits: list[str] = []
    """The nodes that an earlier clean merged away, and that come back."""
    retypings: list[Retyped] = []
    communities: list[str] = []
    """Those whose members change. Their reports were written by a model, and cannot be mended."""
    notes: list[str] = []
    can_be_undone: bool = True

    def to_json(self) -> Json:
        return as_json(self)


class LikeReport(msgspec.Struct, kw_only=True):
    """What an export in a tool's layout wrote."""

    tool: str
    files: list[str]
    entities: int
    relationships: int
    left_out: dict[str, int]
    """How many edges the layout has no place for, by cause."""
    stale: dict[str, str]
    """What no longer agrees with the graph and cannot be mended, each with the reason."""

    def to_json(self) -> Json:
        return msgspec.structs.asdict(self)
