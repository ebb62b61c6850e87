"""A data set that is rewritten whole every night, and a folder that is watched."""

import pytest

from ontokeep import InputError
from ontokeep.engine.watching import pick_up
from tests.support import Keep, edge, made_up, node, things

IDA, PER = ("Ida", "WORKS_AT", "Norvik", None, None), ("Per", "WORKS_AT", "Norvik", None, None)


def night(keep, number, *people, snapshot="nightly", more=()):
    """Each night has another file name, other ids and other prose."""
    names = [("Norvik", "Company"), *((name, "Person") for name in people), *more]
    nodes = [
        node(name, type, None, id=f"{number}-{at}", context=f"night {number}") for at, (name, type) in enumerate(names)
    ]
    edges = [
        edge(f"{number}-{at}", "WORKS_AT", f"{number}-0", None, context=f"night {number}")
        for at in range(1, len(people) + 1)
    ]
    return keep.ingest(keep.batch(nodes + edges, f"night{number}.jsonl"), snapshot=snapshot)


def test_a_rewrite_keeps_every_id_and_piles_nothing_up(keep):
    night(keep, 1, "Ida", "Per")
    before = [(row["id"], row.get("name")) for row in keep.export()]
    run = night(keep, 2, "Per", "Ida")
    assert [(row["id"], row.get("name")) for row in keep.export()] == before
    assert (keep.status()["records"], run.changes.facts_lost, run.changes.facts_added) == (5, 0, 0)


def test_a_fact_retires_only_when_it_is_absent_twice_running(keep):
    seen = []
    for number, people in enumerate((["Ida", "Per"], ["Ida"], ["Ida", "Per"], ["Ida"], ["Ida"])):
        night(keep, number, *people)
        seen.append(keep.facts())
    assert seen == [[IDA, PER]] * 4 + [[IDA]]
    assert (keep.groups(), keep.waiting(), keep.facts(known_at=5)) == ([["Ida"], ["Norvik"]], [], [IDA, PER])


def test_the_grace_is_a_setting_and_other_data_is_left_alone(tmp_path):
    keep = Keep(tmp_path, input={"retire_after": 1})
    night(keep, 1, "Ida", "Per")
    night(keep, 2, "Eva", snapshot="other")
    keep.feed(node("Ola", "Person"))
    night(keep, 3, "Ida")
    assert keep.groups() == [["Eva"], ["Ida"], ["Norvik"], ["Ola"]]


def test_peoples_decisions_survive_rewrites(keep):
    more = [("Norvik Ltd.", "Company"), ("Big Blue", "Company")]
    night(keep, 1, more=more)
    keep.split("Norvik", "Norvik Ltd.")
    keep.merge("Norvik", "Big Blue")
    for number in (2, 3):
        night(keep, number, more=more)
    keep.feed(node("Norvik Limited", "Company"), node("NORVIK", "Company"))
    assert keep.entity("Big Blue")["id"] == keep.entity("Norvik")["id"] != keep.entity("Norvik Ltd.")["id"]


def test_a_snapshot_that_came_cut_short_is_stopped_by_the_gate(tmp_path):
    keep = Keep(tmp_path, input={"retire_after": 1})
    night(keep, 1, *(made_up(number) for number in range(120)))
    blocked = night(keep, 2, "Ida")
    assert (blocked.status, len(keep.facts())) == ("blocked", 120)
    keep.override(blocked.run, reason="they all left")
    assert keep.facts() == [IDA]


def test_only_new_or_changed_files_are_picked_up(tmp_path):
    keep, inbox = Keep(tmp_path, gate={"severity": {"large-quarantine": "fail"}}), tmp_path / "inbox"
    inbox.mkdir()

    def picked():
        run, faults = pick_up(keep._runner, inbox)
        return run and (run.status, [name for name, _ in run.files]), [
            fault.file.rpartition("/")[2] for fault in faults
        ]

    assert picked() == (None, [])
    keep.batch([node("Ida", "Person", "a")], "inbox/a.jsonl")
    keep.file("Nightly extractions.", "inbox/README.md")
    assert [picked(), picked()] == [(("published", ["a.jsonl"]), []), (None, [])]

    keep.batch([node("Per", "Person", "b")], "inbox/b.jsonl")
    keep.file('{"kind": "node", "name": "Eva"}\n{"kind": "node", "na', "inbox/c.jsonl")
    assert [picked(), picked()] == [(("published", ["b.jsonl"]), ["c.jsonl"]), (None, ["c.jsonl"])]

    keep.batch(things("Gadget", range(2)), "inbox/c.jsonl")
    assert [picked(), picked()] == [(("blocked", ["c.jsonl"]), []), (None, [])]
    keep.rollback(2)
    assert picked() == (None, [])


