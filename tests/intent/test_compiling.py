import json

import jsonschema
import pytest
from click.testing import CliRunner

from ontokeep import Ontology, RefusedError
from ontokeep.cli.main import ontokeep
from ontokeep.model.errors import InputError
from tests.intent.cases import EMPLOYED, JOB, WORKS
from tests.intent.maker import Maker
from tests.intent.world import ONTOLOGY, at, of, people, step, where

PLAIN = Ontology.model_validate(ONTOLOGY)
REFUSALS = [
    (people(filtre=[]), "unknown key 'filtre'. Did you mean 'filter'?"),
    (people(filter=[{"or": [of("p.age", operator="eq")]}]), "filter[0].or[0]: unknown key 'operator'."),
    (people(start=at("p", "Persn")), "start.class: the ontology has no type 'Persn'. Did you mean 'Person'?"),
    (people("p.agee"), "return[0]: Person has no property 'agee'. Did you mean 'age'?"),
    (people("p.worth"), "return[0]: Person has no property 'worth'. It belongs to Firm."),
    (people("z.name"), "return[0]: unknown alias 'z'. The aliases here are p."),
    (people("f.name", not_exists=[EMPLOYED]), "return[0]: unknown alias 'f'."),
    (people(traverse=[step("WORKS_AT", "f", "Firm", "in")]), "traverse[0]: WORKS_AT runs from Person to Firm, not the"),
    (people(traverse=[step("KNOWS", "f", "Firm")]), "traverse[0]: KNOWS does not join Person and Firm."),
    (people(traverse=[step("WORKS_AT", "p", "Firm")]), "traverse[0].to: 'p' is already a Person."),
    (
        people(traverse=[step("KNOWS", "q", "Person", min_hops=3, max_hops=2)]),
        "traverse[0]: max_hops must be at least 3",
    ),
    (people(not_exists=[{"start": at("t", "Town")}]), "not_exists[0]: a part must join an alias"),
    (people(optional=[EMPLOYED, {"start": at("f")}]), "optional[1].start: 'f' may be missing"),
    (people(filter=[where("p.age", "eq", "old")]), "filter[0]: 'old' is no value for 'age' (integer)."),
    (people(filter=[where("p.age", "eq", 10**30)]), f"filter[0]: {10**30} is no value"),
    (people(filter=[where("p.age", "contains", 3)]), "filter[0]: 'contains' does not apply to 'age' (integer)."),
    (people(filter=[where("p.age", "in", 3)]), "filter[0]: 'in' takes a list"),
    (people(filter=[where("p.age", "eq")]), "filter[0]: 'eq' needs either a value or an other."),
    (people(filter=[where("p.age", "lt", other=of("p.born"))]), "filter[0]: 'lt' cannot compare 'age' (integer) with"),
    (people(filter=[where("p", "gt", 1, aggregate="count")]), "filter[0]: a test of an aggregate belongs in 'having'."),
    (people(of("p.name", aggregate="sum")), "return[0]: 'sum' does not apply to 'name' (string). Add \"apply\""),
    (people(distinct=True, order_by=of("p.age")), "order_by[0]: 'age' (integer) has no one value in a group of rows."),
    (people("r", traverse=[JOB]), "return[0]: a fact is not a value."),
    (people("p.age", "p.age"), "return[1]: 'p.age' cannot name this column."),
    (people(of("p.age", as_name="a\\u0060 b")), "return[0]: 'a\\\\u0060 b' cannot name this column."),
    (people(limit=-1), "limit: Input should be greater than or equal to 0."),
    (people(at="2020"), "at: only a graph that Ontokeep published has a history."),
    (people(filter=[where("p.name", "eq", "\ud800")]), "filter[0]: 'value' holds half of a character."),
    (people(filter=[where("p.name", "in", ["a", "\udfff"])]), "filter[0]: 'value' holds half of a character."),
    (people(of("p.age", as_name="\ud800")), "return[0]: 'as_name' holds half of a character."),
    (people() | {"\ud800": 1}, "'\\ud800' holds half of a character."),
    (people(filter=[where("p.name", "eq", 10**5000)]), "filter[0]: 'value' holds too large a number."),
    ([], "Input should be a valid dictionary"),
]


@pytest.mark.parametrize(("intent", "start"), REFUSALS)
def test_a_refusal_names_the_place_and_the_cause(world, intent, start):
    with pytest.raises(RefusedError) as refusal:
        world.compile_intent(intent, ontology=PLAIN)
    assert str(refusal.value)[: len(start)] == start


