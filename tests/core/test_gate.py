"""Each health check fires, and a run that fails publishes nothing."""

import dataclasses

import pytest

from ontokeep import InputError, Ontology
from ontokeep.engine.run import Request, execute
from ontokeep.governance.draft import Draft
from ontokeep.model.proposals import Proposal
from tests.support import ONTOLOGY, Keep, edge, made_up, node, overwrite_ontology, recurring, things


def raised(report):
    return {check.code: check.status for check in report.checks if check.status != "pass"}


def assignments(project, since, count=120):
    people = [made_up(f"person{number}") for number in range(count)]
    nodes = [node(project, "Project", since), *(node(name, "Person", since) for name in people)]
    return nodes + [edge(name, "ASSIGNED_TO", project, since, valid_from=since) for name in people]


SCHEMAS = {
    "sound": (ONTOLOGY, {}),
    "a cycle": (
        {"types": [{"name": "A", "parents": ["B"]}, {"name": "B", "parents": ["A"]}]},
        {"taxonomy-cycle": "fail"},
    ),
    "its own parent": ({"types": [{"name": "A", "parents": ["A"]}]}, {"taxonomy-cycle": "fail"}),
    "a missing parent": ({"types": [{"name": "A", "parents": ["B"]}]}, {"dangling-parent": "fail"}),
    "a missing end": (
        {"types": ["A"], "relations": [{"name": "R", "endpoints": [["A", "B"]]}]},
        {"dangling-reference": "fail"},
    ),
    "two declared parents": ({"types": ["A", "B", {"name": "C", "parents": ["A", "B"]}]}, {}),
    "two promoted parents": (
        {"types": ["A", "B", {"name": "C", "parents": ["A", "B"], "origin": "promoted"}]},
        {"several-parents": "fail"},
    ),
    "disjoint parents": (
        {"types": ["A", {"name": "B", "disjoint_with": ["A"]}, {"name": "C", "parents": ["A", "B"]}]},
        {"disjoint-ancestors": "warn"},
    ),
    "flat": ({"types": [{"name": f"T{n}", "origin": "promoted"} for n in range(13)]}, {"flat-tree": "warn"}),
    "no types": ({"relations": ["R"]}, {"nothing-checked": "warn"}),
}


@pytest.mark.parametrize(("schema", "expected"), SCHEMAS.values(), ids=SCHEMAS)
def test_a_schema_alone(tmp_path, schema, expected):
    keep = Keep(tmp_path, ontology=None)
    assert raised(keep.health(keep.file(schema))) == expected


def test_an_empty_store_is_never_a_plain_pass(keep):
    assert raised(keep.health()) == {"nothing-checked": "warn"}


def test_a_broken_seed_makes_no_store(tmp_path):
    keep = Keep(tmp_path, ontology=None)
    assert keep.init(keep.file(SCHEMAS["a cycle"][0])).status == "blocked"
    assert keep.init(keep.file(ONTOLOGY)).status == "published"


def test_mess_warns_and_publishes(tmp_path):
    keep = Keep(tmp_path, gate={"longest_queue": 0})
    run = keep.feed(*things("Gadget", range(3)))
    assert (run.status, raised(run.health)) == ("published", {"large-quarantine": "warn", "long-queue": "warn"})


def test_severities_are_settings_but_invariants_always_fail(tmp_path):
    keep = Keep(tmp_path, gate={"severity": {"large-quarantine": "fail"}})
    assert keep.feed(*things("Gadget", range(3))).status == "blocked"
    for severity, message in (
        ({"taxonomy-cycle": "off"}, "always fails"),
        ({"flat-tre": "off"}, "Did you mean 'flat-tree'"),
    ):
        with pytest.raises(InputError, match=message):
            Keep(tmp_path, ontology=None, gate={"severity": severity}).health()


def test_a_run_that_closes_too_much_is_blocked_kept_and_can_be_overridden(keep):
    keep.feed(*assignments("Apollo", "2020"))
    before = list(keep.export())
    blocked = keep.feed(*assignments("Zephyr", "2021"))
    assert (blocked.status, raised(blocked.health)) == ("blocked", {"facts-lost": "fail"})
    assert list(keep.export()) == before
    keep.batch([])  # the file is gone, and the store has kept the batch

    run = keep.override(blocked.run, reason="everyone did move")
    assert [(r.run, r.status) for r in keep.runs()[-2:]] == [(3, "blocked"), (4, "published")]
    assert (run.changes.facts_lost, run.reason) == (120, "overrides run 3: everyone did move")
    with pytest.raises(InputError, match="not a blocked"):
        keep.override(2, reason="no")


