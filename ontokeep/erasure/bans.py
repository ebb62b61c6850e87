"""Keeps what was erased out of later batches, by keyed hashes that do not tell what it was."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from functools import cache
from hashlib import blake2b

import msgspec
import numpy as np

from ontokeep.erasure.names import Names, Words
from ontokeep.erasure.plan import Plan, documents_of
from ontokeep.erasure.values import properties_of
from ontokeep.model.entity_names import name_key
from ontokeep.model.names import noun_key
from ontokeep.model.ontology import Ontology
from ontokeep.model.prose import ERASED
from ontokeep.model.records import Document, Edge, Malformed, Node, Record, mark
from ontokeep.model.stored import Ban
from ontokeep.partitions.arrays import are_among
from ontokeep.partitions.batches import PackedBatch
from ontokeep.partitions.records import Statement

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


def hold_out(
    batch: PackedBatch, bans: Sequence[Ban], secret: bytes, ontology: Ontology, warn: Callable[[str], None]
) -> int:
    """Takes the erased records out of the batch, and the erased names out of the others. Returns how many went."""
    banned, rest, documents = _Banned(bans, secret), batch.rest, set[str]()
    size, gone = len(batch.nodes) + len(batch.edges) + len(rest.malformed), np.zeros(len(batch.nodes), bool)
    for at, node in enumerate(batch.nodes):
        if banned.record(node) or banned.name(node.name):
            gone[at] = True
            documents.update(documents_of(node))
    keys, ends = batch.nodes.ints("node_key"), np.stack([batch.edges.ints(end) for end in ("tail", "head")], axis=1)
    there, absent = (are_among(ends.ravel(), own).reshape(-1, 2) for own in (keys[~gone], keys[gone]))
    cut, neighbours = np.asarray((absent & ~there).any(axis=1)), set[tuple[str, str]]()
    for at, edge in enumerate(batch.edges):
        unlisted = (end for end, is_there in zip((edge.tail, edge.head), there[at], strict=True) if not is_there)
        if banned.record(edge) or cut[at] or any(map(banned.name, unlisted)):
            cut[at] = True
            neighbours.update(((edge.source, edge.tail), (edge.source, edge.head)))

    everywhere, related = _HashedNames(banned, least_words=2), _HashedNames(banned, least_words=1)
    spared = {noun_key(name) for own in properties_of(ontology) for name in own.spellings()}

    def cleaned(record: Statement) -> Statement:
        is_neighbour = isinstance(record, Node) and (record.source, record.id) in neighbours
        names = related if is_neighbour or documents & documents_of(record) else everywhere
        witnesses = tuple(one for one in record.witnesses if not banned.source(one))
        prose = names.blanked(record.prose)
        properties = names.blanked(record.properties, lambda key: noun_key(key) in spared)
        phrase = {"type": names.blanked(record.type)} if isinstance(record, Edge) else {}
        return msgspec.structs.replace(record, prose=prose, properties=properties, witnesses=witnesses, **phrase)

    batch.nodes, batch.edges = batch.nodes.only(~gone).changed(cleaned), batch.edges.only(~cut).changed(cleaned)
    rest.malformed = [one for one in rest.malformed if not (banned.record(one) or everywhere.are_in(one.text))]
    rest.warnings = everywhere.blanked(rest.warnings)
    if count := size - len(batch.nodes) - len(batch.edges) - len(rest.malformed):
        erased = f"{count:,} of the batch's records were held out, since what they are about was erased"
        warn(f"{erased}; `ontokeep erase --lift {min(banned.met, default='RUN')}` lets them in")
    return count


def erased_names(bans: Sequence[Ban], secret: bytes, *, single_words: bool = False) -> Names:
    return _HashedNames(_Banned(bans, secret), least_words=1 if single_words else 2)


def erased_names_beside(kept: object, bans: Sequence[Ban], secret: bytes) -> Names:
    """A name of one word counts too, except in the texts of `kept`, which are those that the store has."""
    return _NamesBeside(_Banned(bans, secret), set(_lines(msgspec.to_builtins(kept))))


def _lines(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield from map(str.strip, value.splitlines())
    elif isinstance(value, dict | list | tuple):
        for part in value.items() if isinstance(value, dict) else value:
            yield from _lines(part)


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


class _NamesBeside(_HashedNames):
    def __init__(self, banned: _Banned, kept: set[str]) -> None:
        super().__init__(banned, least_words=1)
        self._longer, self._kept = _HashedNames(banned, least_words=2), kept

    def _spans(self, text: str) -> Iterator[tuple[int, int]]:
        is_kept = self._kept.issuperset(_lines(self._longer.blanked(text)))
        return self._longer._spans(text) if is_kept else super()._spans(text)
