"""On a full disk a command leaves the whole file or none, and names the place that is full."""

import pytest

from tests.faults.conftest import ending
from tests.support import Keep, made_up, node, things

pytestmark = pytest.mark.slow

ROOM = 1 << 16
"""Enough for the index of SQLite's log, which a reader writes."""
COMMANDS = {
    "review export out.csv": "out.csv",
    "export -o out.jsonl": "out.jsonl",
    "export -o out.rdf": "out.rdf",
    "export --to neo4j-csv -o out": "out",
}


@pytest.fixture
def keep(tmp_path):
    keep = Keep(tmp_path, governance={"review_things": 1})
    unknown = [node(made_up(f"name{n}"), made_up(n)) for n in range(900)]
    keep.feed(*things("Person", range(1500), context="A long description. " * 10), *unknown)
    return keep


def files_in(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file() and "store" not in file.parts}


def test_each_command_leaves_what_was_there(keep, tmp_path, start):
    (tmp_path / "out").mkdir()
    for name in ("out.jsonl", "out/nodes.csv"):
        keep.file("yesterday's", name)
    keep.file({"types": [made_up(n) for n in range(3000)]}, "large.json")
    before = files_in(tmp_path)
    for command, name in COMMANDS.items():
        assert ending(start(*command.split(), FSIZE=ROOM)) == (3, [f"error: {name}: File too large."]), command
    status, lines = ending(start("large.json", "-o", "out.ttl", program="schema_convert", FSIZE=ROOM))
    assert (status, lines[-1]) == (3, "error: out.ttl: File too large.")
    assert files_in(tmp_path) == before


def test_a_copy_blames_its_target_and_can_be_made_again(keep, tmp_path, start):
    keep.feed(*things("Person", range(2000, 5000), context="A long description. " * 10))
    status, (line,) = ending(start("store", "copy", "backup", FSIZE=1 << 19))
    assert (status, line.startswith("error: backup: the store cannot be written")) == (3, True)
    assert ending(start("store", "copy", "backup"))[0] == 0


def test_a_replaced_file_stays_private(tmp_path):
    keep = Keep(tmp_path)
    (private := keep.file("", "out.jsonl")).chmod(0o600)
    keep.export_to("jsonl", private)
    assert private.stat().st_mode & 0o777 == 0o600
