"""Reads a statement. Only reading clauses have a grammar here, so nothing that writes can be read by mistake."""

from typing import Literal

from ontokeep.query.cypher import tree
from ontokeep.query.cypher.parse_base import NAMES
from ontokeep.query.cypher.parse_expressions import ExpressionParser
from ontokeep.query.cypher.parse_patterns import PATH_MODES, SELECTORS, SHORTEST
from ontokeep.query.verdict import Code, Refusal

_WRITES = ("CREATE", "INSERT", "MERGE", "SET", "REMOVE", "DELETE", "DETACH", "NODETACH", "FOREACH")
_COMMANDS = (
    "ALTER", "DEALLOCATE", "DENY", "DROP", "DRYRUN", "ENABLE", "GRANT", "REALLOCATE", "RENAME", "REVOKE", "SHOW",
    "START", "STOP", "TERMINATE",
)  # fmt: skip
_FORBIDDEN = {
    **{word: f"{word} changes the database" for word in _WRITES},
    **{word: f"{word} is an administration command" for word in _COMMANDS},
    "LOAD": "LOAD CSV reads files and URLs",
    "USING": "USING PERIODIC COMMIT commits transactions",
    "USE": "USE turns to another database",
}
_ENDINGS = ("}", ";", "UNION", "NEXT", "WHEN", "ELSE")
_PAGING = ("ORDER", "SKIP", "OFFSET", "LIMIT")


def parse(text: str, most_depth: int = 40) -> tree.Statement:
    """The tree of a reading query. Any other text raises `Refusal`."""
    return _Parser(text, most_depth).statement()


