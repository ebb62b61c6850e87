"""Rows that a second thread inserts are part of the run's one transaction."""

import sqlite3

import pytest

from ontokeep import UnavailableError
from ontokeep.ontology_store import loading
from tests.support import Keep, edge, node, things

PEOPLE = things("Person", range(300))
RECORDS = [node("Norvik", "Company"), *PEOPLE, *(edge(one["name"], "WORKS_AT", "Norvik") for one in PEOPLE)]


def rows(folder):
    with sqlite3.connect(folder / "store/graph.db") as database:
        tables = "record", "mention", "entity", "claim", "fact", "block"
        return {table: database.execute(f"SELECT * FROM {table}").fetchall() for table in tables}


def indexes(folder):
    with sqlite3.connect(folder / "store/graph.db") as database:
        return sorted(database.execute("SELECT sql FROM sqlite_master WHERE type = 'index' AND sql NOT NULL"))


def use_the_thread(monkeypatch):
    monkeypatch.setattr(loading, "_LEAST_ROWS", 1)
    monkeypatch.setattr(loading, "_PARAMETERS", 100)
    monkeypatch.setattr(loading, "_WORTH_A_NEW_INDEX", 1)


def test_the_thread_stores_the_same(tmp_path_factory, monkeypatch):
    plain, threaded = tmp_path_factory.mktemp("plain"), tmp_path_factory.mktemp("threaded")
    Keep(plain).feed(*RECORDS)
    use_the_thread(monkeypatch)
    Keep(threaded).feed(*RECORDS)
    assert (rows(threaded), indexes(threaded)) == (rows(plain), indexes(plain))
    assert len(rows(plain)["fact"]) == len(PEOPLE)


def test_a_dry_run_leaves_nothing(tmp_path, monkeypatch):
    use_the_thread(monkeypatch)
    Keep(tmp_path).feed(*RECORDS, dry_run=True)
    assert not any(rows(tmp_path).values())


@pytest.mark.parametrize("table", ["record", "entity", "block", "fact"])
def test_no_queued_insert_outlives_a_full_disk(tmp_path, monkeypatch, table):
    keep, insert = Keep(tmp_path), loading.Loader._insert
    before = indexes(tmp_path)

    def failing(loader, into, *more):
        if into != table:
            return insert(loader, into, *more)
        with loader._driver.turn:
            loader._driver.rollback()  # as SQLite does
            error = loader._failure = sqlite3.OperationalError("database or disk is full")
            error.sqlite_errorcode = sqlite3.SQLITE_FULL
        return insert(loader, into, *more)

    with monkeypatch.context() as patch:
        use_the_thread(patch)
        patch.setattr(loading.Loader, "_insert", failing)
        with pytest.raises(UnavailableError, match="cannot be written"):
            keep.feed(*RECORDS)
    assert not any(rows(tmp_path).values())
    assert indexes(tmp_path) == before
    assert keep.feed(*RECORDS).records.admitted == len(RECORDS)
