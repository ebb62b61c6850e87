import json

import pytest
from click.testing import CliRunner

from ontokeep.cli.main import ontokeep
from ontokeep.model.errors import InputError
from tests.query.cases import ONTOLOGY, codes
from tests.support import Keep, edge, node


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "schema.json").write_text(json.dumps(ONTOLOGY))

    def run(command, *arguments, input=None):
        return CliRunner().invoke(ontokeep, ["query", command, "--ontology", "schema.json", *arguments], input=input)

    return run


def test_a_refusal_shows_the_place_and_the_mend(run, tmp_path):
    result = run("check", "MATCH (c:Car)\nRETURN c.milage LIMIT 1")
    assert (result.exit_code, result.output.split("\n")) == (
        1,
        [
            "2:10: error UNKNOWN_PROPERTY: Car has no property 'milage'.",
            "    RETURN c.milage LIMIT 1",
            "             ^^^^^^",
            "    Try: mileage",
            "Corrected:",
            "MATCH (c:Car)",
            "RETURN c.mileage LIMIT 1",
            "The query is refused.",
            "",
        ],
    )
    assert not (tmp_path / ".ontokeep").exists()


def test_a_query_comes_from_an_argument_a_file_or_a_pipe(run, tmp_path):
    query = "MATCH (c:Car) RETURN c"
    (tmp_path / "query.cypher").write_text(query, encoding="utf-8-sig")
    results = [run("check", "--json", *how, input=query) for how in ([query], ["--file", "query.cypher"], ["-"], [])]
    assert {(result.exit_code, result.output) for result in results} == {(0, results[0].output)}
    assert json.loads(results[0].output)["warnings"][0]["code"] == "MISSING_LIMIT"


def test_a_check_takes_a_role_and_parameters(run, tmp_path):
    def errors(*arguments):
        query = "CALL db.labels() YIELD label WHERE label = $name RETURN label"
        return [error["code"] for error in json.loads(run("check", query, "--json", *arguments).output)["errors"]]

    (tmp_path / "ontokeep.toml").write_text("[query.roles.plain]\nprocedures = []")
    assert errors() == errors("--param", "name=Car") == []
    assert errors("--param", "nmae=Car") == ["UNUSED_PARAMETER", "MISSING_PARAMETER"]
    assert errors("--role", "plain") == ["WRITE_FORBIDDEN"]


def test_a_batch_is_judged_whole(run):
    lines = '{"id": "a", "query": "MATCH (p:Persn) RETURN p"}\r\n\n{"query": "ASK {}"}\n'
    result = run("check", "--batch", "-", input=lines)
    found = [(v["id"], v["ok"], v["corrected"]) for v in map(json.loads, result.output.splitlines())]
    assert (result.exit_code, found) == (0, [("a", False, "MATCH (p:Person) RETURN p"), (3, True, None)])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'{"query": "RETURN 1"}\n{', "queries.jsonl:2: this line is not JSON."),
        (b'{"query": 3}', 'queries.jsonl:1: this line has no "query" that is text.'),
        (b"\xff", "queries.jsonl: this is not UTF-8 text."),
    ],
)
def test_a_bad_batch_is_named(run, tmp_path, content, message):
    (tmp_path / "queries.jsonl").write_bytes(content)
    result = run("check", "--batch", "queries.jsonl")
    assert (type(result.exception), str(result.exception), result.output) == (InputError, message, "")


def test_the_schema_command(run):
    found = json.loads(run("schema", "--question", "Who owns a car?", "--budget", "80", "--json").output)
    assert (found["truncated"], "OWNS" in found["relations"], found["tokens"] <= 80) == (True, True, True)


def test_a_store_is_judged_as_it_is_published(tmp_path):
    keep = Keep(tmp_path)
    keep.feed(node("Ida Brandt", "Actor"), node("Acme", "Company"), edge("Ida Brandt", "WORKS_AT", "Acme"))
    for query in (
        "MATCH (p:Thing:Person)-[r:WORKS_AT]->(c:__Ontokeep__) RETURN p.name, p.ok_id, r.valid_from, r.sources",
        "MATCH (:Person)-[h:__HISTORY__]->(:__Former__)-[:RELATED_TO]-() RETURN h.ok_type",
        "MATCH (p:__Publication__) RETURN p.run",
    ):
        assert keep.guard().check(query).errors == ()
    assert codes(keep.guard().check("MATCH (p:Person) RETURN p.valid_from").errors) == ["UNKNOWN_PROPERTY"]
    before = keep.prompt_schema(language="cypher")
    assert {"Person (1) {born: DATE}", "Actor (1) is a Person"} <= set(before.text.split("\n"))
    assert "(:Thing for any)" in before.text

    keep.rename_element("Company", "Firm")
    assert keep.prompt_schema().version == before.version + 1
    assert keep.guard().check("MATCH (c:Company) RETURN c").corrected == "MATCH (c:Firm) RETURN c"


@pytest.mark.parametrize(
    ("uri", "another", "language"),
    [(None, False, "sparql"), (None, True, "cypher"), ("bolt://unused", False, "cypher")],
)
def test_the_default_language_is_one_that_can_run(tmp_path, uri, another, language):
    Keep(tmp_path)
    keep, ontology = Keep(tmp_path, ontology=None, neo4j={"uri": uri}), tmp_path / "seed.json" if another else None
    intent = {"start": {"class": "Person", "alias": "p"}, "return": [{"alias": "p"}]}
    assert keep.compile_intent(intent, ontology=ontology).language == language
    assert keep.prompt_schema(ontology=ontology) == keep.prompt_schema(ontology=ontology, language=language)
