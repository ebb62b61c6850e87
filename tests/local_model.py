"""A real language model on loopback: SmolLM2, converted to GGUF once and served by llama.cpp.

It is far too small to be right. It tests the protocol, and that nothing it says gets past the validators.
`python -m tests.local_model` serves it until stopped.
"""

import contextlib
import json
import os
import shutil
import tempfile
import urllib.request
from pathlib import Path

import pytest

from tests.services import free_port, running

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
_CACHE = Path(__file__).parent.parent / ".cache"


def _tensors(file):
    """The tensors of a bfloat16 safetensors file. NumPy has no such type, so its own loader cannot read one."""
    import numpy as np

    data = file.read_bytes()
    start = 8 + int.from_bytes(data[:8], "little")
    for name, entry in json.loads(data[8:start]).items():
        if name != "__metadata__":
            first, last = entry["data_offsets"]
            halves = np.frombuffer(data[start + first : start + last], "<u2")
            yield name, (halves.astype("<u4") << 16).view("<f4").reshape(entry["shape"])


def _convert(folder, target):
    import gguf

    config = json.loads((folder / "config.json").read_text())
    words = json.loads((folder / "tokenizer.json").read_text(encoding="utf-8"))
    writer = gguf.GGUFWriter(target, "llama")
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])

    tokens = sorted(words["model"]["vocab"], key=words["model"]["vocab"].get)
    special = {token["content"] for token in words["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if t in special else gguf.TokenType.NORMAL for t in tokens])
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer, quiet=True)

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    for name, tensor in _tensors(folder / "model.safetensors"):
        if count := heads.get(name.split(".")[-2]):  # llama.cpp pairs the rotary dimensions in another order
            tensor = tensor.reshape(count, 2, -1, tensor.shape[1]).swapaxes(1, 2).reshape(tensor.shape)
        kind = gguf.GGMLQuantizationType.Q8_0 if tensor.ndim == 2 else gguf.GGMLQuantizationType.F32
        writer.add_tensor(names.get_name(name, (".weight",)), gguf.quantize(tensor, kind), raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def weights(model):
    from huggingface_hub import snapshot_download

    target = _CACHE / "models" / f"{model.partition('/')[2]}.gguf"
    if not target.exists():
        try:
            folder = Path(snapshot_download(model, allow_patterns=["*.json", "model.safetensors"]))
        except OSError as error:
            pytest.skip(f"{model} could not be downloaded: {error}")
        target.parent.mkdir(parents=True, exist_ok=True)
        _convert(folder, partial := target.with_suffix(f".{os.getpid()}"))
        partial.replace(target)
    return target


@contextlib.contextmanager
def llama_server(model=MODEL):
    """Yields the settings of the section `llm`."""
    program = shutil.which("llama-server", path=f"{_CACHE / 'llama/bin'}{os.pathsep}{os.environ['PATH']}")
    if program is None:
        pytest.skip("llama.cpp's llama-server is not installed")
    address = f"127.0.0.1:{(port := free_port())}"
    command = [program, "-m", weights(model), "--host", "127.0.0.1", "--port", str(port), "--offline"]
    command += ["--ctx-size", "8192", "--parallel", "1", "--threads", "1", "--cache-ram", "0"]
    with (
        tempfile.TemporaryDirectory() as folder,
        running(command, lambda: urllib.request.urlopen(f"http://{address}/health", timeout=5), Path(folder, "log")),
    ):
        yield {
            "model": f"openai/{model.partition('/')[2]}",
            "api_base": f"http://{address}/v1",
            "timeout_seconds": 300,
            "most_output_tokens": 300,
        }


@pytest.fixture(scope="session")
def local_model():
    with llama_server() as settings:
        yield settings


if __name__ == "__main__":
    import signal
    import sys

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with llama_server(*sys.argv[1:]) as settings, contextlib.suppress(KeyboardInterrupt):
        print(json.dumps(settings), flush=True)
        signal.pause()
