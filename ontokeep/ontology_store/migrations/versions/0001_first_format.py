"""The first format."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

_TYPES: dict[str, Any] = {
    "int": sa.BigInteger,
    "text": sa.Text,
    "flag": sa.Boolean,
    "real": sa.Double,
    "blob": sa.LargeBinary,
}
_WINDOW = "subject:int object:int+ predicate:text value:text valid_from:text? valid_to:text?"

# Each column is name:type. A `!` marks the primary key, a `+` an index, and a `?` a column that may be null.
_VERSIONED = {
    "record": "id:int! batch:int slot:int+ id_key:int+? body:text",
    "mention": "record:int! entity:int+ types:text",
    "entity": "id:int! types:text name:text spellings:text",
    "redirect": "id:int! entity:int+",
    "claim": f"record:int! position:int! {_WINDOW} tail:int head:int turned:flag properties:text",
    "fact": f"id:int! {_WINDOW} closed_by:int disputed:flag reason:text",
    "waiting": "record:int! position:int! part:text candidate:int+ wake:int+ hold:text",
    "decision": "id:int! mention:int+ standing:int+ decision:text",
    "item": "id:int! topic:int+ one:int+ other:int+ gain:real question:text",
    "snapshot": "record:int! snapshot:int!+ misses:int",
    "pickup": "file:int! content:int",
    "tombstone": "id:int! erased:text touched:text loosened:text last_ids:text",
    "ontology": "id:int! body:text",
}


def _create(table: str, columns: str, rowid: bool) -> None:
    specs = [column.split(":") for column in columns.split()]
    op.create_table(
        table,
        *(
            sa.Column(
                name,
                _TYPES[spec.rstrip("!+?")],
                primary_key="!" in spec,
                index="+" in spec,
                nullable="?" in spec,
                autoincrement=False,
            )
            for name, spec in specs
        ),
        sqlite_with_rowid=rowid,
    )


def upgrade(part: str) -> None:
    if part == "journal":
        _create("blocked_run", "id:int! report:text request:blob?", rowid=True)
        _create("query_audit", "at:int! nonce:int! entry:text", rowid=True)
        _create("cache", "key:int! value:blob", rowid=True)
        _create("answer", "key:int! value:blob", rowid=True)
        _create("answer_source", "key:int! source:int!", rowid=True)
        return
    for table, columns in _VERSIONED.items():
        _create(table, f"{columns} added:int! ended:int?", rowid=False)
    for table in ("claim", "fact"):
        op.create_index(f"ix_{table}_pair", table, ["subject", "object"])
    is_ended = sa.text("ended IS NOT NULL")
    for table in ("entity", "mention", "claim", "fact"):
        op.create_index(f"ix_{table}_added", table, ["added"])
        op.create_index(f"ix_{table}_ended", table, ["ended"], sqlite_where=is_ended, postgresql_where=is_ended)
    is_open = sa.text("ended IS NULL")
    for ranked in (["gain", "ended"], ["topic", "gain", "one", "other", "ended"]):
        op.create_index(f"ix_open_{ranked[0]}", "item", ranked, sqlite_where=is_open, postgresql_where=is_open)
    _create("run", "id:int! at:text report:text totals:text", rowid=True)
    _create("block", "key:int! entity:int!", rowid=False)
