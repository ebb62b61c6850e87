"""Detection, folders, limits and errors, and the command."""

import json
import subprocess
import sys

import pytest

from ontokeep.converters import read_schema, read_schema_text, write_schema
from ontokeep.model.errors import InputError

BOMB = "types:\n  - &a0 [x]\n" + "".join(f"  - &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]\n" for n in range(9))
ERRORS = {
    "empty": ("a.txt", " \n", "a.txt: the file is empty."),
    "prose": ("a.txt", "Dear all", "a.txt: no schema found. Tried com, neo4j-text,"),
    "other JSON": ("a.json", '{"a": 1}', "a.json: no schema found. Tried"),
    "RDF data": ("a.nt", "<urn:a> <urn:b> <urn:c> .", "a.nt: read as owl, skos and shacl, it defines no type"),
    "JSON": ("a.json", '{"types": [\n"A" 1]}', "a.json:2:5: broken JSON"),
    "a missing comma between names": ("a.json", '{"types": [\n"A" "B"]}', "a.json:2:5: broken JSON"),
    "YAML": ("a.yaml", "types:\n  - A\n - B", "a.yaml:3:2: broken YAML"),
    "Turtle": ("a.ttl", "@prefix : <urn:x#> .\n:a :b :c .\n:a x:b :c .", "a.ttl:3: broken Turtle"),
    "Turtle that breaks off": ("a.ttl", '@prefix : <urn:x#> .\n:a :b """c', "a.ttl:2: broken Turtle"),
    "XML": ("a.owl", '<?xml version="1.0"?>\n<a>\n</b>', "a.owl:3:3: broken XML"),
    "OWL/XML": ("a.owl", '<Ontology xmlns="http://www.w3.org/2002/07/owl#"/>', "a.owl:1: this is OWL/XML"),
    "GraphQL": ("a.graphql", "type A {\n a: }", "a.graphql:2:5: broken GraphQL"),
    "SQL": ("a.sql", "SELECT 1;\nCREATE TABLE a (x int;", "a.sql:2: broken SQL: a `(`"),
    "a pattern": ("a.txt", "(:A)-[:R]->(:B)\n(:A)-[:R]->(:B", "a.txt:2: a pattern is not of the form"),
    "a COM's key": ("a.json", '{"types": [{"name": "A", "parent": "B"}]}', "a.json: types[0]: unknown key 'parent'"),
    "a key twice": ("a.yaml", "types: [A]\ntypes: [B]", "a.yaml: the key 'types' is given twice"),
    "a wrong shape": ("a.json", '{"node_props": {"A": [{}]}}', "a.json: not valid neo4j-json: the key 'property'"),
    "YAML aliases": ("a.yaml", BOMB, "a.yaml:8: YAML aliases expand to over 1,000,000"),
    "a YAML loop": ("a.yaml", "types: &a [*a]", "a.yaml:1: the YAML alias 'a' contains itself"),
    "deep YAML": ("a.yaml", "types: " + "[" * 300 + "]" * 300, "a.yaml:1: the YAML is nested over 200 deep"),
    "deep JSON": ("a.json", '{"a":' * 100_000, "a.json: it is nested too deeply"),
}


@pytest.mark.parametrize(("name", "text", "message"), ERRORS.values(), ids=ERRORS)
def test_errors_name_the_place_and_the_cause(name, text, message):
    with pytest.raises(InputError) as raised:
        read_schema_text(text, name)
    assert str(raised.value).startswith(message)


def test_a_com_is_read_as_it_is(converts):
    converts("types:\n- {name: A, parents: B}\n- {name: B, parents: [A, Gone]}\n- No", "com", "A < B; B < A, Gone; No")


@pytest.mark.parametrize(
    "text", ['```json\n{"types": ["A"]}\n```\n', "```\ntypes: [A]\n```", '// exported\n{"types": ["A"]}']
)
def test_a_pasted_schema_reads_like_a_clean_one(converts, text):
    converts(text, "com", "A")


