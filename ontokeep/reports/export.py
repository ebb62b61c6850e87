"""The graph and the quarantine as lines. The same state gives the same lines in the same order."""

from collections.abc import Iterator

import msgspec

from ontokeep.graph import Graph
from ontokeep.model import ids
from ontokeep.model.holds import Hold
from ontokeep.model.json import Json
from ontokeep.model.records import Malformed, Node
from ontokeep.model.stored import StoredRecord
from ontokeep.timeline import holds_at

_INTERNAL = ("anonymous", "bare", "master", "named_by", "end_names", "undirected", "unsupported", "chunks", "witnesses")


def export(graph: Graph, at: str | None = None) -> Iterator[Json]:
    """With `at`, only the values and the facts that held then."""
    yield from (entity.to_json() for entity in graph.every_entity(at))
    yield from (link.to_json() for link in graph.every_link() if at is None or holds_at(link.fact, at))
    for chunk in graph.quarantine.scan():
        records = graph.records.get({held.record for held in chunk})
        yield from (_quarantined(records[held.record], held.hold) for held in chunk if held.hold.part != "other-type")


def batch_form(stored: StoredRecord) -> Json:
    """A record as a line of a batch has it."""
    shown: Json = {"kind": "", "id": f"{ids.RECORD}{stored.id}", **msgspec.to_builtins(stored.body)}
    for internal in _INTERNAL:
        shown.pop(internal, None)
    if isinstance(stored.body, Node):
        types = stored.body.types
        shown["type"] = list(types) if len(types) > 1 else types[0] if types else None
    return shown


def _quarantined(stored: StoredRecord, hold: Hold) -> Json:
    record = batch_form(stored)
    if hold.part != "record" and not isinstance(stored.body, Malformed):
        value = {"value": (stored.body.properties or {})[hold.name]} if hold.part == "property" else {}
        ends = {end: record[end] for end in ("from", "to") if hold.part == "relation"}
        record = {
            "kind": hold.part,
            "id": record["id"],
            "source": stored.body.source,
            "name": hold.name,
            **value,
            **ends,
        }
    return {
        "kind": "quarantined",
        "id": f"{ids.RECORD}{stored.id}",
        "reason": hold.reason,
        "why": hold.explanation,
        "record": record,
    }
