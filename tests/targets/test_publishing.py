"""Publishing, on a real Neo4j."""

import json
import random
import re
from datetime import UTC, date, datetime
from pathlib import Path

import pytest

from ontokeep.engine import publishing
from ontokeep.model.errors import InputError, RefusedError, UnavailableError
from ontokeep.model.projection import PUBLISHED_RUN
from ontokeep.neo4j_io import Database
from tests.support import ONTOLOGY, Keep, decision, edge, made_up, node, things
from tests.targets.samples import AWKWARD, awkward, careers, with_waiting

pytestmark = pytest.mark.slow

DOC = Path(__file__).parents[2] / "docs" / "neo4j.md"
SIZE = "RETURN COUNT { () } AS nodes, COUNT { ()-->() } AS edges"


def current(neo4j):
    rows = neo4j.run("MATCH (a:Thing)-[r:!__HISTORY__]->(b:Thing) RETURN a.name AS a, type(r) AS r, b.name AS b")
    return sorted(tuple(row.values()) for row in rows)


def labels(neo4j, name):
    (row,) = neo4j.run("MATCH (n:Thing {name: $name}) RETURN labels(n) AS labels", name=name)
    return set(row["labels"]) - {"__Ontokeep__", "Thing"}


def published(keep, neo4j, **options):
    report = keep.publish(neo4j.uri, **options)
    assert keep.verify(neo4j.uri) == []
    return report


def cut_after(monkeypatch, transactions):
    """The connection drops after this many writes, of which the constraint is the first."""
    write, left = Database.write, iter(range(transactions))

    def cut(self, work):
        if next(left, None) is None:
            raise UnavailableError("cut off")
        write(self, work)

    monkeypatch.setattr(Database, "write", cut)


def test_the_layout(keep, neo4j):
    first, second = careers(keep)
    report = published(keep, neo4j)

    assert (report.mode, report.run, report.transactions) == ("first", second, 1)
    assert neo4j.run(PUBLISHED_RUN) == [{"run": second, "complete": True}]
    assert labels(neo4j, "Norvik") == {"Company", "Organization"}
    assert current(neo4j) == [("Ida Brandt", "ASSIGNED_TO", "Borealis"), ("Ida Brandt", "WORKS_AT", "Norvik")]
    assert neo4j.run("MATCH (n:Person) RETURN n")[0]["n"] == {
        "ok_id": keep.entity("Ida Brandt")["id"], "ok_type": "Person", "name": "Ida Brandt",
        "sources": ["doc", "memo"], "born": date(1990, 1, 1), "ok_stated": '{"born":"1990"}',
    }  # fmt: skip
    past = neo4j.run("MATCH ()-[r:__HISTORY__]->() RETURN r {.*, ok_id: null} AS r ORDER BY r.known_from")
    same = {"ok_id": None, "ok_type": "ASSIGNED_TO", "sources": ["doc"], "disputed": False}
    same |= {"valid_from": datetime(2020, 1, 1, tzinfo=UTC), "stated_from": "2020"}
    assert [row["r"] for row in past] == [
        {**same, "known_from": first, "known_to": second},
        {**same, "known_from": second, "valid_to": datetime(2022, 6, 1, tzinfo=UTC), "stated_to": "2022-06"},
    ]
    assert neo4j.run("""
        MATCH (start)<-[:__STARTS_AT__]-(:__Relation__ {name: 'WORKS_AT'})-[:__ENDS_AT__]->(end),
            (kind {name: 'Company'})-[:__SUBTYPE_OF__]->(end)-[:__HAS_PROPERTY__]->(own)
        RETURN start.name AS start, end.name AS end, own.name AS own, own.datatype AS datatype
    """) == [{"start": "Person", "end": "Organization", "own": "founded", "datatype": "integer"}]


def test_the_manuals_queries_answer_for_now_for_a_date_and_for_a_run(tmp_path, neo4j):
    keep = Keep(tmp_path)
    first, second = careers(keep)
    published(keep, neo4j)
    keep.retract(source="memo")
    published(keep, neo4j)
    now, at, known = re.findall(r"```cypher\n(.*?)```", DOC.read_text(), re.DOTALL)[:3]

    def projects(query, **params):
        return [row["project"] for row in neo4j.run(query, name="Ida Brandt", **params)]

    assert projects(now) == ["Apollo"]
    keep.rollback(second)
    published(keep, neo4j)
    assert projects(now) == ["Borealis"]
    assert [projects(at, date=day) for day in ("2019", "2020", "2022-05-31", "2022-06")] == [
        [], ["Apollo"], ["Apollo"], ["Borealis"],
    ]  # fmt: skip
    keep.retract(source="memo")  # Borealis is now a former entity, and still the answer for the second run
    published(keep, neo4j)
    assert [projects(known, date="2023", run=run) for run in (first - 1, first, second, second + 1)] == [
        [], ["Apollo"], ["Borealis"], ["Apollo"],
    ]  # fmt: skip


