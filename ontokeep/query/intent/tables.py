"""The columns, groups and order of an Intent's answer."""

from collections.abc import Iterator

from ontokeep.model import projection
from ontokeep.query.catalog import Catalog
from ontokeep.query.intent.language import Column, Intent, Value
from ontokeep.query.intent.plan import Table, Term, Test, refusal, terms_in
from ontokeep.query.intent.terms import Scope, built_in, described, find_term


def column_name(column: Column) -> str:
    """As Cypher would name it, unless it is given a name."""
    name = column.alias if column.property is None else f"{column.alias}.{column.property}"
    name = f"{column.apply}({name})" if column.apply else name
    name = f"{column.math.op}({name})" if column.math else name
    return column.as_name or (
        f"{column.aggregate}({'DISTINCT ' * column.distinct}{name})" if column.aggregate else name
    )


class Tabulator:
    def __init__(self, catalog: Catalog, intent: Intent, scope: Scope) -> None:
        self._catalog, self._intent, self._scope = catalog, intent, scope
        self._columns: dict[str, Term] = {}
        for at, column in enumerate(intent.columns):
            name, place = column_name(column), f"return[{at}]"
            term = find_term(catalog, scope, column, place)
            if name in self._columns or not name.isprintable() or "\\" in name:
                raise refusal(place, f"{name!r} cannot name this column", "Give it another as_name.")
            if term.datatype == "fact":
                raise refusal(place, "a fact is not a value", "Return one of its properties, or count it.")
            self._columns[name] = term

    def term(self, value: Value, place: str) -> Term:
        """In `having` and `order_by`, an alias may also be the name of a column."""
        if value.alias in self._columns and not (value.property or value.apply or value.math or value.aggregate):
            return self._columns[value.alias]
        return find_term(self._catalog, self._scope, value, place)

    def table(self, having: list[Test]) -> Table:
        intent = self._intent
        order = [(self._sortable(one, f"order_by[{at}]"), one.descending) for at, one in enumerate(intent.order_by)]
        used = [("having", term) for test in having for term in terms_in(test)]
        used += [(f"order_by[{at}]", term) for at, (term, _) in enumerate(order)]
        grouped = self._grouped(used, bool(having))
        if order or intent.skip or intent.limit:
            asked = {term for term, _ in order}
            order += [(term, False) for term in dict.fromkeys(self._tie_breakers(grouped)) if term not in asked]
        return Table(self._columns, grouped, having, order, intent.skip, intent.limit)

    def _sortable(self, value: Value, place: str) -> Term:
        term = self.term(value, place)
        if term.datatype == "entity" and not term.many and self._catalog.published:
            return built_in(term, projection.NAME)
        if term.many or term.datatype == "fact":
            raise refusal(place, f"{described(term)} has no order")
        return term

    def _grouped(self, used: list[tuple[str, Term]], tested: bool) -> list[Term] | None:
        intent = self._intent
        unshown = [self.term(value, f"group_by[{at}]") for at, value in enumerate(intent.group_by)]
        if any(term.aggregate for term in unshown):
            raise refusal("group_by", "an aggregate cannot be grouped by")
        if unshown and intent.distinct:
            raise refusal("distinct", "it cannot go with group_by", "Leave out one of the two.")
        terms = [*self._columns.values(), *unshown]
        if not (intent.distinct or unshown or tested or any(t.aggregate for t in (*terms, *(t for _, t in used)))):
            return None
        # RDF keeps no order in a list, so two lists are never compared: each stays with its owner.
        terms += [term.owner for term in terms if term.many and not term.aggregate]
        for place, term in used:
            if not term.aggregate and term not in terms and any(one.owner not in terms for one in term.operands):
                remedy = "Return it, aggregate it, or put it in group_by."
                raise refusal(place, f"{described(term)} has no one value in a group of rows", remedy)
        return list(dict.fromkeys([*terms, *(term for _, term in used)]))

    def _tie_breakers(self, grouped: list[Term] | None) -> Iterator[Term]:
        """Enough that rows which still tie are equal, so that a limit cuts at the same place everywhere."""
        columns = self._columns.values()
        yield from (term for term in columns if not term.many)
        if any(term.many for term in columns):
            yield from (term.owner for term in columns if term.many and not term.aggregate)
            yield from (term for term in grouped or () if not term.many)
