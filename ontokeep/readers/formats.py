"""The formats, in the order in which they are tried."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from ontokeep.readers import (
    apoc,
    graphml,
    graphrag,
    langchain,
    llama_index,
    native,
    neo4j_csv,
    neo4j_graphrag,
    rdf,
    tables,
    text,
)
from ontokeep.readers.drafts import Reading
from ontokeep.readers.files import InputFile
from ontokeep.readers.json_files import is_lines

_Test = Callable[[InputFile, Reading], bool]


@dataclass(frozen=True)
class Format:
    name: str
    detect: _Test
    read: Callable[[Sequence[InputFile], Reading], None]
    by_folder: bool = False
    """Its files make one output together with those beside them."""
    holds_nodes: _Test | None = None
    """Where given, folders of nodes alone and folders of edges alone make one output too."""
    adopt: Callable[[Sequence[InputFile], Sequence[InputFile]], list[InputFile]] | None = None
    """Given its own files and those that no earlier format took, the ones that belong to it after all."""
    by_lines: Callable[[InputFile], bool] | None = None
    """Whether each line of this file can be read without the others."""


def _single(name: str, detect: _Test, read: Callable[[InputFile, Reading], None]) -> Format:
    return Format(name, detect, lambda files, reading: read(files[0], reading))


REGISTRY = (
    Format("graphrag", graphrag.detect, graphrag.read, by_folder=True),
    _single("graphml", graphml.detect, graphml.read),
    replace(_single("native", native.detect, native.read), by_lines=is_lines),
    _single("rdf", rdf.detect, rdf.read),
    _single("apoc", apoc.detect, apoc.read),
    _single("llama-index", llama_index.detect, llama_index.read),
    _single("neo4j-graphrag", neo4j_graphrag.detect, neo4j_graphrag.read),
    _single("langchain", langchain.detect, langchain.read),
    Format("neo4j-csv", neo4j_csv.detect, neo4j_csv.read, True, neo4j_csv.holds_nodes, neo4j_csv.adopt),
    Format("table", tables.detect, tables.read, True, tables.holds_nodes),
    _single(text.NAME, text.detect, text.read),
)
FORMATS = tuple(sorted(entry.name for entry in REGISTRY))
