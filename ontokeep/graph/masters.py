"""Where other sources contradict a master source."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import msgspec

from ontokeep.graph.details import FactDetails
from ontokeep.graph.graph import Graph
from ontokeep.model.stored import Entity
from ontokeep.model.values import folded_value


class Contradiction(NamedTuple):
    entity: Entity
    name: str
    """The property's."""
    master: FactDetails
    others: list[FactDetails]

    @property
    def master_record(self) -> int:
        """The master's own row, though other sources may have given its value before it."""
        said = zip(self.master.claims, self.master.records, strict=True)
        return next(claim.record for claim, node in said if node.master)


def contradictions(graph: Graph, mastered: Sequence[Entity]) -> Iterator[Contradiction]:
    mentioned = [entity for entity in mastered if sum(spelling.count for spelling in entity.spellings) > 1]
    for details in graph.entity_details(mentioned) if mentioned else ():
        for name, values in details.values.items():
            masters = [one for one in values if any(node.master for node in one.records)]
            said = set(map(_folded, masters))
            others = [one for one in values if _folded(one) not in said and not one.fact.valid_to]
            if masters and others:
                yield Contradiction(details.entity, name, masters[-1], others)


def _folded(one: FactDetails) -> str:
    return folded_value(msgspec.json.decode(one.fact.value))