def test_a_small_change_or_a_persons_own_is_no_regression(tmp_path):
    keep = Keep(tmp_path)
    keep.feed(*assignments("Apollo", "2020"))
    assert keep.feed(*assignments("Zephyr", "2021", 99)).status == "published"
    run = keep.retract(source="2021")
    assert keep.retract(source="2020").status == run.status == "published"


def test_a_run_that_merges_too_much_is_blocked(tmp_path):
    parts = things("Product", range(6))
    Keep(tmp_path).feed(*parts)
    aliases = [[part["name"] for part in parts]]
    keep = Keep(tmp_path, None, None, gate={"least_regression": 3}, resolution={"aliases": aliases})
    assert raised(keep.feed(*things("Product", range(6), "new")).health) == {"entities-merged": "fail"}


def test_the_seed_reloaded_over_a_grown_ontology_is_stopped(keep):
    keep.feed(*recurring("Gadget"))

    def reload_the_seed(editor):
        editor.draft = Draft(Ontology.model_validate(ONTOLOGY))

    strict = Keep(keep.folder, keep._store.place, None, governance={"require_approval": True})
    run = execute(strict._runner, Request("ingest", reload_the_seed))
    assert (run.status, raised(run.health)["earned-type-gone"]) == ("blocked", "fail")
    assert "Gadget" in keep.types()


NEXT_BATCHES = {"about other things": [node("Ida", "Person")], "earning the type again": recurring("Gadget", 20)}


@pytest.mark.parametrize("batch", NEXT_BATCHES.values(), ids=NEXT_BATCHES)
def test_an_ontology_overwritten_behind_our_back_stops_the_very_next_run(keep, batch):
    grown = keep.feed(*recurring("Gadget"))
    overwrite_ontology(keep, ONTOLOGY, grown)
    before = list(keep.export())

    run = keep.feed(*batch)
    assert (run.status, raised(run.health)["earned-type-gone"]) == ("blocked", "fail")
    assert keep.override(run.run, reason="surely not").status == "blocked"
    assert list(keep.export()) == before

    assert keep.rollback(grown.run).status == "published"
    assert "Gadget" in keep.types()
    assert keep.feed(*batch).status == "published"


def test_a_type_earned_again_after_a_rollback_is_no_loss(keep):
    keep.feed(*recurring("Gadget"))
    keep.rollback(1)
    assert keep.feed(*recurring("Gadget", 20)).status == "published"
    assert "Gadget" in keep.types()


@pytest.mark.parametrize(
    ("table", "lookup", "code"), [("entities", "by_id", "missing-end"), ("mentions", "by_record", "records-add-up")]
)
def test_damage_behind_our_back_is_found(keep, table, lookup, code):
    run = keep.feed(node("Ida", "Person"), node("Norvik", "Company"), edge("Ida", "WORKS_AT", "Norvik"))
    with keep._store.write() as writer:
        writer.end(getattr(getattr(writer, table), lookup), [1])
        writer.publish(run)
    assert [name for name, status in raised(keep.health()).items() if status == "fail"] == [code]
    assert keep.rollback(run.run).health.status == "pass"


def test_a_dry_run_changes_nothing_and_makes_no_store(tmp_path):
    keep = Keep(tmp_path, ontology=None)
    run = keep.feed(node("Ida", "Person"), dry_run=True)
    assert (run.status, run.records.admitted, (tmp_path / "store").exists()) == ("dry-run", 1, False)


@pytest.mark.parametrize(
    ("answers", "parents"),
    [
        ({"Gadget": "Widget", "Widget": "Gadget"}, {"Gadget": "Widget", "Widget": "Thing"}),
        ({"Gadget": "Gadget", "Widget": "Nowhere"}, {"Gadget": "Thing", "Widget": "Thing"}),
    ],
)
def test_a_bad_proposal_goes_under_the_root_with_its_reason(tmp_path, answers, parents):
    class Proposer:
        def propose(self, new_types, taxonomy):
            return [Proposal(new.name, "parent", answers[new.name], "a whim") for new in new_types]

    class Proposing(Keep):
        _runner = property(lambda self: dataclasses.replace(Keep._runner.fget(self), proposer=Proposer()))

    keep = Proposing(tmp_path)
    keep.feed(*recurring("Gadget"), *recurring("Widget", 10))
    assert {name: keep.types()[name].parents[0] for name in answers} == parents
    assert "refused" in keep.explain("Widget")[0]["decisions"][0]["reason"]
