"""LinkML: classes are types, and a slot is a relation or a property according to its range."""

from typing import Any

from ontokeep.converters.conversion import Conversion
from ontokeep.converters.datatypes import FOREIGN_DATATYPE, SEVERAL_DATATYPES, common_datatype, datatype_named
from ontokeep.converters.draft import REMOTE_IMPORT, Draft, Fields
from ontokeep.converters.source import DATA_SUFFIXES, Source, listed
from ontokeep.converters.vocabulary import local_name
from ontokeep.model.ontology import ROOT

Definition = dict[str, Any]

_SECTIONS = ("classes", "slots", "enums", "types")
_OF_SCHEMAS = (
    *_SECTIONS, "id", "name", "title", "description", "imports", "prefixes", "default_prefix", "default_range",
    "default_curi_maps", "emit_prefixes",
)  # fmt: skip
_OF_ELEMENTS = ("name", "title", "description", "aliases", "deprecated", "exact_mappings")
_OF_CLASSES = (
    *_OF_ELEMENTS, "is_a", "mixins", "slots", "attributes", "slot_usage", "class_uri", "disjoint_with", "unique_keys",
)  # fmt: skip
_LIMITS = {"pattern": "pattern", "minimum": "minimum_value", "maximum": "maximum_value"}
_INHERITED = (
    "range", "domain", "multivalued", "required", "identifier", "key", *_LIMITS.values(), "minimum_cardinality",
    "maximum_cardinality", "exact_cardinality",
)  # fmt: skip
_OF_SLOTS = (*_OF_ELEMENTS, *_INHERITED, "slot_uri", "alias", "any_of", "exactly_one_of", "inverse", "symmetric")
_OF_RELATIONS = (*_OF_SLOTS, "is_a", "transitive", "irreflexive")


def read(source: Source) -> Conversion:
    return _Reader(source).read()


def _by_name(section: Any) -> dict[str, Definition]:
    """A section, which may be a list, and whose definitions may be empty."""
    if isinstance(section, list):
        return {
            str(each["name"] if isinstance(each, dict) else each): each if isinstance(each, dict) else {}
            for each in section
        }
    return {name: each if isinstance(each, dict) else {} for name, each in (section or {}).items()}


def _lineage(name: str, section: dict[str, Definition]) -> list[Definition]:
    """A definition and those that it inherits from, nearest first."""
    names = [name]
    for each in names:
        definition = section.get(each, {})
        names += [n for n in (*listed(definition.get("mixins")), *listed(definition.get("is_a"))) if n not in names]
    return [section[each] for each in names if each in section]


