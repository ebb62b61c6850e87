"""Erasure removes a thing from every byte of the store, and leaves the rest whole."""

import json
import subprocess
from pathlib import Path

import pytest

from ontokeep import InputError, UnavailableError
from ontokeep.erasure.names import Names
from tests.services import BIN
from tests.support import Keep, edge, everything_in, made_up, node, things

NAME, BORN = "Quillon Zabriskie", "1971-03-04"
TRACES = ("quillon", "zabriskie", BORN, "harpsichord")


def lived_in(keep):
    """A store in which one person has left every kind of trace."""
    misfit = {"toy": "drum", "born": NAME}
    keep.feed(
        node(NAME, "Person", "a", id="p1", context="A harpsichordist.", properties={"born": BORN, "toy": TRACES[3]}),
        node("Olaf Lund", "Person", "a", id="p2", context=f"A friend of {NAME.upper()}'s.", properties=misfit),
        node("Norvik", "Company", "a", id="c1"),
        edge("p1", "WORKS_AT", "c1", "a", context=f"{NAME} tunes the harpsichord."),
        edge("p2", "WORKS_AT", "c1", "a"),
        edge("p2", "MARRIED_TO", "p1", "a", valid_from="2020"),
    )
    keep.feed(
        node(f"Dr. {NAME}", "Person", "b"),
        node("Q. Zabriskie", "Person", "c"),
        node(NAME, "Wizard", "d"),
        node("Ida Brandt", "Person", "b"),
        node("Olaf Lund", "Person", "b"),
        edge("Olaf Lund", "MARRIED_TO", "Ida Brandt", "b", valid_from="2010"),
        edge(NAME, "TAUGHT", "Nobody", "f"),
        {"kind": "node", "type": "Person", "text": NAME},
    )
    if len(keep.show("Q. Zabriskie")[0]["spellings"]) == 1:
        keep.merge(NAME, "Q. Zabriskie", reason=f"{NAME} told me")
    keep.choose(NAME, "born", BORN)
    keep.retract(source="c")
    keep.run_query(f'SELECT ?x {{ ?x ?p "{NAME}", "{BORN}" }}')
    keep._store.journal.answers.put(1, json.dumps({"name": NAME, "born": BORN}).encode())
    keep._store.journal.answers.put(2, b'{"name": "Olaf"}')
    strict = Keep(keep.folder, keep._store.place, None, gate={"severity": {"large-quarantine": "fail"}})
    blocked = strict.feed(node(NAME, "Person", "g", context="harpsichord"), *things("Gadget", range(4), "g"))
    assert blocked.status == "blocked"
    return blocked


def stored_bytes(keep):
    place = keep._store.place
    if "://" not in place:
        return b"".join(file.read_bytes() for file in Path(place).iterdir()).lower()
    import psycopg

    with psycopg.connect(place, autocommit=True) as connection:
        connection.execute("CHECKPOINT")
        (folder,) = connection.execute(
            "SELECT 'base/' || oid FROM pg_database WHERE datname = current_database()"
        ).fetchone()
        files = connection.execute("SELECT pg_read_binary_file(%s || '/' || f) FROM pg_ls_dir(%s) f", [folder] * 2)
        return b"".join(content for (content,) in files).lower()


def traces(keep, blocked):
    found = stored_bytes(keep) + everything_in(keep).encode().lower()
    found += keep._store.journal.blocked_request(blocked.run).lower()
    return [trace for trace in TRACES if trace.encode() in found]


def test_no_byte_of_an_entity_is_left(keep):
    blocked = lived_in(keep)
    plan = keep.erase(NAME, dry_run=True)
    assert (plan.run, plan.records, plan.edges, plan.rewritten, plan.remaining) == (None, 8, 3, 1, ())
    assert traces(keep, blocked) == list(TRACES)

    done = keep.erase(NAME, reason=f"{NAME} asked")
    assert (done.run.status, done.run.reason, done.entities) == ("published", "[erased] asked", plan.entities)
    assert traces(keep, blocked) == []
    assert dict(keep._store.journal.answers.every()).keys() == {2}
    assert keep.override(blocked.run, reason="the rest is fine").records.nodes == 4


def test_the_rest_stays_whole_in_the_present_and_the_past(keep):
    lived_in(keep)
    assert ("Olaf Lund", "MARRIED_TO", "Ida Brandt", "2010", "2020") in keep.facts()
    erased = keep.entity(NAME)["id"]
    run = keep.erase(erased).run.run
    now = [("Olaf Lund", "MARRIED_TO", "Ida Brandt", "2010", None), ("Olaf Lund", "WORKS_AT", "Norvik", None, None)]
    assert (keep.facts(), keep.facts(known_at=2), keep.health().status != "fail") == (now, now[1:], True)
    assert all(keep.explain(row["id"]) for row in keep.export())
    assert "A friend of [erased]'s." in str(keep.explain("x2"))

    keep.rollback(3)
    assert (keep.facts(), keep.groups()) == (now, [["Ida Brandt"], ["Norvik"], ["Olaf Lund"]])
    with pytest.raises(InputError, match=f"{erased} was erased in run {run}"):
        keep.show(erased)


