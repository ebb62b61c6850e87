"""Reads the decisions and review items of format 1, and gives them in the JSON of format 2.

It works on plain JSON, so that later changes to the model cannot change what it does.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import sqlalchemy as sa

from ontokeep.model.hashing import key_of
from ontokeep.ontology_store.migrations.signals import typed_signal

Json = dict[str, Any]

_AFTER_THE_SUBJECT = re.compile(r": | \(| = |$")
_ENDS = re.compile(r" \((.+) -> (.+)\)")


class Format1:
    def __init__(self, connection: sa.Connection) -> None:
        self._connection = connection
        self._decisions = [(row, json.loads(row.decision)) for row in self._rows("SELECT * FROM decision")]
        self._items = [(row, json.loads(row.question)) for row in self._rows("SELECT * FROM item")]

    def decisions(self) -> list[Json]:
        """The rows of the new table."""
        return [
            {
                **{"id": row.id, "added": row.added, "ended": row.ended, "decision": json.dumps(new)},
                **{
                    "kind": new["kind"],
                    "topic": old.get("candidate"),
                    "mention": row.mention * (old["kind"] == "merge"),
                },
            }
            for row, old in self._decisions
            for new in [self._decision(old, row.added)]
        ]

    def questions(self) -> list[Json]:
        return [
            {"id": r.id, "added": r.added, "question": json.dumps(self._question(r, old))} for r, old in self._items
        ]

    def settled_items(self) -> list[int]:
        """Format 1 left some items open that its readers passed over: repeats, and what decisions had settled."""
        firm = [old for row, old in self._decisions if row.ended is None and old.get("stance") == "rejected"]
        sides = ([self._entities(old, side) for side in (1, -1)] for old in firm)
        closed = {frozenset((one, other)) for ones, others in sides for one in ones for other in others}
        settled, topics = [], set()
        live = sorted((row for row, _ in self._items if row.ended is None), key=lambda row: (-row.gain, row.id))
        for row in (row for row in live if row.one):
            pair = frozenset(self._entity(record) for record in (row.one, row.other))
            if len(pair) < 2 or pair in closed:
                settled.append(row.id)
            else:
                closed.add(pair)
                topics.add(row.topic)
        return settled + [row.id for row in live if row.topic == row.other and row.topic not in topics]

    def _decision(self, old: Json, run: int) -> Json:
        kind, subject, evidence = old["kind"], old["subject"], old.get("evidence") or {}
        new: Json = {
            key: old[key] for key in ("kind", "reason", "by", "actor", "stance", "anchors", "undoes") if key in old
        }
        new |= {key: evidence[key] for key in ("items", "because", "fact", "schema") if key in evidence}
        new |= {"patch": _smaller(old["patch"])} if "patch" in old else {}
        if "match" in old:
            is_link = old.get("by", "rule") == "rule"
            return (
                new
                | _match(old["match"])
                | {"kind": "reject-merge" if kind == "reject" else "link" if is_link else kind}
            )
        if "candidate" in old:
            topic = _topic(old["candidate"], old.get("about", []), re.sub(r"^(\w+ )?(types|type-pair) ", "", subject))
            new |= {"topic": topic} | ({} if kind == "undo" else self._tally(evidence))
            rest = subject.removeprefix(f"{topic[1]} {topic[2]}")
            if kind == "reject":
                return new | {"edges": evidence.get("edges", 0), "group": evidence.get("group", "")}
            if kind == "alias":
                target = rest.removeprefix(" as ").removeprefix("the inverse of ")
                return new | {"target": target, "inverse": rest.startswith(" as the inverse of ")}
            if kind == "promote" and topic[1] == "type":
                return new | {"kind": "promote-type", "parent": rest.removeprefix(" under ")}
        match kind:
            case "edit":
                return new | {"summary": subject}
            case "import":
                return new | {"file": subject, "replaces": list(filter(None, [evidence.get("replaces")]))}
            case "split":
                return new | {"records": self._split(old, evidence.get("names", ["", ""]))}
            case "choose":
                return new | self._choice(old, evidence, run)
        return new

    def _question(self, row: Any, old: Json) -> Json:
        evidence = old.get("evidence") or {}
        new = {"group": evidence.get("group", ""), "advice": old.get("advice"), "types": old.get("types")}
        if row.one:
            return {"type": "merge", **new, **_match(old["match"]), "mentions": [row.one, row.other]}
        if old["kind"] == "type-pair":
            return {"type": "type-pair", **new}
        asked = {"topic": [row.topic, old["kind"], old["name"], old.get("about", [])], "why": old.get("why", "")}
        return {"type": "candidate", **new, **asked, **self._tally(evidence), "edges": evidence.get("edges", 0)}

    def _tally(self, evidence: Json) -> Json:
        """Each example was a line made from a record, so that record is looked for."""
        tally: Json = {key: evidence[key] for key in ("things", "sources", "records", "spellings") if key in evidence}
        spellings = evidence.get("spellings", [])
        found = [one for line in evidence.get("examples", ()) if (one := self._example(line, spellings))]
        records, ends, keys = zip(*found, strict=True) if found else ((), (), ())
        tally |= {"ends": [pair or ["Thing", "Thing"] for pair in ends]} if any(ends) else {}
        return {"records": records, "tally": tally | ({"keys": keys} if any(keys) else {})}

    def _example(self, line: str, spellings: list[str]) -> tuple[int, tuple[str, ...], str] | None:
        """The record, the types at an edge's ends, and the key of the value that the line shows."""
        for at in reversed([end.start() for end in _AFTER_THE_SUBJECT.finditer(line)]):
            rest, records = line[at:], self._quoted.get(line[:at], [])
            ends = _ENDS.fullmatch(rest)
            for number, body in sorted(records, key=lambda one: not _has_a_type(one[1], spellings)):
                values = body.get("properties") or {}
                keys = [key for key, value in values.items() if rest == f": {str(value)[:80]}"]
                if keys or not rest.startswith(": "):
                    return number, ends.groups() if ends else (), max(keys, key=spellings.__contains__, default="")
        return None

    @cached_property
    def _quoted(self) -> dict[str, list[tuple[int, Json]]]:
        """The records that examples may be made from, by a node's name or an edge's ends."""
        lines = (
            line for _, old in self._decisions + self._items for line in (old.get("evidence") or {}).get("examples", ())
        )
        wanted = {line[: end.start()] for line in lines for end in _AFTER_THE_SUBJECT.finditer(line)}
        found = defaultdict(list)
        for row in self._rows("SELECT id, body FROM record ORDER BY id") if wanted else ():
            body = json.loads(row.body)
            ends = zip(body.get("end_names") or ("", ""), (body.get("from", ""), body.get("to", "")), strict=True)
            if (subject := body.get("name") or " -> ".join(name or end for name, end in ends)) in wanted:
                found[subject].append((row.id, body))
        return found

    def _split(self, old: Json, names: list[str]) -> list[int]:
        sides = [self._anchored(old, side) for side in (-1, 1)]
        named = [
            min(own, key=lambda record: (own[record] != name, record), default=0)
            for own, name in zip(sides, names, strict=True)
        ]
        return named if all(named) else []

    def _choice(self, old: Json, evidence: Json, run: int) -> Json:
        query = "SELECT * FROM claim WHERE record = :record AND predicate = :name AND added <= :run ORDER BY added"
        claims = {
            record: claim
            for record in self._anchored(old, 1)
            for claim in self._rows(query, record=record, name=evidence["property"], run=run)
            if claim.value == evidence["value"]
        }
        entity = next((claim.subject for claim in claims.values()), 0)
        return {"name": evidence["property"], "records": list(claims), "entity": entity}

    def _anchored(self, old: Json, side: int) -> dict[int, str]:
        """The name of each node, live or not, that a decision's anchors point at."""
        return {
            row.id: body["name"]
            for slot, mark, own in old.get("anchors", ())
            for row in (self._rows("SELECT id, body FROM record WHERE slot = :slot", slot=slot) if own == side else ())
            if (body := json.loads(row.body))["kind"] == "node" and _mark(body) == mark
        }

    def _entities(self, old: Json, side: int) -> set[int]:
        return set(map(self._entity, self._anchored(old, side))) - {0}

    def _entity(self, record: int) -> int:
        query = "SELECT entity FROM mention WHERE record = :record AND ended IS NULL"
        return sum(row.entity for row in self._rows(query, record=record))

    def _rows(self, query: str, **parameters: object) -> Iterator[Any]:
        return iter(self._connection.execute(sa.text(query), parameters))


