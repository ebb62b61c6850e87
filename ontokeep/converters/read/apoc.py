"""The result of `CALL apoc.meta.schema()`."""

from typing import Any

from ontokeep.converters.conversion import Conversion
from ontokeep.converters.detection import unwrapped
from ontokeep.converters.draft import INDEX, Draft, Fields
from ontokeep.converters.source import Source, listed


def read(source: Source) -> Conversion:
    draft = Draft(source)
    for name, entry in unwrapped(source.data).items():
        if entry["type"].lower() == "relationship":
            # APOC adds this suffix when a label has the same name.
            _add_properties(draft, draft.add_relation(name.removesuffix("(RELATIONSHIP)").rstrip()), entry)
            continue
        _add_properties(draft, draft.add_type(name, overlaps_with=listed(entry.get("labels"))), entry)
        for relation, link in (entry.get("relationships") or {}).items():
            is_out = link["direction"].lower() == "out"
            pairs = [(name, other) if is_out else (other, name) for other in listed(link.get("labels"))]
            _add_properties(draft, draft.add_relation(relation, *pairs), link)
    return draft.finish("apoc-meta-schema")


def _add_properties(draft: Draft, owner: Fields, entry: dict[str, Any]) -> None:
    for name, own in (entry.get("properties") or {}).items():
        key, required, many = (bool(own.get(flag)) for flag in ("unique", "existence", "array"))
        draft.add_typed(owner, name, own.get("type"), key=key, required=required, many=many)
        if own.get("indexed") and not key:
            draft.lose(f"{owner['name']}.{name}", INDEX)
