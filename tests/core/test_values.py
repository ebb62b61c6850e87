"""No value is lost or outvoted on its way to an export."""

import io
import json

import pytest

from ontokeep.answering import queries
from ontokeep.graph import Difference, reading
from ontokeep.model import dates
from ontokeep.targets.delta import delta
from tests.support import Keep, edge, node, recurring

PAYMENTS = {
    "types": [{"name": "Firm", "properties": ["city"]}],
    "relations": [
        {"name": "PAID", "properties": ["invoice", {"name": "amount", "datatype": "integer"}, "weight"]},
        {"name": "RELATED_TO", "symmetric": True, "properties": ["weight", "keywords"]},
    ],
}
FIRMS = [node("Tessin", "Firm"), node("Okapi", "Firm")]


def exported(keep, format, **options):
    keep.export_to(format, stream := io.BytesIO(), **options)
    return stream.getvalue().decode()


def paid(*values, relation="PAID"):
    return [edge("Tessin", relation, "Okapi", f"doc{at}", properties=own) for at, own in enumerate(values)]


def test_two_payments_keep_their_values_in_every_export(tmp_path):
    keep = Keep(tmp_path, ontology=PAYMENTS)
    payments = [{"amount": 51_500, "invoice": "INV-A"}, {"amount": 92_900, "invoice": "INV-B"}]
    keep.feed(*FIRMS, *paid(*payments, {"invoice": "INV-B"}))
    (fact,) = keep.rows("fact")
    assert [(one["properties"], one["sources"]) for one in fact["parallel"]] == [
        (payments[0], ["doc0"]),
        (payments[1], ["doc1", "doc2"]),
    ]
    keep.export_to("neo4j-csv", tmp_path / "csv")
    texts = [exported(keep, format) for format in ("jsonl", "rdf", "graphml")]
    for text in (*texts, "".join(file.read_text() for file in (tmp_path / "csv").iterdir())):
        assert [value for value in ("INV-A", "51500", "INV-B", "92900") if value not in text] == []
    assert keep.explain(fact["parallel"][1]["id"])[0]["id"] == fact["id"]


WEIGHTS = {
    "of links add up": ("", [{"weight": 2}, {"weight": 3.5}], 5.5, 0),
    "of links add up across their keywords": (
        "",
        [{"weight": 2, "keywords": "a"}, {"weight": 3, "keywords": "b"}],
        5,
        2,
    ),
    "of a typed edge are values, said twice": ("PAID", [{"weight": 2}, {"weight": 2}], 2, 0),
    "of a typed edge are values that differ": ("PAID", [{"weight": 2}, {"weight": 3}], 3, 2),
}


@pytest.mark.parametrize(("relation", "values", "weight", "parallels"), WEIGHTS.values(), ids=WEIGHTS)
def test_weights(tmp_path, relation, values, weight, parallels):
    keep = Keep(tmp_path, ontology=PAYMENTS)
    keep.feed(*FIRMS, *paid(*values, relation=relation))
    (fact,) = keep.rows("fact")
    assert (fact["properties"]["weight"], len(fact.get("parallel", ()))) == (weight, parallels)


@pytest.mark.parametrize("nothing", ["", "  ", [], "N/A", "Not mentioned.", "unknown"])
def test_two_sources_that_say_nothing_do_not_outvote_one_that_does(tmp_path, nothing):
    keep = Keep(tmp_path, ontology=PAYMENTS)
    cities = {"a": "Bergen", "b": nothing, "c": nothing}
    keep.feed(*(node("Tessin", "Firm", source, properties={"city": city}) for source, city in cities.items()))
    assert (keep.entity("Tessin")["properties"], keep.waiting()) == ({"city": "Bergen"}, [])


