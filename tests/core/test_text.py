"""What the terminal says of edges."""

from ontokeep.cli import text
from tests.support import Keep, edge, node

ONTOLOGY = {"types": ["Port"], "relations": [{"name": "SHIPS_TO", "properties": ["tons"]}]}
PORTS = [node("Bergen"), node("Hull")]


def test_a_link_is_untyped_and_not_held_back(tmp_path):
    phrase = "has a longstanding disagreement about fishing with"
    run = Keep(tmp_path, ontology=ONTOLOGY, governance={"waits": "names"}).feed(
        *PORTS, edge("Bergen", phrase, "Hull"), edge("Hull", "SHIPS_TO", "Oslo")
    )
    (line,) = (line for line in text.run_summary(run) if "went in" in line)
    assert line.endswith("held back by missing-end (1); untyped: unknown-relation has a longstanding... (1)")


def test_parallel_edges_are_counted(tmp_path):
    keep = Keep(tmp_path, ontology=ONTOLOGY)
    keep.feed(*PORTS, *(edge("Bergen", "SHIPS_TO", "Hull", properties={"tons": tons}) for tons in ("5", "8")))
    assert "(2 edges)" in list(text.entity(keep.show("Bergen")[0]))[-1]
