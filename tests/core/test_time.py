"""Valid time and transaction time."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ontokeep import InputError
from ontokeep.model.claims import Claim
from ontokeep.timeline import derive_facts, holds_at, supporting_claims
from tests.support import decision, edge, node

NODES = [
    *(node(n, "Person") for n in ("Ida", "Per", "Eva")),
    node("Norvik", "Company"),
    node("P1", "Project"),
    node("P2", "Project"),
]


def claims(*said):
    return [Claim(at + 1, 0, 1, other, "R", "", start, end) for at, (other, start, end) in enumerate(said)]


def windows(given_claims, **options):
    found = derive_facts(given_claims, **{"single_valued": True, **options})
    return sorted(((f.object, f.valid_from, f.valid_to, f.disputed) for f in found), key=str)


WINDOWS = {
    "a later value closes": (
        [(2, "2020", None), (3, "2021-06", None)],
        [(2, "2020", "2021-06", False), (3, "2021-06", None, False)],
    ),
    "a stated end beats a derived one": (
        [(2, "2020", "2023"), (3, "2021", None)],
        [(2, "2020", "2023", True), (3, "2021", None, True)],
    ),
    "an undated fact closes nothing": (
        [(2, "2020", None), (3, None, None)],
        [(2, "2020", None, True), (3, None, None, True)],
    ),
    "equal dates are disputed": (
        [(2, "2020", None), (3, "2020-01", None)],
        [(2, "2020", None, True), (3, "2020-01", None, True)],
    ),
    "a restatement adds no window": (
        [(2, "2020", None), (2, "2021", None), (3, "2022", None)],
        [(2, "2020", "2022", False), (3, "2022", None, False)],
    ),
    "a return opens a new window": (
        [(2, "2020", None), (3, "2021", None), (2, "2022", None)],
        [(2, "2020", "2021", False), (2, "2022", None, False), (3, "2021", "2022", False)],
    ),
    "an undated claim supports a dated one": ([(2, "2020", None), (2, None, None)], [(2, "2020", None, False)]),
    "an end can come alone": ([(2, "2020", None), (2, None, "2023")], [(2, "2020", "2023", False)]),
    "an end that comes alone does not end a later return": (
        [(2, "2010", None), (2, None, "2015"), (2, "2020", None)],
        [(2, "2010", "2015", False), (2, "2020", None, False)],
    ),
}


@pytest.mark.parametrize(("said", "expected"), WINDOWS.values(), ids=WINDOWS)
def test_windows_of_a_single_valued_relation(said, expected):
    assert windows(claims(*said)) == expected


moments = st.sampled_from([None, "2019", "2020", "2020-01", "2020-06", "2021-03-04", "2022"])
statements = st.tuples(st.integers(2, 4), moments, moments).filter(lambda s: not (s[1] and s[2]) or s[1] <= s[2])


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(statements, min_size=1, max_size=6), st.randoms(use_true_random=False), st.booleans())
def test_windows_ignore_the_order_of_arrival_and_every_claim_supports_one(said, random, single_valued):
    shuffled = random.sample(said, len(said))
    assert windows(claims(*said), single_valued=single_valued) == windows(
        claims(*shuffled), single_valued=single_valued
    )
    facts = derive_facts(claims(*said), single_valued=single_valued)
    for number, fact in enumerate(facts):
        fact.id = number
    support = supporting_claims(facts, claims(*said))
    assert (len(support), sum(map(len, support.values()))) == (len(facts), len(said))


@pytest.mark.parametrize(
    ("moment", "holds"), [("2019-12-31", False), ("2020", True), ("2020-12-31", True), ("2021", False)]
)
def test_a_window_that_ends_where_it_starts_lasts_through_that_period(moment, holds):
    (fact,) = derive_facts(claims((2, "2020", "2020")), single_valued=False)
    assert holds_at(fact, moment) is holds


def test_many_valued_relations_close_nothing(keep):
    said = [
        ("WORKS_AT", "Norvik", "2020"),
        ("ADVISES", "Norvik", "2021"),
        ("KNOWS", "Per", "2020"),
        ("KNOWS", "Eva", "2022"),
    ]
    keep.feed(*NODES, *(edge("Ida", relation, other, valid_from=since) for relation, other, since in said))
    assert [fact[4] for fact in keep.facts()] == [None] * 4


def test_both_time_axes_can_be_asked(keep):
    keep.feed(*NODES, edge("Ida", "ASSIGNED_TO", "P1", valid_from="2024-01"))
    keep.feed(edge("Ida", "ASSIGNED_TO", "P2", "memo", valid_from="2024-06", confidence=0.8))

    def assigned(**when):
        return [fact["to_name"] for fact in keep.entity("Ida", **when)["facts"]]

    assert [assigned(at=at) for at in ("2023", "2024-05-31", "2024-06")] == [[], ["P1"], ["P2"]]
    assert assigned(at="2024-06", known_at="run:2") == ["P1"]
    assert assigned(at="2024-06", known_at="2999") == ["P2"]
    first, second = keep.entity("Ida")["facts"]
    assert (second["sources"], second["confidence"]) == (["memo"], 0.8)
    story = keep.explain(first["id"])[0]
    assert [(version["run"], version["reason"]) for version in story["history"]] == [
        (2, "asserted"),
        (3, "ended by a later fact"),
    ]
    assert story["closed_by"]["source"] == "memo"


def test_a_time_before_the_store_knew_anything_is_never_answered_with_the_present(keep):
    keep.feed(*NODES)
    with pytest.raises(InputError, match="the store knew nothing at 2001"):
        keep.show("Ida", known_at="2001")
    with pytest.raises(InputError, match="knew no entity 'Ida' after run 1"):
        keep.show("Ida", known_at=1)


def test_instants_compare_across_zones(keep):
    keep.feed(*NODES, edge("Ida", "WORKS_AT", "Norvik", valid_from="2025-03-01T00:30+02:00"))
    assert [len(keep.entity("Ida", at=at)["facts"]) for at in ("2025-02-28T22:00Z", "2025-02-28T23:00Z")] == [0, 1]


def test_a_new_partner_of_either_side_closes_a_symmetric_fact(keep):
    keep.feed(*NODES, edge("Per", "MARRIED_TO", "Ida", valid_from="2000"))
    keep.feed(edge("Eva", "MARRIED_TO", "Per", valid_from="2010"))
    assert keep.facts() == [("Ida", "MARRIED_TO", "Per", "2000", "2010"), ("Per", "MARRIED_TO", "Eva", "2010", None)]


def test_retracting_a_fact_reopens_the_one_that_it_closed(keep):
    keep.feed(
        *NODES,
        edge("Ida", "ASSIGNED_TO", "P1", valid_from="2020"),
        edge("Ida", "ASSIGNED_TO", "P2", "memo", valid_from="2021"),
    )
    keep.retract(source="memo")
    assert keep.facts() == [("Ida", "ASSIGNED_TO", "P1", "2020", None)]


def test_a_closed_window_can_be_undone_and_that_survives_a_rollback(keep):
    run = keep.feed(
        *NODES, edge("Ida", "ASSIGNED_TO", "P1", valid_from="2020"), edge("Ida", "ASSIGNED_TO", "P2", valid_from="2021")
    )
    reopening = decision(keep.undo(keep.rows("fact")[0]["id"]))
    keep.rollback(run.run)
    assert [(fact["valid_to"], fact["disputed"]) for fact in keep.rows("fact")] == [(None, True), (None, True)]
    keep.undo(reopening)
    assert keep.rows("fact")[0]["valid_to"] == "2021"


def test_a_window_that_ends_before_it_starts_waits(keep):
    keep.feed(*NODES, edge("Ida", "WORKS_AT", "Norvik", valid_from="2021", valid_to="2020"))
    assert keep.waiting() == [("bad-window", "edge")]
