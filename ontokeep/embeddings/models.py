"""The two ways to run a model: the default one on ONNX Runtime, any other through sentence-transformers."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ontokeep.model.matching_settings import DEFAULT_MODEL, EmbeddingSettings

Encode = Callable[[list[str]], NDArray[np.float32]]
"""One unit vector a text. Each text runs alone, since padding and batch size change the last digits of a vector."""

_ONNX_REPOSITORY = "Xenova/all-MiniLM-L6-v2"
_MOST_TOKENS = 128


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

    def encode_one(text: str) -> NDArray[np.float32]:
        *tokens, end = tokenizer.encode(text).ids
        ids = np.array([[*tokens[: _MOST_TOKENS - 1], end]], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        mean = session.run(None, inputs)[0][0].mean(axis=0)
        return np.asarray(mean / np.linalg.norm(mean), np.float32)

    def encode(texts: list[str]) -> NDArray[np.float32]:
        with ThreadPoolExecutor(min(os.cpu_count() or 1, 8)) as pool:
            return np.stack(list(pool.map(encode_one, texts)))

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
