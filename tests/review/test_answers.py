"""Answers: their effect beforehand, who gave them, conflicts, advice and undo."""

import threading

import pytest

from ontokeep import InputError, Ontokeep, RefusedError
from ontokeep.api.workbench import Workbench
from tests.support import Keep, decision, edge, node


def say(verdict, *items, **more):
    return {"items": items, "verdict": verdict, **more}


def state(keep):
    return keep.groups(), keep.facts(), keep.waiting(), keep.types(), sorted(i["id"] for i in keep.review_items())


def merge_item(keep, name):
    return next(item["id"] for item in keep.review_items() if name in item.get("names", ()))


def test_a_dry_run_tells_the_exact_effect_and_changes_nothing(queued):
    before, answers = list(queued.export()), [say("accept", queued.item("type", "CargoVessel"))]
    tried = queued.decide(answers, dry_run=True)
    assert (tried.status, list(queued.export())) == ("dry-run", before)
    done = queued.decide(answers)
    assert (tried.changes, tried.decisions) == (done.changes, done.decisions)
    assert (done.changes.records_replayed, done.changes.facts_added) == (3, 1)


def test_different_answers_make_one_run_that_one_undo_takes_back(queued):
    before = state(queued)
    run = queued.decide(
        [
            say("accept", queued.item("type", "FishingVessel"), parent="CargoVessel", reason="small"),
            say("accept", queued.item("type", "CargoVessel"), reason="large"),
            say("accept", queued.item("relation"), alias="EMPLOYS", inverse=True, reason="near enough"),
            say("reject", queued.item("type", "Gadget"), reason="noise"),
            say("accept", merge_item(queued, "Ida Brandt"), reason="she steers"),
            say("reject", merge_item(queued, "Olaf Brandt"), reason="he does not"),
        ]
    )
    made = [queued.explain(decided.id)[0] for decided in run.decisions]
    assert sorted((d["decision"], d["reason"]) for d in made) == [
        ("alias", "near enough"),
        ("merge", "she steers"),
        ("promote", "large"),
        ("promote", "small"),
        ("reject", "he does not"),
        ("reject", "noise"),
    ]
    assert ({d["actor"] for d in made}, queued.review_items()) == ({"tester"}, [])
    queued.undo_review(run.run)
    assert state(queued) == before
    with pytest.raises(RefusedError, match="no decision of run 3 still stands"):
        queued.undo_review(run.run)
    with pytest.raises(InputError, match="run 2 is no published review"):
        queued.undo_review(2)


def test_of_two_reviewers_at_once_one_decides_and_the_other_is_told_who(queued, place):
    item, start, outcomes = queued.item("type", "Gadget"), threading.Barrier(2), {}
    settings = queued.settings

    def review(name, verdict):
        start.wait()
        try:
            outcomes[name] = Ontokeep(place, settings, actor=name).decide([say(verdict, item, reason=f"says {name}")])
        except RefusedError as error:
            outcomes[name] = error

    threads = [threading.Thread(target=review, args=pair) for pair in (("ana", "accept"), ("bo", "reject"))]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    first, second = sorted(outcomes, key=lambda name: isinstance(outcomes[name], RefusedError))
    assert outcomes[second].cause == f"{first} decided {item} in run 3: {outcomes[first].decisions[0]} (says {first})"
    assert (len(queued.runs()), queued.explain(item)[0]["settled"]) == (3, outcomes[second].cause)


def test_a_conflict_on_one_item_records_none_of_the_others(local):
    gadget, vessel = local.item("type", "Gadget"), local.item("type", "CargoVessel")
    local.accept(gadget)
    before = state(local)
    with pytest.raises(RefusedError, match=f"tester decided {gadget}"):
        local.decide([say("reject", vessel, gadget)])
    assert state(local) == before


def test_advice_is_shown_followed_and_dropped_with_its_evidence(local, advise):
    cargo, fishing, gadget = (local.item("type", name) for name in ("CargoVessel", "FishingVessel", "Gadget"))
    advise(local, cargo, "accept", "Product")
    advise(local, fishing, "alias", "Project")
    advise(local, gadget, "reject")
    local.feed(node("Widget", "Gadget"))
    advice = {item["id"]: item["advice"] for item in local.review_items()}
    assert advice[cargo] == {"verdict": "accept", "target": "Product", "reason": "it seems so", "model": "owl"}
    with pytest.raises(InputError, match="no advice"):
        local.decide([say("follow", gadget)])
    run = local.decide([say("follow", cargo, fishing)])
    assert (local.types()["CargoVessel"].parents, local.types()["Project"].aliases) == (
        ("Product",),
        ("FishingVessel",),
    )
    made = local.explain(decision(run, "alias"))[0]
    assert (made["by"], made["reason"]) == ("person", "as owl advised: it seems so")


def test_a_merge_shows_both_sides(local):
    (item,) = local.explain(merge_item(local, "Ida Brandt"))
    assert {side["name"]: side["quotes"] for side in item["sides"]} == {
        "Ida Brandt": [{"name": "Ida Brandt", "source": "doc", "context": "Ida Brandt is a pilot."}],
        "Brandt": [{"name": "Brandt", "source": "third", "context": "Brandt steered."}],
    }


def test_a_preview_warns_where_merges_chain(local):
    local.feed(*(node(name, "Company", name) for name in ("Alfa", "Bravo", "Delta")))
    previewing = Workbench.acting(local, "tester", dry_run=True)
    assert previewing.merge("Alfa", "Bravo").warnings == []
    (warning,) = previewing.merge("Alfa", "Bravo", "Delta").warnings
    assert warning.startswith("3 entities with 3 mentions become one")
    assert ["Alfa"] in local.groups()


def test_a_name_that_the_queue_does_not_ask_about_can_be_admitted_and_that_undone(tmp_path):
    keep = Keep(tmp_path)
    keep.feed(node("Lomvi", "Vessel"))
    (group,) = keep.quarantine()
    run = Workbench.admit(keep, int(group["key"]), "Product", "")
    assert (group["item"], keep.entity("Lomvi")["type"]) == (None, "Vessel")
    keep.undo_review(run.run)
    assert keep.waiting() == [("unknown-type", "node")]
    keep.feed(edge("Lomvi", "WORKS_AT", "Nobody"))
    with pytest.raises(InputError, match="nothing waits"):
        Workbench.admit(keep, 0, None, "")
