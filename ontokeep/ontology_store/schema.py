"""The tables of today's format. A change here needs a migration; a test holds the two together."""

from typing import Any

import sqlalchemy as sa

FORMAT = 2

graph = sa.MetaData()
"""Written inside a run's transaction."""
journal = sa.MetaData()
"""Written outside it, so that it outlives a run that rolls back."""


def _number(name: str, *, key: bool = False, index: bool = False, null: bool = False) -> sa.Column[int]:
    return sa.Column(name, sa.BigInteger, primary_key=key, index=index, nullable=null, autoincrement=False)


def _text(name: str, *, null: bool = False) -> sa.Column[str]:
    return sa.Column(name, sa.Text, nullable=null)


def _json(name: str) -> sa.Column[str]:
    """Users' text always goes in as JSON, which can carry the NUL that PostgreSQL's text cannot."""
    return sa.Column(name, sa.Text, nullable=False, info={"json": True})


def _flag(name: str) -> sa.Column[bool]:
    return sa.Column(name, sa.Boolean, nullable=False)


def _statement() -> list[sa.Column[Any]]:
    ends = [_number("subject"), _number("object", index=True)]
    return [*ends, _text("predicate"), _text("value"), _text("valid_from", null=True), _text("valid_to", null=True)]


def _versioned(name: str, *columns: sa.Column[Any] | sa.Index) -> sa.Table:
    """A table whose rows know the run that added them and the run that ended them."""
    return sa.Table(
        name, graph, *columns, _number("added", key=True), _number("ended", null=True), sqlite_with_rowid=False
    )


record = _versioned(
    "record",
    _number("id", key=True),
    _number("batch"),
    _number("slot", index=True),
    _number("id_key", index=True, null=True),
    _json("body"),
)
mention = _versioned("mention", _number("record", key=True), _number("entity", index=True), _json("types"))
entity = _versioned("entity", _number("id", key=True), _json("types"), _json("name"), _json("spellings"))
redirect = _versioned("redirect", _number("id", key=True), _number("entity", index=True))
claim = _versioned(
    "claim",
    _number("record", key=True),
    _number("position", key=True),
    *_statement(),
    _number("tail"),
    _number("head"),
    _flag("turned"),
    _json("properties"),
    sa.Index("ix_claim_pair", "subject", "object"),
)
fact = _versioned(
    "fact",
    _number("id", key=True),
    *_statement(),
    _number("closed_by"),
    _flag("disputed"),
    _text("reason"),
    sa.Index("ix_fact_pair", "subject", "object"),
)
waiting = _versioned(
    "waiting",
    _number("record", key=True),
    _number("position", key=True),
    _text("part"),
    _number("candidate", index=True),
    _number("wake", index=True),
    _json("hold"),
)
decision = _versioned(
    "decision",
    _number("id", key=True),
    sa.Column("kind", sa.Text, nullable=False, index=True),
    _number("topic", index=True, null=True),
    _number("mention", index=True),
    _json("decision"),
)
item = _versioned(
    "item",
    _number("id", key=True),
    _number("topic", index=True),
    _number("one", index=True),
    _number("other", index=True),
    sa.Column("gain", sa.Double, nullable=False),
    _json("question"),
)
snapshot = _versioned(
    "snapshot", _number("record", key=True), _number("snapshot", key=True, index=True), _number("misses")
)
pickup = _versioned("pickup", _number("file", key=True), _number("content"))
tombstone = _versioned(
    "tombstone", _number("id", key=True), _json("erased"), _json("touched"), _json("loosened"), _json("last_ids")
)
ban = _versioned("ban", _number("erasure", key=True), _number("hash", key=True))
ontology = _versioned("ontology", _number("id", key=True), _json("body"))

# What changed between two runs is found through these. The second leaves out live rows, which would mislead a planner.
for _table in (entity, mention, claim, fact):
    sa.Index(f"ix_{_table.name}_added", _table.c.added)
for _table in (entity, mention, claim, fact, record, waiting):
    _is_ended = _table.c.ended.is_not(None)
    sa.Index(f"ix_{_table.name}_ended", _table.c.ended, sqlite_where=_is_ended, postgresql_where=_is_ended)

# The review queue is ranked and grouped from these alone, without reading a question.
for _columns in (("gain", "ended"), ("topic", "gain", "one", "other", "ended")):
    _is_open = item.c.ended.is_(None)
    sa.Index(f"ix_open_{_columns[0]}", *item.c[_columns], sqlite_where=_is_open, postgresql_where=_is_open)

run = sa.Table(
    "run",
    graph,
    _number("id", key=True),
    _text("at"),
    _text("report"),
    _text("totals"),
    _number("rules", null=True),
    _number("links", null=True),
)

store_property = sa.Table("store_property", graph, sa.Column("name", sa.Text, primary_key=True), _text("value"))
"""What is true of the whole store, whatever the run."""

block = sa.Table("block", graph, _number("key", key=True), _number("entity", key=True), sqlite_with_rowid=False)
"""Entities by blocking key. It only grows: a stale row costs a needless comparison, and a rollback needs it again."""

blocked_run = sa.Table(
    "blocked_run", journal, _number("id", key=True), _text("report"), sa.Column("request", sa.LargeBinary)
)

query_audit = sa.Table("query_audit", journal, _number("at", key=True), _number("nonce", key=True), _json("entry"))
"""Every query that was sent, by the nanosecond at which it ended."""

cache, answer = (
    sa.Table(name, journal, _number("key", key=True), sa.Column("value", sa.LargeBinary, nullable=False))
    for name in ("cache", "answer")
)
"""Keyed by a hash of what was asked: embeddings and marks on blocked files, and a language model's answers."""

answer_source = sa.Table("answer_source", journal, _number("key", key=True), _number("source", key=True))
"""The key of each document that an answer is about."""

saved = sa.Table(
    "saved",
    journal,
    _number("target", key=True),
    sa.Column("kind", sa.Text, primary_key=True),
    _number("part", key=True),
    _text("completed", null=True),
    sa.Column("value", sa.LargeBinary, nullable=False),
)
"""The ledger and the last change of each cleaned target, in parts that stay under a database's limit for one value."""
