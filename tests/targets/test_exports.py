"""RDF, GraphML and neo4j-admin CSV, each read back by another program."""

import io
import json
import os
import subprocess

import networkx
import pyoxigraph
import pyshacl
import pytest

from ontokeep import converters
from ontokeep.model.errors import InputError
from tests import neo4j_server
from tests.support import ONTOLOGY, Keep, edge, node
from tests.targets.samples import AWKWARD, awkward, careers, with_waiting

PREFIXES = """PREFIX : <urn:ontokeep:ontology#> PREFIX ok: <urn:ontokeep:annotation#>
PREFIX rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#>"""


def exported(keep, format, **options):
    stream = io.BytesIO()
    keep.export_to(format, stream, **options)
    return stream.getvalue()


def sparql(keep, query, **options):
    store = pyoxigraph.Store()
    store.load(exported(keep, "rdf", **options), pyoxigraph.RdfFormat.TURTLE)
    return sorted(tuple(term.value for term in row) for row in store.query(f"{PREFIXES} {query}"))


def test_rdf_has_the_facts_of_a_moment_as_triples_and_all_of_them_as_statements(keep):
    first, _ = careers(keep)
    query = "SELECT ?name { [ a :Person ] :ASSIGNED_TO/rdfs:label ?name }"
    assert sparql(keep, query) == [("Borealis",)]
    assert sparql(keep, query, at="2022-05") == sparql(keep, query, known_at=first) == [("Apollo",)]
    assert sparql(keep, query, at="2019") == []
    assert sparql(keep, "SELECT ?year { [] a :Organization; :founded ?year FILTER (?year < 1950) }") == [("1949",)]
    ended = "SELECT ?name ?to ?source { [] rdf:object/rdfs:label ?name; ok:validTo ?to; ok:source ?source }"
    assert sparql(keep, ended) == [("Apollo", "2022-06-01T00:00:00Z", "doc")]


def test_rdf_fits_the_exported_shapes_but_for_the_one_missing_value(tmp_path):
    properties = [
        {"name": "name", "datatype": "string", "required": True},
        {"name": "born", "datatype": "date", "required": True},
        {"name": "seen at", "datatype": "datetime"},
        {"name": "height", "datatype": "float"},
        {"name": "sites", "datatype": "uri", "many": True},
        "spec",
    ]
    ontology = {
        "types": [
            {"name": "Person", "iri": "https://schema.org/Person", "properties": properties},
            {"name": "Film Star", "parents": "Person"},
        ],
        "relations": [{"name": "KNOWS", "endpoints": [["Person", "Person"]], "symmetric": True}],
    }
    keep = Keep(tmp_path, ontology=ontology)
    values = {"born": "1990", "seen at": "2020-06-30", "height": 2, "sites": ["urn:a", "urn:b"], "spec": [{"w": 3}, 1]}
    keep.feed(node("Ida", "Film Star", properties=values), node("Olaf", "Person"), edge("Ida", "KNOWS", "Olaf"))
    shapes = converters.write_schema(keep.ontology(), "shacl").text
    _, _, report = pyshacl.validate(exported(keep, "rdf").decode(), shacl_graph=shapes, data_graph_format="turtle")
    assert report.count("Constraint Violation") == 1
    assert "MinCount" in report
    assert "born" in report
    assert sparql(keep, "SELECT ?a ?b { ?x rdfs:label ?a; :KNOWS/rdfs:label ?b }") == [("Ida", "Olaf"), ("Olaf", "Ida")]


def test_graphml_has_current_and_past_facts(tmp_path):
    keep = Keep(tmp_path)
    careers(keep)
    graph = networkx.parse_graphml(exported(keep, "graphml"))
    nodes = {data["name"]: data for _, data in graph.nodes(data=True)}
    assert (nodes["Norvik"]["labels"], nodes["Norvik"]["founded"]) == (":Company:Organization:Thing", 1949)
    assert sorted((graph.nodes[b]["name"], d["label"], d.get("valid_to")) for _, b, d in graph.edges(data=True)) == [
        ("Apollo", "__HISTORY__", "2022-06-01T00:00:00Z"),
        ("Borealis", "ASSIGNED_TO", None),
        ("Norvik", "WORKS_AT", None),
    ]


def test_text_stays_text(tmp_path):
    keep = awkward(tmp_path, [*AWKWARD, "bell\a"])
    graph = networkx.parse_graphml(exported(keep, "graphml"))
    for found in (networkx.get_node_attributes(graph, "note"), networkx.get_edge_attributes(graph, "label_")):
        assert set(found.values()) - {5} == {*AWKWARD, "bell␇"}
    assert sparql(keep, "SELECT ?note { [] :note ?note }") == sorted((text,) for text in (*AWKWARD, "bell\a", "5"))


