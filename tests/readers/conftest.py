import json

import pytest

from ontokeep.readers import ReadOptions, read


@pytest.fixture
def write(tmp_path):
    """Write a file: bytes and text as they are, a tuple as JSON Lines, anything else as JSON."""

    def write(name, content):
        if isinstance(content, tuple):
            content = "".join(f"{json.dumps(line)}\n" for line in content)
        elif not isinstance(content, str | bytes):
            content = json.dumps(content, indent=1)
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def load(write):
    def load(content, name="input", **options):
        return read([write(name, content)], ReadOptions(**options))

    return load


@pytest.fixture
def outline():
    """A batch as its nodes' ids and types, and its triples."""
    return lambda batch: ([(n.id, *n.types) for n in batch.nodes], [(e.tail, e.type, e.head) for e in batch.edges])
