"""Writes the parts of an outline as SPARQL again."""

from collections.abc import Iterator
from itertools import pairwise

from ontokeep.query.sparql.outline import RDF_TYPE, SUBCLASS_OF, Outline, Triple
from ontokeep.query.tokens import Token
from ontokeep.query.verdict import Edit, Placed


class Writer:
    def __init__(self, text: str, outline: Outline) -> None:
        self.text, self.outline = text, outline
        self.prologue = text[: outline.form.start]

    def source(self, place: Placed) -> str:
        return self.text[place.start : place.end]

    def term(self, token: Token) -> str:
        """A blank node becomes a variable, which can be named again and selected."""
        if token.kind in ("anonymous", "blank"):
            first = next(own for own in self.outline.tokens if own.text == token.text or own.start == token.start)
            return f"?__blank{first.start}"
        return f"?{token.text[1:]}" if token.kind == "variable" else self.source(token)

    def triple(self, triple: Triple, value: str | None = None) -> str:
        return f"{self.term(triple.subject)} {self.source(triple.verb)} {value or self.term(triple.object)} ."

    def within(self, place: Placed) -> list[Token]:
        return [token for token in self.outline.tokens if place.start <= token.start < place.end]


def needless_climbs(outline: Outline) -> Iterator[Edit]:
    """Make `a` of each `a/rdfs:subClassOf*`. An entity has its ancestors as types, and would match once for each."""
    for triple in outline.root.all_triples():
        for typed, climb in pairwise(triple.steps) if triple.sequence else ():
            plain = not (typed.caret or typed.repeat or climb.caret)
            is_climb = (outline.iri(typed.token), outline.iri(climb.token)) == (RDF_TYPE, SUBCLASS_OF)
            if plain and is_climb and climb.repeat and climb.repeat.key in ("*", "?"):
                yield Edit(typed.token.end, climb.repeat.end, " ")


def split(tokens: list[Token], separator: str | None = None) -> Iterator[list[Token]]:
    """The runs between the separators that no bracket holds; without a separator, each token or bracket."""
    depth, run = 0, list[Token]()
    for token in tokens:
        depth += (token.key in ("(", "{")) - (token.key in (")", "}"))
        if depth or token.key != separator:
            run.append(token)
        if not depth and separator in (None, token.key):
            yield run
            run = []
    if run:
        yield run
