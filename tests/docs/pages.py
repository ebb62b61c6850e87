"""The manual's pages, as Markdown parses them."""

import re
from dataclasses import dataclass
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PAGES = ["README.md", "CONTRIBUTING.md", *sorted(f"docs/{page.name}" for page in (ROOT / "docs").glob("*.md"))]


@dataclass
class Block:
    place: str
    language: str
    file: str
    """From `file=NAME` after the language: the reader is told to save the block there."""
    text: str
    output: str | None = None
    """The `text` block that follows a `python` or `sh` one with nothing between them. It is the first command's."""


def _tokens(page):
    return MarkdownIt("commonmark").enable("table").parse((ROOT / page).read_text(encoding="utf-8"))


def blocks(page):
    found, tokens = [], _tokens(page)
    for before, token in zip([None, *tokens], tokens, strict=False):
        if token.type == "fence":
            language, _, file = token.info.partition(" file=")
            if token.info == "text" and before.info in ("python", "sh"):
                found[-1].output = token.content
            else:
                found.append(Block(f"{page}:{token.map[0] + 1}", language, file, token.content))
    return found


def commands(block):
    """Each command line, with the output that the page shows for it or None."""
    text = re.sub(r" \\\n +", " ", block.text)
    if block.language == "sh":
        first, *others = filter(None, text.splitlines())
        return [(first, block.output), *((line, None) for line in others)]
    assert text.startswith("$ "), block.place
    return [(line, output) for line, _, output in (part.partition("\n") for part in re.split(r"(?m)^\$ ", text)[1:])]


def links(page):
    inline = [child for token in _tokens(page) for child in token.children or ()]
    return [child.attrs.get("href") or child.attrs["src"] for child in inline if child.type in ("link_open", "image")]


def anchors(page):
    """As GitHub makes them."""
    tokens = _tokens(page)
    titles = [tokens[n + 1].content for n, token in enumerate(tokens) if token.type == "heading_open"]
    return [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]