@pytest.mark.slow
def test_a_store_moves_to_postgres_and_back_whole(tmp_path, new_database):
    keep = Keep(tmp_path, gate={"severity": {"large-quarantine": "fail"}})
    night(keep, 1, "Ida", "Per")
    keep.merge("Ida", "Per")
    blocked = keep.feed(*things("Gadget", range(2)))
    url = new_database()
    keep.copy(url)
    Keep(tmp_path, url, ontology=None).copy(tmp_path / "back")
    for place in (url, tmp_path / "back"):
        copy = Keep(tmp_path, place, ontology=None)
        assert [list(copy.export(known_at=run)) for run in (2, 3)] == [
            list(keep.export(known_at=run)) for run in (2, 3)
        ]
        assert copy.runs() == keep.runs()
        assert copy.override(blocked.run, reason="fine").run == 5


def test_a_copy_never_overwrites(keep, tmp_path):
    keep.copy(tmp_path / "backup")
    with pytest.raises(InputError, match="a store here already"):
        keep.copy(tmp_path / "backup")


def test_the_gate_sees_entities_and_values_go(tmp_path):
    keep = Keep(tmp_path, input={"retire_after": 1})
    keep.feed(*things("Company", range(120), properties={"founded": 1949}), snapshot="firms")
    cut_short, bare = things("Company", range(2)), things("Company", range(120))
    runs = [keep.feed(*batch, snapshot="firms") for batch in (cut_short, bare)]
    failed = [[check.code for check in run.health.checks if check.status == "fail"] for run in runs]
    assert failed == [["entities-lost", "values-lost"], ["values-lost"]]
    keep.override(runs[1].run, reason="nobody needs the years")
    with pytest.raises(InputError, match="overridden run 4 already"):
        keep.override(runs[1].run, reason="again")


def test_a_watched_snapshot_notices_a_deleted_file(tmp_path):
    keep, inbox = Keep(tmp_path, input={"retire_after": 1}), tmp_path / "inbox"
    inbox.mkdir()
    files = [keep.batch([node(name, "Person", name)], f"inbox/{name}.jsonl") for name in ("Ida", "Per")]
    pick_up(keep._runner, inbox, snapshot="all")
    files[1].unlink()
    pick_up(keep._runner, inbox, snapshot="all")
    assert (keep.groups(), pick_up(keep._runner, inbox, snapshot="all").run) == ([["Ida"]], None)


def test_a_record_that_lost_a_witness_still_retires_with_its_snapshot(tmp_path):
    keep, seen = Keep(tmp_path, input={"retire_after": 1}), {"anonymous": True, "witnesses": ["a", "b"]}
    ida, norvik = node("Ida", "Person", **seen), node("Norvik", "Company", **seen)
    keep.feed(ida, norvik, edge("Ida", "WORKS_AT", "Norvik", **seen), snapshot="nightly")
    keep.retract(source="a")
    assert keep.facts() == [IDA]
    keep.feed(norvik | {"witnesses": ["b"]}, snapshot="nightly")
    assert (keep.groups(), keep.waiting(), keep.status()["records"]) == ([["Norvik"]], [], 1)


@pytest.mark.parametrize(
    ("given_by", "stays"),
    [
        (["nightly", None], True),
        (["nightly", None, None], True),
        ([None, "nightly"], False),
        (["nightly", None, "nightly"], False),
        (["other", "nightly", None, "nightly"], True),
    ],
)
def test_a_plain_ingestion_keeps_a_record_until_a_snapshot_repeats_it(tmp_path, given_by, stays):
    keep, people = Keep(tmp_path), [node("Ida", "Person"), node("Norvik", "Company")]
    for snapshot in given_by:
        keep.feed(*people, edge("Ida", "WORKS_AT", "Norvik"), snapshot=snapshot)
    for _ in range(2):
        keep.feed(*people, snapshot="nightly")
    assert keep.facts() == [IDA] * stays
