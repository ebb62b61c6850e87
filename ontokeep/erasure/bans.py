"""Keeps what was erased out of later batches, by keyed hashes that do not tell what it was."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from functools import cache
from hashlib import blake2b

import msgspec

from ontokeep.erasure.names import Names, Words
from ontokeep.erasure.plan import Plan, documents_of
from ontokeep.model.entity_names import name_key
from ontokeep.model.prose import ERASED
from ontokeep.model.records import Batch, Document, Edge, Malformed, Node, Record, mark
from ontokeep.model.stored import Ban

_LONGEST_NAME = 24


def hashes_of(plan: Plan, secret: bytes) -> Iterator[int]:
    """An erased source bans its records. An erased entity also bans the names that nothing else bears."""
    if plan.source is not None:
        yield _hash(secret, "source", plan.source)
    for record in plan.going.values():
        if record.anonymous if plan.source is not None else isinstance(record, Node):
            yield _hash(secret, "record", str(mark(record)))
    for words, counts in plan.vanishing.spellings() if plan.source is None else ():
        yield _hash(secret, "first word", words[0])
        yield _hash(secret, "name" if counts else "kept", *words)
        yield from [_hash(secret, "whole name", name_key(" ".join(words)))] * counts


def hold_out(batch: Batch, bans: Sequence[Ban], secret: bytes, warn: Callable[[str], None]) -> int:
    """Takes the erased records out of the batch, and the erased names out of the others. Returns how many went."""
    banned, size = _Banned(bans, secret), len(batch.nodes) + len(batch.edges) + len(batch.malformed)
    going = [node for node in batch.nodes if banned.record(node) or banned.name(node.name)]
    gone, documents = set(map(id, going)), {document for node in going for document in documents_of(node)}
    nodes = [node for node in batch.nodes if id(node) not in gone]
    there = {(node.source, node.id) for node in nodes}
    absent = {(node.source, node.id) for node in going} - there
    edges, neighbours = [], set[tuple[str, str]]()
    for edge in batch.edges:
        ends = (edge.source, edge.tail), (edge.source, edge.head)
        if banned.record(edge) or any(end in absent or (end not in there and banned.name(end[1])) for end in ends):
            neighbours.update(ends)
        else:
            edges.append(edge)

    everywhere, related = _HashedNames(banned, least_words=2), _HashedNames(banned, least_words=1)

    def cleaned(record: Node | Edge) -> Node | Edge:
        is_neighbour = isinstance(record, Node) and (record.source, record.id) in neighbours
        names = related if is_neighbour or documents & documents_of(record) else everywhere
        witnesses = tuple(one for one in record.witnesses if not banned.source(one))
        prose, properties = names.blanked(record.prose), names.blanked(record.properties)
        return msgspec.structs.replace(record, prose=prose, properties=properties, witnesses=witnesses)

    batch.nodes = [node for node in map(cleaned, nodes) if isinstance(node, Node)]
    batch.edges = [edge for edge in map(cleaned, edges) if isinstance(edge, Edge)]
    batch.malformed = [one for one in batch.malformed if not (banned.record(one) or everywhere.are_in(one.text))]
    batch.warnings = everywhere.blanked(batch.warnings)
    if count := size - len(batch.nodes) - len(batch.edges) - len(batch.malformed):
        erased = f"{count:,} of the batch's records were held out, since what they are about was erased"
        warn(f"{erased}; `ontokeep erase --lift {min(banned.met, default='RUN')}` lets them in")
    return count


def erased_names(bans: Sequence[Ban], secret: bytes, *, single_words: bool = False) -> Names:
    return _HashedNames(_Banned(bans, secret), least_words=1 if single_words else 2)


def without_erased(documents: Sequence[Document], bans: Sequence[Ban], secret: bytes) -> list[Document]:
    banned = _Banned(bans, secret)
    names = _HashedNames(banned, least_words=2)
    return [replace(one, text=names.blanked(one.text)) for one in documents if not banned.source(one.source)]


def _hash(secret: bytes, *parts: str) -> int:
    digest = blake2b("\x1f".join(parts).encode("utf-8", "surrogatepass"), key=secret, digest_size=8).digest()
    return int.from_bytes(digest, signed=True)


class _Banned:
    def __init__(self, bans: Sequence[Ban], secret: bytes) -> None:
        self._erasures, self._secret = {ban.hash: ban.erasure for ban in bans}, secret
        self.met: set[int] = set()
        """The erasures that have held a record out."""
        self.source = cache(lambda source: self._holds_out("source", source))
        self.name = cache(lambda name: name == ERASED or self._holds_out("whole name", name_key(name)))

    def has(self, *parts: str) -> bool:
        return _hash(self._secret, *parts) in self._erasures

    def record(self, record: Record) -> bool:
        """A file's name is no source, since tomorrow's file of that name may hold anything."""
        sources = () if isinstance(record, Malformed) else record.witnesses
        if (sources and all(map(self.source, sources))) or (not record.anonymous and self.source(record.source)):
            return True
        return (record.anonymous or isinstance(record, Node)) and self._holds_out("record", str(mark(record)))

    def _holds_out(self, *parts: str) -> bool:
        erasure = self._erasures.get(_hash(self._secret, *parts))
        self.met.update(filter(None, [erasure]))
        return erasure is not None


class _HashedNames(Names):
    def __init__(self, banned: _Banned, least_words: int) -> None:
        self._banned, self._least_words = banned, least_words
        self._starts_one = cache(lambda word: banned.has("first word", word))

    def _lengths_from(self, word: str) -> Collection[int]:
        return range(self._least_words, _LONGEST_NAME + 1) if self._starts_one(word) else ()

    def _counts_as(self, words: Words) -> bool | None:
        if len(words) >= self._least_words and self._banned.has("name", *words):
            return True
        return False if self._banned.has("kept", *words) else None