def test_a_delta_writes_only_what_changed(keep, neo4j):
    keep.feed(*things("Person", range(40)))
    careers(keep)
    published(keep, neo4j)
    assert published(keep, neo4j).transactions == 0

    ida, norvik = node("Ida Brandt", "Person", "new"), node("Norvik", "Company", "new")
    keep.feed(ida, norvik, edge("Ida Brandt", "WORKS_AT", "Norvik", "new"))
    report = published(keep, neo4j)
    assert (report.mode, report.nodes_written, report.relationships_written, report.transactions) == ("delta", 2, 1, 1)
    assert neo4j.run("MATCH ()-[r:WORKS_AT]->() RETURN r.sources AS s") == [{"s": ["doc", "new"]}]


def test_merges_splits_choices_and_ontology_edits_arrive(keep, neo4j):
    careers(keep)
    keep.feed(
        node("Zenith", "Company", "news", properties={"founded": 1950}),
        node("Olaf Lund", "Person", "news"),
        edge("Olaf Lund", "ADVISES", "Zenith", "news"),
    )
    published(keep, neo4j)
    ids = {keep.entity(name)["id"] for name in ("Norvik", "Zenith")}

    keep.merge("Norvik", "Zenith")
    published(keep, neo4j)
    merged = keep.entity("Norvik")
    (gone,) = neo4j.run("MATCH (n:__Former__) RETURN n.ok_id AS id, n.merged_into AS into, n:Company AS typed")
    assert gone == {"id": (ids - {merged["id"]}).pop(), "into": merged["id"], "typed": False}
    assert ("Olaf Lund", "ADVISES", merged["name"]) in current(neo4j)

    for year in (1949, 1950):
        choice = keep.choose("Norvik", "founded", str(year))
        published(keep, neo4j)
        assert neo4j.run("MATCH (n:Company) RETURN n.founded AS year") == [{"year": year}]
    keep.undo(decision(choice))
    published(keep, neo4j)

    keep.split("Norvik", "news")
    published(keep, neo4j)
    assert ("Olaf Lund", "ADVISES", "Zenith") in current(neo4j)

    keep.move_type("Company", "Charity")
    published(keep, neo4j)
    assert labels(neo4j, "Norvik") == {"Company", "Charity", "Organization"}
    keep.rename_element("Organization", "Body")
    keep.rename_element("ADVISES", "COUNSELS")
    published(keep, neo4j)
    assert labels(neo4j, "Norvik") == {"Company", "Charity", "Body"}
    assert ("Olaf Lund", "COUNSELS", "Zenith") in current(neo4j)
    assert neo4j.run("MATCH (t:__Type__ {name: 'Organization'}) RETURN t") == []


@pytest.mark.parametrize("seed", range(3))
def test_any_runs_published_as_deltas_give_the_stores_graph(tmp_path, neo4j, seed):
    rng, keep = random.Random(seed), Keep(tmp_path, neo4j={"batch_size": 7, "quarantined": seed == 0})
    people, projects = ([made_up(f"{kind}{n}") for n in range(5)] for kind in "ab")
    runs = []
    for number in range(14):
        source, act = f"s{number}", rng.choice(["feed"] * 4 + ["merge", "retract", "rollback"]) if runs else "feed"
        try:
            if act == "feed":
                one, other, project = *rng.sample(people, 2), rng.choice(projects)
                run = keep.feed(
                    node(one, rng.choice(["Person", "Actor"]), source, properties={"born": str(1980 + number)}),
                    node(other, rng.choice(["Person", "Alien"]), source),
                    node(project, "Project", source),
                    edge(one, "KNOWS", other, source),
                    edge(one, "ASSIGNED_TO", project, source, valid_from=str(rng.randint(2010, 2020))),
                )
            elif act == "merge":
                run = keep.merge(*rng.sample(rng.choice([people, projects]), 2))
            elif act == "retract":
                run = keep.retract(source=f"s{rng.randrange(number)}")
            else:
                run = keep.rollback(rng.choice(runs))
        except InputError:  # such as a merge of what is not there
            continue
        runs.append(run.run)
        if rng.random() < 0.6:
            published(keep, neo4j)
    published(keep, neo4j)
    assert current(neo4j) == sorted((a, relation, b) for a, relation, b, _, end in keep.facts() if end is None)


