import pytest

from ontokeep.embeddings import load_embedder
from ontokeep.model.matching_settings import EmbeddingSettings


def _loaded(settings):
    reasons = []
    embedder = load_embedder(settings, None, reasons.append)
    if embedder.embed(["type"]) is None:
        pytest.skip(reasons[0])
    return embedder


@pytest.fixture(scope="session")
def english_model():
    return _loaded(EmbeddingSettings())


@pytest.fixture(scope="session")
def multilingual_settings():
    settings = EmbeddingSettings(model="sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2")
    _loaded(settings)
    return settings
