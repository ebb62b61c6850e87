"""Checks an Intent against the ontology, and makes its plan."""

from collections.abc import Callable, Sequence

from ontokeep.model import projection
from ontokeep.model.dates import after, instant, parse_moment
from ontokeep.query.catalog import Catalog
from ontokeep.query.hops import Hop, misfit
from ontokeep.query.intent.comparing import Spellings, compared
from ontokeep.query.intent.language import And, Comparison, Condition, Exists, Intent, Node, Not, Pattern, Step, Value
from ontokeep.query.intent.plan import (
    Compare,
    Junction,
    Link,
    Match,
    Negation,
    Period,
    Plan,
    Term,
    Test,
    Variables,
    refusal,
    variables_in,
)
from ontokeep.query.intent.tables import Tabulator, column_name
from ontokeep.query.intent.terms import Bound, Scope, built_in, find_alias, find_relation, find_term, find_type

_ANY_TIME, _LAST_INSTANT = "any", "9999-12-31T23:59:59Z"


class Binder:
    """One for each Intent."""

    def __init__(self, catalog: Catalog, intent: Intent, spellings: Spellings) -> None:
        self._catalog, self._intent, self._spellings = catalog, intent, spellings
        # A column hides a variable of its name, unless it is that very node.
        renamed = [column for column in intent.columns if column.as_name or catalog.published]
        self._reserved = frozenset(map(column_name, renamed))
        self._variables = Variables(self._reserved)

    def plan(self, *, sources: bool) -> Plan:
        intent, scope = self._intent, Scope()
        split = intent.optional is True and bool(intent.traverse)
        required = self._match(Pattern(start=intent.start, traverse=() if split else intent.traverse), scope, "")
        parts = {
            f"optional[{at}].": part for at, part in enumerate(() if intent.optional is True else intent.optional or ())
        }
        if split:
            parts[""] = Pattern(start=Node(alias=intent.start.alias), traverse=intent.traverse)
        optional = [self._match(part, scope, place, optional=not split) for place, part in parts.items()]
        tests = self._tests(intent.filter, scope, "filter")
        for at, absent in enumerate(intent.not_exists):
            tests.append(Negation(self._match(absent, dict(scope), f"not_exists[{at}].")))
        unsure = {variable for match in optional for variable in match.variables}
        late: list[Test] = []
        for test in tests:
            sure = unsure.isdisjoint(variables_in(test))
            (required.tests if sure else optional[0].tests if split else late).append(test)
        tabulator = Tabulator(self._catalog, intent, scope)
        having = [self._test(one, None, f"having[{at}]", tabulator.term) for at, one in enumerate(intent.having)]
        evidence = _evidence([required, *optional]) if sources and self._catalog.published else []
        table, period = tabulator.table(having), self._period()
        return Plan(
            required, optional, late, table, period, evidence, frozenset(self._variables.taken - self._reserved)
        )

    def _period(self) -> Period | None:
        if self._intent.at is None:
            return None
        if not self._catalog.published:
            raise refusal("at", "only a graph that Ontokeep published has a history")
        if self._intent.at.lower() == _ANY_TIME:
            return Period(None, None)
        try:
            moment = parse_moment(self._intent.at)
        except ValueError as fault:
            raise refusal("at", str(fault), f"For the facts of all times, write '{_ANY_TIME}'.") from None
        return Period(instant(moment), end if (end := after(moment)) <= _LAST_INSTANT else None)

    def _match(self, pattern: Pattern, scope: Scope, place: str, *, optional: bool = False) -> Match:
        """Adds the pattern's new aliases to the scope."""
        match, outer = Match(), set(scope)
        here = self._node(pattern.start, scope, match, f"{place}start")
        for at, step in enumerate(pattern.traverse):
            here = self._step(step, here, scope, match, f"{place}traverse[{at}]")
        named = {pattern.start.alias, *(alias for step in pattern.traverse for alias in (step.origin, step.to.alias))}
        if outer and (outer.isdisjoint(named) or (optional and not match.variables)):
            cause = "a part must join an alias of the pattern around it" + " to something new" * optional
            raise refusal(place.rstrip("."), cause)
        match.tests += self._tests(pattern.filter, scope, f"{place}filter")
        for alias in scope.keys() - outer if optional else ():
            scope[alias] = scope[alias]._replace(optional=True)
        return match

    def _node(self, node: Node, scope: Scope, match: Match, place: str) -> Bound:
        named = None if node.type is None else find_type(self._catalog, node.type, f"{place}.class")
        if node.alias not in scope:
            if named is None:
                raise refusal(place, f"the new alias '{node.alias}' needs a class")
            scope[node.alias] = Bound(self._variables.new(node.alias), True, named)
            match.variables.append(scope[node.alias].variable)
            match.types.append((scope[node.alias].variable, named))
            return scope[node.alias]
        bound = self._entity(scope, node.alias, place)
        if named is not None and not self._catalog.taxonomy.is_a(bound.owner, named):
            compatible = self._catalog.compatible_types(frozenset([bound.owner]))
            if compatible is not None and named not in compatible:
                raise refusal(place, f"'{node.alias}' is already a {bound.owner}", "Give this one another alias.")
            match.types.append((bound.variable, named))
            bound = scope[node.alias] = bound._replace(owner=named)
        return bound

    def _entity(self, scope: Scope, alias: str, place: str) -> Bound:
        bound = find_alias(scope, alias, place)
        if not bound.of_node:
            raise refusal(place, f"'{alias}' is a fact, not an entity")
        if bound.optional:
            raise refusal(place, f"'{alias}' may be missing, so no pattern can go on from it", "Extend its own part.")
        return bound

    def _step(self, step: Step, here: Bound, scope: Scope, match: Match, place: str) -> Bound:
        if step.origin is not None:
            here = self._entity(scope, step.origin, f"{place}.from")
        relation, inverse = find_relation(self._catalog, step.relationship, f"{place}.relationship")
        there = self._node(step.to, scope, match, f"{place}.to")
        tail, head = (there, here) if (step.direction == "in") != inverse else (here, there)
        least = 1 if step.min_hops is None else step.min_hops
        # A step with an alias or a past moment asks for the facts themselves.
        chains = relation.transitive and step.alias is None and self._intent.at is None
        most = 1 if step.min_hops is None and step.max_hops is None and not chains else step.max_hops
        if most is not None and most < max(least, 1):
            raise refusal(place, f"max_hops must be at least {max(least, 1)}")
        directed = step.direction != "both" and not relation.symmetric
        hop = Hop(frozenset([tail.owner]), frozenset([relation.name]), frozenset([head.owner]), directed, least, most)
        if fault := misfit(self._catalog, hop):
            raise refusal(place, fault.message, f"Try {', '.join(fault.alternatives)}." if fault.alternatives else "")
        variable = self._variables.new(step.alias or "r")
        below = self._catalog.taxonomy.subrelations(relation.name)[1:]
        link = Link(variable, tail.variable, relation.name, head.variable, directed, least, most, below)
        match.links.append(link)
        if link.single:
            match.variables.append(variable)
        elif least and not directed:  # or there and back would reach the start
            match.tests.append(Compare(Term(link.tail, True, "entity"), "neq", Term(link.head, True, "entity")))
        if step.alias is not None:
            if not link.single or step.alias in scope:
                raise refusal(f"{place}.alias", "only a step of one hop takes an alias, and it must be a new one")
            scope[step.alias] = Bound(variable, False, relation.name)
        return there

    def _tests(self, conditions: Sequence[Condition], scope: Scope, place: str) -> list[Test]:
        def term(value: Value, place: str) -> Term:
            if value.aggregate:
                raise refusal(place, "a test of an aggregate belongs in 'having'")
            return find_term(self._catalog, scope, value, place)

        return [self._test(one, scope, f"{place}[{at}]", term) for at, one in enumerate(conditions)]

    def _test(self, one: Condition, scope: Scope | None, place: str, term: Callable[[Value, str], Term]) -> Test:
        if isinstance(one, Comparison):
            left, other = term(one, place), term(one.other, f"{place}.other") if one.other else None
            if scope is None and left.many:
                raise refusal(place, "a list cannot be tested in 'having'")
            return compared(left, other, one, self._spellings if scope else lambda _: {}, place)
        if isinstance(one, Not):
            return Negation(self._test(one.part, scope, f"{place}.not", term))
        if isinstance(one, Exists):
            if scope is None:
                raise refusal(place, "'exists' belongs in 'filter'")
            return self._match(one.exists, dict(scope), f"{place}.exists.")
        word = "and" if isinstance(one, And) else "or"
        parts = tuple(self._test(part, scope, f"{place}.{word}[{at}]", term) for at, part in enumerate(one.parts))
        return Junction("and" if isinstance(one, And) else "or", parts)


def _evidence(matches: Sequence[Match]) -> list[Term]:
    """The sources of the facts matched, and of each entity that its own pattern joins by no single fact."""
    owners = []
    for match in matches:
        facts = [link for link in match.links if link.single]
        joined = {variable for link in facts for variable in (link.tail, link.variable, link.head)}
        owners += [Term(link.variable, False, "fact") for link in facts]
        owners += [Term(variable, True, "entity") for variable in match.variables if variable not in joined]
    return [built_in(owner, projection.SOURCES) for owner in owners]
