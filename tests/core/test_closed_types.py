"""Review links a mention that a closed type keeps out to the row that it means."""

import pytest

from tests.core import test_master_data
from tests.core.test_undo import state
from tests.support import edge, everything_in, node

close, keep, table = test_master_data.close, test_master_data.keep, test_master_data.table
ROWS = "Norvik Ltd,C1,open", "Norvik Ltd,C2,open"


@pytest.fixture(autouse=True)
def waiting(keep, table):
    close(keep, "Customer")
    table(*ROWS, master=True)
    keep.feed(
        *(node("Norvik", "Customer", "news"), node("NORVIK", "Customer", "blog"), node("Vestbo", "Customer", "blog")),
        *(node("Ida", "Person", "news"), edge("Ida", "BUYS_FOR", "Norvik", "news")),
    )


def links(keep):
    return {item["entity"]: item["id"] for item in keep.review_items() if item["kind"] == "link"}


def sources(keep, entity):
    return sorted(mention["source"] for mention in keep.entity(entity)["mentions"])


def test_each_row_that_a_name_may_be_is_one_question(keep):
    assert [(item["kind"], item["name"], item["entity"], item["row"]) for item in keep.review_items()] == [
        ("link", "Norvik = Norvik Ltd", "e1", "number: C1, status: open"),
        ("link", "Norvik = Norvik Ltd", "e2", "number: C2, status: open"),
    ]


def test_accepting_links_the_mentions_and_lets_their_edges_in(keep, table):
    keep.accept(links(keep)["e2"])
    for _ in range(2):
        assert (links(keep), keep.waiting()) == ({}, [("closed-type", "node")])
        assert (sources(keep, "e2"), [fact["to"] for fact in keep.rows("fact")]) == (
            ["blog", "customers.csv", "news"],
            ["e2"],
        )
        table(ROWS[0], "Fjordline AS,C2,closed", master=True)


@pytest.mark.parametrize("verdict", ["accept", "reject"])
def test_an_answer_can_be_undone(keep, verdict):
    before = state(keep)
    run = getattr(keep, verdict)(links(keep)["e2"])
    assert "e2" not in links(keep)
    keep.undo_review(run.run)
    assert state(keep) == before


def test_a_later_mention_follows_the_answer_and_its_undo(keep):
    run = keep.accept(links(keep)["e2"])
    keep.feed(node("Norvik", "Customer", "mail"))
    assert "mail" in sources(keep, "e2")
    keep.undo(run.decisions[0].id)
    assert (sources(keep, "e2"), list(links(keep))) == (["customers.csv"], ["e1", "e2"])


def test_a_rejected_row_is_never_joined(keep, table):
    keep.reject(*links(keep).values())
    table(*ROWS, "Vestbo,C3,open", master=True)
    assert (links(keep), sources(keep, "e1"), sources(keep, "e2")) == ({}, ["customers.csv"], ["customers.csv"])


def test_one_mention_is_not_linked_to_two_rows(keep):
    before = state(keep)
    assert "Accept only one" in keep.accept(*links(keep).values()).warnings[0]
    assert state(keep) == before


def test_an_answer_outlasts_a_rollback(keep):
    run = keep.accept(links(keep)["e2"])
    keep.rollback(run.run - 1)
    assert sources(keep, "e2") == ["blog", "customers.csv", "news"]


@pytest.mark.parametrize("answered", [False, True])
def test_the_questions_go_with_their_records(keep, answered):
    if answered:
        keep.accept(links(keep)["e2"])
    keep.erase(source="blog")
    keep.retract(source="news")
    assert (links(keep), "NORVIK" in everything_in(keep)) == ({}, False)
    assert keep.explain("e2")
