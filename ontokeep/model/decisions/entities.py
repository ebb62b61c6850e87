"""Decisions about which mentions are one thing."""

from collections.abc import Collection, Mapping
from typing import Self

import msgspec

from ontokeep.model.decisions.base import Decision, Editor, Texts
from ontokeep.model.json import Json
from ontokeep.model.matching import Signal, evidence_json
from ontokeep.model.records import Node


class AboutPair(Decision, frozen=True, kw_only=True):
    """Its two records are a mention of each side."""

    score: float | None = None
    signals: tuple[Signal, ...] = ()

    def nodes(self, texts: Texts) -> list[Node]:
        return [node for record in self.records if isinstance(node := texts.records.get(record), Node)]

    def subject(self, texts: Texts) -> str:
        return " = ".join(node.name for node in self.nodes(texts))

    def evidence(self, texts: Texts) -> Json:
        return {} if self.score is None else evidence_json(self.score, self.signals, *self.nodes(texts))

    def without(self, records: Mapping[int, int], marks: Collection[int]) -> Self | None:
        left = super().without(records, marks)
        if left is None or records.keys().isdisjoint(self.records):
            return left
        pair = tuple(records.get(record, record) for record in self.records)
        if all(pair):
            return msgspec.structs.replace(left, records=pair, signals=())
        return None if isinstance(self, Same) else msgspec.structs.replace(left, records=(), score=None, signals=())


class Same(AboutPair, frozen=True, kw_only=True):
    """Two mentions are one thing."""

    def undo(self, number: int, editor: Editor) -> Decision | None:
        return editor.cut(number, self.records, self.stance_once_undone)


class Link(Same, tag="link", frozen=True, kw_only=True):
    """The resolver's merge. A store holds very many, so a run never loads them all."""

    kind = "merge"


class Merge(Same, tag="merge", frozen=True, kw_only=True):
    """A merge by a person or the skeptic, which holds whatever the resolver thinks."""

    kind = "merge"

    overrules: tuple[int, ...] = ()
    """The decisions that had kept the two apart."""

    def replay(self, editor: Editor) -> None:
        editor.join(self.anchors)

    def undo(self, number: int, editor: Editor) -> Decision | None:
        split = super().undo(number, editor)
        editor.reinstate(self.overrules)
        return split


class Listing(Decision, tag="listing", frozen=True, kw_only=True):
    """Mentions that a closed type kept out are a known entity. They are side 1, and the entity is side -1."""

    kind = "link"

    def subject(self, texts: Texts) -> str:
        return " = ".join(node.name for record in self.records if isinstance(node := texts.records.get(record), Node))

    def replay(self, editor: Editor) -> None:
        editor.judge_again([anchor for anchor in self.anchors if anchor.side == 1])

    def undo(self, number: int, editor: Editor) -> Decision | None:
        editor.release(number, [anchor for anchor in self.anchors if anchor.side == 1])
        return super().undo(number, editor)


class Different(AboutPair, frozen=True, kw_only=True):
    """The two sides never share an entity."""

    def replay(self, editor: Editor) -> None:
        editor.separate(self.anchors)


class RejectedMerge(Different, tag="reject-merge", frozen=True, kw_only=True):
    kind = "reject"


class Split(Different, tag="split", frozen=True, kw_only=True):
    """The first record's side left the entity."""

    kind = "split"

    def subject(self, texts: Texts) -> str:
        return " from ".join(node.name for node in self.nodes(texts))

    def undo(self, number: int, editor: Editor) -> Decision | None:
        return editor.rejoin(self.anchors, number)
