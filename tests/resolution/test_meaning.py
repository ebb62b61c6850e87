"""An embedding may confirm a merge. It never makes one alone, and is asked for only in doubt."""

import numpy as np
import pytest


class Embedder:
    def __init__(self, alike):
        self.alike = alike
        self.texts = []

    def embed(self, texts):
        self.texts += texts
        return np.ones((len(texts), 1), np.float32) if self.alike else np.eye(len(texts), dtype=np.float32)


CASES = {
    "confirms": ("Person", "Brandt", "Ida Brandt", True, "merge", 2),
    "leaves in doubt": ("Person", "Brandt", "Ida Brandt", False, "review", 2),
    "cannot merge alone": ("Product", "RAG", "GraphRAG", True, "apart", 0),
    "cannot merge a near miss": ("Product", "Tesekedo", "Tesekeda", True, "review", 0),
    "is not needed for equal names": ("Organization", "Norvik Ltd", "Norvik", False, "merge", 0),
}


@pytest.mark.parametrize(("type", "one", "other", "alike", "verdict", "texts"), CASES.values(), ids=CASES)
def test_embedding(new_world, type, one, other, alike, verdict, texts):
    world = new_world(Embedder(alike), merge_threshold=0.75)
    world.ingest(*(world.mention(name, type, context="Seen at the fair.") for name in (one, other)))
    assert (world.verdict(), len(world.embedder.texts)) == (verdict, texts)


def test_the_budget_goes_to_the_largest_doubt_and_its_end_is_said(new_world):
    world = new_world(Embedder(False), embedding_budget=3)
    names = ["Berg", "Olaf Berg", "Brandt", "Ida Brandt", "Ida Brandt"]
    resolution = world.ingest(*(world.mention(name, "Person", context="Spoke.") for name in names))
    assert world.embedder.texts == ["Brandt: Spoke.", "Ida Brandt: Spoke."]
    assert resolution.warnings == ["The budget of 3 embeddings is spent. Pairs in doubt judged without one: 1."]
