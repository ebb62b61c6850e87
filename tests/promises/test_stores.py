"""What a release stored opens, whole, in every later one."""

import json
import shutil

import pytest

from ontokeep.ontology_store.schema import FORMAT
from tests.promises.stores import KEPT, NOTES, readings, script
from tests.support import Keep, node, things


@pytest.fixture(params=sorted(KEPT.glob("*.zip")), ids=lambda file: file.stem)
def old(request, tmp_path, place, scripted):
    """The kept store, on each database."""
    scripted.script = script
    shutil.unpack_archive(request.param, tmp_path / "old")
    Keep(tmp_path, tmp_path / "old", None).copy(place)
    return Keep(tmp_path, place, None, llm=scripted.settings | {"proposer": False, "skeptic": "off", "merges": "off"})


def test_todays_format_has_a_kept_store():
    assert (KEPT / f"format-{FORMAT}.zip").exists(), "run `python -m tests.promises.stores`"


def as_far_as(now, then):
    """A later release may add keys, and rank the queue by another gain.

    A signal shows what it compared as the records spell it, and format 1 did not.
    """
    if isinstance(then, dict) and then.keys() >= {"signal", "left"}:
        return now | {"left": then["left"], "right": then["right"]}
    if then == f"{now} = {now}":  # an example for a pair of types gave its name twice
        return then
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: then[key] if key == "gain" else as_far_as(now[key], then[key]) for key in then if key in now}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(as_far_as, now, then))
    return now


def test_it_says_all_that_it_said(old):
    then = json.loads((old.folder / "old/readings.json").read_text(encoding="utf-8"))
    assert as_far_as(readings(old), then) == then
    assert old.health().status != "fail"


def test_its_keys_still_find_what_they_found(old):
    """Blocking keys, awaited events, people's anchors and records' identities are all stored hashes."""
    norvik = old.entity("NORVIK")["id"]
    run = old.feed(
        node("Norvik Limited", "Company", "e"),
        node("Per Vik", "Person", "a"),
        node("Ida Brandt", "Person", "c", context="She has moved."),
        *things("Vessel", range(22, 25), "e"),
        *things("Area", range(32, 38), "e"),
    )
    assert (old.entity("Norvik Limited")["id"], old.entity(norvik)["properties"]["founded"]) == (norvik, 1950)
    assert ("Vessel" in old.types(), "Area" in old.types(), run.changes.records_replayed) == (True, False, 3)
    assert len(old.show("Ida Brandt")) == 2
    again = old.ingest(old.file(NOTES, "notes.md")).records
    assert again.repeated == again.nodes + again.edges + again.malformed > 0


def test_its_past_can_still_be_acted_on(old):
    (blocked,) = [run.run for run in old.runs() if run.status == "blocked"]
    assert old.override(blocked, reason="wanted").records.quarantined == 4
    (merge,) = [one.id for run in old.runs() if run.kind == "merge" for one in run.decisions]
    old.undo(merge)
    assert old.entity("The Analyst")["id"] != old.entity("Olaf Lund")["id"]
    assert old.rollback(2).status == "published"
    assert ["Ida Brandt"] in old.groups()
    assert ["Quillon Zabriskie"] not in old.groups()


def test_each_of_its_decisions_can_be_undone(old):
    """The last first. The import that made the store stays."""
    _, *made = [one.id for run in old.runs() if run.status == "published" for one in run.decisions]
    undone = [old.undo(one) for one in reversed(made) if old.explain(one)[0]["ended_in_run"] is None]
    assert {run.status for run in undone} == {"published"}
    assert [one.name for one in old.ontology().types if one.origin == "promoted"] == []
