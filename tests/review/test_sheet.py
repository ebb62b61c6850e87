"""The queue goes out as CSV, and comes back as a spreadsheet saves it."""

import csv
import re

import pytest

from ontokeep import InputError
from tests.support import node


def exported(keep):
    keep.export_review(keep.folder / "out.csv")
    with (keep.folder / "out.csv").open(encoding="utf-8-sig", newline="") as stream:
        return {row["question"]: row for row in csv.DictReader(stream)}


def saved(keep, rows, encoding="utf-8", **dialect):
    path, rows = keep.folder / "back.csv", list(rows)
    with path.open("w", encoding=encoding, newline="") as stream:
        writer = csv.DictWriter(stream, rows[0], **dialect)
        writer.writeheader()
        writer.writerows(rows)
    return path


SAVED_AS = {
    "plain": {"lineterminator": "\n"},
    "Excel in Europe": {"encoding": "utf-8-sig", "delimiter": ";", "lineterminator": "\r\n"},
    "tabs": {"delimiter": "\t", "quoting": csv.QUOTE_ALL},
}


@pytest.mark.parametrize("how", SAVED_AS.values(), ids=SAVED_AS)
def test_decisions_come_back_in_one_run(local, advise, how):
    advise(local, local.item("type", "Gadget"), "reject")
    rows = exported(local)
    assert rows["type Gadget"]["advice"] == "owl advises reject: it seems so"
    rows["type CargoVessel"] |= {"decision": "Accept ", "target": "Product", "reason": "båter; store,\nand ours"}
    rows["type FishingVessel"] |= {"decision": "alias", "target": "CargoVessel"}
    rows["type Gadget"] |= {"decision": "follow"}
    rows["relation FOUNDED"] |= {"decision": "skip"}
    path = saved(local, rows.values(), **how)
    assert local.import_review(path, dry_run=True).status == "dry-run"
    assert list(map(str, local.import_review(path).decisions)) == [
        "d2 reject type Gadget",
        "d3 promote type CargoVessel under Product",
        "d4 alias type FishingVessel as CargoVessel",
    ]
    assert local.explain("d3")[0]["reason"] == "båter; store,\nand ours"


def test_a_stale_row_is_passed_over_and_says_who_was_first(local):
    rows = exported(local)
    local.reject(rows["type CargoVessel"]["id"], reason="not ours")
    rows["type CargoVessel"]["decision"] = rows["type Gadget"]["decision"] = "yes"
    run = local.import_review(saved(local, rows.values()))
    (warning,) = run.warnings
    assert re.search(r"back.csv:2: passed over, since tester decided r\d in run 3: d2 reject .*\(not ours\)", warning)
    assert {"Gadget", "CargoVessel"} & local.types().keys() == {"Gadget"}


WRONG = {
    "word": ({"decision": "maybe"}, "'maybe' is no decision"),
    "target alone": ({"target": "Product"}, "a target needs a decision"),
    "alias of nothing": ({"decision": "alias"}, "an alias needs a target"),
    "unknown parent": ({"decision": "accept", "target": "Prodcut"}, "Did you mean 'Product'"),
    "rejected with a target": ({"decision": "reject", "target": "Product"}, "only an item that is accepted"),
    "inverse of a type": ({"decision": "inverse", "target": "KNOWS"}, "cannot take that option"),
    "id": ({"decision": "accept", "id": "12"}, "'12' is not the id"),
    "no such item": ({"decision": "accept", "id": "r999"}, "no review item r999"),
    "sorted alone": ({"decision": "accept", "question": "type Gadget"}, "asks about the type FishingVessel"),
}


@pytest.mark.parametrize(("cells", "message"), WRONG.values(), ids=WRONG)
def test_a_wrong_row_names_its_line_and_nothing_is_decided(local, cells, message):
    rows = exported(local)
    rows["type CargoVessel"]["decision"] = "accept"
    rows["type FishingVessel"] |= cells
    with pytest.raises(InputError, match=rf"back.csv:3: .*{message}"):
        local.import_review(saved(local, rows.values()))
    assert len(local.runs()) == 2


def test_a_wrong_file_is_refused_and_none_is_overwritten(local):
    row = exported(local)["type Gadget"]
    for attempt, message in (
        (lambda: local.export_review(local.folder / "out.csv"), "the file exists"),
        (lambda: local.import_review(local.folder / "out.csv"), "no row has a decision"),
        (lambda: local.import_review(local.file("a,b\n1,2\n", "other.csv")), "no sheet of review items"),
        (
            lambda: local.import_review(saved(local, [row | {"decision": "accept"}, row | {"decision": "reject"}])),
            r"back.csv:3: r\d has two different answers",
        ),
    ):
        with pytest.raises(InputError, match=message):
            attempt()


def test_no_cell_is_a_formula_wherever_a_spreadsheet_splits(local):
    local.feed(node("x;=1+1", "Doodad"), node("y; @SUM(A1)\r=2", "Doodad"))
    row = exported(local)["type Doodad"]
    assert "x;'=1+1 | y;' @SUM(A1) =2" in row["evidence"]
    assert [part for cell in row.values() for part in cell.split(";") if part.lstrip().startswith(tuple("=+-@"))] == []
