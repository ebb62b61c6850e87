"""Tokens, and the cursor that both languages' parsers move over them."""

from collections.abc import Callable
from typing import NamedTuple, NoReturn, TypeVar

from ontokeep.model.phrasing import one_line
from ontokeep.query.verdict import Code, Refusal, too_deep

Item = TypeVar("Item")


class Token(NamedTuple):
    kind: str
    text: str
    key: str
    """A bare word in capitals, or a symbol. It is empty for all else, so that no string is taken for a keyword."""
    start: int
    end: int


class Cursor:
    def __init__(self, tokens: list[Token], length: int, most_depth: int) -> None:
        self.tokens = [*tokens, Token("end", "", "", length, length)]
        self.at = 0
        self.token = self.tokens[0]
        self._depth, self._most_depth = 0, most_depth

    @property
    def done(self) -> int:
        """Where the last token taken ends."""
        return self.tokens[self.at - 1].end

    def peek(self, ahead: int = 1) -> Token:
        return self.tokens[min(self.at + ahead, len(self.tokens) - 1)]

    def take(self) -> Token:
        token = self.token
        if token.kind == "end":
            self.fail("more")
        self.at += 1
        self.token = self.tokens[self.at]
        return token

    def accept(self, key: str, *more: str) -> bool:
        """Takes the keys if they all come next."""
        if self.token.key != key or (more and any(self.peek(n).key != k for n, k in enumerate(more, 1))):
            return False
        self.at += 1 + len(more)
        self.token = self.tokens[self.at]
        return True

    def expect(self, key: str) -> Token:
        if self.token.key != key:
            self.fail(f"'{key}'")
        return self.take()

    def several(self, read: Callable[[], Item], separator: str = ",") -> tuple[Item, ...]:
        items = [read()]
        while self.accept(separator):
            items.append(read())
        return tuple(items)

    def descend(self) -> None:
        self._depth += 1
        if self._depth > self._most_depth:
            raise too_deep(self._most_depth, self.token)

    def ascend(self, levels: int = 1) -> None:
        self._depth -= levels

    def fail(self, expected: str) -> NoReturn:
        found = "the query ends" if self.token.kind == "end" else f"found '{one_line(self.token.text)}'"
        raise Refusal(Code.SYNTAX, f"Expected {expected}, but {found}.{self.hint()}", self.token)

    def hint(self) -> str:
        """A sentence on the usual mistake behind the token at hand."""
        return ""
