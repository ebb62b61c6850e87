"""A store's ontology and its people's decisions as files to commit, so that an audit judges as the store would."""

import json
from pathlib import Path
from typing import Any

import msgspec

from ontokeep.model.decisions import Anchor, Decision, DecisionKind, Json, Stance
from ontokeep.model.errors import InputError
from ontokeep.model.ontology import Ontology
from ontokeep.model.records import Node, Record, mark
from ontokeep.ontology_store import View
from ontokeep.ontology_store.rows import slot_of


class _Pin(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True):
    """A decision that names its records by source and id, and by nothing that a store gave out."""

    kind: DecisionKind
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


def decisions_text(view: View) -> str:
    """People's edits to the ontology are left out, since the ontology holds them."""
    standing = {row.id: row.decision for row in view.standing_decisions()}
    last_word = {decision.candidate: number for number, decision in standing.items() if decision.candidate}
    anchored = view.anchored(standing)
    records = view.records({record for sides in anchored.values() for record in sides})
    pins = []
    for number, decision in standing.items():
        sides = anchored.get(number, {})
        if sides or (decision.stance and last_word.get(decision.candidate) == number):
            one, other = (
                {msgspec.json.encode(body := _identity(records[r].body)): body for r in sides if sides[r] == side}
                for side in (1, -1)
            )
            pin = _Pin(decision.kind, decision.subject, decision.reason, decision.actor, decision.stance)
            pin.candidate = str(decision.candidate or "")
            pin.choice = decision.evidence if decision.kind == "choose" else None
            pin.one, pin.other = ([side[key] for key in sorted(side)] for side in (one, other))
            pins.append(pin)
    return _text(msgspec.to_builtins(sorted(pins, key=lambda pin: (pin.subject, msgspec.json.encode(pin)))))


def read_decisions(file: Path) -> list[Decision]:
    """Their anchors take hold of the records when those arrive."""
    remedy = "Write it with `ontokeep pin`."
    try:
        return [
            Decision(
                pin.kind,
                pin.subject,
                pin.reason,
                "person",
                pin.actor,
                evidence=pin.choice,
                candidate=int(pin.candidate or 0),
                stance=pin.stance,
                anchors=tuple(
                    Anchor(slot_of(record), mark(record), side)
                    for side, records in ((1, pin.one), (-1, pin.other))
                    for record in records
                ),
            )
            for pin in msgspec.json.decode(file.read_text(encoding="utf-8-sig"), type=list[_Pin])
        ]
    except OSError as error:
        raise InputError(str(error.strerror), file=file, remedy=remedy) from None
    except (msgspec.DecodeError, ValueError) as error:
        raise InputError(f"this is not a list of decisions: {error}", file=file, remedy=remedy) from None


def _identity(record: Record) -> Record:
    """A node without what its mark does not rest on."""
    if not isinstance(record, Node):
        return record
    return Node(source=record.source, anonymous=record.anonymous, id=record.id, name=record.name, types=record.types)


def _text(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, indent=2) + "\n"
