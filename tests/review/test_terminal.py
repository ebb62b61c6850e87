"""`ontokeep review`, on a real terminal."""

import json
import os
import pty
import select
import subprocess
import termios
import time

import pytest

from tests.services import BIN, PATIENCE
from tests.support import node

pytestmark = pytest.mark.slow


def command(keep, *words):
    env = {**os.environ, "ONTOKEEP_EMBEDDINGS__ENABLED": "false", "ONTOKEEP_STORE": str(keep.folder / "store")}
    env["ONTOKEEP_GOVERNANCE__REVIEW_THINGS"] = "1"
    return {"args": [BIN / "ontokeep", "review", *words], "env": env, "cwd": keep.folder}


def converse(keep, *steps):
    """Each step is a text to wait for, and then a key or a line to type."""
    ours, theirs = pty.openpty()
    process = subprocess.Popen(**command(keep), stdin=theirs, stdout=theirs, stderr=theirs, start_new_session=True)
    seen, start, deadline = b"", 0, time.monotonic() + PATIENCE
    try:
        for text, keys in steps:
            # A key that is typed before the terminal is raw would be dropped.
            while text.encode() not in seen[start:] or (len(keys) == 1 and termios.tcgetattr(ours)[3] & termios.ICANON):
                assert time.monotonic() < deadline, f"no '{text}' in:\n{seen.decode()}"
                if select.select([ours], [], [], 0.02)[0]:
                    seen += os.read(ours, 65536)
            start = seen.index(text.encode(), start) + len(text.encode())
            os.write(ours, keys.encode())
        assert process.wait(PATIENCE) == 0
    finally:
        process.kill()
        os.close(ours)
        os.close(theirs)
    return seen.decode()


def test_keys_decide_skip_and_undo(local, advise):
    local.feed(node("Tor\x1b[2J", "CargoVessel"))
    advise(local, local.item("relation"), "reject")
    screen = converse(
        local,
        ("kinds of vessel: 2 items, holding 2 edges", "e"),
        ("4 records admitted; 1 fact added", "R"),
        ("Run 5: reject type CargoVessel; reject type FishingVessel", "u"),
        ("kinds of vessel: 2 items", "w"),
        ("Reason for the next answer", "we build them\n"),
        ("", "p"),
        ("Parent", "Prodcut\n"),
        ("Did you mean 'Product'?", "p"),
        ("Parent", "Product\n"),
        ("kinds of vessel: 1 item", "s"),
        ("owl advises reject: it seems so", "f"),
        ("kinds of gadget", "S"),
        ("Brandt steered.", "q"),
        ("2 answers recorded; 4 items open.", ""),
    )
    assert "Tor\\x1b[2J" in screen
    assert "Run 8: reject relation FOUNDED" in screen
    (made,) = [d for d in local.explain("CargoVessel")[0]["decisions"] if d["decision"] == "promote"]
    assert (made["subject"], made["reason"]) == ("type CargoVessel under Product", "we build them")


def test_without_a_terminal_the_other_commands_are_named(local):
    done = subprocess.run(**command(local), stdin=subprocess.DEVNULL, capture_output=True, text=True)
    assert (done.returncode, done.stderr[:40]) == (2, "error: the review loop needs a terminal.")
    done = subprocess.run(**command(local, "list", "--groups", "--json"), capture_output=True, check=True)
    assert json.loads(done.stdout) == local.review_groups()["groups"]