def _mark(node: Json) -> int:
    types = node.get("type", ()) if node.get("anonymous") else ()
    return key_of("\x1f".join((node["source"], node["id"], node["name"], *types)))


def _has_a_type(body: Json, spellings: list[str]) -> bool:
    types = body.get("type", ())
    return types in spellings if isinstance(types, str) else not set(types).isdisjoint(spellings)


def _match(old: Json) -> Json:
    return {
        "records": [old["left"], old["right"]],
        "score": old["score"],
        "signals": [*map(typed_signal, old["signals"])],
    }


def _topic(key: int, about: list[str], pair: str) -> list[object]:
    match about:
        case ["endpoints", _, relation, tail, head]:
            return [key, "endpoints", f"{relation} from {tail} to {head}", about]
        case [kind, _, owner, name]:
            return [key, kind, f"{owner}.{name}", about]
        case [kind, name]:
            return [key, kind, name, about]
    return [key, "type-pair", pair, []]


def _smaller(patch: Json) -> Json:
    """Format 1 kept a changed element whole, twice."""

    def parts(own: Json, other: Json) -> Json:
        differing = {field: value for field, value in own.items() if field == "name" or value != other.get(field)}
        lists = [field for field, value in differing.items() if isinstance(value, list) and field != "parents"]
        return differing | {field: _without(own[field], other.get(field, [])) for field in lists}

    return patch | {
        kind: {name: [parts(*pair), parts(*pair[::-1])] if all(pair) else pair for name, pair in patch[kind].items()}
        for kind in patch.keys() & {"types", "relations"}
    }


def _without(items: list[Any], others: list[Any]) -> list[Any]:
    known = set(map(str, others))
    return [item for item in items if str(item) not in known]
