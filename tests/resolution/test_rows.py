"""Rows of tables, master sources, and namesakes with other values."""

from itertools import permutations

import pytest


def row(world, name, number="", source="customers.csv", master=False, **values):
    return world.mention(name, source=source, anonymous=True, row=number, master=master, properties=values or None)


ROWS = {
    "own ids, other cities": ({"number": "1", "city": "Leeds"}, {"number": "2", "city": "Denver"}, False),
    "own codes": ({"code": "C1", "city": "Leeds"}, {"code": "C2", "city": "Leeds"}, False),
    "own ids, equal values": ({"number": "1", "city": "Leeds"}, {"number": "2", "city": "Leeds"}, True),
    "no ids": ({"city": "Leeds"}, {"city": "Denver"}, True),
    "two tables": ({"number": "1", "city": "Leeds"}, {"number": "2", "city": "Denver", "source": "other.csv"}, True),
    "only a program's values differ": (
        {"number": "1", "degree": 4, "made": "2025-01-01T10:00:00", "uuid": "0b1f6c1e-52f0-4a51-9f0e-0d6f1a2b3c4d"},
        {"number": "2", "degree": 9, "made": "2025-01-02T11:00:00", "uuid": "7a2e9d3b-11aa-4c22-8b33-9e8d7c6b5a4f"},
        True,
    ),
    "one key": (
        {"number": "1", "vat_number": 7, "city": "Leeds"},
        {"number": "2", "vat_number": 7, "city": "Hull"},
        True,
    ),
    "a master, nothing but names": ({"master": True}, {"master": True}, False),
    "two masters": ({"master": True}, {"master": True, "source": "other.csv"}, True),
}


@pytest.mark.parametrize("batches", [1, 2])
@pytest.mark.parametrize(("one", "other", "merges"), ROWS.values(), ids=ROWS)
def test_rows_of_one_name(world, one, other, merges, batches):
    rows = [row(world, "Norvik Ltd", **one), row(world, "Norvik Ltd", **other)]
    for batch in [rows] if batches == 1 else zip(rows):
        world.ingest(*batch)
    assert world.together(*rows) is merges


def test_nobody_is_asked_about_two_rows_of_a_master(world):
    world.ingest(row(world, "Norvik Ltd", master=True), row(world, "Norvik AS", master=True))
    assert world.verdict() == "apart"


TOLD_APART = {
    "keys": ({"vat_number": 1}, {"vat_number": 2}),
    "ids": ({"number": "1", "city": "Leeds"}, {"number": "2", "city": "Denver"}),
    "codes": ({"code": "C1"}, {"code": "C2"}),
    "a master": ({"master": True}, {"master": True}),
}


@pytest.mark.parametrize("order", ["together", "rows first", "mention first"])
@pytest.mark.parametrize("values", TOLD_APART.values(), ids=TOLD_APART)
def test_a_mention_that_fits_two_rows_is_a_question(world, values, order):
    rows, mention = [row(world, "Norvik Ltd", **own) for own in values], [world.mention("Norvik Ltd")]
    for batch in {"together": [rows + mention], "rows first": [rows, mention], "mention first": [mention, rows]}[order]:
        world.ingest(*batch)
    assert len(world.groups()) == 3
    assert sum(mention[0].id in (doubt.match.left, doubt.match.right) for doubt in world.last.doubts) == 2


BRANCHES = {"town": "Leeds", "status": "open"}, {"town": "York", "status": "closed"}
MEANT = {
    "its town": (BRANCHES, {"town": "LEEDS"}, 0),
    "its town, and a value that changes": (BRANCHES, {"town": "York", "status": "open"}, 1),
    "a column with a longer name": (({"billing_city": "Leeds"}, {"billing_city": "York"}), {"Billing City": "York"}, 1),
    "a value that changes": (BRANCHES, {"status": "open"}, None),
    "a third town": (BRANCHES, {"town": "Hull"}, None),
    "part of its town": (BRANCHES, {"town": "New York"}, None),
    "a row with no town": (({"town": "Leeds"}, {"status": "open"}), {"town": "Leeds"}, None),
    "two rows in its town": ((*BRANCHES, {"town": "Leeds"}), {"town": "Leeds"}, None),
    "one's town and the other's country": (
        ({"town": "Perth", "country": "Australia"}, {"town": "York", "country": "England"}),
        {"town": "Perth", "country": "England"},
        None,
    ),
}


