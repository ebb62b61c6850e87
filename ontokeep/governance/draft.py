"""An ontology being changed. Every change is a patch, so it can be explained, undone and applied again."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeVar

from ontokeep.model.json import Json
from ontokeep.model.ontology import ROOT, EntityType, Ontology, Owner, Relation, element_json
from ontokeep.model.patches import Patch, Versions
from ontokeep.model.taxonomy import Taxonomy

Kind = TypeVar("Kind", EntityType, Relation)


class Draft:
    def __init__(self, start: Ontology | Taxonomy) -> None:
        self._base = ontology = start if isinstance(start, Ontology) else start.ontology
        self.types = {entity_type.name: entity_type for entity_type in ontology.types}
        self.relations = {relation.name: relation for relation in ontology.relations}
        self._taxonomy = start if isinstance(start, Taxonomy) else None

    @property
    def taxonomy(self) -> Taxonomy:
        """The same object until the next change."""
        if self._taxonomy is None:
            elements = {"types": tuple(self.types.values()), "relations": tuple(self.relations.values())}
            self._taxonomy = Taxonomy(self._base.model_copy(update=elements))
        return self._taxonomy

    def owner(self, kind: str, name: str) -> EntityType | Relation:
        """A type or relation, also one of the two that an ontology need not list."""
        if kind == "relation":
            return self.relations.get(name) or self.taxonomy.relations[name]
        return self.types.get(name) or EntityType(name=ROOT, origin="builtin")

    def change(
        self,
        *put: Owner,
        remove: Iterable[EntityType | Relation] = (),
        moved: Mapping[str, str] | None = None,
        declared: Sequence[EntityType] = (),
    ) -> Patch:
        """Add or replace some elements, and remove others. What referred to a removed type is mended.

        `declared` gives the parents of types that were removed earlier.
        """
        types, relations = dict(self.types), dict(self.relations)
        for element in remove:
            del (self.types if isinstance(element, EntityType) else self.relations)[element.name]
        for new in put:
            if isinstance(new, EntityType):
                self.types[new.name] = new
            elif isinstance(new, Relation):
                self.relations[new.name] = new
        if moved or declared or types.keys() - self.types.keys():
            self._mend({one.name: one for one in declared} | types, moved or {})
        return self._finish(types, relations, moved or {})

    def apply(self, patch: Patch, declared: Sequence[EntityType] = ()) -> Patch:
        """Make a patch's change, keeping what has changed since it was made. Returns what that came to."""
        types, relations = dict(self.types), dict(self.relations)
        _apply(self.types, patch.types, EntityType)
        _apply(self.relations, patch.relations, Relation)
        self._mend({one.name: one for one in declared} | types, patch.moved)
        return self._finish(types, relations, patch.moved)

    def _finish(self, types: dict[str, EntityType], relations: dict[str, Relation], moved: Mapping[str, str]) -> Patch:
        patch = Patch(_differences(types, self.types), _differences(relations, self.relations), dict(moved))
        if patch:
            self._taxonomy = None
        return patch

    def _mend(self, former: Mapping[str, EntityType], moved: Mapping[str, str]) -> None:
        """Point what names a missing type at the one that stands in for it, else at its parent."""

        def there(name: str) -> str | None:
            name = name if name in self.types else moved.get(name, name)
            return name if name in self.types or name == ROOT else None

        def nearest(name: str) -> str:
            seen = {name}
            while (found := there(name)) is None:
                name = next((p for p in (former[name].parents if name in former else ()) if p not in seen), ROOT)
                seen.add(name)
            return found

        def others(names: Iterable[str | None], own: str) -> tuple[str, ...]:
            return tuple(name for name in dict.fromkeys(names) if name and name != own)

        for name, old in self.types.items():
            parents = others(map(nearest, old.parents), name)
            mended = {
                "parents": (others(parents, ROOT) or (ROOT,)) if parents != old.parents else parents,
                "disjoint_with": others(map(there, old.disjoint_with), name),
                "overlaps_with": others(map(there, old.overlaps_with), name),
            }
            self.types[name] = _updated(old, mended)
        for name, relation in list(self.relations.items()):
            # What was learned from a type's entities goes with the type; what was declared moves up to its parent.
            kept = [p for p in relation.endpoints if relation.origin != "promoted" or all(map(there, p))]
            if relation.endpoints and not kept:
                del self.relations[name]
            else:
                pairs = tuple(dict.fromkeys((nearest(tail), nearest(head)) for tail, head in kept))
                counted = ((one, there(one.type), there(one.to)) for one in relation.cardinalities)
                counts = tuple(dict.fromkeys(one.between(type, to) for one, type, to in counted if type and to))
                self.relations[name] = _updated(relation, {"endpoints": pairs, "cardinalities": counts})


