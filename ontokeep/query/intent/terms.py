"""Finds an Intent's names in the ontology, and works out what kind of value each gives."""

from dataclasses import replace
from typing import NamedTuple

from ontokeep.model import projection
from ontokeep.model.errors import did_you_mean
from ontokeep.model.ontology import ROOT, Property, Relation
from ontokeep.query.catalog import Catalog
from ontokeep.query.intent.language import Math, Value
from ontokeep.query.intent.plan import Term, refusal
from ontokeep.query.spelling import Guess

NUMBERS = frozenset({"integer", "float"})
MOMENTS = frozenset({"date", "datetime"})
ORDERED = NUMBERS | MOMENTS | {"string", "any"}

_SOURCES = Property(name=projection.SOURCES, datatype="string", many=True)
BUILT_IN = {
    True: (
        Property(name=projection.NAME, datatype="string"),
        Property(name=projection.ALIASES, datatype="string", many=True),
        _SOURCES,
    ),
    False: (
        Property(name=projection.VALID_FROM, datatype="datetime"),
        Property(name=projection.VALID_TO, datatype="datetime"),
        Property(name=projection.CONFIDENCE, datatype="float"),
        _SOURCES,
    ),
}
"""What every published entity, and every published fact, has."""

_FUNCTIONS = {
    "number": (NUMBERS | {"string", "any"}, "float"),
    "size": ({"string"}, "integer"),
    "lower": ({"string", "any"}, "string"),
    "year": (MOMENTS, "integer"),
}
_AGGREGATED = {"sum": NUMBERS | {"any"}, "avg": NUMBERS | {"any"}, "min": ORDERED, "max": ORDERED}


class Bound(NamedTuple):
    """What an alias stands for."""

    variable: str
    of_node: bool
    owner: str
    """Its type or its relation."""
    optional: bool = False


Scope = dict[str, Bound]


def find_type(catalog: Catalog, name: str, place: str) -> str:
    if name in catalog.types or name == ROOT:
        return name
    meant = [found.name for found in catalog.ontology.types if name in found.spellings()]
    if len(meant) != 1:
        raise refusal(place, f"the ontology has no type '{name}'", _suggested(catalog.guess_type(name)))
    return meant[0]


def find_relation(catalog: Catalog, name: str, place: str) -> tuple[Relation, bool]:
    """The relation, and whether the name reads it from its other end."""
    if name in catalog.relations:
        return catalog.relations[name], False
    meant = [(found, False) for found in catalog.relations.values() if name in found.spellings()]
    meant += [(found, True) for found in catalog.relations.values() if name in _inverse_names(catalog, found)]
    if len(meant) != 1:
        raise refusal(place, f"the ontology has no relation '{name}'", _suggested(catalog.guess_relation(name)))
    return meant[0]


def _inverse_names(catalog: Catalog, relation: Relation) -> tuple[str | None, ...]:
    other = catalog.taxonomy.inverses.get(relation.name)
    absent = catalog.taxonomy.relations[other].spellings() if other and other not in catalog.relations else ()
    return (relation.inverse, *relation.inverse_aliases, *absent)


def find_alias(scope: Scope, alias: str, place: str) -> Bound:
    if alias not in scope:
        remedy = did_you_mean(alias, scope) or f"The aliases here are {', '.join(scope)}."
        raise refusal(place, f"unknown alias '{alias}'", remedy)
    return scope[alias]


def built_in(owner: Term, name: str) -> Term:
    own = next(own for own in BUILT_IN[owner.of_node] if own.name == name)
    return Term(owner.variable, owner.of_node, own.datatype, name, own, built_in=True)


def find_term(catalog: Catalog, scope: Scope, value: Value, place: str) -> Term:
    bound = find_alias(scope, value.alias, place)
    term = Term(bound.variable, bound.of_node, "entity" if bound.of_node else "fact")
    if value.property is not None:
        term = _property(catalog, bound, term, value.property, place)
    if value.apply:
        takes, gives = _FUNCTIONS[value.apply]
        if not (value.apply == "size" if term.many else term.kind in takes):
            raise refusal(place, f"'{value.apply}' does not apply to {described(term)}")
        term = replace(term, kind=gives, apply=value.apply)
    if value.math:
        term = _calculated(catalog, scope, term, value.math, f"{place}.math")
    if value.aggregate:
        if term.many or term.kind not in _AGGREGATED.get(value.aggregate, {term.kind}):
            remedy = 'Add "apply": "size".' if term.many else 'Add "apply": "number".' if term.kind == "string" else ""
            raise refusal(place, f"'{value.aggregate}' does not apply to {described(term)}", remedy)
        return replace(term, aggregate=value.aggregate, distinct=value.distinct)
    if value.distinct:
        raise refusal(place, "'distinct' here needs an aggregate", "For distinct rows, put it on the Intent itself.")
    return term


def described(term: Term) -> str:
    kind = f"a list of {term.datatype}" if term.many else term.datatype
    return f"'{term.key}' ({kind})" if term.key else f"a whole {kind}" if kind in ("entity", "fact") else kind


def _calculated(catalog: Catalog, scope: Scope, term: Term, math: Math, place: str) -> Term:
    if (math.value is None) == (math.other is None):
        raise refusal(place, f"'{math.op}' needs either a value or an other")
    other = find_term(catalog, scope, math.other, f"{place}.other") if math.other else math.value or 0
    kinds = {"float"} if math.op == "over" or isinstance(other, float) else set()
    for one in (term, other):
        if isinstance(one, Term):
            if one.many or one.aggregate or one.kind not in NUMBERS:
                remedy = 'Add "apply": "number".' if one.kind in ("string", "any") else ""
                raise refusal(place, f"'{math.op}' takes one number of each match, not {described(one)}", remedy)
            kinds.add(one.kind)
    return replace(term, kind="float" if "float" in kinds else "integer", math=(math.op, other))


def _property(catalog: Catalog, bound: Bound, owner: Term, name: str, place: str) -> Term:
    known = (catalog.node_properties if bound.of_node else catalog.edge_properties)(frozenset([bound.owner]))
    ours = {own.name: (own,) for own in BUILT_IN[bound.of_node] if catalog.published}
    if name not in known and name not in ours:
        meant = [key for key, definitions in known.items() if any(name in own.spellings() for own in definitions)]
        if len(meant) != 1:
            owners = ", ".join(catalog.owners(name)[:4])
            remedy = _suggested(catalog.guess_property(name, ours | known)) or (owners and f"It belongs to {owners}.")
            raise refusal(place, f"{bound.owner} has no property '{name}'", remedy)
        name = meant[0]
    if name in ours and (name not in known or name == projection.NAME):
        return built_in(owner, name)
    nearest = catalog.taxonomy.properties([bound.owner]).get(name) if bound.of_node else None
    own, *others = [nearest] if nearest else known[name]
    if others:  # several subtypes define it
        alike = all(other.datatype == own.datatype for other in others)
        own = own.model_copy(update={"values": (), "datatype": own.datatype if alike else "any"})
    as_text = own.datatype == "uri" or (catalog.published and own.datatype in ("time", "duration"))
    kind = "string" if as_text else own.datatype if own.datatype in ORDERED | {"boolean"} else "any"
    return replace(owner, kind=kind, key=name, definition=own)


def _suggested(guess: Guess) -> str:
    return f"Did you mean {' or '.join(map(repr, guess.suggestions))}?" if guess.suggestions else ""
