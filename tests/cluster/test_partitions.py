"""However a run is divided, and wherever its parts are worked on, it stores the same rows."""

import random
import sqlite3
from collections import Counter

import pytest

from ontokeep.engine import jobs
from ontokeep.engine.run import Runner
from ontokeep.model.records import slot_of
from ontokeep.partitions import parts
from ontokeep.readers import pieces
from tests.cluster.test_pieces import Copying
from tests.support import ONTOLOGY, Keep, edge, node, things

WITH_A_KEY = ONTOLOGY | {"types": [*ONTOLOGY["types"], {"name": "Shop", "properties": [{"name": "vat", "key": True}]}]}
TABLES = "record", "mention", "entity", "redirect", "claim", "fact", "waiting", "decision", "item", "block"


def batch(chance, size):
    """Few syllables make many names that are nearly alike. Some documents are broken up, and some name no source."""

    def word():
        return "".join(chance.choice("bdklm") + chance.choice("aeio") for _ in range(3)).title()

    given, trades = [word() for _ in range(8)], ("Bank", "Labs", "Foods")
    people = [f"{chance.choice(given)} {word()}" for _ in range(size // 2)]
    firms = [f"{word()} {chance.choice(trades)}" for _ in range(size // 3)]
    records = []
    for number in range(size):
        source = chance.choice([f"doc-{number}", f"doc-{number}", f"doc-{number // 9}", ""])
        who, other, firm = chance.choice(people), chance.choice(people), chance.choice(firms)
        firm = chance.choice([firm, firm, firm.upper(), f"{firm} Inc.", f"The {firm}", firm.split()[0]])
        more = chance.choice([{}] * 4 + [{"properties": {"born": str(chance.randrange(1980, 1983))}}])
        more = chance.choice([more] * 20 + [{"context": f"{who} is a clerk at {firm}."}])
        since = chance.choice([{}, {"valid_from": str(chance.randrange(2000, 2004))}])
        records += [
            node(who, chance.choice(["Person"] * 6 + ["Actor", None, ["Actor", "Director"]]), source, **more),
            node(chance.choice([other, who.split()[1], f"{who[0]}. {who.split()[1]}"]), "Person", source, id="p"),
            node(firm, chance.choice(["Company"] * 5 + ["Organization", "Startup", "City"]), source, id="f"),
            edge(who, chance.choice(["WORKS_AT", "works at", "FUNDS"]), "f", source, **since),
            edge(who, chance.choice(["KNOWS", "MARRIED_TO"]), chance.choice(["p", "p", other]), source, **since),
            edge("f", "OWNED_BY", "p", source, **since),
        ]
    for number in range(size):  # names that meet no other
        records += things(chance.choice(["Product"] * 9 + ["Project"]), [chance.randrange(100)], f"list-{number}")
    for number in range(size // 3):  # a table with codes, and a key that two rows may share
        vat = chance.choice([f"NO{chance.randrange(size)}"] * 5 + ["withheld", ""])
        values = {"ref": f"a{number}", "town": chance.choice(given), "vat": vat}
        records.append(node(chance.choice(firms), "Shop", f"shops-{size}.csv", properties=values))
    return records + chance.sample(records, size // 4)


def stored(folder, name, seed, workers):
    chance = random.Random(seed)
    keep = Keep(folder, folder / name, WITH_A_KEY if seed % 3 else None)
    runner = Runner(keep._store, keep.settings, workers=workers)
    for records in (first := batch(chance, 120), batch(chance, 40) + first[:30]):
        assert jobs.ingest(runner, [keep.batch(records)], master=seed == 5 and records is first).status == "published"
    with sqlite3.connect(folder / name / "graph.db") as database:
        return {table: database.execute(f"SELECT * FROM {table}").fetchall() for table in TABLES}


class Counting(Copying):
    def __init__(self):
        super().__init__()
        self.calls = Counter()

    def map(self, function, shared, pieces, once=False):
        for result in super().map(function, shared, pieces):
            self.calls[function.__name__] += 1
            yield result


@pytest.mark.parametrize("seed", range(6))
def test_the_partitions_change_no_row(tmp_path, monkeypatch, seed):
    whole = stored(tmp_path, "whole", seed, Copying())
    monkeypatch.setattr(parts, "ROWS", random.Random(seed).randrange(8, 40))
    monkeypatch.setattr(parts, "_MOST_BYTES_HELD", 2000)
    monkeypatch.setattr(pieces, "_PIECE_BYTES", 9000)
    divided = stored(tmp_path, "divided", seed, workers := Counting())
    for table in TABLES:
        assert divided[table] == whole[table], table
    assert all(whole[table] for table in TABLES if table != "redirect")
    spread = (
        "read_files",
        "name_ends",
        "find_short_forms",
        "screen_pairs",
        "count_properties",
        "judge_records",
        "date_claims",
    )
    assert min(workers.calls[name] for name in (*spread, "resolve_partition", "lone_entities")) > 0, workers.calls


def test_a_source_is_a_table_in_every_partition(tmp_path, monkeypatch):
    """The stored listing is of a table, though none of that table's new rows is resolved beside it."""
    found = []
    for rows in (40_000, 200):
        monkeypatch.setattr(parts, "ROWS", rows)
        keep = Keep(tmp_path, tmp_path / str(rows))
        keep.feed(node("Norvik cordless drill driver kit", "Product", "shop-a"))
        listed = *things("Product", range(401), "shop-a"), *things("Product", range(1000, 1401), "shop-b")
        keep.feed(*listed, node("Norvik cordless drill kit", "Product", "shop-b"))
        found.append(keep.groups())
    assert found[0] == found[1]
    assert ["Norvik cordless drill driver kit", "Norvik cordless drill kit"] in found[0]


@pytest.mark.parametrize("rows", [2, 40_000])
def test_a_renumbered_node_succeeds_the_namesake_of_its_type(tmp_path, monkeypatch, rows):
    monkeypatch.setattr(parts, "ROWS", rows)
    keep = Keep(tmp_path)
    keep.feed(node("Mercury", "Planet", id="1"), node("Mercury", "Element", id="2"), node("Acme", "Company", id="3"))
    keep.feed(
        node("Ida Brandt", "Person", id="2"), node("Ola Nord", "Person", id="1"), node("Mercury", "Planet", id="3")
    )
    assert keep.entity("Mercury")["id"] == "e1"


def test_packing_gives_the_columns_that_a_single_record_gets(tmp_path):
    keep = Keep(tmp_path)
    keep.feed(*batch(random.Random(1), 20), node("Åsa", "Person", "källa"))
    with keep._store.read() as view, sqlite3.connect(tmp_path / "store/graph.db") as database:
        records = view.records.every()
        expected = [(slot_of(one.body), view.records.derived["id_key"](one)) for one in records]
        assert database.execute("SELECT slot, id_key FROM record ORDER BY id").fetchall() == expected
