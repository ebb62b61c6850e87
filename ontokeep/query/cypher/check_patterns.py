"""Binds the variables of patterns, and checks each hop against the ontology."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from ontokeep.model.ontology import ROOT
from ontokeep.model.phrasing import one_line
from ontokeep.model.projection import FORMER, HISTORY
from ontokeep.query import hops
from ontokeep.query.cypher import internals, pattern_rules, tree
from ontokeep.query.cypher.check_names import NameChecker
from ontokeep.query.cypher.scope import Scope
from ontokeep.query.cypher.values import Entity, Value, kinds, list_of, of, said
from ontokeep.query.spelling import guess
from ontokeep.query.verdict import Code, Edit

_COMPARABLE = ("NUMBER", "STRING", "BOOLEAN", "DATE", "DATETIME", "TIME", "DURATION", "POINT", "LIST", "MAP|ENTITY")
Own = dict[int, Value]
"""What each element of a pattern says of itself, by where it begins."""


class PatternChecker(NameChecker):
    def condition(self, expression: tree.Expression | None, scope: Scope) -> None:
        """Checks an expression that must be true or false. Only there may a bare pattern stand."""
        if isinstance(expression, tree.PatternTest) and expression.path.selector is None:
            self.pattern_test(expression, scope)
        elif expression is not None:
            self.require(self.value(expression, scope), kinds("BOOLEAN"), "A condition", expression)

    def pattern_test(self, test: tree.PatternTest, scope: Scope) -> None:
        for part in test.path.parts:
            if isinstance(part, tree.Element) and part.variable and part.variable.name not in scope.variables:
                message = f"A pattern in an expression cannot introduce `{one_line(part.variable.name)}`."
                self.found.error(Code.UNDEFINED_VARIABLE, f"{message} Use EXISTS {{ ... }} or MATCH.", part.variable)
        self.patterns([test.path], scope.inner())

    def patterns(self, paths: Sequence[tree.Path], scope: Scope) -> None:
        """Adds the patterns' variables to the scope. All are bound first, since any part may describe any of them."""
        pattern_rules.check(paths, self.found)
        if self.catalog.published:
            self._warn_of_internals(paths, scope)
        own: Own = {}
        for path in paths:
            self._bind(path, scope, own)
        for path in paths:
            self._judge(path, scope, own)

    def compare(self, left: Value, right: Value, literal: tree.Expression, *, exact: bool) -> None:
        """Warns where the ontology says that a comparison cannot be true."""
        if not (left.declared or right.declared or left.allowed):
            return
        if not any(left.expected & kinds(kind) and right.expected & kinds(kind) for kind in _COMPARABLE):
            message = f"By the ontology this compares {said(left.expected)} with {said(right.expected)}"
            self.found.warn(Code.SUSPECT_VALUE, f"{message}, which never match. Convert one.", literal)
        elif exact and left.allowed and isinstance(literal, tree.Literal) and literal.value not in left.allowed:
            options = [str(option) for option in left.allowed]
            suggestions = guess(str(literal.value), options).suggestions or options[:8]
            self.found.warn(Code.SUSPECT_VALUE, "The ontology does not list this value.", literal, suggestions)

    def _warn_of_internals(self, paths: Sequence[tree.Path], scope: Scope) -> None:
        for element in internals.unchosen(paths, scope.variables.keys() | self._tested):
            if isinstance(element, tree.NodePattern):
                message = f"This also matches Ontokeep's own nodes, such as {FORMER}. Every entity is a :{ROOT}."
                self.found.warn(Code.MATCHES_INTERNALS, message, element, [f":{ROOT}"])
            else:
                message = f"This also matches past facts, whose type is {HISTORY}. Name its types, or leave that out."
                single = isinstance(element, tree.RelationshipPattern) and not element.length
                self.found.warn(Code.MATCHES_INTERNALS, message, element, [f":!{HISTORY}"] * single)

    @cached_property
    def _tested(self) -> set[str]:
        return internals.tested(self.statement)

    def _bind(self, path: tree.Path, scope: Scope, own: Own) -> None:
        for part in path.parts:
            if isinstance(part, tree.Group):
                if part.quantifier is None:
                    self._bind(part.path, scope, own)
                    continue
                inner = Scope()
                self._bind(part.path, inner, own)
                for variable in _variables(part.path):
                    if (value := inner.variables.pop(variable.name, None)) is not None:
                        self.declare(variable, list_of(value), scope)
                continue
            of_node = isinstance(part, tree.NodePattern)
            entity = self.entity(part.labels, scope, of_node=of_node)
            own[part.start] = value = Value(kinds("NODE" if of_node else "RELATIONSHIP"), entity=entity)
            if part.variable:
                many = isinstance(part, tree.RelationshipPattern) and (part.length or part.quantifier)
                self._unify(part.variable, list_of(value) if many else value, scope)
        if path.variable:
            self.declare(path.variable, of("PATH"), scope)

    def _unify(self, variable: tree.Variable, value: Value, scope: Scope) -> None:
        before = scope.variables.get(variable.name)
        if before and not before.kinds & value.kinds:
            message = f"`{one_line(variable.name)}` is {said(before.kinds)}, and cannot also be {said(value.kinds)}."
            self.found.error(Code.VARIABLE_CONFLICT, message, variable)
        elif before and before.entity and value.entity:
            one, other = before.entity, value.entity
            names = one.names | other.names if one.names and other.names else one.names or other.names
            value = replace(value, entity=Entity(names, one.likely, one.opaque or other.opaque))
        scope.variables[variable.name] = value

    def _judge(self, path: tree.Path, scope: Scope, own: Own) -> None:
        def described(element: tree.Element) -> Value:
            bound = scope.variables.get(element.variable.name) if element.variable else None
            return bound if bound and bound.kinds == own[element.start].kinds else own[element.start]

        for at, part in enumerate(path.parts):
            if isinstance(part, tree.Group):
                inner = scope.inner() if part.quantifier else scope
                for name in {variable.name for variable in _variables(part.path)} if part.quantifier else ():
                    inner.variables[name] = scope.variables[name].each()
                self._judge(part.path, inner, own)
                self.condition(part.where, inner)
                self._bounded(part.quantifier, path)
                continue
            inner = scope
            if isinstance(part, tree.RelationshipPattern):
                left, right = path.parts[at - 1], path.parts[at + 1]
                assert isinstance(left, tree.NodePattern) and isinstance(right, tree.NodePattern)
                self._hop(left, part, right, [described(element).entity for element in (left, part, right)], scope)
                self._bounded(part.length or part.quantifier, path)
                if part.quantifier and part.variable:
                    inner = scope.inner()
                    inner.variables[part.variable.name] = own[part.start]
            for key, given in part.properties.entries if isinstance(part.properties, tree.MapOf) else ():
                stored = self.stored(described(part), key, part.variable)
                self.compare(stored, self.value(given, inner), given, exact=True)
            self.condition(part.where, inner)

    def _bounded(self, repeat: tree.Repeat | None, path: tree.Path) -> None:
        searches = path.selector and ("SHORTEST" in path.selector.upper() or path.selector.startswith("ANY"))
        if repeat and repeat.most is None and not searches:
            message = "This path has no upper bound on its length, and can visit the whole graph. Give it one."
            self.found.warn(Code.UNBOUNDED_PATH, message, repeat)

    def _hop(
        self,
        left: tree.NodePattern,
        arrow: tree.RelationshipPattern,
        right: tree.NodePattern,
        entities: list[Entity | None],
        scope: Scope,
    ) -> None:
        tail, edge, head = (entity or Entity() for entity in entities)
        repeat = arrow.length or arrow.quantifier
        least, most = (repeat.least, repeat.most) if repeat else (1, 1)
        hop = hops.Hop(tail.names, edge.names, head.names, arrow.direction != "either", least, most)
        if edge.opaque:
            return self._help_unknown_relation(arrow, hop)
        backwards = arrow.direction == "left"
        misfit = hops.misfit(self.catalog, hop.turned() if backwards else hop)
        if misfit:
            wider = replace(
                hop, tail=self.widened(hop.tail, left.variable), head=self.widened(hop.head, right.variable)
            )
            misfit = hops.misfit(self.catalog, wider.turned() if backwards else wider) and misfit
        if misfit and misfit.code is Code.WRONG_DIRECTION:
            source = self.found.source(arrow)
            turned = f"{source[1:]}>" if backwards else f"<{source[:-1]}"
            self.found.error(misfit.code, misfit.message, arrow, [turned], _turning(arrow))
        elif misfit:
            self.found.error(misfit.code, misfit.message, arrow, self._spelt(misfit.alternatives))
        elif hop.directed and hops.is_symmetric(self.catalog, hop):
            message = f"{hops.listed(edge.names)} holds both ways and is stored one way, so an arrow misses facts."
            self.found.warn(Code.DIRECTED_SYMMETRIC, message, arrow, [self.found.source(arrow).strip("<>")])
        elif hop.directed and edge.names and not repeat:
            for node, near, far, reverse in ((left, tail, head, not backwards), (right, head, tail, backwards)):
                if node.variable and near == Entity() and scope.variables[node.variable.name].entity:
                    likely = self.catalog.ends(far.names, edge.names, backwards=reverse)
                    scope.variables[node.variable.name] = Value(kinds("NODE"), entity=Entity(likely=likely))
        return None

    def _help_unknown_relation(self, arrow: tree.RelationshipPattern, hop: hops.Hop) -> None:
        """An inverse name is mended together with its arrow. An invented one gets those that join its two ends."""
        for at, error in enumerate(self.found.errors):
            if error.code is not Code.UNKNOWN_RELATION or not arrow.start < error.start < arrow.end:
                continue
            if isinstance(arrow.labels, tree.Name) and error.start in self.swapped:
                turning = _turning(arrow) if hop.directed else ()
                self.found.errors[at] = replace(error, edits=(*self.swapped[error.start], *turning))
            elif hop.tail or hop.head:
                options = self._spelt(hops.joining(self.catalog, hop))
                self.found.errors[at] = replace(error, suggestions=tuple(dict.fromkeys((*error.suggestions, *options))))

    def _spelt(self, relations: Sequence[str]) -> list[str]:
        return [self.layout.spelt(name, "relationship") for name in relations]


def _turning(arrow: tree.RelationshipPattern) -> tuple[Edit, Edit]:
    if arrow.direction == "left":
        return Edit(arrow.start, arrow.start + 1, ""), Edit(arrow.end, arrow.end, ">")
    return Edit(arrow.start, arrow.start, "<"), Edit(arrow.end - 1, arrow.end, "")


def _variables(path: tree.Path) -> Iterator[tree.Variable]:
    if path.variable:
        yield path.variable
    for part in path.parts:
        if isinstance(part, tree.Group):
            yield from _variables(part.path)
        elif part.variable:
            yield part.variable
