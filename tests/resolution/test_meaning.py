"""An embedding may confirm a merge. It never makes one alone, and is asked for only about descriptions in doubt."""

import numpy as np
import pytest


class Embedder:
    def __init__(self, alike):
        self.alike = alike
        self.texts = []

    def embed(self, texts):
        self.texts += texts
        return np.ones((len(texts), 1), np.float32) if self.alike else np.eye(len(texts), dtype=np.float32)


DESCRIPTIONS = "A visitor from the coast.", "A buyer at the fair."
CASES = {
    "confirms": ("Person", "Brandt", "Ida Brandt", True, True),
    "speaks against": ("Person", "Brandt", "Ida Brandt", False, False),
    "cannot merge alone": ("Product", "RAG", "GraphRAG", True, False),
    "cannot merge a near miss": ("Product", "Tesekedo", "Tesekeda", True, False),
    "cannot merge synonyms": ("Product", "Cheap Ferry", "Budget Ferry", True, False),
}


@pytest.mark.parametrize(("type", "one", "other", "alike", "merges"), CASES.values(), ids=CASES)
def test_embedding(new_world, type, one, other, alike, merges):
    world = new_world(Embedder(alike))
    world.ingest(*(world.mention(n, type, context=text) for n, text in zip((one, other), DESCRIPTIONS, strict=True)))
    assert (world.verdict() == "merge") is merges


UNASKED = {
    "equal names, alike described": (("Norvik Ltd", "Norvik"), "A yard that builds ferries."),
    "a sentence is no description": (("Norvik", "Norvik Shipping"), "We met Norvik Shipping at the fair."),
}


@pytest.mark.parametrize(("names", "context"), UNASKED.values(), ids=UNASKED)
def test_the_model_is_not_loaded_without_need(new_world, names, context):
    world = new_world(Embedder(True))
    world.ingest(*(world.mention(name, context=context) for name in names))
    assert world.embedder.texts == []


def test_the_budget_goes_to_the_likeliest_pair_and_its_end_is_said(new_world):
    world = new_world(Embedder(False), embedding_budget=3)
    things = {
        "Berg": "A cook.",
        "Olaf Berg": "A guest.",
        "Brandt": "A harbour pilot.",
        "Ida Brandt": "A harbour pilot.",
    }
    resolution = world.ingest(*(world.mention(name, "Person", context=text) for name, text in things.items()))
    assert world.embedder.texts == ["brandt", "ida brandt", "brandt: A harbour pilot.", "ida brandt: A harbour pilot."]
    assert resolution.warnings == ["The budget of 3 embeddings is spent. Pairs in doubt judged without one: 1."]