def test_facts_start_and_end_with_the_clock(tmp_path, neo4j, monkeypatch):
    keep = Keep(tmp_path)
    keep.feed(
        node("Ida", "Person"),
        node("Norvik", "Company"),
        edge("Ida", "WORKS_AT", "Norvik", valid_from="2030", valid_to="2030"),
        edge("Ida", "ADVISES", "Norvik", valid_to="2032-03"),
    )
    for year, relations in {2029: ["ADVISES"], 2030: ["ADVISES", "WORKS_AT"], 2031: ["ADVISES"], 2033: []}.items():
        monkeypatch.setattr(publishing.dates, "now", lambda year=year: f"{year}-07-01T00:00:00Z")
        assert len(keep.verify(neo4j.uri)) == 1
        published(keep, neo4j)
        assert [relation for _, relation, _ in current(neo4j)] == relations


@pytest.mark.parametrize("transactions", [2, 4, 6])
@pytest.mark.parametrize("is_first", [True, False])
def test_a_publish_that_is_cut_off_resumes(tmp_path, neo4j, monkeypatch, transactions, is_first):
    keep = Keep(tmp_path, neo4j={"batch_size": 5})
    before = 0 if is_first else published(keep, neo4j).run
    people = things("Person", range(15))
    cut_run = keep.feed(*people, *(edge(people[0]["name"], "KNOWS", one["name"]) for one in people[1:])).run
    with monkeypatch.context() as patch, pytest.raises(UnavailableError):
        cut_after(patch, transactions)
        keep.publish(neo4j.uri)
    assert neo4j.run(PUBLISHED_RUN) == [{"run": before, "complete": False}]
    assert keep.verify(neo4j.uri) == [f"the publish of run {cut_run} has not finished"]

    (arrived,) = neo4j.run(SIZE)
    last = keep.feed(node("Olaf Lund", "Person", "later")).run
    report = published(keep, neo4j)
    assert report.resumed
    assert neo4j.run(SIZE) == [  # nothing was written twice
        {"nodes": arrived["nodes"] + report.nodes_written, "edges": arrived["edges"] + report.relationships_written}
    ]
    assert neo4j.run(PUBLISHED_RUN) == [{"run": last, "complete": True}]
    assert len(current(neo4j)) == 14


def test_of_two_publishes_at_once_one_stops(tmp_path, neo4j, monkeypatch):
    keep, write = Keep(tmp_path), Database.write
    careers(keep)

    def after_a_rival(self, work):
        monkeypatch.setattr(Database, "write", write)
        keep.publish(neo4j.uri)
        write(self, work)

    monkeypatch.setattr(Database, "write", after_a_rival)
    with pytest.raises(UnavailableError, match="another publish"):
        keep.publish(neo4j.uri)
    assert keep.verify(neo4j.uri) == []


DRIFT = {
    "a value": ("MATCH (n:Company) SET n.founded = 1", "(Norvik) differs in founded"),
    "a label": ("MATCH (n:Company) SET n:Planet", "(Norvik) differs in the labels Planet"),
    "a lost node": ("MATCH (n:Company) DETACH DELETE n", "(Norvik) is missing"),
    "a lost id": ("MATCH (n:Company) REMOVE n.ok_id", "the node with no ok_id is not in the store"),
    "a stray node": ("CREATE (:__Ontokeep__:Person {ok_id: 'e999'})", "the node e999 is not in the store"),
    "a lost fact": ("MATCH ()-[r:WORKS_AT]->() DELETE r", "-[:WORKS_AT]->"),
    "a fact's time": ("MATCH ()-[r:__HISTORY__]->() SET r.valid_from = datetime('1999')", "differs in valid_from"),
    "a copied fact": ("MATCH (a)-[r:WORKS_AT]->(b) CREATE (a)-[s:WORKS_AT]->(b) SET s = properties(r)", "is doubled"),
    "an invented fact": ("MATCH (a:Person), (b:Company) CREATE (a)-[:ADVISES]->(b)", "is not in the store"),
    "the meta-graph": ("MATCH (:__Type__ {name: 'Actor'})-[r:__SUBTYPE_OF__]->() DELETE r", "(type/Actor)"),
    "the record": ("MATCH (p:__Publication__) DELETE p", "no record of a publish"),
    "a damaged record": ("MATCH (p:__Publication__) SET p.run = 'x'", "no record of a publish"),
}


