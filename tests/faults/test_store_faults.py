"""A store that is damaged, or a database that is unfit, gives one clear error, and is left as it is."""

import shutil
import sqlite3
from contextlib import closing, suppress

import pytest
import sqlalchemy as sa
from msgspec.structs import replace

from ontokeep.model.errors import InputError, UnavailableError
from ontokeep.ontology_store import Store, schema
from tests.faults.conftest import ending
from tests.support import Keep, edge, node, recurring

DAMAGE = {"no JSON": "'{\"a'", "no UTF-8": "CAST(x'22ff22' AS TEXT)", "other keys": """'{"a": 7}'"""}
COLUMNS = [
    (part, table.name, column.name)
    for part, tables in (("graph", schema.graph), ("journal", schema.journal))
    for table in tables.tables.values()
    for column in table.c
    if isinstance(column.type, sa.Text | sa.LargeBinary)
]


@pytest.mark.parametrize("loss", ["empty", "missing"])
def test_a_lost_graph_is_not_started_afresh(tmp_path, loss):
    Keep(tmp_path).feed(node("Ida", "Person"))
    graph = tmp_path / "store/graph.db"
    graph.write_bytes(b"") if loss == "empty" else graph.unlink()
    before = {file: file.read_bytes() for file in graph.parent.iterdir()}
    keep = Keep(tmp_path, ontology=None)
    for act in (lambda: keep.feed(node("Per", "Person")), keep.status, keep.init):
        with pytest.raises(InputError, match=f"graph.db is {loss}"):
            act()
    assert {file: file.read_bytes() for file in graph.parent.iterdir()} == before


def test_a_journal_from_before_the_first_run_is_no_loss(tmp_path):
    Store(str(tmp_path / "store")).journal.answers.put(1, b"{}")
    assert Keep(tmp_path).feed(node("Ida", "Person")).records.admitted == 1


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    keep = Keep(tmp_path_factory.mktemp("sound"))
    people = [node("Ida Brandt", "Person", properties={"born": "1980"}), node("Ida Brandt", "Person", "other")]
    keep.feed(*people, node("Acme", "Company"), node("X", "Gadget"), edge("Ida Brandt", "WORKS_AT", "Acme"))
    keep.run_query("ASK { ?a ?b ?c }")
    keep.search("Ida Brandt")
    return keep.folder / "store"


@pytest.mark.slow
@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
def test_a_damaged_value_gives_no_other_error(tmp_path, sound, damage):
    noticed, escaped = set(), []
    for part, table, column in COLUMNS:
        if (column, damage) == ("totals", DAMAGE["other keys"]):  # counts may have any keys
            continue
        store = shutil.copytree(sound, tmp_path / f"{table}.{column}")
        with closing(sqlite3.connect(store / f"{part}.db")) as database, database:
            if not database.execute(f'UPDATE {table} SET "{column}" = {damage}').rowcount:
                continue
        keep = Keep(tmp_path, store, ontology=None)
        acts = [keep.status, keep.review_items, keep.query_audit, keep.health, lambda k=keep: list(k.export())]
        acts += [lambda k=keep: k.show("Ida Brandt"), lambda k=keep: k.feed(node("Ida Brandt", "Person", "new"))]
        for act in acts:
            try:
                act()
            except InputError as error:
                noticed |= {(table, column)} if "damaged" in error.cause else set()
            except Exception as error:
                escaped.append(f"{table}.{column}: {error!r}")
    assert escaped == []
    assert noticed >= {("record", "body"), ("entity", "name"), ("ontology", "body"), ("run", "report")}


@pytest.mark.slow
def test_a_damaged_batch_of_a_blocked_run_is_one_line(tmp_path, start):
    keep = Keep(tmp_path)
    keep._store.journal.keep_blocked(replace(keep.feed(node("Ida", "Person")), run=9), b"{}")
    with closing(sqlite3.connect(tmp_path / "store/journal.db")) as database, database:
        database.execute("UPDATE blocked_run SET request = x'ff'")
    status, (line,) = ending(start("override", "9", "--reason", "checked"))
    assert (status, "the store is damaged" in line) == (2, True)


def sql(url, *statements):
    import psycopg

    with psycopg.connect(url, autocommit=True) as connection:
        done = [connection.execute(statement) for statement in statements][-1]
        return done.fetchall() if done.description else None


def altered(url, setting):
    sql(url, f"ALTER DATABASE {url.rpartition('/')[2]} SET {setting}")
    return url


@pytest.mark.slow
class TestPostgres:
    @pytest.mark.parametrize("name", ["item", "cache"])
    def test_a_foreign_table_is_left_alone_and_a_schema_avoids_it(self, tmp_path, new_database, name):
        sql(url := new_database(), f"CREATE TABLE {name} (price int)", "CREATE SCHEMA ours")
        with pytest.raises(InputError, match=f"a table '{name}' that is not Ontokeep's"):
            Keep(tmp_path, url)
        assert Keep(tmp_path, f"{url}?options=-csearch_path=ours").feed(node("Ida", "Person")).records.admitted == 1
        assert sql(url, "SELECT tablename FROM pg_tables WHERE schemaname = 'public'") == [(name,)]

    def test_a_run_outlasts_the_limit_on_idle_transactions(self, tmp_path, new_database):
        keep = Keep(tmp_path, url := new_database())
        altered(url, "idle_in_transaction_session_timeout = '1h'")
        asked = "SHOW idle_in_transaction_session_timeout"
        with keep._store.write() as writer:
            assert (sql(url, asked), writer._connection.exec_driver_sql(asked).all()) == ([("1h",)], [("0",)])

    def test_a_read_only_database_is_read_and_not_written(self, tmp_path, new_database):
        keep = Keep(tmp_path, url := new_database())
        keep.feed(node("Ida", "Person"))
        altered(url, "default_transaction_read_only = on")
        with pytest.raises(UnavailableError, match="read-only"):
            keep.feed(node("Per", "Person"))
        assert keep.groups() == [["Ida"]]

    def test_no_store_is_made_in_latin_1(self, tmp_path, new_database):
        sql(url := new_database(), "CREATE DATABASE latin ENCODING 'LATIN1' TEMPLATE template0")
        with pytest.raises(InputError, match="encoding is LATIN1"):
            Keep(tmp_path, f"{url.rpartition('/')[0]}/latin")

    def test_a_store_that_is_in_latin_1_refuses_only_what_it_cannot_hold(self, tmp_path, new_database, monkeypatch):
        sql(url := new_database(), "CREATE DATABASE older ENCODING 'LATIN1' TEMPLATE template0")
        monkeypatch.setattr("ontokeep.ontology_store.postgres.Postgres.check_new", lambda *_: None)
        keep = Keep(tmp_path, f"{url.rpartition('/')[0]}/older")
        keep.feed(node("Søren", "Person"))
        with pytest.raises(InputError, match="encoding cannot hold a name"):
            keep.feed(node("王伟", "Person"))
        assert keep.groups() == [["Søren"]]

    def test_a_nul_in_a_name_gives_no_other_error(self, tmp_path, new_database):
        keep = Keep(tmp_path, new_database())
        assert keep.feed(node("a\0b", "Person", "c\0d")).records.admitted == 1
        with suppress(InputError):
            keep.feed(*recurring("Person", properties={"a\0b": 1}))
