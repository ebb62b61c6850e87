"""An entity or a fact with the records behind it. Every export shows these, so all exports agree."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import msgspec

from ontokeep.model import ids
from ontokeep.model.claims import Claim, Fact
from ontokeep.model.json import Json
from ontokeep.model.ontology import ROOT
from ontokeep.model.records import Edge, Node
from ontokeep.model.stored import Entity

_WEIGHT = "weight"


@dataclass(frozen=True)
class _Sourced:
    records: list[Any]
    """Nodes or edges, oldest first."""

    @property
    def sources(self) -> list[str]:
        return sorted({source for record in self.records for source in record.sources()})

    @property
    def descriptions(self) -> list[str]:
        return list(dict.fromkeys(text for record in self.records for text in record.descriptions))

    @property
    def confidence(self) -> float | None:
        """The highest that any record gives."""
        return max((record.confidence for record in self.records if record.confidence is not None), default=None)


@dataclass(frozen=True)
class Parallel(_Sourced):
    """The edges of one fact whose values agree, such as one of two payments between the same firms."""

    id: str
    """The fact's id for the first, then `f7.2`, `f7.3` and so on."""
    properties: Json


class _Edges(NamedTuple):
    records: list[Node | Edge]
    properties: Json
    weights: list[float]


@dataclass(frozen=True)
class FactDetails(_Sourced):
    fact: Fact
    claims: list[Claim]
    """One for each record."""

    @property
    def id(self) -> str:
        return f"{ids.FACT}{self.fact.id}"

    @property
    def ends(self) -> tuple[str, str]:
        return f"{ids.ENTITY}{self.fact.subject}", f"{ids.ENTITY}{self.fact.object}"

    @property
    def value(self) -> Any:
        return msgspec.json.decode(self.fact.value)

    @cached_property
    def parallels(self) -> list[Parallel]:
        """At least one. The weight of an edge with no type says how strong a link is, so such weights add up."""
        groups: list[_Edges] = []
        for claim, record in zip(self.claims, self.records, strict=True):
            values, weights = dict(claim.properties or {}), []
            if isinstance(record, Edge) and not record.type and type(values.get(_WEIGHT)) in (int, float):
                weights.append(values.pop(_WEIGHT))
            group = next((one for one in groups if all(one.properties.get(k, v) == v for k, v in values.items())), None)
            if group is None:
                groups.append(group := _Edges([], {}, []))
            group.records.append(record)
            group.properties.update(values)
            group.weights.extend(weights)
        return [
            Parallel(records, f"{self.id}.{at}" if at > 1 else self.id, properties | _total(weights))
            for at, (records, properties, weights) in enumerate(groups or [_Edges([], {}, [])], 1)
        ]

    @property
    def properties(self) -> Json:
        """Those of the most confident edge, or else of the newest, with the weight of all."""
        shown = max(reversed(self.parallels), key=lambda parallel: parallel.confidence or 0).properties
        if len(self.parallels) == 1 or any(record.type for record in self.records):
            return shown
        weights = (parallel.properties.get(_WEIGHT) for parallel in self.parallels)
        return shown | _total([weight for weight in weights if isinstance(weight, int | float)])

    def dated(self) -> Json:
        window = {"valid_from": self.fact.valid_from, "valid_to": self.fact.valid_to}
        return {**window, "sources": self.sources, "confidence": self.confidence}

    def to_json(self) -> Json:
        parallel = [{"id": one.id, "properties": one.properties, "sources": one.sources} for one in self.parallels]
        return {
            "kind": "fact",
            "id": self.id,
            "type": self.fact.predicate,
            "from": self.ends[0],
            "to": self.ends[1],
            **self.dated(),
            "disputed": self.fact.disputed,
            "properties": self.properties,
            **({"parallel": parallel} if len(parallel) > 1 else {}),
            "context": self.descriptions,
        }


@dataclass(frozen=True)
class EntityDetails(_Sourced):
    entity: Entity
    type: str
    """The most specific of its types."""
    values: dict[str, list[FactDetails]]
    """Every value of each property."""
    properties: Json
    """The value that is shown for each."""

    @property
    def id(self) -> str:
        return f"{ids.ENTITY}{self.entity.id}"

    def to_json(self) -> Json:
        several = {
            name: [{"id": one.id, "value": one.value, **one.dated()} for one in values]
            for name, values in self.values.items()
            if len(values) > 1
        }
        return {
            "kind": "entity",
            "id": self.id,
            "type": self.type,
            "types": list(self.entity.types or [ROOT]),
            "name": self.entity.name,
            "descriptions": self.descriptions,
            "properties": self.properties,
            **({"values": several} if several else {}),
            "mentions": [{"id": node.id, "source": node.source, "name": node.name} for node in self.records],
        }


def _total(weights: list[float]) -> Json:
    return {_WEIGHT: sum(weights)} if weights else {}
