import contextlib
import os
import shutil
import subprocess

import msgspec
import pytest

from ontokeep.model.questions import Advice, Item
from tests.services import BIN
from tests.support import Keep, edge, node

RECORDS = [
    node("Ida Brandt", "Person", context="Ida Brandt is a pilot."),
    node("Norvik", "Company"),
    node("Lomvi", "CargoVessel", context="Lomvi carries ore."),
    node("Teist", "CargoVessel"),
    node("Alke", "FishingVessel"),
    node("Sprocket", "Gadget"),
    node("Flange", "Gadget"),
    node("Grommet", "Gadget"),
    edge("Ida Brandt", "", "Lomvi"),
    edge("Ida Brandt", "", "Alke"),
    edge("Ida Brandt", "FOUNDED", "Norvik"),
    node("Olaf Brandt", "Person", "other"),
    node("Brandt", "Person", "third", context="Brandt steered."),
]


@pytest.fixture
def queued(keep):
    """Three types, a relation and two merges are open, on each database in turn."""
    keep.feed(*RECORDS)
    return keep


@pytest.fixture
def local(tmp_path):
    """The same on SQLite alone."""
    keep = Keep(tmp_path, governance={"review_things": 1})
    keep.feed(*RECORDS)
    return keep


@pytest.fixture
def advise():
    """Gives an item the skeptic's advice."""

    def give(keep, item, verdict, target=""):
        def act(editor):
            (old,) = editor.store.items.by_id([int(item[1:])])
            question = msgspec.structs.replace(old.question, advice=Advice(verdict, target, "it seems so", "owl"))
            editor.store.replace(editor.store.items, [Item(old.id, old.gain, question)])

        keep._in_person("skeptic", act, "")

    return give


@pytest.fixture
def served(tmp_path):
    """Runs `ontokeep serve` on a free port of loopback, and yields its address."""

    @contextlib.contextmanager
    def serve(*options, store=None, **variables):
        command = [BIN / "ontokeep", "serve", "--port", "0", "--store", store or tmp_path / "store", *options]
        env = {**os.environ, "ONTOKEEP_EMBEDDINGS__ENABLED": "false", **variables}
        env["ONTOKEEP_GOVERNANCE__REVIEW_THINGS"] = "1"
        with subprocess.Popen(command, env=env, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as server:
            try:
                yield server.stderr.readline().split()[1]
            finally:
                server.terminate()
            assert server.stderr.read() == ""

    return serve


@pytest.fixture
def keep(tmp_path, place):
    """One sighting makes a question here, so that a queue is short to write."""
    return Keep(tmp_path, place, governance={"review_things": 1})


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)
    executable = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if executable is None:
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable)


@pytest.fixture
def page(browser):
    """No script may fail, break the content policy or ask another host."""
    faults, page = [], browser.new_page(ignore_https_errors=True)
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("console", lambda m: m.type == "error" and "status of " not in m.text and faults.append(m.text))
    page.on("request", lambda request: "//127.0.0.1:" in request.url[:20] or faults.append(request.url))
    yield page
    page.close()
    assert [fault for fault in faults if "net::ERR_" not in fault] == []
