"""Checks labels, relationship types and properties against the ontology."""

from abc import ABC, abstractmethod
from collections import defaultdict
from functools import cached_property

from ontokeep.model.phrasing import one_line
from ontokeep.model.projection import MARKER
from ontokeep.model.query_settings import QuerySettings
from ontokeep.query.catalog import Names
from ontokeep.query.cypher import tree
from ontokeep.query.cypher.layout import Layout
from ontokeep.query.cypher.lexer import quoted
from ontokeep.query.cypher.scope import Scope
from ontokeep.query.cypher.values import ANY, STORED, Entity, Value, kinds, said
from ontokeep.query.hops import listed
from ontokeep.query.spelling import Guess, guess
from ontokeep.query.verdict import Code, Edit, Findings, Placed

OPAQUE = Entity(opaque=True)


class NameChecker(ABC):
    def __init__(self, statement: tree.Statement, layout: Layout, settings: QuerySettings, found: Findings) -> None:
        self.statement, self.layout, self.catalog, self.settings = statement, layout, layout.catalog, settings
        self.found = found
        self.version = statement.version or settings.cypher_version
        self.swapped: dict[int, list[Edit]] = {}
        """The renamings of inverse names, by where they begin. One is sure only if its arrow turns with it."""

    @abstractmethod
    def value(self, expression: tree.Expression, scope: Scope) -> Value: ...

    def novelty(self, what: str, place: Placed) -> None:
        if self.version == 5:
            self.found.error(Code.SYNTAX, f"{what} needs Cypher 25, and this is Cypher 5.", place)
        elif self.version is None:
            self.found.warn(Code.NEEDS_CYPHER_25, f"{what} needs Cypher 25, on a recent Neo4j.", place)

    def require(self, value: Value, wanted: frozenset[str], what: str, place: Placed) -> bool:
        if not value.kinds & wanted:
            self.found.error(Code.TYPE_MISMATCH, f"{what} needs {said(wanted)}, not {said(value.kinds)}.", place)
            return False
        if not value.expected & wanted:
            message = f"{what} needs {said(wanted)}, and the ontology says this is {said(value.expected)}."
            self.found.warn(Code.SUSPECT_VALUE, message, place)
        return True

    def look_up(self, variable: tree.Variable, scope: Scope) -> Value:
        if variable.name in scope.variables:
            return scope.variables[variable.name]
        if not self.found.full:
            message = f"The variable `{one_line(variable.name)}` is not defined here."
            if variable.name in scope.dropped:
                message += " A WITH, a DISTINCT, an aggregation or a subquery left it behind; carry it along."
            suggestions = guess(variable.name, scope.variables).suggestions
            self.found.error(Code.UNDEFINED_VARIABLE, message, variable, suggestions)
        return ANY

    def declare(self, variable: tree.Variable, value: Value, scope: Scope) -> None:
        if variable.name in scope.variables:
            message = f"The variable `{one_line(variable.name)}` is already defined. Choose another name."
            self.found.error(Code.VARIABLE_CONFLICT, message, variable)
        scope.variables[variable.name] = value

    def entity(self, labels: tree.Node | None, scope: Scope, *, of_node: bool) -> Entity:
        """Checks a label expression, and says what an entity that matches it may be."""
        if isinstance(labels, tree.Name):
            return self._label(labels) if of_node else self._relationship_type(labels)
        if isinstance(labels, tree.Expression):
            self.require(self.value(labels, scope), kinds("STRING|LIST"), "A dynamic label", labels)
            return OPAQUE
        if not isinstance(labels, tree.Labels):
            return Entity()
        parts = [self.entity(operand, scope, of_node=of_node) for operand in labels.operands]
        if any(part.opaque for part in parts) and labels.operator != "!":
            return OPAQUE
        named = [part.names for part in parts if part.names]
        if labels.operator == "!" or not named or (labels.operator[0] == "|" and len(named) < len(parts)):
            return Entity()
        return Entity(frozenset().union(*named))

    def stored(self, owner: Value, key: tree.Name, variable: tree.Node | None = None) -> Value:
        """Checks a property of a node or a relationship."""
        entity, of_node = owner.entity, "NODE" in owner.kinds
        if entity is None or entity.opaque:
            return STORED
        keys = self.layout.keys(entity.names, of_node)
        if key.text not in keys.values:
            keys = self.layout.keys(self.widened(entity.names, variable) if of_node else entity.names, of_node)
        if key.text in keys.values:
            if entity.names is None and entity.likely and key.text not in self.layout.keys(entity.likely, True).values:
                message = f"This node can only be {listed(entity.likely)}, which has no property '{key.text}'."
                self.found.warn(Code.SUSPECT_PROPERTY, message, key)
            if all(own.deprecated for own in keys.definitions[key.text]):
                self._deprecated(key)
            return keys.values[key.text]
        if not self.found.full:
            whose = listed(entity.names) + " has no" if entity.names else "The ontology has no"
            message = f"{whose} property '{one_line(key.text)}'{'' if entity.names or of_node else ' on a relation'}."
            if owners := self.catalog.owners(key.text):
                message += f" It belongs to {', '.join(owners[:4])}."
            meant = self.catalog.guess_property(key.text, keys.definitions)
            meant = meant if meant.suggestions or not entity.names else Guess(tuple(keys.definitions)[:8])
            self.found.error(Code.UNKNOWN_PROPERTY, message, key, meant.suggestions, self._renaming(key, meant.sure))
        return STORED

    def widened(self, names: Names, variable: tree.Node | None) -> Names:
        """A node's labels, with those that the query tests it for elsewhere."""
        if names is None or not isinstance(variable, tree.Variable):
            return names
        return names | self._tested_labels.get(variable.name, set())

    @cached_property
    def _tested_labels(self) -> dict[str, set[str]]:
        tested: dict[str, set[str]] = defaultdict(set)
        labels = self.layout.labels
        for node in tree.walk(self.statement.query):
            if isinstance(node, tree.HasLabels) and isinstance(node.subject, tree.Variable):
                written = (part.text for part in tree.walk(node.labels) if isinstance(part, tree.Name))
                tested[node.subject.name].update(labels[name] for name in written if name in labels)
        return tested

    def _label(self, label: tree.Name) -> Entity:
        name = self.layout.labels.get(label.text)
        if name is None:
            if label.text in self.layout.own_labels or self.found.full:
                return Entity() if label.text == MARKER else OPAQUE
            meant = self.catalog.guess_type(label.text)
            name = meant.sure
            message = f"The ontology has no type '{one_line(label.text)}'."
            message += " That is a relation." if label.text in self.layout.relationships else ""
            suggestions = [self.layout.spelt(option, "label") for option in meant.suggestions]
            edits = self._renaming(label, name and self.layout.spelt(name, "label"))
            self.found.error(Code.UNKNOWN_LABEL, message, label, suggestions, edits)
        elif name in self.catalog.taxonomy.types and self.catalog.taxonomy.types[name].deprecated:
            self._deprecated(label)
        return Entity(frozenset([name])) if name else OPAQUE

    def _relationship_type(self, written: tree.Name) -> Entity:
        name = self.layout.relationships.get(written.text)
        if name is None:
            if written.text in self.layout.own_relationships or self.found.full:
                return OPAQUE
            meant = self.catalog.guess_relation(written.text)
            name, message = meant.sure, f"The ontology has no relation '{one_line(written.text)}'."
            suggestions = [self.layout.spelt(option, "relationship") for option in meant.suggestions]
            edits = self._renaming(written, name and self.layout.spelt(name, "relationship"))
            if meant.swapped:
                message += f" It is {name} read from its other end."
                self.swapped[written.start], edits, name = edits, [], None
            self.found.error(Code.UNKNOWN_RELATION, message, written, suggestions, edits)
        elif self.catalog.relations[name].deprecated:
            self._deprecated(written)
        return Entity(frozenset([name])) if name else OPAQUE

    def _renaming(self, name: tree.Name, right: str | None) -> list[Edit]:
        if right is None or "\\u" in right:  # Neo4j would read that as an escape
            return []
        return [Edit(name.start, name.end, quoted(right, always=self.found.text[name.start] == "`"))]

    def _deprecated(self, name: tree.Name) -> None:
        self.found.warn(Code.DEPRECATED_NAME, f"The ontology marks '{one_line(name.text)}' as deprecated.", name)
