"""Finds the values other than names that identify what is erased, such as keys and e-mail addresses."""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import NamedTuple

from ontokeep.erasure.holdings import Holdings, Place
from ontokeep.model.entity_names import name_key
from ontokeep.model.names import noun_key
from ontokeep.model.ontology import Ontology, Property
from ontokeep.model.records import Malformed, Node, Record
from ontokeep.model.values import value_text

_ADDRESSES = ("email", "e-mail", "mail", "email address", "e-mail address", "mbox")
_LEAST_CHARACTERS = 3


class Values(NamedTuple):
    identifiers: set[str]
    """Those of declared keys and e-mail addresses, unless they identify something that stays."""
    others: set[str]
    """The other values and the ids that no record that stays has."""


def own_values(holdings: Holdings, going: Mapping[Place, Record]) -> Values:
    keys = [name for own in properties_of(holdings.graph.taxonomy.ontology) if own.key for name in own.spellings()]
    identifying = set(map(noun_key, [*keys, *_ADDRESSES]))

    @cache
    def identifies(name: str) -> bool:
        return noun_key(name) in identifying

    def values(record: Record) -> Iterator[tuple[bool, str]]:
        if isinstance(record, Node):
            yield from ((False, record.id), (False, record.name))
        for name, value in () if isinstance(record, Malformed) else (record.properties or {}).items():
            yield from ((identifies(name), text) for text in texts_in(value))

    own = {(sure, name_key(text)): text for record in going.values() for sure, text in values(record)}
    for place, record in holdings if own else ():
        for sure, text in () if place in going else values(record):
            key = name_key(text)
            own.pop((sure, key), None)
            own.pop((False, key), None)
    return Values(
        {text for (sure, _), text in own.items() if sure},
        {text for (sure, _), text in own.items() if not sure and sum(map(str.isalnum, text)) >= _LEAST_CHARACTERS},
    )


def properties_of(ontology: Ontology) -> Iterator[Property]:
    return (own for owners in (ontology.types, ontology.relations) for owner in owners for own in owner.properties)


def texts_in(value: object) -> Iterator[str]:
    """The texts and the numbers within a JSON value."""
    if isinstance(value, dict | list | tuple):
        for part in value.values() if isinstance(value, dict) else value:
            yield from texts_in(part)
    elif isinstance(value, str | int | float) and not isinstance(value, bool):
        yield value_text(value)
