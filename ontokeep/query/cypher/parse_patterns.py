"""Reads graph patterns and label expressions."""

from typing import Literal

from ontokeep.query.cypher import tree
from ontokeep.query.cypher.lexer import DASHES
from ontokeep.query.cypher.parse_base import NAMES, BaseParser

SHORTEST = ("SHORTESTPATH", "ALLSHORTESTPATHS")
PATH_MODES = ("WALK", "TRAIL", "ACYCLIC")
SELECTORS = ("ANY", "ALL", "SHORTEST")
_LINES = frozenset("-" + DASHES)
_LONGEST_COUNT = 18


class PatternParser(BaseParser):
    def path(self) -> tree.Path:
        """A path as MATCH takes it."""
        start, variable = self.token.start, self.path_variable()
        if self.token.key in SHORTEST:
            return self.shortest_path(start, variable)
        selector = self._selector()
        parts: list[tree.NodePattern | tree.RelationshipPattern | tree.Group] = []
        while not parts or self.token.key == "(":
            if self._group_ahead():
                parts.append(self._group())
            else:
                parts += self._chain(quantified=True)
        return tree.Path(start, self.done, variable, selector, tuple(parts))

    def simple_path(self) -> tree.Path:
        """A path as an expression takes it."""
        start, variable = self.token.start, self.path_variable()
        parts = self._chain(quantified=False)
        return tree.Path(start, self.done, variable, None, tuple(parts))

    def shortest_path(self, start: int, variable: tree.Variable | None) -> tree.Path:
        selector = self.take().key.lower()
        self.expect("(")
        parts = self._chain(quantified=False)
        self.expect(")")
        return tree.Path(start, self.done, variable, selector, tuple(parts))

    def path_variable(self) -> tree.Variable | None:
        if self.token.kind not in NAMES or self.peek().key != "=":
            return None
        variable = self.variable()
        self.take()
        return variable

    def pattern_at(self, at: int) -> bool:
        """Whether a node, an arrow and the next node's bracket begin here, and not arithmetic in brackets."""
        if self.key_at(at) != "(":
            return False
        inner = at + 1 + (self.tokens[at + 1].kind in NAMES and self.key_at(at + 1) != "WHERE")
        if self.key_at(inner) not in (")", ":", "{", "$", "WHERE", "IS"):
            return False
        at = self.after(at)
        at += self.key_at(at) == "<"
        if self.key_at(at) not in _LINES:
            return False
        at = self.after(at + 1) if self.key_at(at + 1) == "[" else at + 1
        return self.key_at(at) in _LINES and self.key_at(at + 1) in (">", "(")

    def labels(self) -> tree.Labels | tree.Name:
        """What follows a colon or IS."""
        first = self._label_conjunction()
        operands, operator = [first], "|"
        while self.token.key == "|" and self.at != self.bar:
            self.take()
            operator = "|:" if self.accept(":") else operator
            operands.append(self._label_conjunction())
        return tree.Labels(first.start, self.done, operator, tuple(operands)) if operands[1:] else first

    def _label_conjunction(self) -> tree.Labels | tree.Name:
        first = self._label()
        operands, joints = [first], set()
        while self.token.key in ("&", ":"):
            joints.add(self.take().key)
            operands.append(self._label())
        return tree.Labels(first.start, self.done, "".join(sorted(joints)), tuple(operands)) if joints else first

    def _label(self) -> tree.Labels | tree.Name:
        if self.token.key not in ("!", "%", "(", "$"):
            return self.name("a label or a relationship type")
        self.descend()
        token = self.take()
        operands: tuple[tree.Labels | tree.Name | tree.Expression, ...] = ()
        if token.key == "!":
            operands = (self._label(),)
        elif token.key == "(":
            operands = (self.labels(),)
            self.expect(")")
        elif token.key == "$":
            if self.token.key in ("ALL", "ANY"):
                self.take()
            self.expect("(")
            operands = (self.expression(),)
            self.expect(")")
        self.ascend()
        return tree.Labels(token.start, self.done, token.key, operands)

    def _selector(self) -> str | None:
        words = []
        if self.token.key in SELECTORS:
            words.append(self.take().key)
            if words != ["SHORTEST"] and self.accept("SHORTEST"):
                words.append("SHORTEST")
            elif words != ["ALL"] and self.token.key == "$":
                self.novelty("A parameter in a path selector", self.parameter())
            elif words != ["ALL"] and self._count() is None and words == ["SHORTEST"] and self.token.key == "(":
                self.fail("how many paths")
        if self.token.key in PATH_MODES:
            self.novelty("A path mode", self.token)
            words.append(self.take().key)
        for ending in (("PATH", "PATHS"), ("GROUP", "GROUPS")):
            if words and self.token.key in ending:
                words.append(self.take().key)
        return " ".join(words) or None

    def _group_ahead(self) -> bool:
        first, second = self.peek().key, self.peek(2).key
        return self.token.key == "(" and (first == "(" or second == "=" or (first in SHORTEST and second == "("))

    def _group(self) -> tree.Group:
        self.descend()
        start = self.take().start
        path, where = self.path(), self.where()
        self.expect(")")
        self.ascend()
        quantifier = self._quantifier()
        return tree.Group(start, self.done, path, where, quantifier)

    def _chain(self, *, quantified: bool) -> list[tree.NodePattern | tree.RelationshipPattern]:
        parts: list[tree.NodePattern | tree.RelationshipPattern] = [self._node()]
        while self.token.key in _LINES or (self.token.key == "<" and self.peek().key in _LINES):
            parts += [self._relationship(quantified), self._node()]
        return parts

    def _node(self) -> tree.NodePattern:
        start = self.expect("(").start
        variable, labels = self._variable_and_labels()
        properties, where = self._properties(), self.where()
        return tree.NodePattern(start, self.expect(")").end, variable, labels, properties, where)

    def _relationship(self, quantified: bool) -> tree.RelationshipPattern:
        start, left = self.token.start, self.accept("<")
        self.take()
        variable = labels = length = properties = where = None
        if self.accept("["):
            variable, labels = self._variable_and_labels()
            length = self._range("..", self.take().start) if self.token.key == "*" else None
            properties, where = self._properties(), self.where()
            self.expect("]")
        if self.token.key not in _LINES:
            self.fail("'-'")
        self.take()
        right, end = self.accept(">"), self.done
        direction: Literal["right", "left", "either"] = "either" if left == right else "left" if left else "right"
        quantifier = self._quantifier() if quantified else None
        return tree.RelationshipPattern(start, end, variable, labels, properties, where, direction, length, quantifier)

    def _variable_and_labels(self) -> tuple[tree.Variable | None, tree.Labels | tree.Name | None]:
        follows = self.peek()
        is_keyword = (self.token.key == "WHERE" and follows.key not in (")", "]", ":", "{", "*", "WHERE")) or (
            self.token.key == "IS" and (follows.kind in NAMES or follows.key in ("!", "%", "("))
        )
        variable = self.variable() if self.token.kind in NAMES and not is_keyword else None
        return variable, self.labels() if self.accept(":") or self.accept("IS") else None

    def _properties(self) -> tree.MapOf | tree.Parameter | None:
        return self.map() if self.token.key == "{" else self.parameter() if self.token.key == "$" else None

    def _quantifier(self) -> tree.Repeat | None:
        if self.token.key not in ("+", "*", "{"):
            return None
        token = self.take()
        if token.key != "{":
            return tree.Repeat(token.start, token.end, int(token.key == "+"), None)
        if self.token.key == "}":
            self.fail("a number")
        bounds = self._range(",", token.start)
        return tree.Repeat(token.start, self.expect("}").end, bounds.least, bounds.most)

    def _range(self, separator: str, start: int) -> tree.Repeat:
        least = self._count()
        most = self._count() if self.accept(separator) else least
        return tree.Repeat(start, self.done, int(separator == "..") if least is None else least, most)

    def _count(self) -> int | None:
        if self.token.kind != "number":
            return None
        digits = self.token.text.replace("_", "")
        if not (digits.isascii() and digits.isdigit()) or len(digits) > _LONGEST_COUNT:
            self.fail("a whole number")
        self.take()
        return int(digits)
