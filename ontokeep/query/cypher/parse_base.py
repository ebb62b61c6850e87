"""What the parts of the Cypher parser share. It looks ahead across brackets and never backtracks, so it is linear."""

from abc import ABC, abstractmethod
from collections.abc import Iterator

from ontokeep.query.cypher import tree
from ontokeep.query.cypher.lexer import name_of, tokenize
from ontokeep.query.tokens import Cursor, Token
from ontokeep.query.verdict import Placed, Span

NAMES = ("word", "quoted")
_HINTS = {
    "SELECT": "Cypher has no SELECT; use a CALL, COUNT or COLLECT subquery.",
    "HAVING": "Cypher has no HAVING; aggregate in a WITH, and filter with its WHERE.",
    "LIKE": "Use CONTAINS, STARTS WITH or =~.",
    "BETWEEN": "Write a range as low <= x <= high.",
    "NOT": "Put NOT before the whole test, as in NOT x IN list.",
    "WHERE": "WHERE follows only MATCH, WITH and YIELD.",
    "OVER": "Cypher has no window functions.",
}


class BaseParser(Cursor, ABC):
    def __init__(self, text: str, most_depth: int) -> None:
        super().__init__(tokenize(text), len(text), most_depth)
        self.novelties: list[tuple[str, Span]] = []
        self.bar = -1
        """The `|` that ends a comprehension's filter, which no label expression may take."""
        self._closers: dict[int, int] = {}
        opened = []
        for at, token in enumerate(self.tokens):
            if token.key in ("(", "[", "{"):
                opened.append(at)
            elif token.key in (")", "]", "}") and opened:
                self._closers[opened.pop()] = at

    @abstractmethod
    def expression(self, above: int = 0) -> tree.Expression: ...

    @abstractmethod
    def map(self) -> tree.MapOf: ...

    @abstractmethod
    def subquery(self, *, bare_pattern: bool = False) -> tree.Query: ...

    def key_at(self, at: int) -> str:
        return self.tokens[at].key if at < len(self.tokens) else ""

    def after(self, opener: int) -> int:
        """The place of the token after the bracket that closes this one."""
        return self._closers.get(opener, len(self.tokens) - 2) + 1

    def inside(self, opener: int) -> Iterator[tuple[int, Token]]:
        """The tokens directly within a bracket."""
        at, end = opener + 1, self.after(opener) - 1
        while at < end:
            yield at, self.tokens[at]
            at = self._closers.get(at, at) + 1

    def name(self, what: str = "a name") -> tree.Name:
        if self.token.kind not in NAMES:
            self.fail(what)
        token = self.take()
        return tree.Name(token.start, token.end, name_of(token))

    def dotted_name(self) -> tree.Name:
        parts = self.several(self.name, ".")
        return tree.Name(parts[0].start, parts[-1].end, ".".join(part.text for part in parts))

    def variable(self) -> tree.Variable:
        name = self.name("a variable")
        return tree.Variable(name.start, name.end, name.text)

    def parameter(self) -> tree.Parameter:
        start = self.expect("$").start
        name = self.take().text if self.token.kind == "number" else self.name("a parameter's name").text
        return tree.Parameter(start, self.done, name)

    def where(self) -> tree.Expression | None:
        return self.expression() if self.accept("WHERE") else None

    def novelty(self, what: str, place: Placed) -> None:
        self.novelties.append((what, Span(place.start, place.end)))

    def hint(self) -> str:
        before = self.tokens[self.at - 1].key if self.at else ""
        found = _HINTS["SELECT"] if before == "SELECT" else _HINTS.get(self.token.key)
        return f" {found}" if found else ""
