import sys

import numpy as np
import pytest

from ontokeep.embeddings import load_embedder, models
from ontokeep.model.matching_settings import EmbeddingSettings


class Cache:
    def __init__(self):
        self.values = {}

    def get(self, keys):
        return {key: self.values[key] for key in keys if key in self.values}

    def put(self, values):
        self.values.update(values)


@pytest.fixture
def calls(monkeypatch):
    """Stands a small function in for the model, and lists each load and each text."""
    calls = []

    def encode(texts):
        calls.extend(texts)
        return np.array([[np.cos(len(text)), np.sin(len(text))] for text in texts], np.float32)

    monkeypatch.setattr(models, "load_model", lambda settings: calls.append("load") or encode)
    return calls


def test_the_model_loads_for_the_first_text_that_is_not_cached(calls):
    cache = Cache()
    fresh = load_embedder(EmbeddingSettings(), cache, pytest.fail).embed(["a", "bb", "a"])
    assert calls == ["load", "a", "bb"]
    later = load_embedder(EmbeddingSettings(), cache, pytest.fail)
    assert np.array_equal(later.embed(["bb", "a"]), fresh[1:])
    assert len(later.embed([])) == 0
    assert calls == ["load", "a", "bb"]


def test_models_do_not_share_cached_vectors(calls):
    cache = Cache()
    for model in ("one", "other"):
        load_embedder(EmbeddingSettings(model=model), cache, pytest.fail).embed(["a"])
    assert calls == ["load", "a", "load", "a"]


def test_a_disabled_model_is_not_loaded_and_not_missed(calls):
    assert load_embedder(EmbeddingSettings(enabled=False), None, pytest.fail).embed(["a"]) is None
    assert calls == []


def test_a_missing_extra_is_said_once(monkeypatch):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    warnings = []
    embedder = load_embedder(EmbeddingSettings(model="other"), None, warnings.append)
    assert (embedder.embed(["a"]), embedder.embed(["b"])) == (None, None)
    assert warnings == [
        "The embedding model 'other' needs an extra: pip install 'ontokeep[sentence-transformers]'. "
        "Going on by names alone."
    ]


def test_a_damaged_model_is_a_warning(monkeypatch, tmp_path):
    (tmp_path / "file").write_text("half a download")
    monkeypatch.setattr(models, "_model_file", lambda name: str(tmp_path / "file"))
    warnings = []
    assert load_embedder(EmbeddingSettings(), None, warnings.append).embed(["a"]) is None
    assert ["could not be loaded" in warning for warning in warnings] == [True]


@pytest.mark.slow
@pytest.mark.parametrize("model", [EmbeddingSettings().model, "sentence-transformers/all-MiniLM-L12-v2"])
def test_a_real_model_ranks_by_meaning_whatever_the_batch(model):
    def embed(texts):
        return load_embedder(EmbeddingSettings(model=model), None, pytest.skip).embed(texts)

    doctor, physician, harbour, *_ = embed(["doctor", "physician", "harbour", "word " * 500, "lone \ud800"])
    assert doctor @ physician > doctor @ harbour + 0.2
    assert doctor @ doctor == pytest.approx(1, abs=1e-5)
    assert np.array_equal(embed(["doctor"])[0], doctor)
    mixed = [" ".join(["boat", "doctor", "fog"][at % 3 :] * (1 + at % 4)) + f" {at}" for at in range(60)]
    assert np.array_equal(embed(mixed)[::13], np.concatenate([embed([text]) for text in mixed[::13]]))
