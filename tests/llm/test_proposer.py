"""A model names parents, and the validator decides."""

import pytest

from ontokeep import UnavailableError
from ontokeep.governance.outline import Outline
from ontokeep.model.ontology import Ontology
from ontokeep.model.taxonomy import Taxonomy
from tests.llm.conftest import each
from tests.llm_servers import Status
from tests.support import made_up, recurring

pytestmark = pytest.mark.slow


def placing(**answers):
    return each(
        lambda item: dict(zip(("kind", "target"), answers[item["name"]].split(" ", 1), strict=True), reason="so")
    )


PLACEMENTS = {
    "parents": ("parent Company", "parent Product", ("Company", "Product")),
    "another spelling": ("parent companies", "parent Thing", ("Company", "Thing")),
    "each other": ("parent Gizmo", "parent Product", ("Gizmo", "Product")),
    "a cycle": ("parent Gizmo", "parent Guild", ("Gizmo", "Thing")),
    "itself": ("parent Guild", "synonym Gizmo", ("Thing", "Thing")),
    "an unknown parent": ("parent Syndicate", "parent Product`) DETACH DELETE n", ("Thing", "Thing")),
    "a synonym of the root": ("synonym Thing", "synonym Nothing", ("Thing", "Thing")),
}


@pytest.mark.parametrize(("guild", "gizmo", "parents"), PLACEMENTS.values(), ids=PLACEMENTS)
def test_whatever_is_proposed_the_tree_stays_sound(advised, guild, gizmo, parents):
    keep = advised(placing(Guild=guild, Gizmo=gizmo))
    run = keep.feed(*recurring("Guild"), *recurring("Gizmo", 10))
    assert (run.status, run.llm_calls, run.records.admitted) == ("published", 1, 12)
    assert (*keep.types()["Guild"].parents, *keep.types()["Gizmo"].parents) == parents


def test_a_synonym_becomes_an_alias_and_says_who_proposed_it(advised):
    keep = advised(placing(Guild="synonym Organization"))
    run = keep.feed(*recurring("Guild"))
    assert keep.types()["Organization"].aliases == ("Guild",)
    explained = str(keep.explain(run.decisions[0].id))
    assert "'by': 'model'" in explained
    assert "openai/scripted: so" in explained


def test_a_repeated_run_makes_no_call(advised):
    keep = advised(placing(Guild="parent Company"))
    assert keep.feed(*recurring("Guild"), dry_run=True).llm_calls == 1
    run = keep.feed(*recurring("Guild"))
    assert (run.llm_calls, run.llm.cached, keep.types()["Guild"].parents) == (0, 1, ("Company",))


@pytest.mark.parametrize("answer", [Status(503), "garbage"])
def test_the_rules_stand_in_for_a_model_that_fails(advised, answer):
    keep = advised(lambda asked: answer)
    run = keep.feed(*recurring("SoftwareProduct"))
    assert keep.types()["SoftwareProduct"].parents == ("Product",)
    assert run.warnings[0].startswith("the rules placed 1 of the new types, since the model")


def test_an_audit_and_a_setting_keep_the_model_out(advised, scripted):
    keep = advised(None)
    assert keep.audit(keep.batch(recurring("Guild"))).grown == ["promote type Guild under Thing"]
    assert advised(None, proposer=False).feed(*recurring("Guild")).status == "published"
    assert scripted.asked == []


def test_a_large_tree_is_shown_by_its_branches_and_the_near_leaves():
    leaves = [{"name": made_up(n), "parents": [f"Branch{n % 20}"]} for n in range(2000)]
    types = [*(f"Branch{n}" for n in range(20)), *leaves, {"name": "x_17", "label": "Pump", "parents": ["Branch3"]}]
    outline = Outline(Taxonomy(Ontology.model_validate({"types": types})), None)
    tree = outline.tree(["BilgePump"])
    assert len(tree["Thing"]) == 20
    assert "Pump" in tree["Branch3"]
    assert sum(map(len, tree.values())) == 60
    assert outline.type_meant("Pump") == "x_17"


def test_a_model_is_scored_beside_the_rules_on_hidden_classes(advised):
    parents = {made_up(n): ("Tool", "Plant")[n % 2] for n in range(30)}
    keep = advised(each(lambda item: {"kind": "parent", "target": parents[item["name"]], "reason": ""}))
    schema = keep.file({"types": ["Tool", "Plant", *({"name": n, "parents": [p]} for n, p in parents.items())]})
    found = keep.evaluate_parents(schema)
    assert (found["hidden"], found["llm"]["calls"], found["mistakes"]) == (10, 1, [])
    assert found["scores"][1] == {"by": "openai/scripted", "parent": 1, "ancestor": 1, "wrong": 0}
    assert found["scores"][0]["parent"] < 1

    inverse = each(
        lambda item: {"kind": "parent", "target": "Tool" if parents[item["name"]] == "Plant" else "Plant", "reason": ""}
    )
    assert advised(inverse).evaluate_parents(schema, seed=1)["scores"][1]["wrong"] == 1
    with pytest.raises(UnavailableError):
        advised(lambda asked: Status(401)).evaluate_parents(schema, seed=2)
