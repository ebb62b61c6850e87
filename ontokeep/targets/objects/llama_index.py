"""LlamaIndex's `EntityNode`s and `Relation`s: loose, or in the metadata of its extractors' text nodes."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ontokeep.targets.objects.kind import Governed, Kind, save_json

_PARTS = ("nodes", "relations")


def _save(items: Sequence[Any], folder: Path) -> list[Path]:
    found = [item.model_dump(exclude={"embedding"}) for item in items if not _is_text(item)]
    for text in filter(_is_text, items):
        metadata = {name: value for name, value in text.metadata.items() if name not in _PARTS}
        found.append({"id_": text.id_, "text": text.get_content(), "properties": metadata})
        for own in (one.model_dump(exclude={"embedding"}) for part in _PARTS for one in text.metadata.get(part, ())):
            found.append(own | {"properties": own["properties"] | {"triplet_source_id": text.id_}})
    parts = {part: [one for one in found if ("source_id" in one) == (part == "relations")] for part in _PARTS}
    return save_json([parts | {"triplets": []}], folder / "LlamaIndex")


def _rebuilt(items: Sequence[Any], governed: Governed) -> list[Any]:
    given = {item.id: item for item in items if hasattr(item, "name")}
    nodes: dict[tuple[str, str], Any] = {}

    def kept(node: Any) -> Any:
        if not (named := governed.node(node.name, node.label)):
            return None
        new = nodes.setdefault(named[:2], node.model_copy(update={"name": named.name, "label": named.type}))
        new.properties = governed.blanked(named.marked(new.properties, node.properties))
        return new

    def end(key: str) -> str | None:
        if key in given:
            return (node := kept(given[key])) and str(node.id)
        return (named := governed.node(key, None)) and str(named.name).replace('"', " ")

    def rebuilt(item: Any) -> Any:
        if _is_text(item):
            parts = _rebuilt([one for part in _PARTS for one in item.metadata.get(part, ())], governed)
            own = {
                part: [one for one in parts if hasattr(one, "source_id") == (part == "relations")] for part in _PARTS
            }
            return item.model_copy(update={"metadata": item.metadata | own})
        if not hasattr(item, "source_id"):
            return kept(item) if hasattr(item, "name") else item
        tail, head = (given[key].name if key in given else key for key in (item.source_id, item.target_id))
        link = governed.edge(tail, item.label, head, (end(item.source_id), end(item.target_id)))
        new = link and dict(zip(("source_id", "label", "target_id"), link, strict=True))
        return new and item.model_copy(update=new | {"properties": governed.blanked(item.properties)})

    return list({id(one): one for one in map(rebuilt, items) if one is not None}.values())


def _is_text(item: Any) -> bool:
    return hasattr(item, "metadata")


_CLASSES = tuple(("llama", name) for name in ("LabelledNode", "Relation", "BaseNode"))
KIND = Kind("LlamaIndex's nodes and relations", _CLASSES, _save, _rebuilt)
