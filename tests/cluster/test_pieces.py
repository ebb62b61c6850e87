"""However the work is cut up, and though every piece is copied, the result is the same."""

import json
import pickle
import random
import sys

import pytest

from ontokeep import InputError, Settings, readers
from ontokeep.readers import pieces
from tests.support import Keep, edge, node

ENTITY = json.dumps({"kind": "entity", "id": "e1", "types": [], "mentions": []}).encode()
ODD_LINES = [b"", b"not json", b'{"kind": "node"}', b"\xff\xfe", b'\xef\xbb\xbf{"kind": "node", "name": "Bom"}', ENTITY]


class Copying:
    def __init__(self):
        self.pieces = 0

    def map(self, function, shared, pieces, once=False):
        for piece in pieces:
            self.pieces += 1
            yield pickle.loads(pickle.dumps(function(*pickle.loads(pickle.dumps((shared, piece))))))


def outcome(path, workers, **options):
    try:
        return readers.read_packed([path], readers.ReadOptions(**options), None, workers).unpacked()
    except InputError as error:
        return type(error), str(error)


@pytest.mark.parametrize("seed", range(40))
def test_a_file_in_pieces_reads_as_it_does_whole(tmp_path, monkeypatch, seed):
    chance = random.Random(seed)
    sound = [json.dumps(r, ensure_ascii=False).encode() for r in (node("Åsa", "Person", x="y"), edge("a", "R", "b"))]
    lines = [sound[0] + b"\n"] * 2
    lines += (chance.choice(sound + ODD_LINES) + chance.choice([b"\n", b"\r\n", b"\r"]) for _ in range(40))
    end = chance.choice([b"", sound[0], sound[0][:-5], b"[" * 5000 + b"\n" + sound[0]])
    (path := tmp_path / "in.jsonl").write_bytes(chance.choice([b"", b"\xef\xbb\xbf"]) + b"".join(lines) + end)
    mapping = chance.choice([{}, {"type": "x"}, {"type": "absent"}])
    whole = outcome(path, Copying(), mapping=mapping)
    monkeypatch.setattr(pieces, "_PIECE_BYTES", chance.randrange(1, 200))
    assert (outcome(path, workers := Copying(), mapping=mapping), workers.pieces > 3) == (whole, True)


def test_an_export_in_pieces_is_still_an_export(tmp_path, monkeypatch):
    monkeypatch.setattr(pieces, "_PIECE_BYTES", 1)
    (path := tmp_path / "in.jsonl").write_bytes(b"\n".join([ENTITY, b"", ENTITY, b"", b""]))
    assert "this is an export of Ontokeep" in outcome(path, Copying())[1]


def test_a_file_that_differs_where_it_is_read_is_refused(tmp_path):
    class Elsewhere(Copying):
        def map(self, function, shared, pieces, once=False):
            pieces = list(pieces)
            path.write_text("{}")
            return super().map(function, shared, pieces)

    path = Keep(tmp_path, ontology=None).batch([node("Ida")])
    assert outcome(path, Elsewhere())[1].startswith(f"{path}: the file has changed or is missing where it is read.")


def test_a_missing_extra_is_one_line(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "prefect_dask", None)
    with pytest.raises(InputError, match=r"^the setting dask.address needs an extra: pip install 'ontokeep\[dask\]'.$"):
        Keep(tmp_path, dask={"address": "127.0.0.1:1"}).feed(node("Ida"))


@pytest.mark.parametrize("address", ["", "host", "http://host:8787", "tcp://me:secret@host:8786"])
def test_an_address_has_a_host_and_a_port(address):
    with pytest.raises(ValueError, match="address"):
        Settings.model_validate({"dask": {"address": address}})
