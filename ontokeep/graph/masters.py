"""Where other sources contradict a master source."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import msgspec

from ontokeep.graph.details import FactDetails
from ontokeep.graph.graph import Graph
from ontokeep.model.stored import Entity


class Contradiction(NamedTuple):
    entity: Entity
    name: str
    """The property's."""
    master: FactDetails
    others: list[FactDetails]


def contradictions(graph: Graph, mastered: Sequence[Entity]) -> Iterator[Contradiction]:
    mentioned = [entity for entity in mastered if sum(spelling.count for spelling in entity.spellings) > 1]
    for details in graph.entity_details(mentioned) if mentioned else ():
        for name, values in details.values.items():
            masters = [one for one in values if any(node.master for node in one.records)]
            said = {_as_text(one.fact.value) for one in masters}
            others = [one for one in values if _as_text(one.fact.value) not in said and not one.fact.valid_to]
            if masters and others:
                yield Contradiction(details.entity, name, masters[-1], others)


def _as_text(stored: str) -> str:
    """A table gives text where JSON gives a number, and case is no contradiction."""
    value = msgspec.json.decode(stored)
    return str(int(value) if isinstance(value, float) and value.is_integer() else value).strip().casefold()
