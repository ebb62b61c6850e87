"""The two ways to run a model: the default one on ONNX Runtime, any other through sentence-transformers."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ontokeep.model.chunking import batched
from ontokeep.model.matching_settings import DEFAULT_MODEL, EmbeddingSettings

Encode = Callable[[list[str]], NDArray[np.float32]]
"""One unit vector a text. No text is padded, since that would change the last digits of its vector."""

_ONNX_REPOSITORY = "Xenova/all-MiniLM-L6-v2"
_MOST_TOKENS, _TOKENS_A_BATCH = 128, 256


class ModelUnavailableError(Exception):
    """The reason, worded to follow the model's name."""


def load_model(settings: EmbeddingSettings) -> Encode:
    try:
        if settings.model == DEFAULT_MODEL and settings.device == "cpu":
            return _on_onnx_runtime()
        return _on_sentence_transformers(settings)
    except ModelUnavailableError:
        raise
    except Exception as error:  # the hub's client and the runtimes share no narrower base
        cause = str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
        raise ModelUnavailableError(f"could not be loaded: {cause}") from error


def _model_file(name: str) -> str:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    cached = try_to_load_from_cache(_ONNX_REPOSITORY, name)
    return cached if isinstance(cached, str) else hf_hub_download(_ONNX_REPOSITORY, name)


def _on_onnx_runtime() -> Encode:
    import onnxruntime
    from tokenizers import Tokenizer

    tokenizer: Any = Tokenizer.from_file(_model_file("tokenizer.json"))
    if hasattr(tokenizer, "compile"):  # from tokenizers 1.0, only a compiled tokenizer encodes
        tokenizer.padding = tokenizer.truncation = None
        tokenizer = tokenizer.compile()
    else:
        tokenizer.no_padding()
        tokenizer.no_truncation()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # short texts gain more from running side by side
    session = onnxruntime.InferenceSession(_model_file("onnx/model.onnx"), options, ["CPUExecutionProvider"])

    def encode_alike(texts: list[list[int]]) -> NDArray[np.float32]:
        ids = np.array(texts, np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        means = [tokens.mean(axis=0) for tokens in session.run(None, inputs)[0]]
        return np.array([mean / np.linalg.norm(mean) for mean in means], np.float32)

    def encode(texts: list[str]) -> NDArray[np.float32]:
        ids = [[*tokens[: _MOST_TOKENS - 1], end] for *tokens, end in (tokenizer.encode(text).ids for text in texts)]
        order = sorted(range(len(ids)), key=lambda at: len(ids[at]))
        batches: list[list[list[int]]] = []
        for length, alike in groupby((ids[at] for at in order), len):
            own, size = list(alike), _TOKENS_A_BATCH // length
            batches += batched(own, size)
        with ThreadPoolExecutor(min(os.cpu_count() or 1, 8)) as pool:
            return np.concatenate(list(pool.map(encode_alike, batches)))[np.argsort(order)]

    return encode


def _on_sentence_transformers(settings: EmbeddingSettings) -> Encode:
    try:
        from sentence_transformers import SentenceTransformer
    except ImportError:
        raise ModelUnavailableError("needs an extra: pip install 'ontokeep[sentence-transformers]'") from None

    try:
        model = SentenceTransformer(settings.model, device=settings.device, local_files_only=True)
    except OSError:
        if Path(settings.model).exists():
            raise
        model = SentenceTransformer(settings.model, device=settings.device)

    def encode(texts: list[str]) -> NDArray[np.float32]:
        vectors = model.encode(texts, batch_size=1, normalize_embeddings=True, show_progress_bar=False)
        return np.asarray(vectors, np.float32)

    return encode
