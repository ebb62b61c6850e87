"""Takes what is erased out of blocked runs, the caches, what is saved of targets, and the audit of queries."""

import json
import re

import msgspec

from ontokeep.erasure.evidence import purged_report
from ontokeep.erasure.holdings import batch_of, placed
from ontokeep.erasure.plan import Plan
from ontokeep.erasure.values import texts_in
from ontokeep.model.json import Json
from ontokeep.model.prose import ERASED
from ontokeep.model.records import Edge, Malformed, Node
from ontokeep.ontology_store import Journal

_ESCAPE = re.compile(r"(?:\\u[0-9a-fA-F]{4})+|\\[nrt]")
_LITERAL = re.compile(r"""(?=(?:"([^"]*)"|'([^']*)'|\b(\d+)\b))""")
"""It looks ahead, so that a stray quotation mark hides nothing."""


def purge_journal(journal: Journal, plan: Plan) -> None:
    for report in journal.blocked_runs():
        request = journal.blocked_request(report.run)
        journal.keep_blocked(purged_report(report, plan), request and _request(report.run, request, plan))
    journal.targets.purge(lambda ledger: ledger.without(plan.concerned.are_in))
    purge_vectors(journal)
    journal.answers.discard(answers_about(journal, plan))
    journal.queries.revise(lambda entry: entry | {"query": ERASED, "parameters": {}} if _asks(entry, plan) else entry)


def purge_vectors(journal: Journal) -> None:
    """Nothing tells which text an embedding is of, so all go, and the index too. The marks, which are empty, stay."""
    journal.cache.drop_values()


def answers_about(journal: Journal, plan: Plan) -> set[int]:
    """An answer about no one document may rest on any, so it goes with any source."""
    found = set() if plan.source is None else journal.answers.about(plan.source) | journal.answers.about(None)
    texts = ((key, _unescaped(answer.decode())) for key, answer in journal.answers.every())
    return found | {key for key, text in texts if plan.concerned.are_in(text) or plan.telling.unmistakable.are_in(text)}


def queries_about(journal: Journal, plan: Plan) -> tuple[int, int]:
    """How many queries go, and in how many others a name stays."""
    entries = journal.queries.latest(None)
    staying = [entry for entry in entries if not _asks(entry, plan)]
    return len(entries) - len(staying), sum(plan.vanishing.are_in(_said(entry)) for entry in staying)


def _request(run: int, request: bytes, plan: Plan) -> bytes:
    batch = batch_of(request)
    if batch is None:
        return request
    kept = [plan.revised.get(place, record) for place, record in placed(run, batch) if place not in plan.going]
    batch.nodes = [record for record in kept if isinstance(record, Node)]
    batch.edges = [record for record in kept if isinstance(record, Edge)]
    batch.malformed = [record for record in kept if isinstance(record, Malformed)]
    batch.warnings = plan.vanishing.blanked(batch.warnings)
    batch.files = [(plan.file_name(name), form) for name, form in batch.files]
    return msgspec.json.encode(msgspec.json.decode(request, type=dict[str, msgspec.Raw]) | {"batch": batch})


def _asks(entry: Json, plan: Plan) -> bool:
    """A query about someone says things of them, so it goes whole. Who asked, and when, stays.

    One word counts only as a whole value, or in a search, where any word leads to the things of that name.
    """
    names, (query, parameters) = plan.telling, _said(entry)
    values = [*texts_in(parameters), *("".join(found) for found in _LITERAL.findall(query))]
    anywhere = names if entry["action"] == "search" else names.unmistakable
    return anywhere.are_in([query, parameters]) or any(value in names for value in values)


def _said(entry: Json) -> tuple[str, Json]:
    return _unescaped(entry["query"]), entry["parameters"]


def _unescaped(text: str) -> str:
    """A model's JSON and an agent's query may spell a name with escapes."""
    return _ESCAPE.sub(lambda found: json.loads(f'"{found[0]}"'), text)
