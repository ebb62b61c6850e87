"""Writes entities and facts as lines, for as long as the budget lasts."""

import json
from collections.abc import Mapping, Sequence

from ontokeep.graph import Graph
from ontokeep.model import ids
from ontokeep.model.citing import short_source
from ontokeep.model.claims import Fact
from ontokeep.model.json import Json
from ontokeep.model.ontology import RELATED_TO
from ontokeep.model.profiles import exemplars
from ontokeep.model.stored import Entity
from ontokeep.model.taxonomy import PHRASE
from ontokeep.query.prompt import estimate_tokens
from ontokeep.query.search.names import Seed
from ontokeep.query.search.walk import Path

_LONGEST_TEXT, _MOST_SOURCES, _MOST_CONTEXTS, _FEWEST_TOKENS = 300, 3, 2, 4
_SHARE_OF_A_HEADING = 0.25


class Page:
    def __init__(self, graph: Graph, rows: Mapping[int, Entity]) -> None:
        self._graph, self._rows = graph, rows
        self.entities: dict[int, Json] = {}
        self.facts: dict[int, Json] = {}
        self.lines: list[str] = []
        self.tokens = 0
        self.out_of_rows = False
        self._descriptions: dict[int, str] = {}
        self._labels: dict[int, str] = {}

    def fill(self, paths: Sequence[Path], budget: int, most_facts: int) -> None:
        """A path goes in whole, so that every fact is linked to an entity of the question. The first misfit ends it."""
        ranked = list({fact.id: fact for path in paths for fact in path.facts}.values())
        shown = self._shown(ranked[: min(most_facts, budget // _FEWEST_TOKENS)])
        for path in paths:
            new = [fact for fact in path.facts if fact.id not in self.facts]
            if any(fact.id not in shown for fact in new):
                self.out_of_rows = len(shown) == most_facts
                return
            seed = path.seed.entity
            lines = [] if seed.id in self.entities else [self._heading(seed)]
            lines += [self._line(fact, shown[fact.id]) for fact in new]
            if seed.id not in self.entities and estimate_tokens(lines[0]) > budget * _SHARE_OF_A_HEADING:
                lines[0] = f"{self._label(seed.id)} ({self._type(seed)})"
            tokens = sum(estimate_tokens(line) + 1 for line in lines) - (not self.lines)
            if self.tokens + tokens > budget:
                return
            self.entities.setdefault(seed.id, self._entity(path.seed))
            self.facts |= {fact.id: shown[fact.id] for fact in new}
            self.lines += lines
            self.tokens += tokens

    def _heading(self, row: Entity) -> str:
        description = self._description(row)
        return f"{self._label(row.id)} ({self._type(row)})" + (f": {_value(description)}" if description else "")

    def _description(self, row: Entity) -> str:
        """The first that a mention under its shown name gives, or else any mention."""
        if row.id not in self._descriptions:
            nodes = self._graph.records.nodes([record for record, _ in exemplars(row.spellings)])
            described = [(node.name != row.name, record) for record, node in nodes.items() if node.prose]
            self._descriptions[row.id] = _clipped(nodes[min(described)[1]].context) if described else ""
        return self._descriptions[row.id]

    def _entity(self, seed: Seed) -> Json:
        row = seed.entity
        named = {"id": f"{ids.ENTITY}{row.id}", "name": row.name, "type": self._type(row)}
        return {**named, "description": self._description(row), "by": seed.how, "score": round(seed.score, 3)}

    def _type(self, row: Entity) -> str:
        return self._graph.taxonomy.most_specific(row.types)

    def _shown(self, facts: Sequence[Fact]) -> dict[int, Json]:
        told = {details.id: details.to_json() for details in self._graph.fact_details(facts)}
        found = {}
        for fact in facts:
            shown = told[f"{ids.FACT}{fact.id}"] | {"from_name": self._rows[fact.subject].name}
            if fact.object:
                found[fact.id] = shown | {"to_name": self._rows[fact.object].name}
            else:
                own = {key: value for key, value in shown.items() if key not in ("to", "properties", "context")}
                found[fact.id] = own | {"kind": "value", "value": json.loads(fact.value)}
        return found

    def _label(self, entity: int) -> str:
        """The second entity of a name is told apart by its id."""
        if entity not in self._labels:
            name = _clipped(self._rows[entity].name)
            self._labels[entity] = f"{name} #{ids.ENTITY}{entity}" if name in self._labels.values() else name
        return self._labels[entity]

    def _line(self, fact: Fact, shown: Json) -> str:
        subject, sources = self._label(fact.subject), shown["sources"]
        if fact.object:
            values = dict(shown["properties"])
            said = _value(values.pop(PHRASE)) if fact.predicate == RELATED_TO and PHRASE in values else fact.predicate
            parts = [f"{subject} {said} {self._label(fact.object)}"]
            parts += [f"{name}: {_value(value)}" for name, value in values.items()]
            parts += [_value(context) for context in shown["context"][:_MOST_CONTEXTS]]
        else:
            parts = [f"{subject} {fact.predicate}: {_value(shown['value'])}"]
        parts += [
            f"{word} {moment}" for word, moment in (("from", fact.valid_from), ("until", fact.valid_to)) if moment
        ]
        parts += ["disputed"] * fact.disputed
        cited = [_clipped(short_source(one)) for one in sources[:_MOST_SOURCES]]
        more = [f"{len(sources) - _MOST_SOURCES} more"] if len(sources) > _MOST_SOURCES else []
        return f"{', '.join(parts)} [{', '.join([*cited, *more])}]"


def _value(value: object) -> str:
    return (
        json.dumps(_clipped(value), ensure_ascii=False)
        if isinstance(value, str)
        else _clipped(json.dumps(value, ensure_ascii=False))
    )


def _clipped(text: str) -> str:
    """One line, so that no text can pass for a fact of its own."""
    line = " ".join(text.split())
    return line if len(line) <= _LONGEST_TEXT else f"{line[:_LONGEST_TEXT]}…"
