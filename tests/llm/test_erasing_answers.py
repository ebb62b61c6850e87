"""Erasure reaches what a model said, even where no record came of it."""

import pytest

from ontokeep import InputError
from tests.llm.test_extraction import IDA, SENTENCE, only_extraction
from tests.support import everything_in, recurring

pytestmark = pytest.mark.slow

NOTHING = {"things": [], "facts": []}


@pytest.mark.parametrize("what", [{"entity": "Ida Brandt"}, {"source": "notes.txt"}], ids=["entity", "source"])
def test_a_dry_runs_answers_are_erased(advised, what):
    keep = only_extraction(advised, lambda asked: NOTHING | {"things": [IDA]})
    keep.ingest(keep.file(SENTENCE, "notes.txt"), dry_run=True)
    assert (keep.erase(**what, dry_run=True).answers, "Brandt" in everything_in(keep)) == (1, True)
    assert (keep.erase(**what).answers, "Brandt" in everything_in(keep)) == (1, False)
    with pytest.raises(InputError, match="the store holds nothing"):
        keep.erase(**what)


@pytest.mark.parametrize("erased", ["first.txt", "copy.txt"])
def test_a_sources_answers_go_though_they_name_no_node(advised, erased):
    invented = NOTHING | {"things": [IDA | {"evidence": "She hides a harpsichord."}]}
    keep = only_extraction(advised, lambda asked: invented if asked.data["text"] == SENTENCE else NOTHING)
    for name, text in (("first.txt", SENTENCE), ("copy.txt", SENTENCE), ("other.txt", "All is calm.")):
        keep.ingest(keep.file(text, name), dry_run=name != erased)
    keep.erase(source=erased)
    assert "harpsichord" not in everything_in(keep)
    assert keep.ingest(keep.folder / "other.txt").llm_calls == 0


def test_answers_about_no_one_document_go_with_any_source(advised):
    placed = {"t1": {"kind": "parent", "target": "Product", "reason": "source a calls it a harpsichord"}}
    keep = advised(lambda asked: placed, skeptic="off", merges="off")
    keep.feed(*recurring("Gadget"), dry_run=True)
    keep.feed(recurring("Person")[-1])
    assert "harpsichord" in everything_in(keep)
    keep.erase(source="b")
    assert "harpsichord" not in everything_in(keep)
