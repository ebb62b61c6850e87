"""The open review items, most useful first."""

import heapq
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice, product

import msgspec

from ontokeep.model import ids
from ontokeep.model.collector import collector_paused
from ontokeep.model.decisions import Json
from ontokeep.ontology_store import View
from ontokeep.ontology_store.queue import Queue
from ontokeep.ontology_store.rows import EntityRow, ItemRow

_EXAMPLES = 5


@collector_paused()
def open_items(view: View, limit: int | None = None) -> list[Json]:
    """Candidates seen once are among them. Only as many are read as `limit` needs."""
    items = Items(view)
    return items.shown(list(islice(items.ranked(), limit)))


class Items:
    """Reads the items of one snapshot. A merge that others have settled, or that its types ask about, is left out."""

    def __init__(self, view: View) -> None:
        self.queue = Queue(view)
        self._merges_of_pairs: dict[int, list[ItemRow]] = {}

    def ranked(self) -> Iterator[ItemRow]:
        pairs = self.queue.type_pairs()
        topics = {pair.topic for pair in pairs}
        alone = ([item for item in page if item.topic not in topics] for page in self.queue.ranked())
        return heapq.merge(sorted(self.standing([pairs]), key=_rank), self.standing(alone), key=_rank)

    def standing(self, pages: Iterable[list[ItemRow]]) -> Iterator[ItemRow]:
        """The items that still ask something. A pair of types is worth what its merges are."""
        asked: set[frozenset[int]] = set()
        for page in pages:
            entity_of = self._entity_of(page)
            for item in page:
                if item.one:
                    pair = frozenset((entity_of[item.one], entity_of[item.other]))
                    if len(pair) == 2 and pair not in asked and pair not in self._kept_apart:
                        asked.add(pair)
                        yield item
                elif item.question.kind != "type-pair":
                    yield item
                elif merges := self._merges_of(item):
                    yield msgspec.structs.replace(item, gain=sum(merge.gain for merge in merges))

    def shown(self, items: Sequence[ItemRow]) -> list[Json]:
        entity_of = self._entity_of(items)
        rows = self.queue.entities(set(entity_of.values()))
        return [self._shown(i, [rows[entity_of[record]] for record in (i.one, i.other) if i.one]) for i in items]

    def _shown(self, item: ItemRow, entities: Sequence[EntityRow]) -> Json:
        question = item.question
        evidence = question.evidence or {}
        shown = {
            "id": f"{ids.ITEM}{item.id}",
            "kind": question.kind,
            "name": question.name,
            "why": question.why,
            "gain": round(item.gain, 3),
            "group": evidence.get("group", ""),
            "advice": msgspec.to_builtins(question.advice),
        }
        if question.match:
            return shown | {
                "entities": [f"{ids.ENTITY}{entity.id}" for entity in entities],
                "names": [entity.name for entity in entities],
                "types": [list(entity.types) for entity in entities],
                **question.match.to_json(),
            }
        if question.types:
            merges = self._merges_of(item)
            examples = [merge.question.name for merge in merges[:_EXAMPLES]]
            return shown | {"types": list(question.types), "things": len(merges), "examples": examples}
        return shown | evidence

    def _entity_of(self, items: Iterable[ItemRow]) -> dict[int, int]:
        return self.queue.entity_of({record for item in items if item.one for record in (item.one, item.other)})

    def _merges_of(self, pair: ItemRow) -> list[ItemRow]:
        if pair.topic not in self._merges_of_pairs:
            self._merges_of_pairs[pair.topic] = list(self.standing(self.queue.merges(pair.topic)))
        return self._merges_of_pairs[pair.topic]

    @cached_property
    def _kept_apart(self) -> set[frozenset[int]]:
        firm = {row.id: row.decision for row in self.queue.standing_decisions() if row.decision.stance == "rejected"}
        return {frozenset(pair) for sides in self.queue.sides(firm).values() for pair in product(*sides)}


def _rank(item: ItemRow) -> tuple[float, int]:
    return -item.gain, item.id
