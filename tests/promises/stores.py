"""Stores written by releases. `python -m tests.promises.stores` adds one of today's format, and replaces none."""

import json
import shutil
import tempfile
from pathlib import Path

from ontokeep.ontology_store.schema import FORMAT
from tests.llm_servers import scripted_model
from tests.support import Keep, edge, node, recurring, things

KEPT = Path(__file__).with_name("released")
NOTES = "Olaf Lund advises Norvik."


def readings(keep):
    """What a store gives, as JSON."""
    runs = keep.runs()
    rows = list(keep.export())
    found = {
        "runs": [run.to_json() for run in runs],
        "exports": [list(keep.export(known_at=run.run)) for run in runs if run.status == "published"],
        "ontology": keep.ontology().to_json(),
        "review": keep.review_items(),
        "explanations": [keep.explain(row["id"]) for row in rows],
        "queries": keep.query_audit(),
        "decisions": [keep.explain(one.id) for run in runs if run.status == "published" for one in run.decisions],
    }
    return json.loads(json.dumps(found))


def script(asked):
    if asked.shape == "Extraction":
        fact = {"subject": "Olaf Lund", "relation": "ADVISES", "object": "Norvik", "evidence": NOTES}
        return {"things": [{"name": "Ghost", "type": "Person", "evidence": "Boo."}], "facts": [fact]}
    return {key: {"verdict": "unsure", "reason": "it is hard to say"} for key in asked.data["items"]}


def decide_in_every_way(keep):
    keep.feed(
        *recurring("Product", 50, properties={"weight (kg)": 3}),
        *things(["Actor", "Director"], range(60, 66), "f"),
        *things("Company", range(70, 74), "f"),
        *things("Charity", range(70, 74), "g"),
        *things("Boat", [80, 81], "f"),
        *(node(name, "Person", "f") for name in ("Nils Aas", "Kari Aas", "Dr. Aas")),
        *(edge("Nils Aas", name, "Kari Aas", "f") for name in ("HIRED", "IS_A_FRIEND_OF")),
        edge("Nils Aas", "ADVISES", "Kari Aas", "f"),
    )
    keep.feed(
        *(node(name, kind, "h") for name, kind in (("Liv Dahl", "Person"), ("Fjell", "Company"), ("Tind", "Company"))),
        edge("Liv Dahl", "adviser to", "Fjell", "h"),
        edge("Tind", "", "Liv Dahl", "h", context="Liv Dahl advises Tind."),
    )
    keep.accept(keep.item("type-pair"))
    keep.accept(keep.item("type", "Boat"), alias="Product")
    keep.accept(keep.item("relation", "HIRED"), keep.item("endpoints"))
    keep.accept(keep.item("relation", "IS_A_FRIEND_OF"), alias="KNOWS", inverse=True)
    keep.reject(next(item["id"] for item in keep.review_items() if item["kind"] == "merge"))
    keep.undo(keep.rename_element("Planet", "World").decisions[0].id)
    keep.undo(next(row["id"] for row in keep.rows("fact") if row["valid_to"]))
    keep.import_schemas(keep.file({"types": ["Moon"]}, "sky.json"))
    keep.import_schemas(keep.file({"types": ["moons", "Elements"]}, "tables.json"))
    keep.accept(keep.item("mapping", "type Moon = moons"))
    keep.split_type("Company", "Startup", "Fjell")
    keep.remove_element("Planet")


def link_to_a_master(folder):
    """Leaves a mention that a person linked to a row, and a value that contradicts one."""
    keep = Keep(folder, None, None, governance={"closed_types": ["Charity"]})
    rows = "name,type,number,founded\nSolheim Aid,Charity,C1,1901\nSolheim Aid,Charity,C2,1950\nVarde,Charity,C3,1977\n"
    keep.ingest(keep.file(rows, "charities.csv"), master=True)
    keep.feed(node("Solheim Aid", "Charity", "i"), node("Varde", "Charity", "i", properties={"founded": 1978}))
    keep.accept(next(item["id"] for item in keep.review_items() if item["kind"] == "link"))
    assert "conflict" in {item["kind"] for item in keep.review_items()}


def live_through_everything(folder):
    """Leaves rows in every table, and a decision of each kind that holds on to records."""
    keep = Keep(folder, governance={"review_things": 1})
    keep.feed(
        node("Ida Brandt", "Person", "a", properties={"born": "1980-05", "toy": {"kind": ["drum"]}}),
        node("Olaf Lund", "Person", "a"),
        node("Norvik Ltd.", "Company", "a", properties={"founded": 1949}),
        node("NORVIK", "Company", "b", properties={"founded": 1950}),
        node("Apollo", "Project", "a"),
        node("Zephyr", "Project", "a"),
        node("Quillon Zabriskie", "Person", "a"),
        edge("Ida Brandt", "ASSIGNED_TO", "Apollo", "a", valid_from="2020"),
        edge("Ida Brandt", "ASSIGNED_TO", "Zephyr", "a", valid_from="2022-06"),
        edge("Ida Brandt", "KNOWS", "Per Vik", "a"),
        {"kind": "edge"},
        *recurring("SoftwareProduct"),
        *things("Vessel", [20, 21]),
        *things("Area", [30, 31]),
    )
    keep.feed(node("Ida Brandt", "Person", "c"), node("The Analyst", "Person", "d"), snapshot="crm")
    keep.reject(keep.item("type", "Area"), reason="too vague")
    keep.merge("Olaf Lund", "The Analyst")
    keep.choose("NORVIK", "founded", "1950")
    keep.split("Ida Brandt", "c")
    keep.erase("Quillon Zabriskie")
    decide_in_every_way(keep)
    link_to_a_master(folder)
    keep.run_query("ASK { ?thing a ?type }")
    Keep(folder, None, None, gate={"severity": {"large-quarantine": "fail"}}).feed(*things("Gadget", range(40, 44)))
    with scripted_model(script) as server:
        Keep(folder, None, None, llm=server.settings).ingest(keep.file(NOTES, "notes.md"))
    keep.compact()
    return keep


if __name__ == "__main__":
    target = KEPT / f"format-{FORMAT}"
    assert not target.with_suffix(".zip").exists(), "a released store is never written again"
    with tempfile.TemporaryDirectory() as folder:
        said = readings(live_through_everything(Path(folder)))
        Path(folder, "store/readings.json").write_text(json.dumps(said), encoding="utf-8")
        shutil.make_archive(str(target), "zip", Path(folder, "store"))