def test_a_com_loads_no_other_format_s_library(tmp_path):
    (tmp_path / "a.json").write_text('{"types": ["A"]}')
    script = (
        "import sys, pathlib, ontokeep.converters as c; c.read_schema(pathlib.Path(sys.argv[1]));"
        "print({'rdflib', 'sqlglot', 'graphql', 'yaml'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script, tmp_path / "a.json"], text=True) == "set()\n"


def test_a_folder_is_one_schema(tmp_path, outline):
    (tmp_path / "a.graphql").write_text("type A { b: B }")
    (tmp_path / "b.graphql").write_text("type B { x: Int }")
    (tmp_path / "c.yaml").write_text("types: [{name: B, parents: C}, C]")
    (tmp_path / "notes.txt").write_text("Remember the milk.")
    (tmp_path / "README.md").write_text("CREATE TABLE example (a int);")
    conversion = read_schema(tmp_path)
    assert outline(conversion.ontology) == {"A", "B < C", "C", "A -b-> B one", "B.x: integer"}
    assert (conversion.format, [loss.place for loss in conversion.losses]) == (
        "graphql+com",
        [str(tmp_path / "notes.txt")],
    )


def convert(*arguments, stdin=""):
    command = [sys.executable, "-c", "from ontokeep.cli.schema_convert import main; main()", *arguments]
    return subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8")


LOSSY = "type A { x: Int @hidden }"


def test_the_command_keeps_the_result_and_the_report_apart():
    done = convert("-", stdin=LOSSY)
    assert (done.returncode, json.loads(done.stdout)["types"][0]["name"]) == (0, "A")
    assert done.stderr.splitlines() == [
        "Read graphql: 1 type, 0 relations, 1 property. Coverage 75.0%, 1 loss.",
        "  @hidden has no place in the COM: A.x",
    ]


@pytest.mark.parametrize(("text", "status"), [(LOSSY, 1), ("type A { x: Int }", 0)])
def test_strict_writes_nothing_after_a_loss(tmp_path, text, status):
    done = convert("-", "--strict", "-o", tmp_path / "out.json", "--report", tmp_path / "losses.tsv", stdin=text)
    assert (done.returncode, (tmp_path / "out.json").exists()) == (status, status == 0)
    assert len((tmp_path / "losses.tsv").read_text().splitlines()) == 1 + status


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.ttl"], "missing.ttl: No such file"),
        (["-", "--to", "shackl"], "Did you mean 'shacl'?"),
        (["-", "--from", "sql"], "read as sql, it defines no type"),
        ([], "no schema given"),
    ],
)
def test_bad_input_is_one_line_and_status_2(arguments, message):
    done = convert(*arguments, stdin=LOSSY)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert message in done.stderr


def test_the_input_is_never_overwritten(tmp_path):
    (tmp_path / "a.graphql").write_text(LOSSY)
    assert convert(tmp_path / "a.graphql", "-o", tmp_path / "a.graphql").returncode == 2
    assert (tmp_path / "a.graphql").read_text() == LOSSY


@pytest.mark.parametrize(
    ("name", "options", "expected"),
    [
        ("a.ttl", [], "owl:Class"),
        ("a.TTL", [], "owl:Class"),
        ("a.mmd", [], "classDiagram"),
        ("a.yaml", [], "types:"),
        ("a.txt", [], '"types"'),
        ("a.ttl", ["--to", "com"], '"types"'),
        ("a.ttl", ["--to", "shacl"], "sh:NodeShape"),
    ],
)
def test_the_suffix_picks_the_format_unless_one_is_named(tmp_path, name, options, expected):
    assert convert("-", "-o", str(tmp_path / name), *options, stdin="types: [A]").returncode == 0
    assert expected in (tmp_path / name).read_text()


@pytest.mark.parametrize("word", ["ttl", "Turtle", "rdf"])
def test_a_syntax_of_rdf_points_to_owl(word):
    with pytest.raises(InputError, match="Use 'owl'"):
        write_schema(read_schema_text("types: [A]").ontology, word)


@pytest.mark.parametrize("text", ['{"input": "a.sql", "types": ["B"]}', '{"a": 1}', '{"a": 1}\n{"a": 2}', '{"a": 1,}'])
def test_an_unrelated_file_is_passed_over_only_in_a_folder(tmp_path, text):
    (tmp_path / "a.sql").write_text("CREATE TABLE a (id int);")
    (tmp_path / "other.json").write_text(text)
    conversion = read_schema(tmp_path)
    assert [each.name for each in conversion.ontology.types] == ["a"]
    assert [loss.place for loss in conversion.losses] == [str(tmp_path / "other.json")]
    with pytest.raises(InputError):
        read_schema(tmp_path / "other.json")


@pytest.mark.parametrize("text", ['{"types": ["B"], "relatons": []}', '{"types": ["B"', '{"types": [{"nme": "B"}]}'])
def test_a_broken_schema_in_a_folder_is_an_error(tmp_path, text):
    (tmp_path / "a.sql").write_text("CREATE TABLE a (id int);")
    (tmp_path / "b.json").write_text(text)
    with pytest.raises(InputError, match=r"b\.json"):
        read_schema(tmp_path)
