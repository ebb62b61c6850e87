"""Decisions and review items get a type for each kind, and refer to records in place of quoting them."""

import json
from typing import Any

import sqlalchemy as sa
from alembic import op

from ontokeep.ontology_store.migrations.from_format_1 import Format1

revision = "0002"
down_revision = "0001"


def upgrade(part: str) -> None:
    if part == "journal":
        keys = _number("target", primary_key=True), sa.Column("kind", sa.Text, primary_key=True)
        saved = sa.Column("completed", sa.Text), sa.Column("value", sa.LargeBinary, nullable=False)
        op.create_table("saved", *keys, _number("part", primary_key=True), *saved)
        return
    connection = op.get_bind()
    old = Format1(connection)
    decisions, items, settled = old.decisions(), old.questions(), old.settled_items()

    op.drop_table("decision")
    decision = _versioned(
        "decision",
        _number("id", primary_key=True),
        sa.Column("kind", sa.Text, nullable=False, index=True),
        _number("topic", index=True, nullable=True),
        _number("mention", index=True),
        sa.Column("decision", sa.Text, nullable=False),
    )
    _each(connection, decision.insert(), decisions)
    _each(connection, sa.text("UPDATE item SET question = :question WHERE id = :id AND added = :added"), items)
    last = connection.scalar(sa.text("SELECT max(id) FROM run"))
    for ending in ("DELETE FROM item WHERE added = :last AND", "UPDATE item SET ended = :last WHERE"):
        _each(
            connection, sa.text(f"{ending} id = :id AND ended IS NULL"), [{"id": one, "last": last} for one in settled]
        )

    reports = [(number, json.loads(text)) for number, text in connection.execute(sa.text("SELECT id, report FROM run"))]
    for _, report in reports:
        report["decisions"] = [{**decided, "subject": ""} for decided in report["decisions"]]
    rows = [{"id": number, "report": json.dumps(report)} for number, report in reports]
    op.add_column("run", _number("rules", nullable=True))
    op.add_column("run", _number("links", nullable=True))
    _each(connection, sa.text("UPDATE run SET report = :report, rules = 1 WHERE id = :id"), rows)

    _versioned("ban", _number("erasure", primary_key=True), _number("hash", primary_key=True))
    name, value = sa.Column("name", sa.Text, primary_key=True), sa.Column("value", sa.Text, nullable=False)
    op.create_table("store_property", name, value)
    is_ended = sa.text("ended IS NOT NULL")
    for table in ("record", "waiting"):
        op.create_index(f"ix_{table}_ended", table, ["ended"], sqlite_where=is_ended, postgresql_where=is_ended)


def _number(name: str, *, nullable: bool = False, **options: Any) -> sa.Column[int]:
    return sa.Column(name, sa.BigInteger, nullable=nullable, autoincrement=False, **options)


def _versioned(name: str, *columns: sa.Column[Any]) -> sa.Table:
    runs = _number("added", primary_key=True), _number("ended", nullable=True)
    return op.create_table(name, *columns, *runs, sqlite_with_rowid=False)


def _each(connection: sa.Connection, statement: sa.Executable, rows: list[dict[str, Any]]) -> None:
    if rows:
        connection.execute(statement, rows)
