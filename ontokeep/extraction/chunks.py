"""Cuts documents at their headings, paragraphs and sentences."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from semantic_text_splitter import MarkdownSplitter, TextSplitter

from ontokeep.model.records import Document


class Chunk(NamedTuple):
    source: str
    id: str
    """The document's name and the chunk's first line, such as `notes.md:41`."""
    text: str
    witnesses: tuple[str, ...]
    """Where a batch is one long document, its chunks are the sources that promotion counts."""


def chunks_of(documents: Sequence[Document], most_characters: int) -> Iterator[Chunk]:
    for document in documents:
        splitter = (MarkdownSplitter if document.markdown else TextSplitter)(most_characters)
        pieces, line, counted = splitter.chunk_indices(document.text), 1, 0
        for start, text in pieces:
            line, counted = line + document.text.count("\n", counted, start), start
            column = start - document.text.rfind("\n", 0, start)
            name = f"{document.source}:{line}" + (f":{column}" if column > 1 else "")
            yield Chunk(document.source, name, text, (name,) if len(documents) == 1 < len(pieces) else ())
