import json
import re

import pytest
from click.testing import CliRunner

from ontokeep.cli.main import ontokeep
from tests.intent.cases import IDA, OMAR, WEI, WORKS, named
from tests.intent.world import filled, of, people, where

STAFF = people(traverse=[WORKS], filter=named("Birchwood", "f"))
NOBODY = people(traverse=[WORKS], filter=named("Quill", "f"))
COUNTED = NOBODY | {"return": [of("p", aggregate="count")]}
WRONG = people("p.wage")
QUESTION = "Who works at Birchwood?"


@pytest.fixture
def keep(tmp_path, scripted):
    return filled(tmp_path, llm=scripted.settings, query={"roles": {"small": {"rows": 1}}})


def play(scripted, *intents):
    answers = iter(intents)
    scripted.script = lambda _: one if isinstance(one := next(answers), str) else {"intent": one}


def tried(reply):
    return ", ".join(f"{attempt.schema} {attempt.outcome}" for attempt in reply.attempts)


@pytest.mark.parametrize(
    ("answers", "attempts", "rows"),
    [
        ([STAFF], "subset answered", 2),
        ([None, STAFF], "subset declined, full answered", 2),
        ([WRONG, "no JSON", STAFF], "subset refused, full refused, full answered", 2),
        ([NOBODY, NOBODY], "subset empty, full empty", 0),
        ([COUNTED, COUNTED], "subset empty, full empty", 1),
        ([NOBODY, None], "subset empty, full declined", 0),
        ([None, None], "subset declined, full declined", None),
        ([WRONG] * 6, "subset refused" + ", full refused" * 5, None),
    ],
)
def test_the_policy(keep, scripted, answers, attempts, rows):
    play(scripted, *answers)
    reply = keep.ask(QUESTION)
    assert (tried(reply), len(reply.rows) if reply.ok else None, reply.usage.calls) == (attempts, rows, len(answers))


def test_the_first_attempt_sees_only_its_part_and_the_next_is_told_what_was_wrong(keep, scripted):
    play(scripted, WRONG, STAFF)
    keep.ask("Which postcodes are there?")
    first, second = scripted.asked
    assert ["Person" in asked.data["schema"] for asked in (first, second)] == [False, True]
    assert ["Person" in asked.schema["$defs"]["class"]["enum"] for asked in (first, second)] == [False, True]
    assert second.data["earlier"] == [
        {"intent": WRONG, "problem": "return[0]: Person has no property 'wage'. Did you mean 'age'?"}
    ]


def recovers(keep, scripted, wrong, more):
    """The model knows only the corrupted value, and takes the first one that the diagnosis offers."""

    def script(asked):
        offered = re.search(r'Near values: "(.*?)"', "".join(one["problem"] for one in asked.data.get("earlier", [])))
        return {"intent": people(traverse=[WORKS], filter=named(offered[1] if offered else wrong, "f"), **more)}

    scripted.script = script
    reply = keep.ask(f"Who works at {wrong}?")
    assert (tried(reply), reply.sources) == ("subset empty, full answered", ("doc",))
    return sorted(value for row in reply.rows for value in row.values())


CORRUPTED = [
    ("Brichwood", {}, [IDA, WEI]),
    ("Acme Corporatoin", {}, [IDA, OMAR]),
    ("Birch", {"return": [of("p", aggregate="count")]}, [2]),
]


@pytest.mark.parametrize(("wrong", "more", "values"), CORRUPTED)
def test_a_corrupted_value_is_recovered_from_the_diagnosis(keep, scripted, wrong, more, values):
    assert recovers(keep, scripted, wrong, more) == values


@pytest.mark.slow
def test_and_so_it_is_in_cypher(tmp_path, scripted, neo4j):
    keep = filled(tmp_path, llm=scripted.settings, neo4j={"uri": neo4j.uri})
    assert [recovers(keep, scripted, wrong, more) for wrong, more, _ in CORRUPTED] == [found for *_, found in CORRUPTED]
    assert not keep.run_intent(NOBODY | {"having": [where("f", "gt", 5, aggregate="count")]}).rows
    assert {entry["error"] for entry in keep.query_audit()} == {None}
    assert {entry["language"] for entry in keep.query_audit()} == {"cypher"}


def test_the_role_and_the_audit_apply(keep, scripted):
    play(scripted, STAFF)
    reply = keep.ask(QUESTION, role="small")
    assert (len(reply.rows), reply.truncated) == (1, True)
    assert [(entry["role"], entry["query"]) for entry in keep.query_audit()] == [("small", reply.query)]


def test_the_limit_on_size_counts_no_sources_and_is_not_taken_for_an_empty_answer(tmp_path):
    keep = filled(tmp_path, query={"answer_bytes": 12})
    counted, cut = keep.run_intent(people(of("p", aggregate="count", as_name="n"))), keep.run_intent(people())
    assert ([*counted.rows[0].values()], counted.truncated, counted.sources) == ([5], False, ("doc",))
    assert (cut.rows, cut.truncated, cut.diagnosis) == ([], True, None)


def test_a_spent_budget_keeps_the_empty_answer(tmp_path, scripted):
    play(scripted, NOBODY)
    reply = filled(tmp_path, llm=scripted.settings | {"most_calls": 1}).ask(QUESTION)
    assert (reply.ok, tried(reply)) == (True, "subset empty")


def test_a_group_that_having_drops_is_not_blamed_on_the_pattern(world):
    reply = world.run_intent(people(traverse=[WORKS], having=[where("f", "gt", 5, aggregate="count")]))
    assert reply.diagnosis.empty and reply.diagnosis.text.startswith("The pattern has matches")
    assert json.loads(json.dumps(reply.to_json()))["diagnosis"]["text"] == reply.diagnosis.text


def test_the_sources_are_those_of_the_rows(world):
    jobs = people("f.name", traverse=[WORKS], filter=named(WEI), at="2017", distinct=True)
    assert [world.run_intent(jobs | more).sources for more in ({}, {"limit": 1})] == [("doc", "old"), ("doc",)]


def test_the_command_shows_its_work(keep, scripted, tmp_path):
    settings = keep.file(
        "[llm]\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in scripted.settings.items())
    )

    def ask(*arguments):
        return CliRunner().invoke(ontokeep, ["ask", *arguments, "--store", tmp_path / "store", "--settings", settings])

    play(scripted, STAFF | {"return": [of("p")], "limit": 1}, None, None)
    lines = ask(QUESTION).output.splitlines()
    assert lines[:4] == ["p", "Ida Brandt (e1)", "", "Sources  doc"]
    assert [line.split()[0] for line in lines[4:] if line[0] != " "] == ["Intent", "Query", "Attempts", "Model"]
    assert json.loads(ask(QUESTION, "--json").output)["usage"]["cached"] == 1
    declined = ask("Why?")
    assert (declined.exit_code, declined.output.splitlines()[0]) == (1, "No answer: the model gave no valid Intent.")


@pytest.mark.slow
def test_a_real_model_is_held_to_the_schema(tmp_path, local_model):
    """The protocol only: this model is too small to be right."""
    keep = filled(tmp_path, llm=local_model | {"most_calls": 1, "most_output_tokens": 200})
    reply = keep.ask("Which postcodes are there?")
    assert (reply.usage.calls, reply.usage.input_tokens > 300, reply.usage.output_tokens > 0) == (1, True, True)
    assert "the ontology has no" not in (reply.attempts[0].problem or "")