def test_a_value_must_be_an_allowed_one(world):
    ontology = Ontology(types=[{"name": "Person", "properties": [{"name": "name", "values": ["active", "closed"]}]}])
    with pytest.raises(RefusedError, match=r"'name' is never 'Active'\. Did you mean 'active'"):
        world.compile_intent(people(filter=[where("p.name", "eq", "Active")]), ontology=ontology)


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "schema.json").write_text(json.dumps(ONTOLOGY))

    def run(*arguments, schema="schema.json", input=None):
        return CliRunner().invoke(ontokeep, ["query", *arguments, "--ontology", schema], input=input)

    return run


def test_an_intent_of_ontographia_compiles_as_it_is_from_text_a_file_or_a_pipe(run, tmp_path):
    text = json.dumps(
        {
            "start": {"class": "Person", "alias": "p"},
            "traverse": [
                {"relationship": "WORKS_AT", "direction": "out", "to": at("f", "Startup"), "min_hops": 1, "max_hops": 1}
            ],
            "filter": [{"alias": "f", "property": "code", "op": "eq", "value": "' OR 1=1 //"}],
            "not_exists": [{"start": at("q", "Engineer"), "traverse": [step("MANAGES", "p", "Person")], "filter": []}],
            "return": [
                {"alias": "f", "property": "name", "as_name": "firm"},
                {"alias": "p", "aggregate": "count", "as_name": "n"},
            ],
            "order_by": {"alias": "n", "descending": True},
            "limit": 20,
            "skip": 0,
            "optional": False,
        }
    )
    (tmp_path / "intent.json").write_text(text, encoding="utf-8-sig")
    for given in (text, "intent.json", "-"):
        assert json.loads(run("compile", given, "--json", input=text).output) == {
            "query": "MATCH (p:Person|Engineer)-[r:WORKS_AT]->(f:Startup)\n"
            "WHERE f.code = $p0 AND NOT EXISTS { MATCH (q:Engineer)-[r_2:MANAGES]->(p) }\n"
            "WITH f.name AS f_name, count(p) AS count_p\n"
            "RETURN f_name AS firm, count_p AS n\n"
            "ORDER BY count_p DESC, f_name\n"
            "LIMIT 20",
            "params": {"p0": "' OR 1=1 //"},
        }
    assert not (tmp_path / ".ontokeep").exists()


def test_names_with_spaces_are_quoted(run, tmp_path):
    (tmp_path / "schema.txt").write_text("Node properties:\nThe relationships:\n(:Tool)-[:made by]->(:Tool Maker)\n")
    intent = {"start": at("t", "Tool"), "traverse": [step("made by", "m", "Tool Maker")], "return": [of("m")]}
    result = run("compile", json.dumps(intent), schema="schema.txt")
    assert result.output == "MATCH (t:Tool)-[r:`made by`]->(m:`Tool Maker`)\nRETURN m\n"


@pytest.mark.parametrize(
    ("given", "error"),
    [(json.dumps(people(filtre=[])), RefusedError), ("{oops", InputError), ("gone.json", InputError)],
)
def test_an_invalid_intent_is_refused_and_an_unreadable_one_is_bad_input(run, given, error):
    assert type(run("compile", given).exception) is error


def test_the_json_schema_lists_the_names_that_a_question_needs(run):
    whole, part = (
        json.loads(run("intent-schema", *more).output) for more in ([], ["--question", "List the postcodes"])
    )
    assert (part["$defs"]["class"]["enum"], part["$defs"]["relationship"]["enum"]) == (["Firm", "Town"], ["based in"])
    nested = people(traverse=[WORKS], filter=[{"not": {"or": [where("f.worth", "gt", 1)]}}], order_by=[of("p.age")])
    assert [jsonschema.Draft202012Validator(schema).is_valid(nested) for schema in (whole, part)] == [True, False]
    wrong = people(filter=[{"not": where("p.agee", "gt", 1)}])
    assert not jsonschema.Draft202012Validator(whole).is_valid(wrong)


@pytest.mark.parametrize("language", ["cypher", "sparql"])
def test_an_intent_survives_its_own_json(world, language):
    for intent in [people(filter=[where("p.age", "eq", None)]), *(Maker(seed).intent() for seed in range(40))]:
        compiled = world.compile_intent(intent, language=language)
        assert world.compile_intent(compiled.intent, language=language).query == compiled.query
