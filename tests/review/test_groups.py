"""Similar items are grouped, paged and decided together."""

import pytest

from ontokeep import InputError
from tests.support import Keep, edge, made_up, node, things


def titles(keep, **options):
    return [(g["title"], g["edges"], [i["name"] for i in g["items"]]) for g in keep.review_groups(**options)["groups"]]


def test_groups_hold_one_offs_and_those_that_free_the_most_edges_come_first(queued):
    assert titles(queued)[:2] == [
        ("kinds of vessel", 2, ["CargoVessel", "FishingVessel"]),
        ("relations that say 'found'", 1, ["FOUNDED"]),
    ]
    assert sorted((g["kind"], g["size"]) for g in queued.review_groups()["groups"][2:]) == [("merge", 2), ("type", 1)]


LIKE = {
    "head noun": (node("A", "ReadingStatus"), node("B", "ownership_statuses"), True),
    "head before a preposition": (node("A", "PortOfCall"), node("B", "FishingPort"), True),
    "same modifier only": (node("A", "ReadingStatus"), node("B", "ReadingList"), False),
    "verb": (edge("Ida", "INVESTED_IN", "Norvik"), edge("Ida", "has invested with", "Norvik"), True),
    "same auxiliary only": (edge("Ida", "HAS_SHARES", "Norvik"), edge("Ida", "HAS_DESK", "Norvik"), False),
    "property of two owners": (
        node("Mars", "Planet", properties={"mass": 1}),
        node("Iron", "Element", properties={"atomicMass": 2}),
        True,
    ),
}


@pytest.mark.parametrize(("one", "other", "together"), LIKE.values(), ids=LIKE)
def test_what_is_alike(tmp_path, one, other, together):
    keep = Keep(tmp_path, governance={"review_things": 1})
    keep.feed(node("Ida", "Person"), node("Norvik", "Company"), one, other)
    assert [group["size"] for group in keep.review_groups()["groups"]] == ([2] if together else [1, 1])


def test_a_setting_keeps_one_offs_out(tmp_path):
    keep = Keep(tmp_path, governance={"review_things": 2})
    keep.feed(*things("Gadget", range(2)), node("Lomvi", "Vessel"))
    assert [item["name"] for item in keep.review_items()] == ["Gadget"]


def test_pages_add_up_to_the_whole_queue(keep):
    keep.feed(*(node(f"n{n}", made_up(n) + made_up(f"head{min(n % 10, 6)}")) for n in range(200)))
    whole = keep.review_groups()
    assert (whole["open_items"], [g["size"] for g in whole["groups"]]) == (200, [80, *[20] * 6])
    paged, offset = [], 0
    while offset is not None:
        page = keep.review_groups(limit=3, offset=offset)
        paged, offset = paged + page["groups"], page["next"]
    assert paged == whole["groups"]
    items = keep.review_items()
    assert (len({item["id"] for item in items}), keep.review_items(limit=70)) == (200, items[:70])

    last = whole["groups"][0]["items"][-1]
    (cut,) = keep.review_groups(of=last["id"], members=2)["groups"]
    assert (cut["size"], cut["items"]) == (80, [*whole["groups"][0]["items"][:2], last])


def test_a_group_is_decided_by_its_id_and_again_is_no_error(queued):
    group = queued.review_groups()["groups"][0]["id"]
    queued.accept(group, parent="Product")
    assert {queued.types()[name].parents for name in ("CargoVessel", "FishingVessel")} == {("Product",)}
    assert len(queued.facts()) == 2
    (warning,) = queued.accept(group).warnings
    assert f"decided r{group[1:]} in run 3: d" in warning
    with pytest.raises(InputError, match="never had g999"):
        queued.reject("g999")


def test_a_verdict_on_a_group_leaves_out_what_came_after_it_was_listed(local):
    group = local.review_groups()["groups"][0]["id"]
    local.feed(*things("PatrolVessel", [5, 6]))
    assert len(local.review_groups(of=group)["groups"][0]["items"]) == 3
    local.reject(group)
    assert [item["name"] for item in local.review_items() if "Vessel" in item["name"]] == ["PatrolVessel"]


@pytest.mark.parametrize("page", [{"limit": -1}, {"offset": -1}])
def test_a_page_cannot_be_negative(local, page):
    for read in (local.review_groups, local.quarantine, lambda **_: local.review_items(limit=-1)):
        with pytest.raises(InputError, match="cannot be negative"):
            read(**page)


def test_a_group_folds_into_one_of_its_members(local):
    with pytest.raises(InputError, match="CargoVessel"):
        local.accept(local.item("type", "CargoVessel"), alias="CargoVessel")
    local.accept(local.review_groups()["groups"][0]["id"], alias="cargo vessel")
    assert local.types()["CargoVessel"].aliases == ("FishingVessel",)
    assert local.type_counts()["CargoVessel"] == 3


def test_a_pair_of_types_stands_for_its_merges(keep):
    keep.feed(*things("Company", range(4), "a"), *things("Charity", range(4), "b"))
    found = keep.review_groups()
    assert (found["open_items"], titles(keep)) == (
        1,
        [("one name as both Charity and Company", 0, ["Charity and Company"])],
    )
    before = keep.groups()
    keep.undo_review(keep.accept(found["groups"][0]["id"]).run)
    assert keep.groups() == before
    assert keep.review_groups() == found
