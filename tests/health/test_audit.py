"""An audit needs no store, changes nothing, and gates a pull request from files alone."""

import json
import os
import subprocess
import tempfile

import pytest
from pyarrow import parquet, table

from ontokeep import InputError
from tests.services import BIN
from tests.support import ONTOLOGY, Keep, decision, edge, node, recurring, things

MESSY = [
    node("Ida", "Person"),
    node("Omar", "PERSON"),
    node("Norvik Ltd", "Company"),
    node("NORVIK LTD.", "Company", "other"),
    node("Ida", "Person", "other"),
    node("Mercury", "Planet"),
    node("Mercury", "Element", "other"),
    node("Unesco", "Organisation"),
    edge("Norvik Ltd", "WORKS_AT", "Ida"),
    edge("Omar", "ADMIRES", "Ida"),
    edge("Omar", "KNOWS", "Nobody"),
    *recurring("Gadget"),
]


@pytest.fixture
def auditor(tmp_path):
    return Keep(tmp_path, tmp_path / "never", ontology=None)


def test_what_an_audit_finds(auditor, found, tmp_path, monkeypatch):
    batch, schema = auditor.batch(MESSY), auditor.file(ONTOLOGY)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    findings = auditor.audit(batch, ontology=schema)
    parent = {one.name: one.parents[0] for one in findings.ontology.types}["Gadget"]
    expected = {
        "duplicate-nodes": ["Norvik Ltd (Company) appears 2 times, as NORVIK LTD., Norvik Ltd"],
        "suspected-duplicates": [
            "Mercury (Element) and Mercury (Planet): only the types Element and Planet keep them apart"
        ],
        "invented-types": [f"Gadget, on 6 nodes, is promoted under {parent}", "Organisation, on 1 node, waits"],
        "invented-relations": ["ADMIRES, on 1 edge, waits"],
        "twin-spellings": ["PERSON, Person"],
        "near-twin-types": ["Organisation and Organization"],
        "reversed-edges": ["Norvik Ltd -WORKS_AT-> Ida, in doc"],
        "faulty-records": ["Omar -KNOWS-> Nobody, in doc: no node has the id 'Nobody'"],
    }
    assert {code: found(findings.health, code) for code in expected} == expected
    assert (findings.health.status, findings.grown) == ("warn", [f"promote type Gadget under {parent}"])
    assert [tuple(group) for group in findings.waiting] == [
        ("missing-end", "", 1),
        ("unknown-relation", "ADMIRES", 1),
        ("unknown-type", "Organisation", 1),
    ]
    assert sorted(tmp_path.iterdir()) == [batch, schema]


@pytest.mark.parametrize(
    ("entities", "expected"),
    [(["IDA", "OMAR"], []), (["IDA"], ["IDA --> OMAR, in entities.parquet: no entity is OMAR"])],
)
def test_edges_whose_ends_are_not_among_the_entities(auditor, found, tmp_path, entities, expected):
    (folder := tmp_path / "output").mkdir()
    parquet.write_table(table({"title": entities, "type": ["PERSON"] * len(entities)}), folder / "entities.parquet")
    parquet.write_table(table({"source": ["IDA"], "target": ["OMAR"]}), folder / "relationships.parquet")
    assert found(auditor.audit(folder).health, "unlisted-ends") == expected


def test_triples_have_no_list_of_entities_to_miss(auditor, found):
    triples = auditor.file("subject,predicate,object\nIda,knows,Omar\n", "triples.csv")
    assert found(auditor.audit(triples).health, "unlisted-ends") == []


def test_a_clean_graph_passes(auditor):
    batch = auditor.batch([node("Ida", "Person"), node("Norvik", "Company"), edge("Ida", "WORKS_AT", "Norvik")])
    assert auditor.audit(batch, ontology=auditor.file(ONTOLOGY)).health.status == "pass"


def test_a_check_that_fails_still_leaves_a_whole_report(tmp_path):
    keep = Keep(
        tmp_path, ontology=None, gate={"severity": {"large-quarantine": "fail"}}, governance={"waits": "records"}
    )
    findings = keep.audit(keep.batch(things("Gadget", range(3))))
    assert (findings.health.status, findings.figures["waiting"]) == ("fail", 3)


def test_a_broken_ontology_fails(auditor):
    findings = auditor.audit(auditor.batch(MESSY), ontology=auditor.file({"types": [{"name": "A", "parents": "A"}]}))
    assert [(check.code, check.status) for check in findings.health.checks] == [("taxonomy-cycle", "fail")]