@pytest.mark.parametrize("order", ["together", "rows first", "mention first"])
@pytest.mark.parametrize(("listed", "given", "meant"), MEANT.values(), ids=MEANT)
def test_a_place_tells_which_row_of_a_master_is_meant(world, listed, given, meant, order):
    rows = [row(world, "Norvik Ltd", master=True, **own) for own in listed]
    mention = [world.mention("Norvik", properties=given)]
    for batch in {"together": [rows + mention], "rows first": [rows, mention], "mention first": [mention, rows]}[order]:
        world.ingest(*batch)
    assert [at for at, one in enumerate(rows) if world.together(one, *mention)] == ([] if meant is None else [meant])
    assert bool(world.last.doubts) is (meant is None)


@pytest.mark.parametrize("order", [*permutations(range(3)), None], ids=str)
def test_a_linked_mention_leads_no_other_to_its_row(world, order):
    rows = [row(world, "Norvik Ltd", master=True, **own) for own in BRANCHES]
    mentions = [world.mention("Norvik Ltd", properties=own) for own in ({"town": "Leeds"}, {"town": "York"}, None)]
    for batch in [rows, *([mentions[at]] for at in order)] if order else [rows + mentions]:
        world.ingest(*batch)
    linked = [[world.together(one, mention) for one in rows] for mention in mentions]
    assert linked == [[True, False], [False, True], [False, False]]


@pytest.mark.parametrize("town", [None, "Hull"])
def test_another_spelling_that_fits_two_rows_joins_neither(world, town):
    rows = [row(world, "Sjöberg Bygg AB", master=True, **own) for own in BRANCHES]
    world.ingest(*rows)
    spelt = world.mention("Sjoeberg Bygg", properties={"town": town})
    world.ingest(spelt, linked := world.mention("Sjöberg Bygg", properties={"town": "York"}))
    assert [[world.together(one, mention) for one in rows] for mention in (spelt, linked)] == [
        [False, False],
        [False, True],
    ]
    assert any(spelt.id in (doubt.match.left, doubt.match.right) for doubt in world.last.doubts)


def test_a_mention_joins_the_one_row_that_it_fits(world):
    world.ingest(row(world, "Norvik Ltd", master=True), row(world, "Vestbo AS", master=True))
    world.ingest(world.mention("NORVIK"))
    assert world.groups() == [["NORVIK", "Norvik Ltd"], ["Vestbo AS"]]


NAMESAKES = {
    "country and website": (
        {"country": "Kenya", "website": "a.example"},
        {"country": "Peru", "website": "b.example"},
        2,
    ),
    "a birth date": ({"born": "1950-01-02"}, {"born": "1981-07-09"}, 2),
    "one country in two languages": ({"country": "Norway", "city": "Oslo"}, {"country": "Norwegen", "city": "Moss"}, 1),
    "values that change": ({"chair": "Ida", "status": "open"}, {"chair": "Olaf", "status": "closed"}, 1),
    "one value": ({"website": "a.example"}, {"website": "b.test"}, 1),
}


@pytest.mark.parametrize(("ones", "others", "entities"), NAMESAKES.values(), ids=NAMESAKES)
def test_values_that_clash_part_namesakes(world, ones, others, entities):
    world.ingest(*(world.mention("Norvik Savings Bank", properties=values) for values in (ones, others)))
    assert len(world.groups()) == entities
