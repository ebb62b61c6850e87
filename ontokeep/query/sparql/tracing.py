"""Writes a second query that gives the triples behind each row of the first."""

from collections.abc import Iterator
from itertools import count, pairwise
from typing import NamedTuple

from ontokeep.query.sparql.outline import AGGREGATES, SUBCLASS_OF, Group, Outline, Triple
from ontokeep.query.sparql.writing import Writer, split
from ontokeep.query.tokens import Token
from ontokeep.query.verdict import Edit, Span, edited

_NOTHING = "urn:ontokeep:literal"
"""Stands for a literal, which is no end of a fact."""


class Tracing(NamedTuple):
    query: str
    """The same pattern, neither grouped nor limited, which selects the keys and the variables of the triples."""
    keys: list[str]
    """The columns that are no aggregates. A solution is behind the rows whose keys it shares."""
    fixed: list[str]
    """The keys that every solution binds, so that a row's own values can narrow the search."""
    triples: list[list[str]]
    """Each as a variable that is bound if it matched, and its three terms: variables, or IRIs without brackets."""


class _Untraceable(Exception):
    pass


def traced(text: str, outline: Outline, columns: list[str]) -> Tracing | None:
    """None where the triples behind a row cannot be told."""
    root, tracer = outline.root, _Tracer(text, outline)
    if outline.form.key not in ("SELECT", "ASK"):
        return None
    try:
        tracer.group(root)
    except _Untraceable:
        return None
    keys: dict[str, str] = {}
    for item in split(tracer.within(Span(outline.form.end, root.span.start))):
        if item[0].key == "FROM":
            return None
        if item[0].key == "*":
            keys = {column: f"?{column}" for column in columns}
        elif item[0].kind == "variable":
            keys[item[0].text[1:]] = tracer.term(item[0])
        elif item[0].key == "(" and not any(token.key in AGGREGATES for token in item):
            keys[item[-2].text[1:]] = tracer.source(Span(item[0].start, item[-1].end))
    modifiers = {token.key for token in tracer.within(Span(root.span.end, len(text)))}
    if "VALUES" in modifiers or ("GROUP" in modifiers and not keys):
        return None
    variables = {term for triple in tracer.triples for term in triple if term.startswith("?")}
    selected = " ".join([*keys.values(), *sorted(variables - set(keys.values()))]) or "*"
    required = {tracer.term(end) for triple in root.triples for end in (triple.subject, triple.object)}
    # A value that is put in beforehand would change what these see.
    fixed = [] if any(key == "MINUS" for key, _ in root.parts) else [key for key in keys if f"?{key}" in required]
    # The engine plans without those values, and of equal triples starts at the first.
    lead = [" ".join(terms) + " ." for terms in tracer.required if any(f"?{key}" in terms for key in fixed)]
    tracer.edits.append(Edit(root.span.start, root.span.start + 1, f"{{ {' '.join(lead[:1])}\n"))
    pattern = edited(text, tracer.edits)[root.span.start : root.span.end - len(text) or None]
    return Tracing(f"{tracer.prologue}SELECT {selected} WHERE {pattern}", list(keys), fixed, tracer.triples)


class _Tracer(Writer):
    def __init__(self, text: str, outline: Outline) -> None:
        super().__init__(text, outline)
        self.edits: list[Edit] = []
        self.triples: list[list[str]] = []
        self.required: list[list[str]] = []
        """The triples of the outermost group, as written."""
        self._names = (f"?__traced{number}" for number in count())

    def group(self, group: Group) -> None:
        """Says the group's triples again at its end, with a variable for each blank node and each step of a path."""
        for inner in group.groups:
            if inner.keyword == "SELECT":
                raise _Untraceable
            if inner.keyword not in ("MINUS", "EXISTS"):
                self.group(inner)
        if group.triples:
            matched, end = next(self._names), group.span.end - 1
            again = " ".join(said for triple in group.triples for said in self._steps(triple, matched, group))
            self.edits.append(Edit(end, end, f"\n{self._joint(end)} {again} BIND(true AS {matched}) "))

    def _steps(self, triple: Triple, matched: str, group: Group) -> Iterator[str]:
        steps = triple.steps
        if all(self.outline.iri(step.token) == SUBCLASS_OF for step in steps):  # the ontology has no sources
            return
        if any(step.repeat for step in steps) or not (triple.sequence or triple.steps[0].token.kind == "variable"):
            raise _Untraceable
        between = [(name, name) for _, name in zip(steps[1:], self._names, strict=False)]
        nodes = [self._node(triple.subject), *between, self._node(triple.object)]
        for step, (near, far) in zip(steps, pairwise(nodes), strict=False):
            terms = [far, self._node(step.token), near] if step.caret else [near, self._node(step.token), far]
            self.triples.append([matched, *(term for _, term in terms)])
            if group is self.outline.root:
                self.required.append([written for written, _ in terms])
            if between or "?__blank" in near[1] + far[1]:
                yield f"{' '.join(written for written, _ in terms)} ."

    def _node(self, token: Token) -> tuple[str, str]:
        """As a query writes it, and as `Tracing.triples` has it."""
        written = self.term(token)
        return written, written if written.startswith("?") else self.outline.iri(token) or _NOTHING

    def _joint(self, end: int) -> str:
        return "" if self.within(Span(0, end))[-1].key == "." else "."