STINTS = {
    "a finer start": ([("2019", None), ("2019-10-01", "2022-03-31")], [("2019-10-01", "2022-03-31", 2)]),
    "the coarse one has the end": ([("2019", "2022"), ("2019-10", None)], [("2019-10", "2022", 2)]),
    "three precisions": ([("2019", None), ("2019-10", None), ("2019-10-05", "2020")], [("2019-10-05", "2020", 3)]),
    "another year": ([("2018", None), ("2019-10", "2022")], [("2018", None, 1), ("2019-10", "2022", 1)]),
    "another end": ([("2019", "2024"), ("2019-02", "2019-03")], [("2019", "2024", 1), ("2019-02", "2019-03", 1)]),
}


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(("windows", "facts"), STINTS.values(), ids=STINTS)
def test_a_finer_date_is_the_same_fact(tmp_path, windows, facts, order):
    keep = Keep(tmp_path)
    for at, (start, end) in enumerate(windows[::order]):
        job = edge("Ida", "WORKS_AT", "Norvik", f"doc{at}", valid_from=start, valid_to=end)
        keep.feed(node("Ida", "Person", f"doc{at}"), node("Norvik", "Company", f"doc{at}"), job)
    assert [(one["valid_from"], one["valid_to"], len(one["sources"])) for one in keep.rows("fact")] == facts


def test_json_lines_at_a_moment_has_what_held_then(tmp_path):
    keep = Keep(tmp_path)
    projects = [node(name, "Project") for name in ("Apollo", "Zephyr")]
    moves = [
        edge("Ida", "ASSIGNED_TO", name, valid_from=year) for name, year in (("Apollo", "2020"), ("Zephyr", "2022"))
    ]
    keep.feed(node("Ida", "Person"), *projects, *moves)
    rows = map(json.loads, exported(keep, "jsonl", at="2021").splitlines())
    assert [row["valid_from"] for row in rows if row["kind"] == "fact"] == ["2020"]


def test_an_entity_has_each_of_its_descriptions_once(tmp_path):
    keep = Keep(tmp_path)
    texts = {"a": "Builds ferries.", "b": "Lies in the north.", "c": "Builds ferries."}
    keep.feed(*(node("Norvik", "Company", source, context=text) for source, text in texts.items()))
    assert keep.rows("entity")[0]["descriptions"] == ["Builds ferries.", "Lies in the north."]


def test_a_property_with_a_control_character_in_its_name_is_promoted_without_it(keep):
    keep.feed(*recurring("Person", properties={"a\0b": 1}))
    assert keep.rows("entity")[0]["properties"] == {"a b": 1}


@pytest.fixture
def moving(tmp_path):
    """A firm that moves for a summer, and for good in 2040."""
    keep = Keep(tmp_path, ontology=PAYMENTS)
    stays = [("Bergen", "2020", None), ("Oslo", "2030-06", "2030-09"), ("Molde", "2040", None)]
    keep.feed(*(node("Okapi", "Firm", c, properties={"city": c}, valid_from=a, valid_to=b) for c, a, b in stays))
    return keep


def test_the_value_shown_follows_the_clock(moving, monkeypatch):
    query = "PREFIX : <urn:ontokeep:ontology#> SELECT ?city WHERE { ?firm :city ?city } LIMIT 5"
    for year, city in {2029: "Bergen", 2030: "Oslo", 2031: "Bergen", 2040: "Molde"}.items():
        for module in (dates, queries):
            monkeypatch.setattr(module, "now", lambda year=year: f"{year}-07-01T00:00:00Z")
        assert moving.entity("Okapi")["properties"] == {"city": city}
        assert moving.run_query(query).rows == [{"city": city}]


def test_a_publish_sends_an_entity_again_when_its_value_starts(moving):
    def sent(then, now):
        with reading(moving._store) as graph:
            return delta(Difference(graph, graph.runs.last()), *map(dates.instant, (then, now)), "")

    assert sent("2031", "2039") == ([], [], "2040-01-01T00:00:00Z")
    assert sent("2039", "2041").entities == [1]