def patch_between(before: Ontology, after: Ontology) -> Patch:
    old, new = Draft(before), Draft(after)
    return Patch(_differences(old.types, new.types), _differences(old.relations, new.relations))


def _updated(element: Kind, fields: Mapping[str, object]) -> Kind:
    return (
        element
        if all(getattr(element, f) == value for f, value in fields.items())
        else element.model_copy(update=fields)
    )


def _differences(before: Mapping[str, Kind], after: Mapping[str, Kind]) -> dict[str, Versions]:
    pairs = ((name, before.get(name), after.get(name)) for name in {**before, **after})
    return {
        name: _changed_parts(old, new) if old and new else (_whole(old), _whole(new))
        for name, old, new in pairs
        if old is not new and old != new
    }


def _whole(element: Owner | None) -> Json | None:
    return element_json(element) if element else None


def _changed_parts(old: Kind, new: Kind) -> Versions:
    """A type can have thousands of properties, so a patch keeps only what differs."""
    was, now = ({own.name: own for own in side.properties} for side in (old, new))
    changed = [name for name in was | now if was.get(name) is not now.get(name) and was.get(name) != now.get(name)]
    before, after = (
        element_json(side.model_copy(update={"properties": tuple(own[name] for name in changed if name in own)}))
        for side, own in ((old, was), (new, now))
    )

    def parts(own: Json, other: Json) -> Json:
        differing = {field: value for field, value in own.items() if field == "name" or value != other.get(field)}
        return differing | {
            field: [one for one in value if one not in other.get(field, ())]
            for field, value in differing.items()
            if isinstance(value, list) and field != "parents"
        }

    return parts(before, after), parts(after, before)


def _apply(elements: dict[str, Kind], changes: Mapping[str, Versions], kind: type[Kind]) -> None:
    aliases = {alias: element.name for element in elements.values() for alias in element.aliases}
    was, will = ({name: own for name, pair in changes.items() if (own := pair[side])} for side in (0, 1))
    now = {name: element_json(elements[name]) for name in was.keys() - will.keys() if name in elements}
    will |= _renamed(now, was, will)
    for then_called in changes:
        before, after = was.get(then_called), will.get(then_called)
        # An element that has been renamed since is changed under its new name.
        name = (
            aliases.get(then_called, then_called) if before and after and then_called not in elements else then_called
        )
        current = element_json(elements[name]) if name in elements else None
        merged = _merged(current, before, after)
        if merged is None:
            elements.pop(name, None)
        elif merged != current:
            elements[name] = kind.model_validate(merged)


def _renamed(now: Mapping[str, Json], was: Mapping[str, Json], will: Mapping[str, Json]) -> dict[str, Json]:
    """The elements that a step gives another name, each with what has changed under its old name since."""
    changed = [name for name in was if name not in will and now.get(name, was[name]) != was[name]]
    return {
        new: merged
        for old in changed
        for new, after in will.items()
        if new not in was and (old in after.get("aliases", ()) or new in was[old].get("aliases", ()))
        if (merged := _merged(now[old], was[old], after))
    }


def _merged(current: Json | None, before: Json | None, after: Json | None) -> Json | None:
    """The step from `before` to `after`, taken from `current`."""
    if after is None or before is None:
        return after and (current or after)
    if current is None:
        return None
    merged = dict(current)
    for field in {**before, **after}:
        old, new = before.get(field), after.get(field)
        if old == new:
            continue
        if field == "properties":
            now, was, will = ({own["name"]: own for own in side[field]} for side in (current, before, after))
            for own in current[field]:  # one that has been renamed since is changed under its new name
                for alias in set(own.get("aliases", ())) & was.keys() & will.keys() - now.keys() - {own["name"]}:
                    was[own["name"]], will[own["name"]] = was.pop(alias), will.pop(alias)
            will |= _renamed(now, was, will)
            steps = (
                _merged(now.get(name), was.get(name), will.get(name))
                if was.get(name) != will.get(name)
                else now.get(name)
                for name in {**now, **will}
            )
            merged[field] = [own for own in steps if own]
        elif isinstance(old or new, list) and not (field == "parents" and current["origin"] == "promoted"):
            merged[field] = _merged_list(current.get(field, []), old or [], new or [])
        elif new is None:
            merged.pop(field, None)
        else:
            merged[field] = new
    return merged


def _merged_list(current: list[Any], before: list[Any], after: list[Any]) -> list[Any]:
    kept = [one for one in current if one in after or one not in before]
    return kept + [one for one in after if one not in before and one not in kept]
