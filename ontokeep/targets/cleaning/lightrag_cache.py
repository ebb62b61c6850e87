"""Gives the merged names to the extractions that LightRAG has cached.

When a document is deleted, LightRAG builds every row that it touched anew from these. Under their old names, what the
other documents said would be lost, and an edge would keep the deleted text.

Queries write to the same file, so it is no part of a plan. Each entry keeps its original, and follows from that alone.
"""

import json
import re
import unicodedata
from collections.abc import Callable, Mapping
from pathlib import Path

from ontokeep.model.files import remove_drafts, write_whole

CACHE = "kv_store_llm_response_cache.json"
_ORIGINAL = "return_before_ontokeep"

_DELIMITER, _FIELD = r"<\|[^<>\s]*>", r"([^<\n]*)"
_ENTITY = re.compile(rf'(?i)(\bentity"?\s*{_DELIMITER}){_FIELD}(?={_DELIMITER})')
_RELATION = re.compile(rf'(?i)(\brelation(?:ship)?"?\s*{_DELIMITER}){_FIELD}({_DELIMITER}){_FIELD}(?={_DELIMITER})')
_IN_JSON = re.compile(r'("(?:name|source|target)"\s*:\s*)("(?:[^"\\\x00-\x1f]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*")')
_DROPPED = re.compile(
    r"""[\u2018\u2019\u201c\u201d\u300a\u300b]|(?<=[\u4e00-\u9fa5])[\s'"]+|[\s'"]+(?=[\u4e00-\u9fa5])"""
)
"""What LightRAG takes out of a name: curly quotes, and the spaces and quotes beside a Chinese character."""


def follow(folder: Path, survivors: Mapping[str, str]) -> None:
    path, kept = folder / CACHE, {_key(gone): survivor for gone, survivor in survivors.items()}
    try:
        entries = dict(json.loads(path.read_bytes()))
    except (FileNotFoundError, ValueError, TypeError):  # LightRAG can build nothing from it either
        return
    is_changed = False
    for entry in entries.values():
        if isinstance(entry, dict) and entry.get("cache_type") == "extract" and isinstance(entry.get("return"), str):
            original = entry.pop(_ORIGINAL, entry["return"])
            new = _renamed(original, lambda name: kept.get(_key(name), name))
            is_changed |= new != entry["return"]
            entry.update({"return": new} | ({_ORIGINAL: original} if new != original else {}))
    remove_drafts(path)
    if is_changed:
        write_whole(path, json.dumps(entries, ensure_ascii=False, indent=2).encode(errors="backslashreplace"))


def _renamed(text: str, end: Callable[[str], str]) -> str:
    def in_json(found: re.Match[str]) -> str:
        name = json.loads(found[2])
        return found[0] if end(name) == name else found[1] + json.dumps(end(name), ensure_ascii=False)

    text = _ENTITY.sub(lambda found: found[1] + end(found[2]), text)
    text = _RELATION.sub(lambda found: found[1] + end(found[2]) + found[3] + end(found[4]), text)
    return _IN_JSON.sub(in_json, text)


def _key(name: str) -> str:
    """The same for a model's spelling and for the node that LightRAG makes of it."""
    return _DROPPED.sub("", unicodedata.normalize("NFKC", name).replace("\u2014", "-")).strip(" \t\"'")
