"""Reads operators by their precedence."""

from ontokeep.query.cypher import tree
from ontokeep.query.cypher.parse_atoms import AtomParser
from ontokeep.query.cypher.parse_base import NAMES

_NOT, _COMPARISON, _TEST, _SIGN = 4, 5, 6, 10
_PRECEDENCE = {
    "OR": 1, "XOR": 2, "AND": 3,
    **dict.fromkeys(("=", "<>", "!=", "<", ">", "<=", ">="), _COMPARISON),
    **dict.fromkeys(("=~", "STARTS", "ENDS", "CONTAINS", "IN", "IS", "::"), _TEST),
    "+": 7, "-": 7, "||": 7, "*": 8, "/": 8, "%": 8, "^": 9,
}  # fmt: skip
_NORMAL_FORMS = ("NFC", "NFD", "NFKC", "NFKD")
_TYPE_WORDS = frozenset({
    "NOTHING", "NULL", "BOOL", "BOOLEAN", "VARCHAR", "STRING", "INT", "SIGNED", "INTEGER", "FLOAT", "DATE", "LOCAL",
    "ZONED", "TIME", "DATETIME", "TIMESTAMP", "WITHOUT", "TIMEZONE", "ZONE", "DURATION", "POINT", "NODE", "VERTEX",
    "RELATIONSHIP", "EDGE", "MAP", "LIST", "ARRAY", "PATH", "PATHS", "PROPERTY", "VALUE", "ANY", "VECTOR", "UUID",
    "INT8", "INT16", "INT32", "INT64", "INTEGER8", "INTEGER16", "INTEGER32", "INTEGER64", "FLOAT32", "FLOAT64",
})  # fmt: skip


class ExpressionParser(AtomParser):
    def expression(self, above: int = 0) -> tree.Expression:
        """An expression whose operators all bind tighter than the precedence `above`."""
        self.descend()
        token, below = self.token, _SIGN
        if (token.key == "NOT" and above <= _NOT) or token.key in ("+", "-"):
            self.take()
            below = _NOT if token.key == "NOT" else _SIGN
            operand = self.expression(below)
            left: tree.Expression = tree.Unary(token.start, self.done, token.key, operand)
        else:
            left = self._postfixed()
        while above < (level := _PRECEDENCE.get(self.token.key, 0)) < below:
            left = self._test(left, token.start) if level == _TEST else self._chain_of(level, left, token.start)
            below = level
        self.ascend()
        return left

    def case_condition(self, subject: tree.Expression) -> tree.Expression:
        """In `CASE x WHEN > 3`, the condition is the 3. `WHEN IS NULL` has nothing to compare with but null."""
        token = self.token
        level = _PRECEDENCE.get(token.key)
        if level == _COMPARISON:
            self.take()
            return self.expression(_TEST)
        if level == _TEST and token.key not in ("IN", "CONTAINS"):
            return self._test(tree.Literal(subject.start, subject.end, "NULL", None), token.start)
        return self.expression()

    def _chain_of(self, level: int, first: tree.Expression, start: int) -> tree.Operation:
        operators, operands = [], [first]
        while _PRECEDENCE.get(self.token.key) == level:
            token = self.take()
            operators.append(tree.Name(token.start, token.end, token.key))
            operands.append(self.expression(level))
        return tree.Operation(start, self.done, tuple(operators), tuple(operands))

    def _test(self, subject: tree.Expression, start: int) -> tree.Expression:
        token = self.take()
        if token.key not in ("IS", "::"):
            two_words = token.key in ("STARTS", "ENDS") and self.expect("WITH")
            operator = tree.Name(token.start, self.done, f"{token.key} WITH" if two_words else token.key)
            operand = self.expression(_TEST)
            return tree.Operation(start, self.done, (operator,), (subject, operand))
        negated = token.key == "IS" and self.accept("NOT")
        if token.key == "::" or self.accept("::") or self.accept("TYPED"):
            test = f"TYPED {self._type()}"
        elif self.token.key in ("NULL", "NORMALIZED") or self.token.key in _NORMAL_FORMS:
            test = self.take().key
            test += f" {self.expect('NORMALIZED').key}" if test in _NORMAL_FORMS else ""
        else:
            if self.accept("LABELED"):
                self.novelty("IS LABELED", token)
            elif negated:
                self.fail("NULL")
            labels = self.labels()
            found = tree.HasLabels(start, self.done, subject, labels)
            return tree.Unary(start, self.done, "NOT", found) if negated else found
        return tree.Unary(start, self.done, f"IS NOT {test}" if negated else f"IS {test}", subject)

    def _type(self) -> str:
        self.descend()
        first = self.at
        while True:
            if self.token.key not in _TYPE_WORDS:
                self.fail("a type")
            while self.token.key in _TYPE_WORDS:
                word = self.take().key
                if word in ("TIME", "TIMESTAMP") and self.peek().key in ("TIME", "TIMEZONE"):
                    self.accept("WITH")
                if word in ("LIST", "ARRAY", "ANY", "VALUE", "VECTOR") and self.accept("<"):
                    self._type()
                    self.expect(">")
                if word == "VECTOR" and self.accept("("):
                    self.several(self.take)
                    self.expect(")")
                if not self.accept("NOT", "NULL"):
                    self.accept("!")
            if self.at == self.bar or not self.accept("|"):
                break
        self.ascend()
        return " ".join(token.key or token.text for token in self.tokens[first : self.at])

    def _postfixed(self) -> tree.Expression:
        start, levels = self.token.start, 0
        found = self.atom()
        while self.token.key in (".", "[", ":"):
            self.descend()
            levels += 1
            key = self.take().key
            if key == ".":
                name = self.name("a property")
                found = tree.Property(start, name.end, found, name)
            elif key == ":":
                if self.token.kind not in NAMES and self.token.key not in ("!", "%", "(", "$"):
                    self.fail("a label")
                labels = self.labels()
                found = tree.HasLabels(start, self.done, found, labels)
            else:
                found = self._subscript(found, start)
        self.ascend(levels)
        return found

    def _subscript(self, subject: tree.Expression, start: int) -> tree.Expression:
        lower = None if self.token.key == ".." else self.expression()
        if lower is not None and self.token.key != "..":
            return tree.Index(start, self.expect("]").end, subject, lower)
        self.take()
        upper = None if self.token.key == "]" else self.expression()
        return tree.Slice(start, self.expect("]").end, subject, lower, upper)
