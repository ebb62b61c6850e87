"""Reads the triple patterns of a SPARQL query with their positions, which no engine's parser gives.

It refuses whatever it cannot place, so that nothing hides from the checks in text that an engine reads differently.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from urllib.parse import urljoin

from ontokeep.converters.vocabulary import NAMESPACES
from ontokeep.query.sparql.lexer import tokenize
from ontokeep.query.tokens import Cursor, Token
from ontokeep.query.verdict import Code, Refusal, Span

RDF_TYPE = NAMESPACES["rdf"] + "type"
SUBCLASS_OF = NAMESPACES["rdfs"] + "subClassOf"
_UPDATES = ("INSERT", "DELETE", "CLEAR", "CREATE", "DROP", "COPY", "MOVE", "ADD", "WITH")
_FORBIDDEN = {
    **{word: f"{word} changes the graph" for word in _UPDATES},
    "LOAD": "LOAD reads a URL",
    "SERVICE": "SERVICE calls another server",
}
_MODIFIERS = frozenset({
    "DISTINCT", "REDUCED", "FROM", "NAMED", "WHERE", "GROUP", "BY", "HAVING", "ORDER", "LIMIT", "OFFSET", "*",
})  # fmt: skip
AGGREGATES = ("COUNT", "SUM", "MIN", "MAX", "AVG", "SAMPLE", "GROUP_CONCAT")
_SAID = {"iri": "an IRI", "prefixed": "a prefix with its colon"}
_IRIS = ("iri", "prefixed")
_OPERANDS = (*_IRIS, "variable", "string", "number", "language")


@dataclass(frozen=True, slots=True)
class Step:
    """One predicate of a property path."""

    token: Token
    caret: Token | None = None
    repeat: Token | None = None


@dataclass(frozen=True, slots=True)
class Triple:
    subject: Token
    steps: tuple[Step, ...]
    object: Token
    sequence: bool
    """The steps follow one another, with no alternative, negation or brackets."""
    verb: Span


@dataclass(slots=True)
class Group:
    """A pattern in braces. `keyword` is what led to it, such as OPTIONAL, UNION or SELECT."""

    keyword: str
    triples: list[Triple] = field(default_factory=list)
    groups: list["Group"] = field(default_factory=list)
    ties: list[set[str]] = field(default_factory=list)
    """The variables of each FILTER, BIND and VALUES."""
    parts: list[tuple[str, Span]] = field(default_factory=list)
    """All in it but its triples, each with the keyword or the brace that starts it."""
    span: Span = field(default=Span(0, 0))
    """From one brace to the other."""

    def all_triples(self) -> Iterator[Triple]:
        yield from self.triples
        for inner in self.groups:
            yield from inner.all_triples()


class Outline(Cursor):
    def __init__(self, text: str, most_depth: int) -> None:
        super().__init__(tokenize(text), len(text), most_depth)
        for token in self.tokens:
            if token.key in _FORBIDDEN:
                message = f"{_FORBIDDEN[token.key]}, and a query may only read the graph."
                raise Refusal(Code.WRITE_FORBIDDEN, message, token)
        self.prefixes: dict[str, str] = {}
        self.base = ""
        self.functions: list[Token] = []
        self.unbounded: list[Token] = []
        self.bound: set[str] = set()
        self.read: list[Token] = []
        """The variables in expressions and projections."""
        self.named: list[Token] = []
        """The variables that are selected, or that AS or VALUES gives a value. None of them can be a parameter."""
        self._prologue()
        self.body = self.at
        self.form = self.token
        if self.form.key not in ("SELECT", "ASK", "CONSTRUCT", "DESCRIBE"):
            self.fail("SELECT, ASK, CONSTRUCT or DESCRIBE")
        self.root = Group("SELECT")
        self.limited = self._query(self.root)
        if self.token.kind != "end":
            self.fail("the end of the query")

    def iri(self, token: Token) -> str | None:
        """What a token names. None for a variable, a literal or an undeclared prefix."""
        if token.kind == "iri":
            return self._resolved(token)
        if token.kind != "prefixed":
            return RDF_TYPE if token.text == "a" else None
        prefix, _, local = token.text.partition(":")
        return self.prefixes[prefix] + re.sub(r"\\(.)", r"\1", local) if prefix in self.prefixes else None

    def _resolved(self, token: Token) -> str:
        iri = token.text[1:-1]
        if not self.base or ":" in iri:
            return iri
        try:
            return self.base.partition("#")[0] + iri if iri.startswith("#") else urljoin(self.base, iri)
        except ValueError:
            raise Refusal(Code.SYNTAX, "This IRI cannot be resolved against the BASE.", token) from None

    def _prologue(self) -> None:
        while self.token.key in ("PREFIX", "BASE", "VERSION"):
            word = self.take().key
            if word == "VERSION":
                self._of_kind("string")
            elif word == "BASE":
                self.base = self._resolved(self._of_kind("iri"))
            else:
                prefix = self._of_kind("prefixed").text.partition(":")[0]
                self.prefixes[prefix] = self._resolved(self._of_kind("iri"))

    def _of_kind(self, kind: str) -> Token:
        return self.take() if self.token.kind == kind else self.fail(_SAID.get(kind, f"a {kind}"))

    def _query(self, group: Group) -> bool:
        """Reads a query or a subquery, and says whether its rows are bounded."""
        form, first = self.take().key, self.at
        if form == "CONSTRUCT" and self.token.key == "{":
            self._group(Group(form))  # the template may use any vocabulary
        seen, words, plain = False, set[str](), False
        while self.token.kind != "end" and self.token.key != "}":
            token = self.token
            if token.key == "{" and not seen:
                seen = True
                words.update("aggregate" for earlier in self.tokens[first : self.at] if earlier.key in AGGREGATES)
                self._group(group)
            elif token.key == "VALUES":
                self._values(group)
            elif token.key in _MODIFIERS or token.kind == "number":
                words.add(self.take().key)
            elif token.kind == "variable":
                plain = plain or not seen
                self.named += [token] if form == "SELECT" and not seen else []
                self.read.append(self.take())
            elif token.kind in _IRIS and self.peek().key != "(":
                self.take()
            else:
                self._constraint(group)
        single = "aggregate" in words and "GROUP" not in words and not plain
        return single or "LIMIT" in words or form in ("ASK", "DESCRIBE")

    def _group(self, group: Group) -> Group:
        self.descend()
        opening = self.expect("{")
        if self.token.key == "SELECT":
            group.groups.append(inner := Group("SELECT"))
            self._query(inner)
        while not self.accept("}"):
            key, start = self.token.key, self.token.start
            if key in ("OPTIONAL", "MINUS", "UNION", "LATERAL", "GRAPH"):
                self.take()
                if key == "GRAPH":
                    self._term(group)
                group.groups.append(self._group(Group(key)))
            elif key == "{":
                self._refuse_hidden_service()
                group.groups.append(self._group(Group("")))
            elif key in ("FILTER", "BIND"):
                self.take()
                self._constraint(group)
            elif key == "VALUES":
                self._values(group)
            else:
                self._triples(group)
                continue
            group.parts.append((key, Span(start, self.done)))
        group.span = Span(opening.start, self.done)
        self.ascend()
        return group

    def _triples(self, group: Group) -> None:
        if not self.accept("."):
            subject = self._term(group)
            if subject.kind != "anonymous" or self._verb_ahead():
                self._predicates(subject, group)

    def _refuse_hidden_service(self) -> None:
        """The engine needs no space before a keyword, so it could find SERVICE in what is one name here."""
        before = self.tokens[max(self.at - 2, 0) : self.at]
        if before[-1].kind != "symbol" and any(
            token.kind not in ("variable", "iri", "string") and "service" in token.text.lower() for token in before
        ):
            raise Refusal(Code.SYNTAX, "This could be read as SERVICE. Put a '.' before the brace.", self.token)

    def _values(self, group: Group) -> None:
        self.take()
        names = set()
        while not self.accept("{"):
            if not (self.accept("(") or self.accept(")")):
                self.named.append(self._of_kind("variable"))
                names.add(self.named[-1].text[1:])
        while not self.accept("}"):
            if not (self.accept("(") or self.accept(")") or self.accept("UNDEF")):
                self._term(group)
        self.bound |= names
        group.ties.append(names)

    def _constraint(self, group: Group) -> None:
        """An expression in brackets, a call, or EXISTS."""
        first = len(self.read)
        if not self._exists(group):
            if self.token.kind in _IRIS:
                self.functions.append(self.take())
            elif self.token.kind == "word" and self.peek().key == "(":
                self.take()
            self._brackets(group)
        group.ties.append({token.text[1:] for token in self.read[first:]})

    def _exists(self, group: Group) -> bool:
        found = self.accept("EXISTS") or self.accept("NOT", "EXISTS")
        if found:
            group.groups.append(self._group(Group("EXISTS")))
        return found

    def _brackets(self, group: Group) -> None:
        self.descend()
        self.expect("(")
        signs = 0
        while not self.accept(")"):
            token, before = self.token, self.tokens[self.at - 1]
            signs = signs + 1 if token.key in ("!", "+", "-") else 0
            if token.key == "(":
                self._brackets(group)
            elif self._exists(group):
                continue
            elif token.kind == "end" or token.key in ("{", "}") or signs > 2:
                self.fail("an expression or ')'")
            elif token.kind == "iri" and (before.kind in _OPERANDS or before.key in (")", "}", "TRUE", "FALSE")):
                raise Refusal(Code.SYNTAX, "This reads as an IRI. Put a space after the '<' of a comparison.", token)
            elif self.take().kind == "variable":
                self.read.append(token)
                if before.key == "AS":
                    self.bound.add(token.text[1:])
                    self.named.append(token)
            elif token.kind in _IRIS and self.token.key == "(":
                self.functions.append(token)
        self.ascend()

    def _verb_ahead(self) -> bool:
        return self.token.kind in (*_IRIS, "variable") or self.token.key in ("A", "^", "!", "(")

    def _predicates(self, subject: Token, group: Group) -> None:
        while True:
            steps: list[Step] = []
            start = self.token.start
            if self.token.kind == "variable":
                steps, sequence = [Step(self._term(group))], False
            else:
                sequence = self._path(steps)
            verb = Span(start, self.done)
            for value in self.several(lambda: self._term(group)):
                group.triples.append(Triple(subject, tuple(steps), value, sequence, verb))
            if self.token.key != ";":
                return
            while self.accept(";"):
                pass
            if not self._verb_ahead():
                return

    def _path(self, steps: list[Step]) -> bool:
        self.descend()
        sequence = True
        while True:
            sequence &= not self.accept("!")
            caret, token = self.take() if self.token.key == "^" else None, None
            if self.accept("("):
                self._path(steps)
                sequence = False
                self.expect(")")
            elif self.token.kind in _IRIS or self.token.text == "a":
                token = self.take()
            else:
                self.fail("a predicate")
            signed = self.token.key == "+" and self.peek().kind == "number" and self.peek().start == self.token.end
            repeat = self.take() if self.token.key in ("*", "+", "?") and not signed else None
            if token:
                steps.append(Step(token, caret, repeat))
            if repeat and repeat.key != "?" and not (token and self.iri(token) == SUBCLASS_OF):
                self.unbounded.append(repeat)
            if self.token.key not in ("/", "|"):
                self.ascend()
                return sequence
            sequence &= self.take().key == "/"

    def _term(self, group: Group) -> Token:
        token = self.token
        if token.key in ("[", "("):
            self.descend()
            self.take()
            node = Token("anonymous", f"[{token.start}]", "", token.start, token.end)
            if token.key == "[" and self.token.key != "]":
                self._predicates(node, group)
            while token.key == "(" and self.token.key != ")":
                self._term(group)
            self.expect("]" if token.key == "[" else ")")
            self.ascend()
            return node
        if token.key in ("+", "-") and self.peek().kind == "number":
            self.take()
            return self.take()._replace(start=token.start)
        if token.kind not in (*_IRIS, "variable", "blank", "string", "number") and token.key not in ("TRUE", "FALSE"):
            self.fail("a variable, an IRI or a literal")
        token = self.take()
        if token.kind == "variable":
            self.bound.add(token.text[1:])
        elif token.kind == "string" and (self.token.kind == "language" or self.accept("^^")):
            return Token("typed", token.text, "", token.start, self.take().end)
        return token