def test_what_waits_is_exported_only_on_request(tmp_path):
    keep = Keep(tmp_path)
    with_waiting(keep)
    query = "SELECT ?type ?name { [] a ok:Quarantined; ok:type ?type; rdf:object/rdfs:label ?name }"
    assert sparql(keep, query) == []
    assert sparql(keep, query, quarantined=True) == [("SUED", "Norvik"), ("WORKS_AT", "X1")]
    graphs = [networkx.parse_graphml(exported(keep, "graphml", quarantined=flag)) for flag in (False, True)]
    assert [(len(graph), len(graph.edges)) for graph in graphs] == [(2, 0), (3, 2)]


def test_the_command_picks_the_syntax_by_suffix_and_refuses_what_cannot_be_done(tmp_path, command):
    keep = Keep(tmp_path)
    careers(keep)
    assert command("export", "--to", "rdf", "-o", "graph.nt").returncode == 0
    assert "<urn:ontokeep:ontology#WORKS_AT>" in (tmp_path / "graph.nt").read_text()
    assert command("export", "-o", "graph.jsonl").returncode == 0
    assert list(map(json.loads, (tmp_path / "graph.jsonl").read_text().splitlines())) == list(keep.export())
    for format, cause in (("neo4j-csv", "several files"), ("grahpml", "Did you mean 'graphml'")):
        with pytest.raises(InputError, match=cause):
            exported(keep, format)


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [(["g.graphml"], "<graphml"), (["g.NT"], "#WORKS_AT>"), (["g.ttl", "--to", "jsonl"], '{"kind":"entity"')],
)
def test_the_suffix_picks_the_format_unless_one_is_named(tmp_path, command, arguments, expected):
    careers(Keep(tmp_path))
    assert command("export", "-o", *arguments).returncode == 0
    assert expected in (tmp_path / arguments[0]).read_text()


def test_a_name_that_the_importer_would_misread_is_refused(tmp_path):
    keep = Keep(tmp_path, ontology={"types": [{"name": "Anvil", "properties": ["weight (kg)"]}]})
    keep.feed(node("A1", "Anvil", properties={"weight (kg)": 40}))
    with pytest.raises(InputError, match="weight"):
        keep.export_to("neo4j-csv", tmp_path / "csv")
    assert not (tmp_path / "csv").exists()


@pytest.mark.slow
def test_the_real_importer_gives_what_a_publish_would(tmp_path, monkeypatch):
    keep = awkward(tmp_path)
    keep.import_schemas(keep.file(ONTOLOGY))
    careers(keep)
    with_waiting(keep)
    arguments, *_ = keep.export_to("neo4j-csv", tmp_path / "csv", quarantined=True)
    home = tmp_path / "home"
    (home / "conf").mkdir(parents=True)
    (home / "conf" / "neo4j.conf").write_text("db.tx_log.preallocate=false\n")
    admin = neo4j_server.java(
        "org.neo4j.cli.AdminTool", "database", "import", "full", f"@{arguments.name}", "--", "neo4j"
    )
    env = {"PATH": os.environ["PATH"], "NEO4J_HOME": str(home), "NEO4J_CONF": str(home / "conf")}
    done = subprocess.run(admin, cwd=arguments.parent, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-2000:]

    with neo4j_server.started(home) as server:
        for name, value in server.environment().items():
            monkeypatch.setenv(name, value)
        assert keep.verify(server.uri) == []
        keep.feed(node("Mars", "Planet"))
        report = keep.publish(server.uri)
        assert (report.mode, report.nodes_written, keep.verify(server.uri)) == ("delta", 1, [])


def test_an_export_for_the_importer_leaves_no_file_of_the_last_one(tmp_path):
    sized = [{"name": "Anvil", "properties": [{"name": "size", "datatype": "integer"}]}]
    keep = Keep(tmp_path, ontology={"types": [*sized, {"name": "Person", "properties": ["size"]}]})
    keep.feed(node("A1", "Anvil", properties={"size": 4}), node("Ole Sunde", "Person", properties={"size": "tall"}))
    before = keep.export_to("neo4j-csv", tmp_path / "csv")
    (own := tmp_path / "csv" / "nodes-9.csv").write_text("the user's")
    keep.erase("Ole Sunde")
    after = keep.export_to("neo4j-csv", tmp_path / "csv")
    assert len(after) < len(before) and set((tmp_path / "csv").iterdir()) == {*after, own}
