"""The commands, as a user types them."""

import json
import re
import shlex
import subprocess
import sys

import pytest

import ontokeep
from ontokeep.cli import errors, main
from ontokeep.engine.config import as_environment
from tests.services import BIN


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs a command line in this process, in a folder of its own. Returns its status, output and errors."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ONTOKEEP_EMBEDDINGS__ENABLED", "false")

    def call(line):
        monkeypatch.setattr(sys, "argv", ["ontokeep", *shlex.split(line)])
        with pytest.raises(SystemExit) as stopped:
            errors.run(main.ontokeep)
        out, err = capsys.readouterr()
        return stopped.value.code, out, err

    return call


@pytest.fixture
def demo(run, tmp_path, monkeypatch):
    assert run("demo")[0] == 0
    monkeypatch.chdir(tmp_path / "ontokeep-demo")
    return run


SHOWN = {
    "status": "quarantined",
    "runs": "extraction.jsonl",
    "runs 2": "promote type SoftwareProduct under Product",
    "quarantine": "unknown-type FooterLink: it needs 1 more source",
    "ontology show": "└─ SoftwareProduct  (5; promoted)",
    "ontology show --to mermaid": "SoftwareProduct",
    "ontology log": "v2  run 2",
    "ontology diff v1 current --fail-on-breaking": "type SoftwareProduct",
    "ontology import ontology.yaml": "0 changes, 0 breaking.",
    "review list": "Vessel",
    "show 'halvard marine'": "HALVARD MARINE | Halvard Marine Limited",
    "show 'Ingrid Aasen' --at 2022": "LEADS -> Skerry",
    "explain 'Halvard Marine Ltd.'": "signal:",
    "explain SoftwareProduct": "5 things from 2 sources",
    "explain Vessel": "the ontology has no type 'Vessel'",
    "explain f1": "asserted",
    "explain x1": "arrived_in_run: 2",
    "health": "checks pass",
    "ingest extraction.jsonl --dry-run": "repeated",
}


def test_every_command_that_reads(demo):
    for line, expected in SHOWN.items():
        status, out, _ = demo(line)
        assert (status, expected in out) == (0, True), f"{line}:\n{out}"
        if "--to" not in line:
            json.loads(demo(f"{line} --json")[1])


def test_from_a_question_to_a_changed_graph_and_back(demo):
    before = demo("export")[1]
    (item,) = [item["id"] for item in json.loads(demo("review list --json")[1]) if item["name"] == "Vessel"]
    accepted = json.loads(demo(f"review accept {item} --parent Product --reason 'we sell ships' --json")[1])
    assert "we sell ships" in demo("explain Vessel")[1]
    assert demo("export")[1] != before
    demo(f"undo {accepted['decisions'][0]['id']}")
    assert demo("export")[1] == before == demo("export --known-at run:2")[1]


def test_evaluating_labelled_pairs_and_past_reviews(demo, tmp_path):
    pairs = tmp_path / "pairs.csv"
    pairs.write_text(
        "Left;Right;Same;Type\nNorvik Ltd.;NORVIK;yes;\nBig Blue;IBM;yes;\nIda Brandt;Olaf Brandt;no;Person\n"
    )
    current = json.loads(demo(f"evaluate --pairs {pairs} --json")[1])["current"]
    assert (current["precision"], current["recall"]) == (1, 0.5)
    assert demo("evaluate")[0] == 2
    demo("merge Bergen Vigo")
    assert re.search(r"missed +Bergen +Vigo", demo("evaluate")[1])


FAULTS = {
    "ingest nowhere.jsonl": (2, "nowhere.jsonl"),
    "ingest ontology.yaml": (2, "ontology.yaml"),
    "ingest extraction.jsonl --map type": (2, "KEY=VALUE"),
    "init": (2, "a store here already"),
    "status --store elsewhere": (2, "elsewhere: there is no store here"),
    "--store elsewhere status": (2, "elsewhere: there is no store here"),
    "status --store mysql://host/db": (2, "postgresql://"),
    "status --settings none.toml": (2, "none.toml"),
    "show Halvard": (2, "Did you mean 'HALVARD MARINE'"),
    "show Vigo --at 01/02/2024": (2, "--at"),
    "show Vigo --known-at 1999": (2, "knew nothing"),
    "rollback 9": (2, "no published run 9"),
    "retract --source nobody": (2, "no live record comes from 'nobody'"),
    "undo 7": (2, "not the id of a decision"),
    "split Vigo Vigo": (2, "leave nothing behind"),
}


