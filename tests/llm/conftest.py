import pytest

from tests.support import Keep


def each(answer):
    """A script that gives `answer(item)` for each item of a call."""
    return lambda asked: {key: answer(item) for key, item in asked.data["items"].items()}


def verdict(verdict, target="", reason="because"):
    return {"verdict": verdict, "target": target, "reason": reason}


@pytest.fixture
def advised(tmp_path, scripted):
    """Makes a store whose model follows `script`. Every one that a test makes is the same store."""

    def make(script, governance=None, **llm):
        scripted.script = script
        made = {"ontology": None} if (tmp_path / "store").exists() else {}
        return Keep(tmp_path, llm=scripted.settings | llm, governance=governance or {}, **made)

    return make
