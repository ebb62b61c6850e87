"""The store's format, its lock, and going back in time."""

import sqlite3

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from ontokeep import InputError, UnavailableError
from ontokeep.ontology_store import schema
from tests.support import Keep, edge, node, recurring, things


@pytest.mark.parametrize("part", ["graph", "journal"])
def test_the_migrations_build_todays_schema(keep, part):
    wanted = getattr(schema, part)
    with keep._store._backend.transaction(part, write=False) as connection:
        options = {"include_name": lambda name, kind, _: kind != "table" or name in wanted.tables}
        assert compare_metadata(MigrationContext.configure(connection, opts=options), wanted) == []


def test_initialising_never_resets(keep):
    keep.feed(*recurring("Gadget"))
    with pytest.raises(InputError, match="a store here already"):
        keep.init()
    assert "Gadget" in keep.types()


def test_a_newer_format_is_refused(tmp_path):
    keep = Keep(tmp_path)
    with sqlite3.connect(tmp_path / "store/graph.db") as database:
        database.execute("UPDATE graph_format SET version_num = '0099'")
    with pytest.raises(InputError, match=r"format 99.*Upgrade ontokeep"):
        keep.status()


def test_a_foreign_file_is_no_store(tmp_path):
    (tmp_path / "store").mkdir()
    (tmp_path / "store/graph.db").write_text("not a database, but long enough to have a header" * 9)
    with pytest.raises(InputError, match="damaged or foreign"):
        Keep(tmp_path, ontology=None).status()


def test_one_writer_at_a_time_and_readers_never_wait(tmp_path, place):
    keep = Keep(tmp_path, place, busy_seconds=0.05)
    keep.feed(node("Ida", "Person"))
    with keep._store.write():
        assert keep.groups() == [["Ida"]]
        with pytest.raises(UnavailableError, match="busy"):
            keep.feed(node("Per", "Person"))


def test_a_database_that_is_down_is_one_line_without_its_password(tmp_path):
    from tests.services import free_port

    with pytest.raises(UnavailableError) as caught:
        Keep(tmp_path, f"postgresql://me:hunter2@127.0.0.1:{free_port()}/graph")
    assert "hunter2" not in str(caught.value)


def test_what_was_rolled_back_can_come_again_under_new_ids(keep):
    first = keep.feed(node("Ida", "Person")).run
    before = list(keep.export())
    second = keep.feed(*recurring("Gadget")).run
    grown = list(keep.export())
    assert keep.rollback(first).ontology_version == 3
    assert (list(keep.export()), "Gadget" in keep.types()) == (before, False)
    keep.rollback(second)
    assert list(keep.export()) == grown
    keep.rollback(first)
    assert keep.feed(*recurring("Gadget")).records.admitted == 6
    assert keep.rows("entity")[1]["id"] == "e8"


def test_a_persons_decisions_survive_a_rollback(keep):
    first = keep.feed(*things("Gadget", range(2)), *things("Doodad", range(2, 4))).run
    keep.accept(keep.item("type", "Gadget"))
    keep.reject(keep.item("type", "Doodad"))
    keep.rollback(first)
    assert ([entity["type"] for entity in keep.rows("entity")], keep.review_items()) == (["Gadget"] * 2, [])


def test_retracting_one_witness_keeps_what_others_saw(keep):
    seen = {"source": "graph", "anonymous": True}
    nodes = [
        {**node(name, type), **seen, "witnesses": ["a", "b"]}
        for name, type in (("Ida", "Person"), ("Norvik", "Company"))
    ]
    keep.feed(
        *nodes,
        {**edge("Ida", "WORKS_AT", "Norvik"), **seen, "witnesses": ["a", "b"]},
        {**node("Per", "Person"), **seen, "witnesses": ["a"]},
    )
    keep.retract(source="a")
    assert [entity["id"] for entity in keep.rows("entity")] == ["e1", "e2"]
    assert [fact["sources"] for fact in keep.rows("fact")] == [["b"]]


def test_a_broken_line_waits_once_and_can_be_retracted(keep):
    text = '{"kind": "node", "name": "Ida", "type": "Person"}\n{"kind": "node", "name": "Cut o\n'
    assert keep.ingest(keep.file(text, "in.jsonl")).warnings[0].split(": ")[0].endswith("in.jsonl:2")
    assert keep.ingest(keep.file("\n" + text, "in.jsonl")).records.repeated == 2
    keep.retract(records=[keep.rows("quarantined")[0]["id"]])
    assert keep.waiting() == []


def test_what_a_persons_decision_keeps_through_a_rollback_keeps_its_id(keep):
    first = keep.feed(
        *things("Gadget", range(2)), node("Norvik Ltd", "Company", "a"), node("NORVIK", "Company", "b")
    ).run
    keep.accept(keep.item("type"))
    keep.split("NORVIK", "NORVIK")
    before = keep.rows("entity")
    run = keep.rollback(first)
    assert (keep.rows("entity"), run.warnings) == (
        before,
        ["people's decisions stay (d3, d4); `ontokeep undo ID` takes one back"],
    )
