"""The open review items, most useful first."""

from collections import defaultdict
from collections.abc import Sequence

from ontokeep.model import ids
from ontokeep.model.decisions import Json
from ontokeep.ontology_store import View
from ontokeep.ontology_store.rows import EntityRow, ItemRow

_EXAMPLES = 5


def open_items(view: View, limit: int | None = None) -> list[Json]:
    """A merge that others have settled, or that its pair of types asks about, is left out."""
    items = view.every(ItemRow)
    entity_of = view.entity_of({record for item in items if item.one for record in (item.one, item.other)})
    firm = {row.id: row.decision for row in view.standing_decisions() if row.decision.stance == "rejected"}
    settled = {
        frozenset((one, other)) for ones, others in view.sides(firm).values() for one in ones for other in others
    }

    groups: dict[int, list[ItemRow]] = defaultdict(list)
    asked_together = {item.topic for item in items if item.question.kind == "type-pair"}
    ranked: list[ItemRow] = []
    for item in sorted(items, key=lambda item: (-item.gain, item.id)):
        if item.one:
            pair = frozenset((entity_of[item.one], entity_of[item.other]))
            if len(pair) == 1 or pair in settled:
                continue
            settled.add(pair)
        (groups[item.topic] if item.one and item.topic in asked_together else ranked).append(item)

    gains = {item.id: item.gain + sum(one.gain for one in groups.get(item.topic, ())) for item in ranked}
    ranked = [item for item in ranked if item.question.kind != "type-pair" or groups[item.topic]]
    ranked = sorted(ranked, key=lambda item: (-gains[item.id], item.id))[:limit]
    rows = view.entities({entity_of[record] for item in ranked if item.one for record in (item.one, item.other)})
    return [
        _shown(
            item, gains[item.id], [rows[entity_of[r]] for r in (item.one, item.other) if r], groups.get(item.topic, ())
        )
        for item in ranked
    ]


def _shown(item: ItemRow, gain: float, entities: Sequence[EntityRow], group: Sequence[ItemRow]) -> Json:
    question = item.question
    shown = {
        "id": f"{ids.ITEM}{item.id}",
        "kind": question.kind,
        "name": question.name,
        "why": question.why,
        "gain": round(gain, 3),
    }
    if question.match:
        return shown | {
            "entities": [f"{ids.ENTITY}{entity.id}" for entity in entities],
            "names": [entity.name for entity in entities],
            "types": [list(entity.types) for entity in entities],
            **question.match.to_json(),
        }
    if question.types:
        examples = [one.question.name for one in group[:_EXAMPLES]]
        return shown | {"types": list(question.types), "things": len(group), "examples": examples}
    return shown | (question.evidence or {})
