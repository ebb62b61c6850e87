"""A model judges the queue, and a person has the last word."""

import pytest

from ontokeep import InputError, UnavailableError
from tests.llm.conftest import each, verdict
from tests.llm_servers import Status
from tests.support import Keep, decision, edge, made_up, node, things

pytestmark = pytest.mark.slow

BAND = [*things("Area", [1, 2]), *things("Guild", [3, 4]), *things("Outfit", [5, 6])]
VERDICTS = {
    "Area": verdict("reject", reason="too vague"),
    "Guild": verdict("accept", "Organization"),
    "Outfit": verdict("alias", "Company"),
}
JUDGE = each(lambda item: VERDICTS[item["name"]])
DOUBT = [node("Ida Brandt", "Person", "a"), node("Olaf Brandt", "Person", "b"), node("Dr. Brandt", "Person", "c")]


def advice(keep):
    return {item["name"]: (item.get("advice") or {}).get("verdict") for item in keep.review_items()}


def test_advice_follows_an_ingestion_and_changes_nothing(advised, scripted):
    keep = advised(JUDGE)
    run = keep.feed(*BAND, *things("Fluke", [9]))
    assert (run.skeptic.run, run.skeptic.llm_calls, run.skeptic.changes.items_advised) == (run.run + 1, 1, 3)
    assert advice(keep) == {"Area": "reject", "Guild": "accept", "Outfit": "alias"}
    assert len(keep.waiting()) == 7
    assert keep.feed(*BAND).skeptic is None
    assert len(scripted.asked) == 1


def test_a_wordy_reason_is_cut(advised):
    keep = advised(each(lambda item: verdict("reject", reason="no " * 500)))
    assert keep.feed(*things("Area", [1, 2])).skeptic.llm_calls == 1
    assert len(keep.review_items()[0]["advice"]["reason"]) == 300


def test_advice_lasts_until_the_evidence_changes(advised, scripted):
    keep = advised(JUDGE)
    keep.feed(*BAND)
    keep.feed(*things("Area", [7]))
    assert [item["name"] for item in scripted.asked[-1].data["items"].values()] == ["Area"]


def test_action_decides_as_the_model_and_needs_no_new_call(advised):
    advised(JUDGE).feed(*BAND)
    keep = advised(None, skeptic="action")
    run = keep.skeptic()
    assert (run.llm_calls, keep.review_items(), len(keep.waiting())) == (0, [], 2)
    assert keep.types()["Guild"].parents == ("Organization",)
    assert keep.types()["Company"].aliases == ("Outfit",)
    explained = str(keep.explain(decision(run, "reject")))
    assert all(part in explained for part in ("'by': 'model'", "openai/scripted", "too vague"))


@pytest.mark.parametrize("kind", ["reject", "promote", "alias"])
def test_what_a_person_takes_back_is_not_done_again(advised, kind):
    keep = advised(JUDGE, skeptic="action")
    keep.undo(decision(keep.feed(*BAND).skeptic, kind))
    before = list(keep.export()), [item["id"] for item in keep.review_items()]
    assert keep.skeptic().decisions == []
    assert (list(keep.export()), [item["id"] for item in keep.review_items()]) == before


def test_a_person_who_decides_while_the_model_is_judging_wins(advised, tmp_path):
    def slowly(asked):
        person = Keep(tmp_path, ontology=None)
        person.accept(person.item("type", "Area"))
        person.reject(person.item("type", "Guild"))
        return JUDGE(asked)

    keep = advised(slowly, skeptic="action")
    assert [(d.kind, d.subject) for d in keep.feed(*BAND).skeptic.decisions] == [("alias", "type Outfit as Company")]
    assert ("Area" in keep.types(), "Guild" in keep.types()) == (True, False)


