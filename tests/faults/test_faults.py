"""A fault in the middle of a run leaves the last published state and one line, and the next run finishes the work."""

from urllib.parse import urlsplit

import pytest

from tests.faults.conftest import cut_after, ending
from tests.llm_servers import Status
from tests.support import Keep, edge, made_up, node, things

pytestmark = pytest.mark.slow

PEOPLE = 4000


def prepared(folder, place=None, **settings):
    """A store with one run, its export, and a batch that takes a while."""
    keep = Keep(folder, place, **settings)
    keep.feed(node("Norvik", "Company", "first"))
    people = things("Person", range(PEOPLE), context="A long description. " * 20)
    jobs = [edge(person["name"], "WORKS_AT", "Norvik") for person in people]
    return keep, list(keep.export()), keep.batch([node("Norvik", "Company"), *people, *jobs], "large.jsonl")


def finishes(keep, before, batch):
    assert list(keep.export()) == before
    assert keep.ingest(batch).records.admitted == 2 * PEOPLE + 1


INTERRUPTED_AFTER_A_STEP = """
import logging, os, signal, sys
from ontokeep.cli.main import main

class Interrupter(logging.Handler):
    def emit(self, record, step=sys.argv.pop()):
        if record.getMessage().startswith(f"{step} took"):
            os.kill(os.getpid(), signal.SIGINT)

logging.getLogger("ontokeep").addHandler(Interrupter())
logging.getLogger("ontokeep").setLevel(logging.DEBUG)
main()
"""


def test_ctrl_c(tmp_path, start):
    keep, before, batch = prepared(tmp_path)
    for step in ("take in", "gate"):
        assert ending(start("-c", INTERRUPTED_AFTER_A_STEP, "ingest", batch, step, program="python")) == (
            130,
            ["interrupted: the store is at its last published run. Run the command again to finish."],
        )
    finishes(keep, before, batch)


def test_a_full_disk(tmp_path, start):
    keep, before, batch = prepared(tmp_path)
    status, (line,) = ending(start("ingest", batch, FSIZE=1 << 20))
    assert (status, "the store cannot be written" in line, "free space" in line) == (3, True, True)
    finishes(keep, before, batch)

    keep.file("yesterday's", "graph.graphml")
    status, (line,) = ending(start("export", "--to", "graphml", "-o", "graph.graphml", FSIZE=1 << 18))
    assert (status, "graph.graphml" in line, (tmp_path / "graph.graphml").read_text()) == (3, True, "yesterday's")


@pytest.mark.parametrize("most_bytes", [1_000_000, 3_000_000], ids=["among the records", "later"])
def test_postgres_goes_away(tmp_path, start, new_database, most_bytes):
    url = new_database()
    keep, before, batch = prepared(tmp_path, url)
    with cut_after(urlsplit(url).port, most_bytes) as port:
        status, (line,) = ending(start("ingest", batch, "--store", url.replace(str(urlsplit(url).port), str(port))))
    assert (status, "PostgreSQL cannot be used" in line) == (3, True)
    finishes(keep, before, batch)


def test_neo4j_goes_away(tmp_path, start, neo4j):
    keep, _, batch = prepared(tmp_path, neo4j={"uri": neo4j.uri})
    with cut_after(urlsplit(neo4j.uri).port, 300_000) as port:
        settings = {"ONTOKEEP_NEO4J__URI": f"bolt://127.0.0.1:{port}", "ONTOKEEP_NEO4J__BATCH_SIZE": "200"}
        status, (line,) = ending(start("ingest", batch, env=settings))
    assert (status, "Run 3 is safe in the store" in line) == (3, True)
    assert keep.verify() == ["the publish of run 3 has not finished"]
    keep.feed(node(made_up(0), "City"))
    assert keep.verify() == []


def test_the_model_goes_away(tmp_path, start, scripted):
    keep = Keep(tmp_path, llm=scripted.settings | {"chunk_characters": 200})
    notes = keep.file("\n\n".join(f"{made_up(n)} is here. {'So it goes. ' * 12}" for n in range(4)), "notes.txt")

    def people(asked):
        name = asked.data["text"].split()[0]
        return {"things": [{"name": name, "type": "Person", "evidence": f"{name} is here"}], "facts": []}

    scripted.script = lambda asked: people(asked) if asked in scripted.asked[:2] else Status(502)
    keep.file(f'[llm]\nmodel = "openai/scripted"\napi_base = "{scripted.settings["api_base"]}"\n', "ontokeep.toml")
    settings = {"ONTOKEEP_LLM__BACKOFF_SECONDS": "[0]", "ONTOKEEP_LLM__CHUNK_CHARACTERS": "200"}
    status, (line,) = ending(start("ingest", notes, env=settings))
    assert (status, "the model openai/scripted failed" in line, list(keep.export())) == (3, True, [])
    scripted.script = people
    assert (keep.ingest(notes).llm_calls, len(keep.groups())) == (2, 4)
