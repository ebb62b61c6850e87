"""Checks the classes, predicates and hops of a SPARQL query against the ontology."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from fnmatch import fnmatchcase

from ontokeep.converters.vocabulary import NAMESPACES, local_name
from ontokeep.model.phrasing import one_line
from ontokeep.model.query_settings import QuerySettings
from ontokeep.query import hops, parameters
from ontokeep.query.catalog import Names
from ontokeep.query.sparql import literals
from ontokeep.query.sparql.outline import RDF_TYPE, SUBCLASS_OF, Group, Outline, Step, Triple
from ontokeep.query.sparql.syntax import require_quick, require_valid
from ontokeep.query.sparql.terms import PREFIXES, STANDARD, Terms, written
from ontokeep.query.spelling import Guess, guess
from ontokeep.query.tokens import Token
from ontokeep.query.verdict import Code, Edit, Findings

Typed = Mapping[str, frozenset[str]]
"""The classes that the patterns give each node."""

_PREDICATE = NAMESPACES["rdf"] + "predicate"
_LABEL = NAMESPACES["rdfs"] + "label"
_LITERALS = ("string", "typed", "number", "word")
_LENGTHS = {"?": (0, 1), "*": (0, None), "+": (1, None)}


def check(text: str, terms: Terms, settings: QuerySettings, found: Findings, given: parameters.Given) -> None:
    outline = Outline(text, settings.most_depth)
    _declare_prefixes(outline, found)
    require_quick(outline.tokens)
    require_valid(text, outline.prefixes if found.errors else {})
    outline.bound |= _parameters(outline, given, found)
    _Checker(outline, terms, found).group(outline.root, {})
    literals.check(outline, terms, given, found)
    for token in outline.functions:
        iri = outline.iri(token) or ""
        if not iri.startswith(NAMESPACES["xsd"]) and not any(
            fnmatchcase(iri, allowed) for allowed in settings.functions
        ):
            message = f"The function {one_line(token.text)} is not among those that query.functions allows."
            found.error(Code.WRITE_FORBIDDEN, message, token)
    for token in outline.read:
        if token.text[1:] not in outline.bound and not found.full:
            suggestions = [f"?{name}" for name in guess(token.text[1:], outline.bound).suggestions]
            found.error(Code.UNDEFINED_VARIABLE, f"No pattern binds {one_line(token.text)}.", token, suggestions)
    for token in outline.unbounded:
        found.warn(Code.UNBOUNDED_PATH, "This path has no upper bound, and can visit the whole graph.", token)
    if not outline.limited:
        found.warn(Code.MISSING_LIMIT, "Nothing bounds the number of rows. Add a LIMIT.", outline.form)


def _parameters(outline: Outline, given: parameters.Given, found: Findings) -> set[str]:
    """Their names. To the engine `$name` is a variable, which without a value would match everything."""
    variables = [token for token in outline.tokens if token.kind == "variable"]
    named = {token.text[1:] for token in outline.named}
    needed = [(token.text[1:], token) for token in variables if token.text[0] == "$" and token.text[1:] not in named]
    parameters.check(needed, {token.text[1:] for token in variables}, given, found, " Write a variable with '?'.")
    for token in outline.named:
        if token.text[1:] in (given or ()):
            message = f"{one_line(token.text)} is a parameter, so it can be neither selected nor given another value."
            found.error(Code.VARIABLE_CONFLICT, message, token)
    return {*(name for name, _ in needed), *(given or ())}


def _declare_prefixes(outline: Outline, found: Findings) -> None:
    for token in outline.tokens[outline.body :]:
        prefix = token.text.partition(":")[0]
        if token.kind == "prefixed" and prefix not in outline.prefixes:
            outline.prefixes[prefix] = PREFIXES.get(prefix, "urn:ontokeep:undeclared#")
            lines = [f"PREFIX {prefix}: <{PREFIXES[prefix]}>"] if prefix in PREFIXES else []
            edits = [Edit(0, 0, f"{line}\n") for line in lines]
            found.error(Code.SYNTAX, f"The prefix '{one_line(prefix)}:' is not declared.", token, lines, edits)


class _Checker:
    def __init__(self, outline: Outline, terms: Terms, found: Findings) -> None:
        self.outline, self.terms, self.catalog, self.found = outline, terms, terms.catalog, found

    def group(self, group: Group, outer: Typed) -> None:
        typed = {} if group.keyword == "SELECT" else dict(outer)
        for triple in group.triples:
            if self._gives_class(triple) and (name := self._class(triple.object)):
                typed[_node(triple.subject)] = typed.get(_node(triple.subject), frozenset()) | {name}
        for triple in group.triples:
            self._reified_relation(triple)
            last = len(triple.steps) - 1
            for at, step in enumerate(triple.steps):
                tail = triple.subject if triple.sequence and at == 0 else None
                head = triple.object if triple.sequence and at == last else None
                self._step(step, *((head, tail) if step.caret else (tail, head)), typed)
        if stray := _stray_triple(group):
            message = (
                "Nothing connects this pattern to the rest, so every row of one is paired with every row of the other."
            )
            self.found.warn(Code.CARTESIAN_PRODUCT, message, stray.subject)
        for inner in group.groups:
            self.group(inner, typed)

    def _gives_class(self, triple: Triple) -> bool:
        iris = [self.outline.iri(step.token) for step in triple.steps]
        forward = triple.sequence and not any(step.caret for step in triple.steps)
        return forward and iris in ([RDF_TYPE], [RDF_TYPE, SUBCLASS_OF])

    def _class(self, token: Token) -> str | None:
        iri = self.outline.iri(token)
        if iri is None or iri in self.terms.classes or self.terms.is_standard(iri) or self.found.full:
            return self.terms.classes.get(iri or "")
        meant = self.catalog.guess_type(local_name(iri))
        self._unknown(Code.UNKNOWN_LABEL, "class", token, meant, self.terms.class_iris)
        return meant.sure

    def _reified_relation(self, triple: Triple) -> None:
        """A fact's window and sources hang on an `rdf:Statement`, which names its relation as an object."""
        iri = self.outline.iri(triple.object)
        names_relation = triple.sequence and self.outline.iri(triple.steps[-1].token) == _PREDICATE
        if names_relation and iri and iri not in self.terms.relations and not self.found.full:
            meant = self.catalog.guess_relation(local_name(iri))
            meant = replace(meant, sure=None) if meant.swapped else meant
            self._unknown(Code.UNKNOWN_RELATION, "relation", triple.object, meant, self.terms.relation_iris)

    def _step(self, step: Step, tail: Token | None, head: Token | None, typed: Typed) -> None:
        iri, terms = self.outline.iri(step.token), self.terms
        tails, heads = (typed.get(_node(end)) if end else None for end in (tail, head))
        if iri in terms.relations:
            least, most = _LENGTHS[step.repeat.key] if step.repeat else (1, 1)
            self._hop(step, hops.Hop(tails, frozenset([terms.relations[iri]]), heads, True, least, most), head)
        elif iri in terms.properties:
            self._property(step, terms.properties[iri], tails)
        elif iri and not terms.is_standard(iri) and not self.found.full:
            self._unknown_predicate(step, iri, tails, heads, is_value=bool(head and head.kind in _LITERALS))

    def _hop(self, step: Step, hop: hops.Hop, head: Token | None) -> None:
        misfit, token = hops.misfit(self.catalog, hop), step.token
        if head and head.kind in _LITERALS:
            message = f"{hops.listed(hop.relations)} leads to an entity, not to a literal. Match the entity's label."
            self.found.error(Code.WRONG_ENDPOINTS, message, token, [f"{token.text}/{self._written(_LABEL)}"])
        elif misfit and misfit.code is Code.WRONG_DIRECTION:
            turned = token.text if step.caret else f"^{token.text}"
            self.found.error(misfit.code, misfit.message, token, [turned], [_turning(step)])
        elif misfit:
            suggestions = [self._written(self.terms.relation_iris[name]) for name in misfit.alternatives]
            self.found.error(misfit.code, misfit.message, token, suggestions)
        elif (head or hop.tail) and hops.is_symmetric(self.catalog, hop) and not self.catalog.published:
            message = f"{hops.listed(hop.relations)} holds both ways, and may be stored only one way."
            self.found.warn(Code.DIRECTED_SYMMETRIC, message, token, [f"({token.text}|^{token.text})"])

    def _property(self, step: Step, name: str, owner: Names) -> None:
        known = self.catalog.node_properties(owner)
        if owner and name not in known and not self.found.full:
            message = f"{hops.listed(owner)} has no property '{name}'."
            message += f" It belongs to {', '.join(self.catalog.owners(name)[:4])}."
            options = guess(name, known).suggestions or list(known)[:8]
            suggestions = [self._written(self.terms.property_iris[option]) for option in options]
            self.found.error(Code.UNKNOWN_PROPERTY, message, step.token, suggestions)

    def _unknown_predicate(self, step: Step, iri: str, tails: Names, heads: Names, *, is_value: bool) -> None:
        name, catalog, token = local_name(iri), self.catalog, step.token
        standard = {
            local: term for term, local in STANDARD.items() if term.removesuffix(local) == iri.removesuffix(name)
        }
        if standard:
            return self._unknown(Code.UNKNOWN_PROPERTY, "predicate", token, guess(name, standard), standard)
        relation = Guess() if is_value else catalog.guess_relation(name)
        value = Guess() if heads else catalog.guess_property(name, catalog.node_properties(tails))
        if name.lower() in ("name", "label") and not value.sure:
            return self._unknown(Code.UNKNOWN_PROPERTY, "property", token, Guess(("label",)), {"label": _LABEL})
        if relation.sure and value.sure:
            relation, value = replace(relation, sure=None), replace(value, sure=None)
        if is_value or value.sure or (value.suggestions and not relation.suggestions):
            return self._unknown(Code.UNKNOWN_PROPERTY, "property", token, value, self.terms.property_iris)
        if not relation.suggestions and (tails or heads):
            relation = Guess(hops.joining(catalog, hops.Hop(tails, None, heads)))
        turning = [_turning(step)] if relation.swapped else []
        return self._unknown(Code.UNKNOWN_RELATION, "relation", token, relation, self.terms.relation_iris, *turning)

    def _unknown(self, code: Code, what: str, token: Token, meant: Guess, iris: Mapping[str, str], *more: Edit) -> None:
        suggestions = [self._written(iris[name]) for name in meant.suggestions]
        edits = [Edit(token.start, token.end, self._written(iris[meant.sure])), *more] if meant.sure else []
        self.found.error(code, f"The ontology has no {what} {one_line(token.text)}.", token, suggestions, edits)

    def _written(self, iri: str) -> str:
        return written(iri, self.outline.prefixes)


def _node(token: Token) -> str:
    return token.text[1:] if token.kind == "variable" else token.text


def _turning(step: Step) -> Edit:
    return Edit(step.caret.start, step.caret.end, "") if step.caret else Edit(step.token.start, step.token.start, "^")


def _nodes(group: Group) -> Iterator[str]:
    for triple in group.triples:
        yield from _open_ends(triple)
    for inner in group.groups:
        yield from _nodes(inner)


def _open_ends(triple: Triple) -> set[str]:
    ends = (triple.subject, triple.steps[0].token, triple.object)
    return {_node(end) for end in ends if end.kind in ("variable", "blank", "anonymous")}


def _stray_triple(group: Group) -> Triple | None:
    """The first triple that no variable, filter or inner group ties to the group's first."""
    links = [ends for triple in group.triples if (ends := _open_ends(triple))]
    if len(links) < 2:
        return None
    reached, waiting = set(links[0]), [*links, *group.ties, *(set(_nodes(inner)) for inner in group.groups)]
    while met := [link for link in waiting if not reached.isdisjoint(link)]:
        waiting = [link for link in waiting if reached.isdisjoint(link)]
        reached.update(*met)
    return next((triple for triple in group.triples if not _open_ends(triple) <= reached), None)
