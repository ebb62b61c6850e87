"""A change to the ontology that can be applied to a later version, forwards or backwards."""

import msgspec

from ontokeep.model.json import Json

Versions = tuple[Json | None, Json | None]
"""An element before and after a change, in its JSON form. None means that it does not exist.

Where it exists on both sides, each side has its name and only the fields, properties and list items that differ.
"""


class Patch(msgspec.Struct, frozen=True, omit_defaults=True):
    types: dict[str, Versions] = {}
    relations: dict[str, Versions] = {}
    moved: dict[str, str] = {}
    """For each type that the change takes away, the one that stands in for it."""

    def __bool__(self) -> bool:
        return bool(self.types or self.relations)

    def inverse(self) -> "Patch":
        added = {name for name, (before, _) in self.types.items() if before is None}
        return Patch(
            {name: (after, before) for name, (before, after) in self.types.items()},
            {name: (after, before) for name, (before, after) in self.relations.items()},
            {new: old for old, new in self.moved.items() if new in added},
        )

    def elements(self) -> set[tuple[str, str]]:
        """What it changes, as (owner, property). The property is empty for a change to the owner's other fields."""
        found = set()
        for owner, versions in (*self.types.items(), *self.relations.items()):
            for version in filter(None, versions):
                found |= {(owner, own["name"]) for own in version.get("properties", ())}
                found |= {(owner, "")} if version.keys() - {"name", "properties"} else set()
        return found