ADDITIONS = {
    "nothing": ([], []),
    "sound data": ([node("Pavel", "Person"), edge("Pavel", "KNOWS", "Ida"), node("Ida", "Person", "third")], []),
    "a reversed edge": ([edge("Norvik Ltd", "ADVISES", "Omar")], ["reversed-edges"]),
    "a new type": ([node("Rex", "Dog")], ["invented-types"]),
    "a duplicate": ([node("Ida", "Person", id="n7")], ["duplicate-nodes"]),
}


@pytest.mark.parametrize(("added", "expected"), ADDITIONS.values(), ids=ADDITIONS)
def test_only_new_offenders_fail(auditor, added, expected):
    schema = auditor.file(ONTOLOGY)
    baseline = auditor.file(auditor.audit(auditor.batch(MESSY), ontology=schema).to_json())
    report = auditor.audit(auditor.batch([*added, *reversed(MESSY)]), ontology=schema, baseline=baseline).health
    assert [check.code for check in report.checks if check.status == "fail"] == expected


def decided(tmp_path, name, records):
    keep = Keep(tmp_path, tmp_path / name)
    run = keep.feed(*records)
    keep.reject(keep.item("merge"), reason="a planet is no element")
    keep.merge("Ida", "Omar")
    keep.split("Norvik Ltd", "other")
    keep.undo(decision(run, "promote"))
    return keep, keep.pin(tmp_path / f"{name}-pins")


@pytest.mark.parametrize("source", [{}, {"source": None}], ids=["named sources", "a file that names none"])
def test_pinned_decisions_make_an_audit_judge_as_the_store_does(tmp_path, auditor, found, source):
    records = [{**record, **source} if record["source"] == "doc" else record for record in MESSY]
    keep, (ontology, decisions) = decided(tmp_path, "kept", records)
    findings = auditor.audit(auditor.batch(records[::-1]), ontology=ontology, decisions=decisions)
    assert (findings.figures["entities"], findings.grown) == (len(keep.rows("entity")), [])
    assert found(findings.health, "suspected-duplicates") == []
    assert [line.rpartition(" as ")[2] for line in found(findings.health, "duplicate-nodes")] == ["Ida, Omar"]
    assert len(auditor.audit(auditor.batch(records), ontology=ontology).grown) == 1


def test_pins_hold_nothing_that_a_store_gave_out(tmp_path):
    first = decided(tmp_path, "first", MESSY)[1]
    second = decided(tmp_path, "second", [*things("Project", range(50, 53), "extra"), *MESSY])[1]
    assert [file.read_bytes() for file in first] == [file.read_bytes() for file in second]
    assert sorted(pin["kind"] for pin in json.loads(first[1].read_text())) == ["merge", "reject", "split", "undo"]


@pytest.mark.parametrize(
    "content", ["{", [{"kind": "wish", "subject": "x"}], [{"kind": "undo", "subject": "x", "candidate": "y"}]]
)
def test_bad_decisions_are_refused(auditor, content):
    with pytest.raises(InputError, match=r"bad\.json: this is not a list of decisions"):
        auditor.audit(auditor.batch(MESSY), decisions=auditor.file(content, "bad.json"))


def test_the_command_writes_the_same_bytes_every_time_and_exits_1_on_a_new_offender(auditor, tmp_path):
    def audit(seed, *options):
        env = {**os.environ, "ONTOKEEP_EMBEDDINGS__ENABLED": "false", "PYTHONHASHSEED": seed}
        command = [BIN / "ontokeep", "audit", "batch.jsonl", "--ontology", "seed.json", *options]
        return subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)

    auditor.file(ONTOLOGY, "seed.json")
    suffixes = ("json", "html", "md", "xml")
    auditor.batch(MESSY)
    for seed in "12":
        done = audit(seed, *(f"--report={seed}/audit.{suffix}" for suffix in suffixes))
        assert (done.returncode, "warn: duplicate-nodes (1 found)" in done.stdout) == (0, True), done.stderr
    for suffix in suffixes:
        assert (tmp_path / f"1/audit.{suffix}").read_bytes() == (tmp_path / f"2/audit.{suffix}").read_bytes()

    auditor.batch([*MESSY, node("Rex", "Dog")])
    done = audit("3", "--baseline", "1/audit.json", "--json")
    assert (done.returncode, json.loads(done.stdout)["status"]) == (1, "fail")
    assert not (tmp_path / ".ontokeep").exists()
