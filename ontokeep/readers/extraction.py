"""One extractor's output as a whole: its ids, the ends that it only implies, and what each record rests on."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

from ontokeep.model.records import Edge, Node, content
from ontokeep.readers.drafts import Draft, Place, Reading
from ontokeep.readers.stable_ids import give_ids
from ontokeep.readers.values import TooDeepError, UnreadableError, as_name


class Extraction:
    """Collects the drafts of one output, which may span several files, and adds their records to the batch."""

    def __init__(self, reading: Reading, scope: str) -> None:
        self.reading = reading
        self.scope = scope
        self._nodes: list[tuple[str, Node]] = []
        self._edges: list[Edge] = []
        self._ends: dict[tuple[str, str], list[Node]] = defaultdict(list)
        self._volatile: set[str] = set()

    @contextmanager
    def element(self, place: Place, raw: object) -> Iterator[None]:
        """Whatever proves unreadable in this block waits as one malformed record."""
        try:
            yield
        except (UnreadableError, TooDeepError) as error:
            self.reading.refuse(place, raw, error)

    def node(self, draft: Draft) -> None:
        with self.element(draft.place, draft.raw or draft.fields):
            self._nodes.append(self._keyed(draft))

    def end(self, draft: Draft) -> None:
        """What an edge says about one of its ends. It becomes a node only if no node is that end."""
        key, node = self._keyed(draft)
        self._ends[node.source, key].append(node)

    def edge(self, draft: Draft) -> None:
        with self.element(draft.place, draft.raw or draft.fields):
            edge = self.reading.edge(draft, self.scope)
            edge.witnesses = tuple(sorted(set(draft.documents)))
            self._edges.append(edge)

    def finish(self, *, ends_are_names: bool | None = None, name_sole_document: bool = False) -> None:
        """Add the records to the batch.

        A missing end becomes a node if ends are names, which by default they are when every node is called by its name.
        """
        if ends_are_names is None:
            ends_are_names = all(key == node.name for key, node in self._nodes)
        self._imply_ends(ends_are_names)
        nodes = [node for _, node in self._nodes]
        self._count_sources([*nodes, *self._edges], name_sole_document)
        if self._volatile:
            give_ids(self._nodes, self._edges, self._volatile)
        self._point_edges_at_ids()
        if self._volatile:
            nodes.sort(key=content)
            self._edges.sort(key=content)
        self.reading.batch.nodes += nodes
        self.reading.batch.edges += self._edges

    def _keyed(self, draft: Draft) -> tuple[str, Node]:
        node = self.reading.node(draft, self.scope)
        node.witnesses = tuple(sorted(set(draft.documents)))
        key = as_name(draft.key) or node.id
        if draft.volatile:
            self._volatile.add(key)
        return key, node

    def _imply_ends(self, ends_are_names: bool) -> None:
        sources: dict[str, set[str]] = defaultdict(set)
        for key, node in self._nodes:
            sources[key].add(node.source)
        has_nodes = bool(self._nodes)
        wanted: dict[tuple[str, str], list[Edge]] = defaultdict(list)
        for edge in self._edges:
            for key in dict.fromkeys((edge.tail, edge.head)):
                # An end that exactly one other source declares is found there.
                if edge.source not in sources[key] and len(sources[key]) != 1:
                    wanted[edge.source, key].append(edge)
        for (source, key), edges in wanted.items():
            said = self._ends.get((source, key))
            if not said and not ends_are_names:
                continue
            if has_nodes and not sources[key]:
                self.reading.batch.unlisted_ends += ((key, edge) for edge in edges)
            node = said[0] if said else Node(id=key, name=key, source=source, anonymous=edges[0].anonymous)
            node.types = tuple(dict.fromkeys(name for end in said or () for name in end.types))
            node.witnesses = tuple(sorted({document for edge in edges for document in edge.witnesses}))
            node.chunks = tuple(sorted({chunk for edge in edges for chunk in edge.chunks}))
            self._nodes.append((key, node))

    def _count_sources(self, records: list[Node | Edge], name_sole_document: bool) -> None:
        """A source is a document; where the output has one at most, it is a chunk. So far `witnesses` are documents."""
        documents = {name for record in records for name in record.witnesses}
        documents |= {record.source for record in records if not record.anonymous}
        if len(documents) > 1:
            for record in records:
                record.witnesses = (record.witnesses or record.chunks) if record.anonymous else ()
            return
        if name_sole_document and all(record.witnesses for _, record in self._nodes):
            for record in records if documents else ():
                record.source, record.anonymous = min(documents), False
        several_chunks = len({chunk for record in records for chunk in record.chunks}) > 1
        for record in records:
            if several_chunks or record.anonymous:
                record.witnesses = record.chunks or record.witnesses
            else:
                record.witnesses = ()

    def _point_edges_at_ids(self) -> None:
        in_source = {(node.source, key): node.id for key, node in reversed(self._nodes)}
        anywhere = {key: node.id for key, node in reversed(self._nodes)}
        for edge in self._edges:
            edge.tail, edge.head = (
                in_source.get((edge.source, key)) or anywhere.get(key, key) for key in (edge.tail, edge.head)
            )
