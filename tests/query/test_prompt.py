import itertools

import pytest

from ontokeep.model.errors import InputError
from ontokeep.model.ontology import Ontology
from ontokeep.query import Guard
from tests.support import made_up

WHOLE = """\
Graph schema, version 0.
Types (count):
Car (0) {name, mileage}
Engineer (2) is a Person {skills: LIST<STRING>}
Firm (0) {name, line1, status: 'active'|'closed'}
Person (5) {name: STRING, born: DATE, age: INTEGER}
Startup (0) is a Firm
Tool (0)
`Tool Maker` (0)
Town (0) {name, population: INTEGER}
Relations:
(:Firm)-[:BASED_IN]->(:Town)
(:Engineer)-[:FOUNDED]->(:Startup)
(:Person)-[:KNOWS]-(:Person)
(:Person)-[:MANAGES]->(:Person)
(:Firm|Person)-[:OWNS {since}]->(:Car)
(:Person)-[:WORKS_AT {salary}]->(:Firm)
(:Tool)-[:`made by`]->(:`Tool Maker`)"""


def test_the_whole_schema(guard):
    found = guard.schema(counts={"Person": 3, "Engineer": 2})
    assert (found.text, found.truncated) == (WHOLE, False)


def test_the_sparql_schema_can_be_written_into_a_query(guard):
    lines = guard.schema(language="sparql").text.split("\n")
    assert ":Firm :BASED_IN :Town" in lines
    prefixes = "\n".join(line for line in lines if line.startswith("PREFIX"))
    assert guard.check(prefixes + " ASK { ?t :made%20by [] ; a :Tool FILTER(xsd:integer(?t)) }").ok


@pytest.mark.parametrize("question", [None, "Which people own cars?"])
@pytest.mark.parametrize("budget", range(45, 260, 15))
def test_a_budget_holds_and_a_cut_is_said(guard, question, budget):
    whole, found = guard.schema(question), guard.schema(question, budget=budget)
    assert found.tokens <= budget
    assert found.truncated == ("Cut short" in found.text) == (whole.tokens > budget)


def test_a_budget_can_be_in_any_tokens_but_must_hold_something(guard):
    assert 150 < len(guard.schema(budget=200, count_tokens=len).text) <= 200
    with pytest.raises(InputError, match="Give at least"):
        guard.schema(budget=3)


@pytest.mark.parametrize(
    ("question", "needed", "needless"),
    [
        ("In which towns do engineers live?", {"Engineer", "Person", "WORKS_AT", "BASED_IN", "Town"}, {"Tool"}),
        ("¿Cuántas empresas hay?", {"Firm"}, {"Tool", "KNOWS"}),
        ("Who employs Ida?", {"WORKS_AT", "Person", "Firm"}, {"Tool"}),
        ("What is the largest population?", {"Town"}, {"Person", "Car"}),
        ("Which tools are there?", {"Tool", "made by"}, {"Person"}),
    ],
)
def test_a_question_gets_its_connected_part(guard, question, needed, needless):
    found = guard.schema(question)
    shown = {*found.types, *found.relations}
    assert (needed - shown, needless & shown) == (set(), set())


def test_a_question_that_names_nothing_gets_everything(guard):
    assert guard.schema("Why?").text == guard.schema().text


def test_near_duplicates_are_left_out():
    things, measures = ["plant", "factory", "site", "line", "depot"], ["id", "code", "cost", "area", "owner"]
    properties = [f"{one}_{other}" for one, other in itertools.product(things, measures)]
    types = [{"name": name, "properties": properties} for name in ["Order", *map(made_up, range(79))]]
    guard = Guard(Ontology(types=types))
    found = guard.schema("What is the plant id of order 7?")
    assert ("Order", "plant_id") in found.properties
    assert ("Order", "factory_id") not in found.properties
    assert found.tokens < 0.02 * guard.schema().tokens


def test_words_that_name_one_thing_whole_do_not_bring_in_its_lookalikes():
    properties = [f"{a}{b}_id" for a in ("", "legacy_", "planned_") for b in map(made_up, range(8))] + ["plant_id"]
    types = [
        {"name": a + b, "properties": [*properties, "legacy_plant_id"]}
        for a in ("Sales", "Work")
        for b in ("Order", "Claim")
    ]
    found = Guard(Ontology(types=types)).schema("What is the plant id of sales order 7?")
    assert found.properties == (("SalesOrder", "plant_id"),)
