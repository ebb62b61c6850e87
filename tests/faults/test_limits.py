"""Input past each stated limit is refused in one line, by a process with little memory and little time."""

import os

import pytest

from tests.faults.conftest import ending
from tests.support import Keep

pytestmark = pytest.mark.slow

CAPS = {"DATA": 1 << 30, "CPU": 20}
HUGE = 3 << 30
NODE = '{"kind": "node", "type": "Person", "name": "Ida"}\n'
YAML_BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [{f'*a{n - 1}, ' * 9}]\n" for n in range(1, 30))
ENTITIES = '<!ENTITY e0 "x">' + "".join(f'<!ENTITY e{n} "{f"&e{n - 1};" * 10}">' for n in range(1, 30))
XML_BOMB = f'<!DOCTYPE r [{ENTITIES}]><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">&e29;</rdf:RDF>'

# The command, the file's name, how it starts, its size if more than that, and what the refusal says.
CASES = {
    "a line": ("ingest", "a.jsonl", NODE, HUGE, "longer than 16 MiB"),
    "a row": ("ingest", "a.csv", "name,type\n" + "Ida,Person\n" * 10_000, HUGE, "longer than 16 MiB"),
    "a JSON document": (
        "ingest",
        "a.json",
        '[\n{"nodes": [], "relationships": []},' + " " * 70_000,
        HUGE,
        "larger than 1 GiB",
    ),
    "an RDF file": ("ingest", "a.ttl", "@prefix : <urn:x:> .\n" + ":a a :B .\n" * 10_000, HUGE, "larger than 1 GiB"),
    "a text": ("ingest", "a.md", "# Notes\n", HUGE, "larger than 1 GiB"),
    "nesting": ("ingest", "a.json", "[" * 1_000_000, 0, "nested more than 64"),
    "entities in data": ("ingest", "a.rdf", XML_BOMB, 0, "never expanded"),
    "a schema": ("init --store new --ontology", "a.ttl", "", HUGE, "256 MiB"),
    "entities in a schema": ("init --store new --ontology", "a.owl", XML_BOMB, 0, "expands to over 4096"),
    "aliases in a schema": ("init --store new --ontology", "a.yaml", YAML_BOMB, 0, "expand to over 1,000,000"),
    "nesting in a schema": ("init --store new --ontology", "a.yaml", "types:\n" + "- " * 1_000_000, 0, "over 200 deep"),
    "a query": ("query check --file", "a.cypher", "MATCH", HUGE, "larger than 64 MiB"),
    "a long query": ("query check --file", "a.cypher", "RETURN 1" + " " * 20_000, 0, "limit is 20,000"),
    "nesting in a query": ("query check --file", "a.cypher", "RETURN " + "(" * 10_000, 0, "TOO_COMPLEX"),
    "a batch of queries": ("query check --batch", "a.jsonl", "", HUGE, "larger than 64 MiB"),
    "an Intent": ("query compile", "a.json", "{", HUGE, "larger than 64 MiB"),
    "a sheet of decisions": ("review import", "a.csv", "id,question,decision\n", HUGE, "longer than 16 MiB"),
    "labelled pairs": ("evaluate --pairs", "a.csv", "left,right,same\n", HUGE, "longer than 16 MiB"),
}


@pytest.mark.parametrize(("command", "name", "start_of_file", "size", "said"), CASES.values(), ids=CASES)
def test_it_is_refused(tmp_path, start, command, name, start_of_file, size, said):
    file = Keep(tmp_path).file(start_of_file, name)
    os.truncate(file, size or file.stat().st_size)  # the rest is a hole, which takes no room
    settings = {"ONTOKEEP_LLM__MODEL": "openai/unused", "OPENBLAS_NUM_THREADS": "1"}
    status, lines = ending(start(*command.split(), name, env=settings, **CAPS))
    assert status in (1, 2)
    assert said in "".join(lines)
