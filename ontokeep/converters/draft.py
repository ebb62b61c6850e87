"""Collects what a reader finds, in any order, and finishes it as a sound ontology."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any

from ontokeep.converters import constraints
from ontokeep.converters.conversion import Conversion, Loss
from ontokeep.converters.datatypes import FOREIGN_DATATYPE, cypher_type
from ontokeep.converters.source import Source
from ontokeep.model.errors import InputError
from ontokeep.model.iris import named_for
from ontokeep.model.limits import LIMITS
from ontokeep.model.ontology import ROOT, Ontology, Relation, element_json
from ontokeep.model.validation import validated

Fields = dict[str, Any]
"""An element under construction, keyed as in the COM. Its lists are dicts, which serve as ordered sets."""

_LISTS = frozenset({
    "aliases", "related_names", "equivalent_to", "parents", "disjoint_with", "overlaps_with", "keys", "endpoints",
    "inverse_aliases", "subproperty_of", "values",
})  # fmt: skip

INDEX = "an index has no place in the COM"
SAMPLED_VALUES = "values sampled from the data are no rule, so they are not made a value set"
REMOTE_IMPORT = "the import is not a local file, and is never fetched"


class NothingFoundError(InputError):
    """The file is well formed but holds no schema."""


class Draft:
    """Naming an element twice merges what is said of it; what cannot be merged becomes a loss."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.header: Fields = {}
        self.types: dict[str, Fields] = {}
        self.relations: dict[str, Fields] = {}
        self._losses: dict[Loss, None] = {}
        self._absorbed = Ontology()
        self._cyclic_links: list[tuple[str, str]] = []

    def lose(self, place: str, reason: str) -> None:
        self._losses[Loss(place, reason)] = None

    def lose_keys(self, place: str, mapping: Mapping[str, Any], read: Collection[str]) -> None:
        """Reports every key of a JSON or YAML mapping that says something and is not among those `read`."""
        for key, value in mapping.items():
            if key not in read and value is not None and value is not False and value not in ("", [], {}):
                self.lose(place, f"`{key}` has no place in the COM")

    def describe(self, **fields: Any) -> None:
        """Sets the ontology's own name, description or IRI, unless it has one."""
        self.header = {key: str(value) for key, value in fields.items() if value} | self.header

    def add_type(self, name: str, **fields: Any) -> Fields:
        return self._merge(name, self.types.setdefault(name, {"name": name}), fields)

    def add_relation(self, name: str, *pairs: tuple[str, str], **fields: Any) -> Fields:
        if pairs:
            fields["endpoints"] = pairs
        relation = self.relations.setdefault(name, {"name": name})
        if pairs and "single_valued" in fields:
            # Where it is single-valued for only some types, that is a cardinality of theirs.
            is_single = fields.pop("single_valued")
            relation["single_valued"] = is_single and relation.get("single_valued", True)
            self.add_cardinality(name, pairs[0][0], 0, 1 if is_single else None)
        return self._merge(name, relation, fields)

    def add_cardinality(self, relation: str, type: str, least: int, most: int | None = None, to: str = ROOT) -> None:
        constraints.add_cardinality(self.relations[relation], type, to, least, most)

    def add_property(self, owner: Fields, name: str, **fields: Any) -> None:
        place = f"{owner['name']}.{name}"
        if not name:
            self.lose(place, "a property has no name")
            return
        if fields.get("datatype") == "any":
            del fields["datatype"]
        self._merge(place, owner.setdefault("properties", {}).setdefault(name, {"name": name}), fields)

    def add_typed(self, owner: Fields, name: str, spelled_type: str | None, **fields: Any) -> None:
        """Adds a property whose type is spelled as in Cypher or Python."""
        datatype, many = cypher_type(spelled_type or "")
        if datatype is None:
            self.lose(f"{owner['name']}.{name}", FOREIGN_DATATYPE)
        self.add_property(owner, name, datatype=datatype, many=fields.pop("many", False) or many, **fields)

    def add_constraint(self, owner: Fields, kind: str, names: Collection[str]) -> None:
        """Applies a Neo4j constraint, such as `UNIQUENESS`, `NODE_KEY` or `propertyExistence`."""
        kind = kind.lower()
        if "unique" in kind or "key" in kind:
            self.add_key(owner, names, required="key" in kind)
        elif "exist" in kind:
            for name in names:
                self.add_property(owner, name, required=True)
        else:
            self.lose(f"{owner['name']}({', '.join(names)})", f"a constraint of the kind {kind} is not read")

    def add_key(self, owner: Fields, names: Collection[str], *, required: bool = False) -> None:
        """Marks a property as unique, or several together."""
        for name in names:
            self.add_property(owner, name, key=len(names) == 1, required=required)
        if len(names) > 1 and self.types.get(owner["name"]) is owner:
            self.add_type(owner["name"], keys=[tuple(names)])
        elif len(names) > 1:
            self.lose(f"{owner['name']}({', '.join(names)})", "a relation's key of several properties is not kept")

    def add_labels(self, labels: Collection[str]) -> None:
        """Adds the labels of one node as types that go together."""
        for label in labels:
            self.add_type(label, overlaps_with=[other for other in labels if other != label])

    def absorb(self, conversion: Conversion) -> None:
        """Adds all of another conversion. An element with another IRI than its namesake stays apart."""
        known = self._absorbed
        ontology = named_for(conversion.ontology, known) if _has_iris(conversion.ontology) else conversion.ontology
        self._absorbed = known.model_copy(
            update={"types": known.types + ontology.types, "relations": known.relations + ontology.relations}
        )
        self._cyclic_links += conversion.cyclic_links
        self.describe(name=ontology.name, description=ontology.description, iri=ontology.iri)
        for add, elements in ((self.add_type, ontology.types), (self.add_relation, ontology.relations)):
            for element in elements:
                fields = element_json(element)
                properties = fields.pop("properties")
                if fields.get("parents") == [ROOT]:
                    del fields["parents"]
                for key in fields.keys() & {"endpoints", "keys"}:
                    fields[key] = map(tuple, fields[key])
                fields.pop("cardinalities", None)
                owner = add(**fields)
                for one in element.cardinalities if isinstance(element, Relation) else ():
                    self.add_cardinality(element.name, one.type, one.min, one.max, one.to)
                for own in properties:
                    self.add_property(owner, **own)
        self._losses.update(dict.fromkeys(conversion.losses))

    def finish(self, format: str, *, sort: bool = False, may_be_empty: bool = False) -> Conversion:
        """The ontology, with every name that it uses defined and no cycle. `sort` is for formats without an order."""
        for key in self.source.repeated_keys:
            self.lose(key, "the key is given twice in one mapping, and only its last value is read")
        self._define_what_is_used()
        self._break_cycles()
        constraints.inherit_limits(self.types)
        if self.types.get(ROOT, {}).keys() <= {"name", "iri"}:
            self.types.pop(ROOT, None)
        if not (self.types or self.relations or may_be_empty):
            raise NothingFoundError(f"read as {format}, it defines no type and no relation", file=self.source.name)
        data = {"types": _frozen(self.types, sort), "relations": _frozen(self.relations, sort), **self.header}
        losses = sorted(self._losses) if sort else self._losses
        return Conversion(validated(Ontology, data, self.source.name), format, tuple(losses), tuple(self._cyclic_links))

    def _merge(self, place: str, element: Fields, fields: Fields) -> Fields:
        for key, value in fields.items():
            if value is None or value == "":
                continue
            if key in _LISTS or isinstance(value, dict):
                if members := (value if isinstance(value, dict) else dict.fromkeys(value)):
                    element[key] = element.get(key, {}) | members
            elif key in LIMITS:
                if reason := constraints.add_limit(element, key, value):
                    self.lose(place, reason)
            elif key == "single_valued":
                if element.setdefault(key, value) != value:
                    element[key] = False
                    self.lose(place, "it is single-valued for only some types, so it is read as many-valued")
            elif isinstance(value, bool):
                if value:
                    element[key] = True
            elif element.setdefault(key, str(value)) != str(value):
                self.lose(place, f"it has more than one {key}, and the first is kept")
        return element

    def _define_what_is_used(self) -> None:
        pairs = (
            relation.get(key, ()) for relation in self.relations.values() for key in ("endpoints", "cardinalities")
        )
        used = [name for each in pairs for pair in each for name in pair]
        for fields in self.types.values():
            for key in ("parents", "disjoint_with", "overlaps_with"):
                used += fields.get(key, ())
        for name in used:
            self.types.setdefault(name, {"name": name})
        for parent in self.types.get(ROOT, {}).pop("parents", ()):
            if parent != ROOT:
                self.lose(f"{ROOT} > {parent}", "the root can have no parent")

    def _break_cycles(self) -> None:
        """Drops each link that closes a cycle. Names are walked in order, so the file's order does not matter."""
        done: set[str] = set()
        for start in sorted(self.types):
            path = {} if start in done else {start: self._parents(start)}
            while path:
                child = next(reversed(path))
                if not path[child]:
                    done.add(path.popitem()[0])
                elif (parent := path[child].pop()) in path:
                    del self.types[child]["parents"][parent]
                    self.lose(f"{child} > {parent}", "this parent would close a cycle")
                    self._cyclic_links.append((child, parent))
                elif parent not in done:
                    path[parent] = self._parents(parent)

    def _parents(self, name: str) -> list[str]:
        return sorted(self.types.get(name, {}).get("parents", ()), reverse=True)


def _has_iris(ontology: Ontology) -> bool:
    return any(one.iri for owner in (*ontology.types, *ontology.relations) for one in (owner, *owner.properties))


def _frozen(elements: Mapping[str, Fields], sort: bool) -> list[Fields]:
    def ordered(members: Iterable[Any]) -> list[Any]:
        return sorted(members) if sort else list(members)

    frozen = []
    for name in ordered(elements):
        fields = dict(elements[name])
        for key in _LISTS.intersection(fields):
            fields[key] = list(fields[key]) if key == "values" else ordered(fields[key])
        if "cardinalities" in fields:
            fields["cardinalities"] = list(constraints.listed_cardinalities(fields))
        if "properties" in fields:
            fields["properties"] = _frozen(fields["properties"], sort)
        frozen.append(fields)
    return frozen