class _Parser(ExpressionParser):
    def statement(self) -> tree.Statement:
        version, mode = self._options()
        query = self._query()
        second = None
        while self.accept(";"):
            if self.token.kind != "end" and self.token.key != ";":
                second = second or self.token
                self._query()  # a write in it is the graver fault
        if second:
            raise Refusal(Code.SYNTAX, "Send one statement at a time.", second)
        if self.token.kind != "end":
            self.fail("the end of the query")
        return tree.Statement(0, self.done, query, version, mode, tuple(self.novelties))

    def subquery(self, *, bare_pattern: bool = False) -> tree.Query:
        self.descend()
        self.expect("{")
        first = self.token
        starts_path = first.key in ("(", *SELECTORS, *SHORTEST, *PATH_MODES) or self.peek().key == "="
        if bare_pattern and starts_path:
            match = self._match(first.start, optional=False)
            query: tree.Query = tree.Clauses(match.start, match.end, (match,))
        else:
            query = self._query()
        self.expect("}")
        self.ascend()
        return query

    def _options(self) -> tuple[int | None, str | None]:
        version = mode = None
        while self.token.key in ("CYPHER", "EXPLAIN", "PROFILE"):
            if not self.accept("CYPHER"):
                mode = self.take().key
                continue
            if self.token.kind == "number":
                if self.token.text not in ("5", "25"):
                    self.fail("the version 5 or 25")
                version = int(self.take().text)
            while self.token.kind == "word" and self.peek().key == "=":
                self.several(self.name, "=")
        return version, mode

    def _query(self) -> tree.Query:
        parts = [self._conditional()]
        while self.token.key == "NEXT":
            self.novelty("NEXT", self.take())
            parts.append(self._conditional())
        return tree.Composite(parts[0].start, self.done, "NEXT", tuple(parts)) if parts[1:] else parts[0]

    def _conditional(self) -> tree.Query:
        first = self.token
        if first.key != "WHEN":
            return self._union()
        self.novelty("WHEN", first)
        conditions, parts = [], []
        while self.accept("WHEN"):
            conditions.append(self.expression())
            self.expect("THEN")
            parts.append(self._single())
        if self.accept("ELSE"):
            parts.append(self._single())
        return tree.Composite(first.start, self.done, "WHEN", tuple(parts), tuple(conditions))

    def _union(self) -> tree.Query:
        parts, keeps_all = [self._single()], set()
        while self.token.key == "UNION":
            union = self.take()
            keeps_all.add(not self.accept("DISTINCT") and self.accept("ALL"))
            if len(keeps_all) > 1:
                raise Refusal(Code.SYNTAX, "UNION and UNION ALL cannot be mixed.", union)
            parts.append(self._single())
        if not keeps_all:
            return parts[0]
        return tree.Composite(parts[0].start, self.done, "UNION ALL" if True in keeps_all else "UNION", tuple(parts))

    def _single(self) -> tree.Query:
        if self.token.key == "{":
            self.novelty("A query in braces", self.token)
            return self.subquery()
        clauses = [self._clause()]
        while self.token.kind != "end" and self.token.key not in _ENDINGS:
            clauses.append(self._clause())
        return tree.Clauses(clauses[0].start, self.done, tuple(clauses))

    def _clause(self) -> tree.Clause:
        token = self.token
        if token.key in _FORBIDDEN:
            raise Refusal(Code.WRITE_FORBIDDEN, f"{_FORBIDDEN[token.key]}, and a query may only read the graph.", token)
        optional = self.accept("OPTIONAL")
        if self.accept("MATCH"):
            return self._match(token.start, optional)
        if self.accept("CALL"):
            call = self._call_subquery if self.token.key in ("(", "{") else self._call_procedure
            return call(token.start, optional)
        if optional:
            self.fail("MATCH or CALL")
        if token.key in ("WITH", "RETURN", *_PAGING):
            return self._projection()
        if self.accept("UNWIND"):
            source = self.expression()
            self.expect("AS")
            variable = self.variable()
            return tree.Unwind(token.start, self.done, source, variable)
        if self.accept("FINISH"):
            return tree.Finish(token.start, token.end)
        if token.key in ("FOR", "FILTER", "LET"):
            return self._newer_clause()
        return self.fail("a clause such as MATCH, WITH or RETURN")

    def _newer_clause(self) -> tree.Clause:
        word = self.take()
        self.novelty(word.key, word)
        if word.key == "FILTER":
            self.accept("WHERE")
            where = self.expression()
            return tree.Projection(word.start, self.done, word.key, True, where=where)

        def binding() -> tree.Item:
            variable = self.variable()
            self.expect("=" if word.key == "LET" else "IN")
            value = self.expression()
            return tree.Item(variable.start, self.done, value, variable)

        if word.key == "LET":
            items = self.several(binding)
            return tree.Projection(word.start, self.done, word.key, True, items)
        item = binding()
        assert item.alias
        return tree.Unwind(word.start, self.done, item.expression, item.alias)

    def _match(self, start: int, optional: bool) -> tree.Match:
        if self.token.key in ("REPEATABLE", "DIFFERENT") and self.peek().key != "=":
            self.novelty("A match mode", self.take())
            if self.token.key not in ("ELEMENT", "ELEMENTS", "RELATIONSHIP", "RELATIONSHIPS"):
                self.fail("ELEMENTS or RELATIONSHIPS")
            self.take()
            self.accept("BINDINGS")
        paths = self.several(self.path)
        hints: tuple[tree.Variable | tree.HasLabels, ...] = ()
        while self.token.key == "USING" and self.peek().key != "PERIODIC":
            hints += self._planner_hint()
        search, where = self._search(), self.where()
        search = search or self._search()
        return tree.Match(start, self.done, optional, paths, where, search, hints)

    def _planner_hint(self) -> tuple[tree.Variable | tree.HasLabels, ...]:
        self.take()
        if self.accept("JOIN", "ON"):
            return self.several(self.variable)
        scan = self.accept("SCAN")
        if not scan:
            if self.token.key in ("TEXT", "RANGE", "POINT"):
                self.take()
            self.expect("INDEX")
            if self.peek().key != ":":
                self.accept("SEEK")
        variable = self.variable()
        self.expect(":")
        label = self.name()
        if not scan:
            self.expect("(")
            self.several(self.name)
            self.expect(")")
        return (tree.HasLabels(variable.start, label.end, variable, label),)

    def _search(self) -> tree.Search | None:
        if self.token.key != "SEARCH":
            return None
        word = self.take()
        self.novelty("SEARCH", word)
        variable = self.variable()
        if not (self.accept("IN", "(", "VECTOR", "INDEX") or self.accept("IN", "(", "FULLTEXT", "INDEX")):
            self.fail("IN (VECTOR INDEX or IN (FULLTEXT INDEX")
        self.atom()
        self.expect("FOR")
        arguments = [self.expression()]
        while self.token.key in ("WHERE", "SKIP", "OFFSET", "LIMIT"):
            self.take()
            arguments.append(self.expression())
        self.expect(")")
        score = self.variable() if self.accept("SCORE", "AS") else None
        return tree.Search(word.start, self.done, variable, tuple(arguments), score)

    def _projection(self) -> tree.Projection:
        first = self.token
        distinct, everything, group_by = False, True, None
        items: tuple[tree.Item, ...] = ()
        if first.key not in _PAGING:
            self.take()
            distinct = self.peek().key not in (",", ".", "AS") and self.accept("DISTINCT")
            if self.token.key == "ALL" and (self.peek().kind in NAMES or self.peek().key == "*") and self._is_all():
                self.novelty(f"{first.key} ALL", self.take())
            everything = self.accept("*")
            items = self.several(self._item) if not everything or self.accept(",") else ()
            if self.token.key == "GROUP":
                self.novelty("GROUP BY", self.take())
                self.expect("BY")
                group_by = () if self.accept("(", ")") else self.several(self.expression)
        order_by = self.several(self._sort_key) if self.accept("ORDER") and self.expect("BY") else ()
        skip = self.expression() if self.accept("SKIP") or self.accept("OFFSET") else None
        limit = self.expression() if self.accept("LIMIT") else None
        where = self.where() if first.key == "WITH" else None
        return tree.Projection(
            first.start, self.done, first.key, everything, items, distinct, group_by, order_by, skip, limit, where
        )

    def _is_all(self) -> bool:
        """Whether the ALL at hand is a keyword, and not a variable of that name."""
        return self.peek().key not in ("AS", "WHERE", "MATCH", "RETURN", "WITH", "UNWIND", "UNION", *_PAGING, *_WRITES)

    def _item(self) -> tree.Item:
        start, expression = self.token.start, self.expression()
        alias = self.variable() if self.accept("AS") else None
        return tree.Item(start, self.done, expression, alias)

    def _sort_key(self) -> tuple[tree.Expression, bool]:
        key = self.expression()
        order = self.take().key if self.token.key in ("ASC", "ASCENDING", "DESC", "DESCENDING") else ""
        return key, order.startswith("DESC")

    def _call_subquery(self, start: int, optional: bool) -> tree.CallSubquery:
        imports: tuple[tree.Variable, ...] | Literal["*"] | None = None
        if self.accept("("):
            imports = "*" if self.accept("*") else () if self.token.key == ")" else self.several(self.variable)
            self.expect(")")
        query = self.subquery()
        if self.token.key == "IN":
            message = "IN TRANSACTIONS commits transactions, and a query may only read the graph."
            raise Refusal(Code.WRITE_FORBIDDEN, message, self.token)
        return tree.CallSubquery(start, self.done, optional, imports, query)

    def _call_procedure(self, start: int, optional: bool) -> tree.CallProcedure:
        name, arguments, where = self.dotted_name(), None, None
        if self.accept("("):
            arguments = () if self.token.key == ")" else self.several(self.expression)
            self.expect(")")
        yields: tuple[tuple[tree.Name, tree.Variable], ...] | Literal["*"] | None = None
        if self.accept("YIELD", "*"):
            yields = "*"
        elif self.accept("YIELD"):
            yields, where = self.several(self._yielded), self.where()
        return tree.CallProcedure(start, self.done, optional, name, arguments, yields, where)

    def _yielded(self) -> tuple[tree.Name, tree.Variable]:
        column = self.name("a column")
        return column, self.variable() if self.accept("AS") else tree.Variable(column.start, column.end, column.text)