def test_bad_input_is_one_line_and_a_status(demo):
    for line, (status, expected) in FAULTS.items():
        found, out, err = demo(line)
        assert (found, out, err.count("\n"), expected in err) == (status, "", 1, True), f"{line}: {err}"
    assert demo("ontology diff current v1 --fail-on-breaking")[0] == 1


@pytest.mark.parametrize(
    ("toml", "variable", "message"),
    [
        (
            "[governance]\npromote_thing = 3",
            None,
            "governance: unknown key 'promote_thing'. Did you mean 'promote_things'?",
        ),
        ("[gate]\nmost_facts_lost = 30", None, "gate.most_facts_lost: Input should be less than or equal to 1"),
        ("store = ", None, "line 1"),
        ("", "ONTOKEEP_GATE__SEVERITY", "ONTOKEEP_GATE__SEVERITY is not JSON"),
        ("", "ONTOKEEP_GATE__MOST_NAMES", "the environment: gate.most_names: Input should be a valid integer"),
        ("", "ONTOKEEP_STOR", "Did you mean 'ONTOKEEP_STORE'?"),
    ],
)
def test_a_wrong_setting_is_named(run, tmp_path, monkeypatch, toml, variable, message):
    (tmp_path / "ontokeep.toml").write_text(toml + "\n")
    if variable:
        monkeypatch.setenv(variable, "x")
    status, _, err = run("init")
    assert (status, message in err) == (2, True), err


def test_the_environment_outranks_the_file(tmp_path, monkeypatch):
    (tmp_path / "own.toml").write_text(
        "\ufeff[governance]\npromote_things = 3\npromote_sources = 1\n", encoding="utf-8"
    )
    monkeypatch.setenv("ONTOKEEP_GOVERNANCE__PROMOTE_THINGS", "9")
    governance = ontokeep.Ontokeep(settings=tmp_path / "own.toml").settings.governance
    assert (governance.promote_things, governance.promote_sources) == (9, 1)


def test_settings_pass_through_the_environment_unchanged(tmp_path, monkeypatch):
    settings = ontokeep.Settings(
        store="[1]", input={"name_keys": ["Title"]}, gate={"suites": {"Firm": "A.json"}}, llm={"model": "123"}
    )
    monkeypatch.chdir(tmp_path)
    for name, text in as_environment(settings).items():
        monkeypatch.setenv(name, text)
    assert (ontokeep.Ontokeep().settings, ontokeep.Settings().store) == (settings, ".ontokeep")


def test_escape_sequences_in_names_do_not_reach_the_terminal(run, tmp_path):
    (tmp_path / "in.jsonl").write_text(json.dumps({"kind": "node", "name": "Ida\x1b[2J", "type": "Person"}) + "\n")
    run("ingest in.jsonl")
    assert "Ida\\x1b[2J" in run("show e1")[1]


def loaded(tmp_path, *arguments):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", BIN / "ontokeep", *arguments],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        check=True,
    )
    return {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}


def test_help_loads_no_library_and_a_plain_run_no_model(tmp_path):
    assert loaded(tmp_path, "--help") & {"click", "pydantic", "sqlalchemy", "numpy"} == {"click"}
    (tmp_path / "in.jsonl").write_text('{"kind": "node", "name": "Ida", "type": "Person"}\n')
    heavy = {"onnxruntime", "torch", "prefect", "litellm", "neo4j", "rdflib", "great_expectations"}
    assert loaded(tmp_path, "ingest", "in.jsonl") & {"sqlalchemy", *heavy} == {"sqlalchemy"}


def test_every_public_name_loads():
    assert all(getattr(ontokeep, name) for name in ontokeep.__all__)


def test_answering_a_closed_item_makes_no_run(demo):
    assert demo("review reject r1")[1].startswith("Run 3 published")
    status, out, err = demo("review accept r1")
    assert (status, out, "passed over" in err) == (0, "Nothing was decided, so no run was published.\n", True)
    assert demo("review reject r1 r2")[1].startswith("Run 4 published")


IN_A_FINALIZER = """
import signal, time, weakref
from ontokeep.cli.main import main, ontokeep

@ontokeep.command()
def work():
    scratch = set()
    weakref.finalize(scratch, signal.raise_signal, signal.SIGINT)
    del scratch
    while True:
        time.sleep(0.01)

signal.signal(signal.SIGINT, signal.default_int_handler)
main()
"""


def test_ctrl_c_within_a_finalizer_still_stops_the_command():
    done = subprocess.run([sys.executable, "-c", IN_A_FINALIZER, "work"], capture_output=True, text=True, timeout=300)
    assert (done.returncode, done.stderr.split()[0]) == (130, "interrupted:")
