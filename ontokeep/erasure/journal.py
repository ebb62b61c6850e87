"""Takes what is erased out of blocked runs, the caches and the audit of queries."""

import json
import re

import msgspec

from ontokeep.erasure.evidence import purged_report
from ontokeep.erasure.names import ERASED
from ontokeep.erasure.plan import Plan, is_only_from
from ontokeep.model.decisions import Json
from ontokeep.model.records import Batch, Edge, Malformed, Node, Record
from ontokeep.ontology_store.journal import Journal

_ESCAPE = re.compile(r"(?:\\u[0-9a-fA-F]{4})+|\\[nrt]")


def purge_journal(journal: Journal, plan: Plan) -> None:
    for report in journal.blocked_runs():
        request = journal.blocked_request(report.run)
        journal.keep_blocked(purged_report(report, plan), request and _request(request, plan))
    purge_vectors(journal)
    journal.answers.discard(lambda answer: plan.concerned.are_in(_unescaped(answer.decode())))
    journal.queries.revise(lambda entry: _query(entry, plan))


def purge_vectors(journal: Journal) -> None:
    """Nothing tells which text an embedding is of, so all go, and the index too. The marks, which are empty, stay."""
    journal.cache.drop_values()


def _request(request: bytes, plan: Plan) -> bytes:
    given = msgspec.json.decode(request)
    if "batch" not in given:
        return request
    batch = msgspec.convert(given["batch"], Batch)
    ends = {(node.source, node.id) for node in batch.nodes if _goes(node, plan)}

    def stays(record: Record) -> bool:
        own = [(record.source, end) for end in (record.tail, record.head)] if isinstance(record, Edge) else []
        return not _goes(record, plan) and ends.isdisjoint(own)

    kept = {
        part: [plan.without(r) for r in getattr(batch, part) if stays(r)] for part in ("nodes", "edges", "malformed")
    }
    notes = plan.vanishing.blanked({"warnings": batch.warnings, "files": batch.files})
    return msgspec.json.encode({**given, "batch": given["batch"] | kept | notes})


def _goes(record: Record, plan: Plan) -> bool:
    if plan.source is not None:
        return is_only_from(record, plan.source)
    if isinstance(record, Malformed):
        return plan.vanishing.are_in([record.text, record.cause])
    return plan.vanishing.are_in(
        record.name if isinstance(record, Node) else record.end_names or (record.tail, record.head)
    )


def _query(entry: Json, plan: Plan) -> Json:
    """A query about someone says things of them, so it goes whole. Who asked, and when, stays."""
    is_about = plan.vanishing.are_in([_unescaped(entry["query"]), entry["parameters"]])
    return entry | {"query": ERASED, "parameters": {}} if is_about else entry


def _unescaped(text: str) -> str:
    """A model's JSON and an agent's query may spell a name with escapes."""
    return _ESCAPE.sub(lambda found: json.loads(f'"{found[0]}"'), text)
