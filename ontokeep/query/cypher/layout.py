"""The ontology's names as a property graph spells them."""

from dataclasses import dataclass
from functools import lru_cache

from ontokeep.model import projection
from ontokeep.model.ontology import Property
from ontokeep.query.catalog import Catalog, Names, Properties
from ontokeep.query.cypher.values import STORED, Value, kinds, of

_OWN_PROPERTIES = {True: projection.ENTITY_PROPERTIES, False: projection.FACT_PROPERTIES}


@dataclass(frozen=True, slots=True)
class Keys:
    """The properties that a node or a relationship may have, by their names in the graph."""

    definitions: Properties
    values: dict[str, Value]


class Layout:
    """For a store's ontology that is the published layout. For any other, each name is the ontology's own."""

    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        self.labels = {self.spelt(name, "label"): name for name in catalog.types}
        self.relationships = {self.spelt(name, "relationship"): name for name in catalog.relations}
        self.own_labels = projection.OWN_LABELS if catalog.published else frozenset()
        self.own_relationships = projection.OWN_RELATIONSHIPS if catalog.published else frozenset()
        self.keys = lru_cache(maxsize=4096)(self._keys)

    def spelt(self, name: str, role: projection.Role) -> str:
        return projection.published_name(name, role) if self.catalog.published else name

    def key(self, own: Property, *, of_node: bool) -> str:
        # A store keeps an entity's name apart from its properties, so a declared `name` is that one.
        if of_node and own.name == projection.NAME:
            return own.name
        return self.spelt(own.name, "entity-property" if of_node else "fact-property")

    def type_of(self, own: Property) -> str:
        """A property's type in Cypher."""
        name = own.datatype.upper()
        if self.catalog.published or own.datatype == "uri":
            name = projection.CYPHER_TYPES[own.datatype].removeprefix("ZONED ")
        return f"LIST<{name}>" if own.many else name

    def _keys(self, names: Names, of_node: bool) -> Keys:
        declared = self.catalog.node_properties(names) if of_node else self.catalog.edge_properties(names)
        definitions = {self.key(found[0], of_node=of_node): found for found in declared.values()}
        values = {
            key: _stored({self.type_of(own) for own in found}, found[0].values if len(found) == 1 else ())
            for key, found in definitions.items()
        }
        for key, written in _OWN_PROPERTIES[of_node].items() if self.catalog.published else ():
            definitions.setdefault(key, (Property(name=key),))
            values[key] = _stored({written.removeprefix("ZONED ")})
        return Keys(definitions, values)


def _stored(types: set[str], allowed: tuple[object, ...] = ()) -> Value:
    if "ANY" in types:
        return Value(STORED.kinds, STORED, allowed=allowed)
    declared = frozenset().union(*(of(written).kinds for written in types))
    return Value(STORED.kinds, STORED, declared=declared, allowed=() if declared & kinds("LIST") else allowed)
