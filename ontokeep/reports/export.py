"""The graph and the quarantine as lines. The same state gives the same lines in the same order."""

from collections.abc import Iterator

import msgspec

from ontokeep.model import ids
from ontokeep.model.claims import Fact
from ontokeep.model.decisions import Json
from ontokeep.model.holds import Hold
from ontokeep.model.records import Malformed, Node
from ontokeep.ontology_store import View
from ontokeep.ontology_store.rows import EntityRow, RecordRow, WaitingRow
from ontokeep.reports.graph import Graph


def export(view: View) -> Iterator[Json]:
    graph = Graph(view)
    for entities in view.scan(EntityRow):
        yield from graph.entities(entities)
    for entities in view.scan(EntityRow):
        yield from graph.facts([fact for fact in view.find(Fact, "subject", [e.id for e in entities]) if fact.object])
    for rows in view.scan(WaitingRow):
        records = view.records({row.record for row in rows})
        yield from (_quarantined(records[row.record], row.hold) for row in rows if row.part != "other-type")


def batch_form(row: RecordRow) -> Json:
    """A record as a line of a batch has it."""
    shown: Json = {"kind": "", "id": f"{ids.RECORD}{row.id}", **msgspec.to_builtins(row.body)}
    for internal in ("anonymous", "bare", "named_by", "end_names", "undirected", "unsupported", "chunks", "witnesses"):
        shown.pop(internal, None)
    if isinstance(row.body, Node):
        types = row.body.types
        shown["type"] = list(types) if len(types) > 1 else types[0] if types else None
    return shown


def _quarantined(row: RecordRow, hold: Hold) -> Json:
    record = batch_form(row)
    if hold.part != "record" and not isinstance(row.body, Malformed):
        value = {"value": (row.body.properties or {})[hold.name]} if hold.part == "property" else {}
        record = {"kind": hold.part, "id": record["id"], "source": row.body.source, "name": hold.name, **value}
    return {
        "kind": "quarantined",
        "id": f"{ids.RECORD}{row.id}",
        "reason": hold.reason,
        "why": hold.explanation,
        "record": record,
    }
