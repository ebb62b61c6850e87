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
        more = chance.choice([{}] * 20 + [{"properties": {"born": str(chance.randrange(1980, 1983))}}])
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
    return records + chance.sample(records, size // 4)


def stored(folder, name, seed, workers):
    chance = random.Random(seed)
    keep = Keep(folder, folder / name, ONTOLOGY if seed % 3 else None)
    runner = Runner(keep._store, keep.settings, workers=workers)
    for records in (first := batch(chance, 120), batch(chance, 40) + first[:30]):
        assert jobs.ingest(runner, [keep.batch(records)]).status == "published"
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
    spread = "read_files", "name_ends", "find_short_forms", "screen_pairs", "judge_records", "date_claims"
    assert min(workers.calls[name] for name in (*spread, "resolve_partition", "lone_entities")) > 1, workers.calls


def test_packing_gives_the_columns_that_a_single_record_gets(tmp_path):
    keep = Keep(tmp_path)
    keep.feed(*batch(random.Random(1), 20), node("Åsa", "Person", "källa"))
    with keep._store.read() as view, sqlite3.connect(tmp_path / "store/graph.db") as database:
        records = view.records.every()
        expected = [(slot_of(one.body), view.records.derived["id_key"](one)) for one in records]
        assert database.execute("SELECT slot, id_key FROM record ORDER BY id").fetchall() == expected
