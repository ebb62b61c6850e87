"""A large run spreads over worker processes of this machine, which never outlive it."""

import contextlib
import os
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from ontokeep import InputError, UnavailableError
from ontokeep.model.workers import HERE
from ontokeep.partitions import parts
from ontokeep.partitions.cores import Cores
from ontokeep.readers import pieces
from tests.cluster.test_partitions import stored
from tests.services import PATIENCE
from tests.support import Keep, things

pytestmark = pytest.mark.slow

SCRIPT = """
import os, signal, sys
from ontokeep import Ontokeep
from ontokeep.readers import pieces

pieces._PIECE_BYTES = 1000
print("started", flush=True)

def progress(step):
    if step == "take in":
        print("read", flush=True)
        sys.stdin.readline()

print(Ontokeep("store", progress=progress).ingest("batch.jsonl").records.admitted)
"""


@pytest.fixture
def cores():
    with contextlib.closing(Cores(2)) as own:
        yield own


def work(marker, piece):
    print("what a library prints")
    if piece == "bad":
        raise InputError("cannot be read", file="in.jsonl", line=3)
    if piece == "faulty":
        raise ValueError(lambda: "which cannot be pickled")
    if piece == "fatal" or (piece == "fatal once" and not marker.exists()):
        marker.touch()
        os.kill(os.getpid(), signal.SIGKILL)
    return piece, os.getpid()


def test_the_rows_are_those_of_one_process(tmp_path, monkeypatch, cores):
    alone = stored(tmp_path, "alone", 1, HERE)
    monkeypatch.setattr(parts, "ROWS", 30)
    monkeypatch.setattr(pieces, "_PIECE_BYTES", 9000)
    assert stored(tmp_path, "spread", 1, cores) == alone
    assert len(cores._all) == 2


def test_little_work_starts_no_process(cores):
    assert list(cores.map(work, None, "ab")) == [("a", os.getpid()), ("b", os.getpid())]


def test_results_and_errors_come_in_their_turn(cores):
    results = cores.map(work, None, ["a", "b", "bad", "c"])
    (first, process), (second, _) = next(results), next(results)
    assert (first, second, process != os.getpid()) == ("a", "b", True)
    with pytest.raises(InputError, match=r"^in.jsonl:3: cannot be read"):
        next(results)


def test_a_fault_comes_with_its_traceback(cores):
    with pytest.raises(RuntimeError, match=r"(?s)a worker process failed.*in work.*ValueError"):
        list(cores.map(work, None, ["a", "faulty", "b"]))


def test_what_python_prints_as_it_starts_is_no_answer(tmp_path, monkeypatch, cores):
    (tmp_path / "sitecustomize.py").write_text("print('Welcome', end='', flush=True)")
    monkeypatch.syspath_prepend(tmp_path)
    assert [piece for piece, _ in cores.map(work, None, "abc")] == ["a", "b", "c"]


def test_the_piece_of_a_killed_worker_is_done_again(tmp_path, cores):
    given = ["a", "fatal once", "b", "c"]
    assert [piece for piece, _ in cores.map(work, tmp_path / "killed", given)] == given
    assert (tmp_path / "killed").exists()


def test_a_piece_that_kills_every_worker_is_one_line(tmp_path, cores):
    with pytest.raises(UnavailableError, match="two worker processes ended"):
        list(cores.map(work, tmp_path / "killed", ["a", "fatal", "b"]))


@pytest.mark.parametrize("ending", ["finish", signal.SIGKILL, signal.SIGTERM])
def test_a_script_with_no_main_guard_runs_once_and_leaves_nothing_behind(tmp_path, ending):
    Keep(tmp_path).batch(things("Person", range(100)))
    (tmp_path / "script.py").write_text(SCRIPT)
    (tmp_path / "scratch").mkdir()
    options = {"env": os.environ | {"ONTOKEEP_CORES": "2", "TMPDIR": str(tmp_path / "scratch")}, "text": True}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "script.py"], cwd=tmp_path, **options, **pipes) as run:
        assert [run.stdout.readline(), run.stdout.readline()] == ["started\n", "read\n"]
        workers = psutil.Process(run.pid).children()
        if ending != "finish":
            run.send_signal(ending)
        # The workers hold its standard error too, so this returns only when they have ended.
        assert run.communicate("\n", timeout=PATIENCE) == ("100\n" if ending == "finish" else "", "")
    assert (len(workers), list((tmp_path / "scratch").iterdir())) == (2, [])


def test_a_full_scratch_folder_is_one_line(tmp_path, monkeypatch):
    keep = Keep(tmp_path)
    with monkeypatch.context() as patch:
        patch.setattr(parts, "_MOST_BYTES_HELD", 0)
        patch.setattr(parts.tempfile, "TemporaryFile", lambda: Path("/dev/full").open("r+b"))  # noqa: SIM115
        with pytest.raises(UnavailableError, match=r"scratch file cannot be written \(No space left.*TMPDIR"):
            keep.feed(*things("Person", range(9)))
    assert keep.feed(*things("Person", range(9))).records.admitted == 9
