"""Records: what a reader makes of a file, and what the store keeps for good.

They are msgspec structs, not pydantic models, because a run holds a million of them. Their JSON form, with the
defaults left out, is part of the store's format.
"""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeVar

import msgspec

from ontokeep.model.hashing import key_of
from ontokeep.model.names import is_placeholder_relation, letters
from ontokeep.model.verbs import grammar, is_denied

if TYPE_CHECKING:
    from numpy import int64
    from numpy.typing import NDArray

Keys = TypeVar("Keys", int, "NDArray[int64]")
"""One key, or a column of them."""

_RELATION_FIELDS = frozenset({"relation", "predicate", "relationship", "relationtype", "relationshiptype", "reltype"})


class _Record(msgspec.Struct, tag_field="kind", kw_only=True, omit_defaults=True, gc=False):
    source: str
    """The document, or else the file. Ids are unique within it."""
    anonymous: bool = False
    """The input named no source, so `source` is only the file's name."""


class _Statement(_Record, kw_only=True):
    prose: str | tuple[str, ...] = msgspec.field(default="", name="context")
    """The extractor's description or the sentence that the record came from; a tuple where it gave several."""
    properties: dict[str, Any] | None = None
    """JSON values by name, sorted by name; None when there are none."""
    confidence: float | None = None
    valid_from: str | None = None
    """A moment in the form that `dates.parse_moment` returns."""
    valid_to: str | None = None
    witnesses: tuple[str, ...] = ()
    """The documents or chunks that the record rests on, where they are not simply its `source`."""
    chunks: tuple[str, ...] = ()
    """The extractor's own ids of the text units behind the record, where it has them."""
    native_key: str = ""
    """What the extractor's own storage calls the record. It may change every night, so it is no part of identity."""

    @property
    def descriptions(self) -> tuple[str, ...]:
        return self.prose if isinstance(self.prose, tuple) else (self.prose,) if self.prose else ()

    @property
    def context(self) -> str:
        """The descriptions as one text."""
        return self.prose if isinstance(self.prose, str) else " ".join(self.prose)

    def sources(self) -> tuple[str, ...]:
        """What to cite for this record."""
        return self.witnesses or (self.source,)


class Node(_Statement, tag="node", kw_only=True):
    """One mention of a thing."""

    id: str
    name: str
    types: tuple[str, ...] = msgspec.field(default=(), name="type")
    """As the extractor spelled them, placeholders included; empty when it gave none."""
    bare: bool = False
    """The input gave neither an id nor a source, so only its name says that another such node is the same thing."""
    named_by: str = ""
    """The field that gave its name, such as `title`. Where its type has that property, the name is its value too."""
    master: bool = False
    """A row of a master source, whose names and values win."""


class Edge(_Statement, tag="edge", kw_only=True):
    """One statement about two things, which it names by their ids."""

    tail: str = msgspec.field(name="from")
    head: str = msgspec.field(name="to")
    type: str = ""
    """As the extractor spelled it; empty when it gave none."""
    undirected: bool = False
    """The order of the ends means nothing."""
    end_names: tuple[str, str] | None = None
    """Set on intake where the source is anonymous, because its ids may mean other things in the next file."""

    @property
    def phrase_field(self) -> str:
        """The property that names its relation, where its type is only a placeholder such as `Relation`."""
        if not (self.properties and is_placeholder_relation(self.type)):
            return ""
        named = (name for name, value in self.properties.items() if isinstance(value, str) and value.strip())
        return next((name for name in named if letters(name) in _RELATION_FIELDS), "")

    @property
    def phrase(self) -> str:
        """What it says of its ends, with `not` before it where a property denies it."""
        if not self.properties:
            return self.type
        said: str = self.properties[name] if (name := self.phrase_field) else self.type
        return f"not {said or 'related to'}" if is_denied(self.properties) and not grammar(said).denied else said

    def named_ends(self) -> tuple[str, str]:
        """The names of its ends where it has them, else their ids."""
        tail, head = self.end_names or ("", "")
        return tail or self.tail, head or self.head


class Malformed(_Record, tag="malformed", kw_only=True):
    """A line, row or element that could not be read, or cannot be believed."""

    text: str
    cause: str
    place: str = ""
    """`file:line`, or `file` and a path inside it. It is no part of the record's identity."""
    unsupported: bool = False
    """A model extracted it, and the text does not bear it out."""


Record = Node | Edge | Malformed


def content(record: Record) -> bytes:
    """Equal for a record and its repeats."""
    if isinstance(record, Malformed):
        record = msgspec.structs.replace(record, place="")
    elif record.native_key or isinstance(record.prose, tuple):
        record = msgspec.structs.replace(record, prose=record.context, native_key="")
    return msgspec.json.encode(record)


def mark(record: Record) -> int:
    """What a person's decision knows a record by: for a node, what stays when only its prose or properties change."""
    if not isinstance(record, Node):
        return key_of(content(record).decode())
    return key_of("\x1f".join((record.source, record.id, record.name, *(record.types if record.anonymous else ()))))


def row_mark(record: Record) -> int:
    """Rows without ids that share a name share a `mark` too, and their values tell them apart. 0 for other records."""
    if not (isinstance(record, Node) and record.properties and record.id == record.name):
        return 0
    is_a_row = record.master or record.anonymous
    return key_of(msgspec.json.encode(record.properties, order="sorted").decode()) if is_a_row else 0


SLOT_SPAN = 1 << 31
"""A source's nodes have the slots from its first up to this many, and its other records as many again after them."""


def slot(source: Keys, own: Keys, *, is_node: bool) -> Keys:
    """A hash that starts with the key of a record's source, and ends with the record's own. Slots can collide."""
    return (source >> 32 << 32) + (own % SLOT_SPAN + (0 if is_node else SLOT_SPAN))


def first_slot(source: str) -> int:
    return slot(key_of(source), 0, is_node=True)


def node_slot(source: str, node_id: str) -> int:
    return slot(key_of(source), key_of(node_id), is_node=True)


def edge_id(edge: Edge) -> str:
    return f"{edge.tail}\x1f{edge.type}\x1f{edge.head}"


def slot_of(record: Record) -> int:
    if isinstance(record, Node):
        return node_slot(record.source, record.id)
    text = edge_id(record) if isinstance(record, Edge) else record.text
    return slot(key_of(record.source), key_of(text), is_node=False)


@dataclass(frozen=True)
class Document:
    """Prose that has yet to be extracted."""

    source: str
    text: str
    markdown: bool


@dataclass
class Batch:
    """All that was read for one run."""

    nodes: list[Node] = field(default_factory=list)
    edges: list[Edge] = field(default_factory=list)
    malformed: list[Malformed] = field(default_factory=list)
    documents: list[Document] = field(default_factory=list)
    skipped_nodes: int = 0
    """An extractor's bookkeeping, such as chunk nodes: counted, and not among `nodes`."""
    skipped_edges: int = 0
    unlisted_ends: list[tuple[str, Edge]] = field(default_factory=list)
    """Each end that an output's list of nodes lacks, with its edge. A node was made for it."""
    warnings: list[str] = field(default_factory=list)
    """One line each, about a file as a whole. A malformed record is its own warning."""
    files: list[tuple[str, str]] = field(default_factory=list)
    """Each file that was read, with its format."""
