"""What the manual expects a reader to have already, made from the bundled sample."""

import json
from pathlib import Path

import pyarrow.parquet

from ontokeep import Ontology, read_schema, write_schema
from tests.docs.pages import ROOT

SAMPLE = ROOT / "ontokeep/sample"
KINDS = {"Person": ("Engineer", "Pilot", "Diver"), "Place": ("Port", "Island", "Fjord"), "Product": ("Buoy", "Radar")}
PEOPLE = {"start": {"class": "Person", "alias": "p"}, "return": [{"alias": "p", "property": "name"}]}


def write_files(folder):
    """`schema.ttl`, which has subtypes too, and `graphrag/output`."""
    schema = read_schema(SAMPLE / "ontology.yaml").ontology.model_dump(mode="json")
    schema["types"] += [{"name": kind, "parents": [parent]} for parent, kinds in KINDS.items() for kind in kinds]
    owl = write_schema(Ontology.model_validate(schema), "owl")
    (folder / "schema.ttl").write_text(owl.text, encoding="utf-8")
    tables = {"entities": {}, "relationships": {}}
    for n, line in enumerate((SAMPLE / "extraction.jsonl").read_text(encoding="utf-8").splitlines()):
        said = json.loads(line)
        row = {"id": f"id-{n}", "human_readable_id": n, "text_unit_ids": [said["source"]]}
        if said["kind"] == "node":
            row |= {"title": said["name"], "type": said["type"].upper(), "description": said.get("context", "")}
            tables["entities"][said["name"]] = row
        else:
            row |= {"source": said["from"], "target": said["to"], "description": said["type"], "weight": 1.0}
            tables["relationships"][n] = row
    (folder / "graphrag/output").mkdir(parents=True)
    for name, rows in tables.items():
        table = pyarrow.Table.from_pylist(list(rows.values()))
        pyarrow.parquet.write_table(table, folder / f"graphrag/output/{name}.parquet")


def with_a_foreign_graph(neo4j):
    neo4j.run("MERGE (:Person {name: 'Solveig Myhre'})-[:WORKS_AT]->(:Organization {name: 'Kvitsand Systems'})")
    return neo4j.uri


def emptied(neo4j):
    neo4j.empty()
    return neo4j.uri


def model(asked):
    """Reads one sentence, answers with the Intent that the page has shown, and is unsure of all else."""
    if asked.shape == "Extraction":
        said = {"evidence": "Solveig Myhre joined Kvitsand Systems in 2025."}
        job = {"subject": "Solveig Myhre", "relation": "WORKS_AT", "object": "Kvitsand Systems", "valid_from": "2025"}
        things = {"Solveig Myhre": "Person", "Kvitsand Systems": "Organization"}
        return {"things": [{"name": name, "type": kind} | said for name, kind in things.items()], "facts": [job | said]}
    if asked.shape == "Proposal":
        shown = Path("intent.json")
        return {"intent": json.loads(shown.read_text(encoding="utf-8")) if shown.exists() else PEOPLE}
    one = {"kind": "parent", "target": "Thing"} if asked.shape == "Placements" else {"verdict": "unsure"}
    return {key: one | {"reason": "it is hard to say"} for key in asked.data["items"]}