@pytest.mark.parametrize(("damage", "line"), DRIFT.values(), ids=DRIFT)
def test_verify_finds_drift_and_a_rebuild_repairs_it(tmp_path, neo4j, damage, line):
    keep = Keep(tmp_path)
    careers(keep)
    keep.publish(neo4j.uri)
    neo4j.run("MATCH (a:Person), (b:Project {name: 'Apollo'}) CREATE (:Note)-[:ABOUT]->(a), (a)-[:SIMILAR]->(b)")
    neo4j.run(damage)
    assert any(line in found for found in keep.verify(neo4j.uri))

    report = published(keep, neo4j, rebuild=True)
    assert report.nodes_written <= 1
    assert neo4j.run("RETURN COUNT { (:Note)-[:ABOUT]->(:Person)-[:SIMILAR]->(:Project) } AS kept") == [{"kept": 1}]


def test_a_delta_onto_a_removed_node_stops_and_names_the_repair(tmp_path, neo4j):
    keep = Keep(tmp_path)
    careers(keep)
    keep.publish(neo4j.uri)
    neo4j.run("MATCH (n:Company) DETACH DELETE n")
    keep.feed(edge("Ida Brandt", "ADVISES", "Norvik"))
    with pytest.raises(RefusedError, match="--rebuild"):
        keep.publish(neo4j.uri)
    published(keep, neo4j, rebuild=True)
    assert ("Ida Brandt", "ADVISES", "Norvik") in current(neo4j)


def test_foreign_nodes_with_our_labels_need_the_flag_and_stay_as_they_are(tmp_path, neo4j):
    keep = Keep(tmp_path)
    careers(keep)
    neo4j.run("CREATE (:Person {name: 'Ida Brandt', ok_id: 'e1'})-[:WORKS_AT]->(:Shop)")
    with pytest.raises(RefusedError, match=r"\(1 Person\).*--beside-foreign"):
        keep.publish(neo4j.uri)
    assert neo4j.run("MATCH (n) RETURN count(n) AS n") == [{"n": 2}]

    published(keep, neo4j, beside_foreign=True)
    published(keep, neo4j, beside_foreign=True, rebuild=True)
    assert neo4j.run("MATCH (n:Person)-[:WORKS_AT]->(:Shop) RETURN n") == [{"n": {"name": "Ida Brandt", "ok_id": "e1"}}]


def test_another_stores_graph_is_replaced_only_by_a_rebuild(tmp_path, neo4j):
    one, other = Keep(tmp_path), Keep(tmp_path, tmp_path / "other")
    careers(one)
    other.feed(node("Mars", "Planet"))
    other.feed(node("Venus", "Planet"))
    one.publish(neo4j.uri)
    with pytest.raises(RefusedError, match="not this store's"):
        other.publish(neo4j.uri)
    published(other, neo4j, rebuild=True)
    assert neo4j.run("MATCH (n:Thing) RETURN n.name AS n ORDER BY n") == [{"n": "Mars"}, {"n": "Venus"}]


def test_text_stays_text_and_nested_values_are_json(tmp_path, neo4j):
    published(awkward(tmp_path), neo4j)
    rows = neo4j.run("MATCH (:Thing)-[r]->(n:Thing) RETURN type(r) AS type, labels(n) AS labels, n, r.label AS label")
    assert sorted(row["type"] for row in rows) == sorted(AWKWARD)
    for row in rows:
        assert row["type"] in row["labels"]
        assert row["n"]["note"] == row["label"] == row["type"]
    (hub,) = neo4j.run("MATCH (n:__Ontokeep___) RETURN n")
    assert json.loads(hub["n"]["spec"]) == {"w": 3}
    assert json.loads(hub["n"]["tags"]) == [1, "a"]
    assert json.loads(hub["n"]["huge"]) == 1 << 70
    assert [hub["n"][name] for name in ("sizes", "sources", "sources_", "ok_id_")] == [[1, 2.5], ["doc"], "mine", 7]


def test_a_setting_carries_what_waits(tmp_path, neo4j):
    keep = Keep(tmp_path, neo4j={"quarantined": True})
    with_waiting(keep)
    query = "MATCH (a)-[r:__QUARANTINED__]->(b) RETURN r.ok_type AS r, b.name AS b, r.ok_reason AS why ORDER BY r"
    published(keep, neo4j)
    assert neo4j.run(query) == [
        {"r": "SUED", "b": "Norvik", "why": "unknown-relation"},
        {"r": "WORKS_AT", "b": "X1", "why": "waiting-end"},
    ]
    assert current(neo4j) == [("Ida Brandt", "__QUARANTINED__", "Norvik")]

    keep.import_schemas(keep.file({**ONTOLOGY, "relations": [*ONTOLOGY["relations"], "SUED"]}, "seed.json"))
    published(keep, neo4j)
    assert current(neo4j) == [("Ida Brandt", "SUED", "Norvik")]

    published(Keep(tmp_path, ontology=None), neo4j)
    assert neo4j.run(query) == neo4j.run("MATCH (n:__Quarantined__) RETURN n") == []
