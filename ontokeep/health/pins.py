"""A store's ontology and its people's decisions as files to commit, so that an audit judges as the store would."""

import json
from pathlib import Path
from typing import Any

import msgspec

from ontokeep.graph import Graph
from ontokeep.graph.decisions import described
from ontokeep.model.decisions import Anchor, Decision, Stance, any_decision
from ontokeep.model.decisions.facts import Choice
from ontokeep.model.errors import InputError
from ontokeep.model.json import Json
from ontokeep.model.ontology import Ontology
from ontokeep.model.records import Node, Record, mark, slot_of


class _Pin(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True):
    """A decision that names its records by source and id, and by nothing that a store gave out."""

    kind: str
    subject: str
    reason: str = ""
    actor: str = ""
    stance: Stance = ""
    candidate: str = ""
    """The hash of the name that it answers. It is text, since many tools round a number so long."""
    choice: Json | None = None
    one: list[Record] = []
    other: list[Record] = []


def ontology_text(ontology: Ontology) -> str:
    """In the order of names and without the version, so that a diff shows only what changed."""
    com = ontology.to_json()
    del com["version"]
    for elements in (com["types"], com["relations"]):
        for listed in (elements, *(element["properties"] for element in elements)):
            listed.sort(key=lambda element: element["name"])
    return _text(com)


def decisions_text(graph: Graph) -> str:
    """People's edits to the ontology are left out, since the ontology holds them."""
    standing = graph.decisions.standing(Decision)
    last_word = {decision.topic.key: number for number, decision in standing.items() if decision.topic}
    anchored = graph.anchored(standing)
    records = graph.records.get({record for sides in anchored.values() for record in sides})
    pinned = [n for n, d in standing.items() if anchored[n] or (d.stance and d.topic and last_word[d.topic.key] == n)]
    pins = []
    for one in described(graph, pinned):
        decision, sides = one.decision, anchored[one.id]
        near, far = (
            {msgspec.json.encode(body := _identity(records[r].body)): body for r in sides if sides[r] == side}
            for side in (1, -1)
        )
        pin = _Pin(decision.kind, one.subject, decision.reason, decision.actor, decision.stance)
        pin.candidate = str(decision.topic.key) if decision.topic else ""
        pin.choice = decision.evidence(one) if isinstance(decision, Choice) else None
        pin.one, pin.other = ([side[key] for key in sorted(side)] for side in (near, far))
        pins.append(pin)
    return _text(msgspec.to_builtins(sorted(pins, key=lambda pin: (pin.subject, msgspec.json.encode(pin)))))


def read_decisions(file: Path) -> list[Decision]:
    """Their anchors take hold of the records when those arrive."""
    remedy = "Write it with `ontokeep pin`."
    try:
        return list(map(_decision, msgspec.json.decode(file.read_text(encoding="utf-8-sig"), type=list[_Pin])))
    except OSError as error:
        raise InputError(str(error.strerror), file=file, remedy=remedy) from None
    except (msgspec.DecodeError, ValueError) as error:
        raise InputError(f"this is not a list of decisions: {error}", file=file, remedy=remedy) from None


def _decision(pin: _Pin) -> Decision:
    sides = ((1, pin.one), (-1, pin.other))
    fields = {
        "kind": "reject-merge" if pin.kind == "reject" and not pin.candidate else pin.kind,
        **{"reason": pin.reason, "by": "person", "actor": pin.actor, "stance": pin.stance},
        "anchors": [Anchor(slot_of(record), mark(record), side) for side, own in sides for record in own],
        "topic": [int(pin.candidate)] if pin.candidate else None,
        "name": (pin.choice or {}).get("property", ""),
    }
    decision: Decision = msgspec.convert(fields, any_decision())
    return decision


def _identity(record: Record) -> Record:
    """A node without what its mark does not rest on."""
    if not isinstance(record, Node):
        return record
    return Node(source=record.source, anonymous=record.anonymous, id=record.id, name=record.name, types=record.types)


def _text(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, indent=2) + "\n"