class _Reader:
    def __init__(self, source: Source) -> None:
        self.draft, self.schema = Draft(source), source.data
        self.classes, self.slots, self.enums, self.types = sections = tuple(dict[str, Definition]() for _ in _SECTIONS)
        self.prefixes: dict[str, Any] = {}
        files, loaded = [source], {source.path and source.path.resolve()}
        for file in files:  # it grows with the imports
            self.prefixes = (file.data.get("prefixes") or {}) | self.prefixes
            for key, section in zip(_SECTIONS, sections, strict=True):
                section.update(_by_name(file.data.get(key)) | section)
            for reference in listed(file.data.get("imports")):
                if (path := file.neighbour(reference, DATA_SUFFIXES)) is None:
                    if not reference.endswith(("linkml:types", "/linkml/types")):
                        self.draft.lose(reference, REMOTE_IMPORT)
                elif path not in loaded:
                    loaded.add(path)
                    files.append(Source.from_path(path))

    def read(self) -> Conversion:
        draft, schema = self.draft, self.schema
        draft.describe(
            name=schema.get("title") or schema.get("name"), description=schema.get("description"), iri=schema.get("id")
        )
        draft.lose_keys("the schema", schema, _OF_SCHEMAS)
        used: set[str] = set()
        for name, definition in self.classes.items():
            used.update(self._add_class(name, definition))
        for name in self.slots:
            if name not in used:
                slot = self._slot(name, [])
                self._add_slot(slot.get("domain") or ROOT, name, slot)
        for name, relation in draft.relations.items():
            if inverse := relation.get("inverse"):
                draft.relations.get(inverse, {}).setdefault("inverse", name)
            for parent in [each for each in relation.get("subproperty_of", ()) if each not in draft.relations]:
                del relation["subproperty_of"][parent]
                draft.lose(name, "its parent slot is no relation")
        return draft.finish("linkml")

    def _add_class(self, name: str, definition: Definition) -> list[str]:
        draft = self.draft
        draft.lose_keys(name, definition, _OF_CLASSES)
        owner = draft.add_type(
            name,
            parents=listed(definition.get("is_a")) + listed(definition.get("mixins")),
            disjoint_with=listed(definition.get("disjoint_with")),
            **self._described(definition, "class_uri"),
        )
        lineage = _lineage(name, self.classes)
        own = [
            *listed(definition.get("slots")),
            *_by_name(definition.get("attributes")),
            *_by_name(definition.get("slot_usage")),
        ]
        for slot in dict.fromkeys(own):
            self._add_slot(name, slot, self._slot(slot, lineage))
        for key in _by_name(definition.get("unique_keys")).values():
            names = listed(key.get("unique_key_slots"))
            if owner.get("properties", {}).keys() >= set(names):
                draft.add_key(owner, names)
            else:
                draft.lose(f"{name}({', '.join(names)})", "a key over a relation or an inherited slot is not read")
        return own

    def _slot(self, name: str, lineage: list[Definition]) -> Definition:
        """A slot as a class has it: its definition, what it inherits, and each ancestor's usage, nearest last."""
        attributes = (_by_name(each.get("attributes")).get(name) for each in lineage)
        slot = dict(next((each for each in attributes if each is not None), self.slots.get(name, {})))
        for ancestor in _lineage(name, {**self.slots, name: slot})[1:] if "is_a" in slot or "mixins" in slot else ():
            slot = {key: ancestor[key] for key in _INHERITED if key in ancestor} | slot
        for each in reversed(lineage):
            slot |= _by_name(each.get("slot_usage")).get(name, {})
        return slot

    def _add_slot(self, owner: str, name: str, slot: Definition) -> None:
        draft, place = self.draft, f"{owner}.{name}"
        options = [
            each["range"] for each in listed(slot.get("any_of") or slot.get("exactly_one_of")) if "range" in each
        ]
        ranges = options or [slot.get("range") or self.schema.get("default_range") or "string"]
        ends = [each for each in ranges if each in self.classes or not self._is_literal(each)]
        if options and (wider := slot.get("range")) in self.classes and not self._is_any(wider):
            ends.append(wider)
        literals = [each for each in ranges if each not in ends]
        draft.lose_keys(place, slot, _OF_RELATIONS if ends else _OF_SLOTS)
        least, most = (slot.get(f"{end}_cardinality", slot.get("exact_cardinality")) for end in ("minimum", "maximum"))
        is_key = bool(slot.get("identifier"))
        many, required = bool(slot.get("multivalued")), is_key or bool(slot.get("key") or slot.get("required"))
        if slot.get("key") and not is_key:
            draft.lose(place, "a `key` is unique only within its container, so it is read as a required value")
        fields = self._described(slot, "slot_uri")
        if ends:
            fields |= {
                "single_valued": not many,
                "symmetric": bool(slot.get("symmetric")),
                "inverse": slot.get("inverse"),
                "transitive": bool(slot.get("transitive")),
                "irreflexive": bool(slot.get("irreflexive")),
                "subproperty_of": listed(slot.get("is_a")),
            }
            draft.add_relation(name, *((owner, end) for end in ends), **fields)
            draft.add_cardinality(name, owner, 0 if literals else max(least or 0, int(required)), most)
        if literals:
            datatypes = [self._datatype(each, place) for each in literals]
            if (datatype := common_datatype(datatypes)) is None:
                draft.lose(place, SEVERAL_DATATYPES)
            sets = [self._values(each, place) for each in literals]
            values = [value for each in sets for value in each] if all(sets) else []
            flags: Fields = {"many": many, "required": required and not ends, "key": is_key}
            flags |= {"min_count": least, "max_count": most} if many else {}
            # A slot's own limit stands in place of its type's.
            stated = [*reversed(self._type_lineage(literals[0]) if len(literals) == 1 else []), slot]
            flags |= {limit: each[key] for each in stated for limit, key in _LIMITS.items() if key in each}
            draft.add_property(
                draft.add_type(owner),
                name,
                datatype=datatype,
                values=values,
                **flags,
                **self._described(slot, "slot_uri"),
            )

    def _is_any(self, name: str) -> bool:
        return self.classes[name].get("class_uri") == "linkml:Any"

    def _is_literal(self, name: str) -> bool:
        """A range that nothing local defines is a class of a remote import if it is named like one."""
        return name in self.enums or name in self.types or not name[:1].isupper() or name.endswith("Enum")

    def _type_lineage(self, name: str) -> list[Definition]:
        found: list[Definition] = []
        while name in self.types and self.types[name] not in found:
            found.append(self.types[name])
            name = found[-1].get("typeof", "")
        return found

    def _datatype(self, name: str, place: str) -> str:
        if name in self.enums:
            return "string"
        seen = []
        while name in self.types and name not in seen:
            seen.append(name)
            definition = self.types[name]
            self.draft.lose_keys(name, definition, ("name", "typeof", "base", "uri", "repr", *_LIMITS.values()))
            name = definition.get("typeof") or local_name(definition.get("uri") or "")
            if name not in self.types and not datatype_named(name):
                name = str(definition.get("base")).removeprefix("XSD")
        if (datatype := datatype_named(name)) is None:
            self.draft.lose(place, FOREIGN_DATATYPE)
        return datatype or "any"

    def _values(self, name: str, place: str) -> list[str]:
        enum = self.enums.get(name, {})
        if enum.keys() & {"reachable_from", "include", "inherits", "matches", "code_set", "is_a"}:
            self.draft.lose(place, "a value set that is computed has no place in the COM")
            return []
        values = _by_name(enum.get("permissible_values"))
        if any(values.values()):
            self.draft.lose(name, "the meanings of a value set's members have no place in the COM")
        return list(values)

    def _described(self, definition: Definition, uri_key: str) -> Fields:
        return {
            "label": definition.get("title"),
            "description": definition.get("description"),
            "aliases": list(map(str, listed(definition.get("aliases")) + listed(definition.get("alias")))),
            "deprecated": bool(definition.get("deprecated")),
            "iri": self._expanded(definition.get(uri_key) or ""),
            "equivalent_to": [self._expanded(str(each)) for each in listed(definition.get("exact_mappings"))],
        }

    def _expanded(self, curie: str) -> str:
        prefix, _, local = curie.partition(":")
        if namespace := self.prefixes.get(prefix):
            return str(namespace["prefix_reference"] if isinstance(namespace, dict) else namespace) + local
        return curie
