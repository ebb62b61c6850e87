import re
import zlib

import numpy as np
import pytest

from ontokeep.embeddings import models

SYNONYMS = {"mist": "fog", "boats": "ships"}


@pytest.fixture
def embedded(monkeypatch):
    """Stands a bag of words in for the embedding model, and lists each text that it is given."""
    texts = []

    def vector(text):
        words = {SYNONYMS.get(word, word) for word in re.findall(r"\w+", text.lower())} or {""}
        summed = sum(np.random.default_rng(zlib.crc32(word.encode())).normal(size=256) for word in words)
        return summed / np.linalg.norm(summed)

    def encode(given):
        texts.extend(given)
        return np.array([vector(text) for text in given], np.float32)

    monkeypatch.setattr(models, "load_model", lambda settings: encode)
    return texts
