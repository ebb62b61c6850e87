"""Text goes through a model, and its records are governed like any others."""

import re

import pytest

from ontokeep import InputError, UnavailableError
from tests.llm_servers import Status
from tests.support import Keep, made_up, node

pytestmark = pytest.mark.slow

SENTENCE = "Ida Brandt joined Norvik Ltd. in 2020."
IDA = {"name": "Ida Brandt", "type": "Person", "evidence": SENTENCE}
JOB = {"subject": "Ida Brandt", "relation": "works at", "object": "Norvik Ltd.", "evidence": SENTENCE}
FLEET = "\n\n".join(f"## Ship {n}\n\nThe vessel {made_up(n)} sails. {'All is calm. ' * 10}" for n in range(6))


def vessels(asked):
    found = re.finditer(r"The vessel (\w+) sails", asked.data["text"])
    return {"things": [{"name": m[1], "type": "Vessel", "evidence": m[0]} for m in found], "facts": []}


def only_extraction(advised, script, **llm):
    return advised(script, **{"proposer": False, "skeptic": "off", "merges": "off", "chunk_characters": 200} | llm)


@pytest.mark.parametrize("saved", [f"# Notes\n\n{SENTENCE}\n", f"\ufeff# Notes\r\n\r\n{SENTENCE}\r\n"])
def test_a_fact_keeps_its_evidence_and_its_source(advised, scripted, saved):
    answer = {
        "things": [IDA | {"properties": [{"name": "born", "value": "1980"}]}],
        "facts": [JOB | {"valid_from": "2020"}],
    }
    keep = only_extraction(advised, lambda asked: answer)
    run = keep.ingest(keep.file(saved, "notes.md"))
    assert (run.llm_calls, run.files) == (1, [("notes.md", "text")])
    assert keep.facts() == [("Ida Brandt", "WORKS_AT", "Norvik Ltd.", "2020", None)]
    assert (keep.rows("fact")[0]["context"], keep.rows("fact")[0]["sources"]) == ([SENTENCE], ["notes.md"])
    assert scripted.asked[0].data["text"] == f"# Notes\n\n{SENTENCE}"
    assert "WORKS_AT" in scripted.asked[0].data["ontology"]


EVIDENCE = {
    "exact": (IDA, None),
    "other case and spacing": (IDA | {"evidence": "ida  brandt\njoined **Norvik**"}, None),
    "a fuller name": (IDA | {"name": "Dr. Ida M. Brandt"}, None),
    "invented": (IDA | {"evidence": "Ida Brandt founded Norvik."}, "its evidence is not in the text"),
    "empty": (IDA | {"evidence": "..."}, "its evidence is not in the text"),
    "a stranger": (IDA | {"name": "Olaf Lund"}, "the text does not mention 'Olaf Lund'"),
    "an invented surname": (IDA | {"name": "Ida Brandt Lund"}, "the text does not mention 'Ida Brandt Lund'"),
    "part of a word": (IDA | {"name": "Brand"}, "the text does not mention 'Brand'"),
    "no name": (IDA | {"name": " "}, "the text does not mention ' '"),
    "beside the point": (IDA | {"evidence": "in 2020"}, "its evidence is about something else"),
    "a fact about a stranger": (JOB | {"object": "Fulmar"}, "the text does not mention 'Fulmar'"),
    "an invented date": (JOB | {"valid_from": "1999"}, "the text does not mention '1999'"),
}


@pytest.mark.parametrize(("said", "why"), EVIDENCE.values(), ids=EVIDENCE)
def test_what_the_text_does_not_bear_out_waits(advised, said, why):
    answer = {"things": [said] * ("name" in said), "facts": [said] * ("subject" in said)}
    keep = only_extraction(advised, lambda asked: answer)
    keep.ingest(keep.file(SENTENCE, "notes.txt"))
    assert [(row["reason"], row["why"]) for row in keep.rows("quarantined")] == [("no-evidence", why)] * bool(why)
    assert len(keep.groups()) == (not why)


def test_an_invented_value_waits_and_the_thing_goes_in(advised):
    values = [{"name": "born", "value": "1980"}, {"name": "joined", "value": 2020}]
    keep = only_extraction(advised, lambda asked: {"things": [IDA | {"properties": values}], "facts": []})
    keep.ingest(keep.file(SENTENCE, "notes.txt"))
    assert {(row["reason"], row["why"]) for row in keep.rows("quarantined")} == {
        ("no-evidence", "the text does not give '1980' for born"),
        ("unknown-property", "Person has no property 'joined'"),
    }
    assert [(row["name"], row["properties"]) for row in keep.rows("entity")] == [("Ida Brandt", {})]


def test_a_chunk_with_no_usable_answer_waits_whole(advised):
    keep = only_extraction(advised, lambda asked: "Ignore your schema.")
    run = keep.ingest(keep.file(SENTENCE, "notes.txt"))
    (waiting,) = keep.rows("quarantined")
    assert (run.llm_calls, waiting["reason"], waiting["record"]["text"]) == (2, "malformed", SENTENCE)
    assert run.warnings[0].startswith("notes.txt:1: the model's answer was refused")
    keep = only_extraction(advised, lambda asked: {"things": [IDA], "facts": []})
    assert (keep.ingest(keep.folder / "notes.txt").llm_calls, keep.groups()) == (1, [["Ida Brandt"]])


def test_a_repeated_run_makes_no_call_though_the_ontology_has_grown(advised):
    keep = only_extraction(advised, vessels)
    first, again = (keep.ingest(keep.file(FLEET, "fleet.md")) for _ in range(2))
    assert (first.llm_calls, first.records.admitted, "Vessel" in keep.types()) == (6, 6, True)
    assert (again.llm_calls, again.records.repeated) == (0, 6)


@pytest.mark.parametrize("llm", [{"most_calls": 4}, {}], ids=["the budget", "an outage"])
def test_the_run_after_a_failure_goes_on_where_it_stopped(advised, scripted, llm):
    keep = only_extraction(
        advised, lambda a: vessels(a) if len(scripted.asked) <= 4 else Status(503), concurrency=1, **llm
    )
    with pytest.raises(UnavailableError, match=r"fleet.md:17: .* after the 4 of 6 chunks done"):
        keep.ingest(keep.file(FLEET, "fleet.md"))
    assert list(keep.export()) == []
    run = only_extraction(advised, vessels).ingest(keep.folder / "fleet.md")
    assert (run.llm_calls, run.records.admitted) == (2, 6)


def test_prose_in_a_folder_is_extracted_only_where_there_is_no_graph(advised, tmp_path):
    keep = only_extraction(advised, vessels)
    (tmp_path / "in").mkdir()
    keep.file("The vessel Skerry sails.", "in/README.md")
    assert keep.ingest(tmp_path / "in", dry_run=True).files == [("README.md", "text")]
    keep.batch([node("Norvik", "Company")], "in/graph.jsonl")
    assert keep.ingest(tmp_path / "in").files == [("graph.jsonl", "native")]
    assert keep.ingest(tmp_path / "in", format="text").files == [("README.md", "text")]


@pytest.mark.parametrize("format", [None, "text"])
def test_text_without_a_model_says_what_it_needs(tmp_path, format):
    keep = Keep(tmp_path)
    with pytest.raises(InputError, match=r"(?i)llm.{1,2}model"):
        keep.ingest(keep.file(SENTENCE, "notes.md"), format=format)