@pytest.mark.parametrize("mode", ["action", "advice"])
@pytest.mark.parametrize("said", ["alias", "inverse"])
def test_a_phrase_is_judged_once_for_all_its_edges_and_keeps_its_direction(advised, scripted, mode, said):
    staff = sorted(made_up(n) for n in range(3))
    ends = [(name, "Norvik") if said == "alias" else ("Norvik", name) for name in staff]
    keep = advised(each(lambda item: verdict(said, "WORKS_AT")), skeptic=mode)
    edges = [edge(tail, "shares a payroll with", head) for tail, head in ends]
    keep.feed(node("Norvik", "Company"), *(node(name, "Person") for name in staff), *edges)
    assert [len(asked.data["items"]) for asked in scripted.asked] == [1]
    if mode == "advice":
        assert keep.facts() == []
        keep.decide([{"items": [keep.item("relation")], "verdict": "follow"}])
    assert sorted(fact[:3] for fact in keep.facts()) == [(name, "WORKS_AT", "Norvik") for name in staff]


@pytest.mark.parametrize(
    "said", [verdict("accept", "Nowhere"), verdict("alias", "Thing"), verdict("alias", ""), verdict("inverse", "City")]
)
def test_a_verdict_that_the_validator_refuses_leaves_the_item_open(advised, said):
    keep = advised(each(lambda item: said), skeptic="action")
    keep.feed(*things("Guild", [1, 2]))
    (item,) = keep.review_items()
    assert item["advice"]["verdict"] == "unsure"
    assert "refused" in item["advice"]["reason"]
    with pytest.raises(InputError, match="no advice to follow"):
        keep.decide([{"items": [item["id"]], "verdict": "follow"}])


def test_what_only_a_person_may_decide_gets_advice(advised):
    ends = [node(made_up(n), "City") for n in range(2)] + [node("Norvik", "Company")]
    edges = [edge(made_up(n), "WORKS_AT", "Norvik") for n in range(2)]
    keep = advised(each(lambda item: verdict("accept")), skeptic="action")
    assert keep.feed(*ends, *edges).skeptic.decisions == []
    keep = advised(each(lambda item: verdict("accept")), {"require_approval": True}, skeptic="action")
    assert keep.feed(*things("Guild", [1, 2])).skeptic.decisions == []
    assert list(advice(keep).values()) == ["accept", "accept"]


def test_merges_are_advice_unless_their_own_setting_says_so(advised):
    yes = each(lambda item: verdict("accept"))
    keep = advised(yes, skeptic="action")
    keep.feed(*DOUBT)
    assert (len(keep.groups()), set(advice(keep).values())) == (3, {"accept"})

    run = advised(yes, merges="action").skeptic()
    assert sorted(map(len, keep.groups())) == [1, 2], "a short name bridges no two people"
    keep.undo(decision(run, "merge"))
    apart = set(str(keep.explain(decision(run, "merge"))).split("'"))
    advised(yes, merges="action").skeptic()
    assert not any(len(group) > 1 and set(group) <= apart for group in keep.groups())


def test_conflicting_types_block_a_models_merge(advised):
    keep = advised(each(lambda item: verdict("accept")), merges="action")
    keep.feed(node("Norvik", "Company", "a"), node("Norvik", "Charity", "b"))
    assert (len(keep.groups()), list(advice(keep).values())) == (2, ["accept"])


def test_a_pair_of_types_is_judged_once(advised):
    keep = advised(each(lambda item: verdict("accept")), merges="action")
    keep.feed(*things("Company", range(3), "a"), *things("Charity", range(3), "b"))
    assert (advice(keep), len(keep.groups())) == ({"Charity and Company": "accept"}, 6)


def test_a_model_that_fails_leaves_the_items_for_the_next_run(advised, scripted):
    keep = advised(lambda asked: Status(503))
    run = keep.feed(*BAND)
    assert (run.status, run.skeptic, set(advice(keep).values())) == ("published", None, {None})
    assert run.warnings[0].startswith("the queue waits for the skeptic")
    with pytest.raises(UnavailableError):
        keep.skeptic()

    run = advised(JUDGE, items_per_call=2, most_calls=1).skeptic()
    assert (run.changes.items_advised, keep.skeptic().changes.items_advised) == (2, 1)


def test_an_answer_about_an_item_that_was_not_asked_is_refused(advised):
    keep = advised(lambda asked: JUDGE(asked) | {"r999": verdict("reject")}, skeptic="action")
    assert keep.feed(*BAND).skeptic is None
    assert len(keep.review_items()) == 3


def test_the_skeptic_needs_a_model(tmp_path):
    with pytest.raises(InputError, match="none is configured"):
        Keep(tmp_path).skeptic()