def test_an_erased_id_is_never_given_again(keep):
    keep.feed(node(NAME, "Person"))
    keep.erase("e1")
    keep.feed(node("Olaf Lund", "Person"))
    assert keep.entity("Olaf Lund")["id"] == "e2"


def test_what_was_retracted_can_still_be_erased(keep):
    keep.feed(node(NAME, "Person"))
    keep.retract(source="doc")
    assert keep.erase("e1").entities == (f"e1 {NAME}",)
    assert NAME not in everything_in(keep)


def test_other_bearers_of_the_name_stay_and_are_listed(tmp_path):
    keep = Keep(tmp_path)
    keep.feed(node("Mercury", "Planet", "a"), node("Mercury", "Element", "b"), node("Mercury Marine", "Company", "c"))
    assert keep.erase("e1").remaining == ("e2 Mercury", "e3 Mercury Marine")
    assert [(row["name"], row["type"]) for row in keep.rows("entity")] == [
        ("Mercury", "Element"),
        ("Mercury Marine", "Company"),
    ]


def test_a_source_goes_and_what_others_say_stays(keep):
    keep.feed(
        node(NAME, "Person", "leak.pdf", properties={"born": BORN}),
        node("Norvik Limited", "Company", "leak.pdf", context="It hides a harpsichord.", properties={"founded": 1871}),
        edge(NAME, "WORKS_AT", "Norvik Limited", "leak.pdf"),
    )
    keep.feed(
        node("NORVIK", "Company", "b"), node("Olaf Lund", "Person", "b"), edge("Olaf Lund", "WORKS_AT", "NORVIK", "b")
    )
    assert keep.erase(source="leak.pdf").entities == (f"e1 {NAME}",)
    assert [t for t in (*TRACES, "leak.pdf", "norvik limited") if t.encode() in stored_bytes(keep)] == []
    assert (keep.facts(), keep.entity("NORVIK")["id"]) == ([("Olaf Lund", "WORKS_AT", "NORVIK", None, None)], "e2")
    assert (list(keep.export(known_at=2)), list(keep.export(known_at=3))) == ([], list(keep.export()))


def test_a_reader_that_holds_the_old_files_is_reported(tmp_path):
    keep = Keep(tmp_path, busy_seconds=0.1)
    keep.feed(node(NAME, "Person"))
    with keep._store.read() as graph:
        graph.runs.last()
        with pytest.raises(UnavailableError, match="store compact"):
            keep.erase(NAME)
    keep.compact()
    assert b"zabriskie" not in stored_bytes(keep)


@pytest.mark.slow
def test_neo4j_forgets_too_even_if_it_is_only_told_later(tmp_path, neo4j):
    keep = Keep(tmp_path)
    lived_in(keep)
    keep.publish(neo4j.uri)
    keep.erase(NAME)
    keep.feed(node(made_up(1), "Person"))
    assert keep.publish(neo4j.uri).mode == "rebuild"
    held = str(neo4j.run("MATCH (n) OPTIONAL MATCH (n)-[r]->() RETURN properties(n), properties(r)")).lower()
    assert ("olaf" in held, [trace for trace in TRACES if trace in held], keep.verify(neo4j.uri)) == (True, [], [])
    assert keep.publish(neo4j.uri).mode == "delta"


def test_the_command_erases_only_when_told_yes(tmp_path):
    keep = Keep(tmp_path)
    keep.feed(node(NAME, "Person"))
    command = [BIN / "ontokeep", "erase", "e1", "--store", tmp_path / "store"]
    shown = subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL)
    assert (shown.returncode, f"e1 {NAME}" in shown.stdout, keep.groups()) == (1, True, [[NAME]])
    assert (subprocess.run([*command, "--yes"], capture_output=True).returncode, keep.groups()) == (0, [])


BLANKED = {
    "any case and accents": ("Søren Åbø", "met SOREN ABO, and søren\nåbø", "met [erased], and [erased]"),
    "whole words only": ("Ida", "Ida's idea of Florida", "[erased]'s idea of Florida"),
    "part of a name that stays": ("Ida", "Ida runs the Ida Foundation", "[erased] runs the Ida Foundation"),
    "a script without spaces": ("王伟", "昨天王伟来了", "昨天[erased]来了"),
    "inside values": ("Ida", {"by": ["Ida", 7]}, {"by": ["[erased]", 7]}),
    "inside keys": ("Ida", {"Ida": 1, "ida": 2}, {"[erased]": 1, "[erased] 2": 2}),
}


@pytest.mark.parametrize(("name", "text", "blanked"), BLANKED.values(), ids=BLANKED)
def test_a_name_is_blanked(name, text, blanked):
    assert Names([name], ["Ida Foundation"]).blanked(text) == blanked
