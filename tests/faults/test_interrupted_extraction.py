"""After Ctrl-C the model is asked nothing more, and nothing is waited for."""

import json
import signal
import threading

import pytest

from ontokeep.llm import Client
from ontokeep.model.language import ModelError
from ontokeep.model.llm_settings import LlmSettings
from tests.faults.conftest import ending
from tests.llm.test_client import Count
from tests.llm.test_extraction import FLEET
from tests.llm_servers import Status
from tests.services import PATIENCE
from tests.support import Keep

pytestmark = pytest.mark.slow

DAY = 86_400


def test_the_process_ends_while_one_request_hangs_and_another_waits_for_its_retry(tmp_path, start, scripted):
    both_asked, over = threading.Barrier(3), threading.Event()

    def script(asked):
        both_asked.wait(PATIENCE)
        if "Ship 0" in asked.data["text"]:
            over.wait()
        return Status(429)

    scripted.script = script
    llm = scripted.settings | {"chunk_characters": 200, "concurrency": 2}
    llm |= {"backoff_seconds": [DAY], "timeout_seconds": DAY}
    keep = Keep(tmp_path)
    keep.file("\n".join(["[llm]", *(f"{name} = {json.dumps(value)}" for name, value in llm.items())]), "ontokeep.toml")
    process = start("ingest", keep.file(FLEET, "fleet.md"))
    try:
        both_asked.wait(PATIENCE)
        process.send_signal(signal.SIGINT)
        status, (line,) = ending(process)
    finally:
        over.set()
        process.kill()
    assert (status, line.startswith("interrupted"), len(scripted.asked)) == (130, True, 2)


@pytest.mark.parametrize("answer", [Status(503), "garbage"], ids=["a fault", "a refused answer"])
def test_nothing_is_tried_again_after_a_stop(scripted, answer):
    model = Client(LlmSettings(**scripted.settings))
    scripted.script = lambda asked: model.stop() or answer
    with pytest.raises(ModelError, match="stopped"):
        model.citing("notes.md").ask("Count.", {}, Count)
    assert len(scripted.asked) == 1
