"""Finds the type, relation or property that a name in the data means."""

from collections.abc import Callable, Hashable, Iterable
from functools import cached_property
from typing import Generic, TypeVar

from ontokeep.model import names, verbs
from ontokeep.model.ontology import RELATED_TO, ROOT, Element, Property, Relation
from ontokeep.model.taxonomy import Taxonomy, Types

Meaning = TypeVar("Meaning", bound=Hashable)
Directed = tuple[str, bool]
"""A relation, and whether the name reads it from its other end."""


class _Index(Generic[Meaning]):
    """Spellings by one kind of key. An element's own name outranks another's alias or label."""

    def __init__(self, spellings: Iterable[tuple[str, bool, Meaning]], key: Callable[[str], Hashable]) -> None:
        self._key = key
        own: dict[Hashable, dict[Meaning, None]] = {}
        other: dict[Hashable, dict[Meaning, None]] = {}
        for spelling, is_own_name, meaning in spellings:
            (own if is_own_name else other).setdefault(key(spelling), {})[meaning] = None
        self._meanings = other | own

    def get(self, name: str) -> list[Meaning]:
        return self.by_key(self._key(name))

    def by_key(self, key: Hashable) -> list[Meaning]:
        return list(self._meanings.get(key, ()))


class _Nouns:
    """Types or properties, from the most exact reading of a name to the loosest."""

    def __init__(self, elements: Iterable[Element]) -> None:
        self._spellings = [(s, at == 0, e.name) for e in elements for at, s in enumerate(e.spellings())]
        self._exact = _Index(self._spellings, str)

    @cached_property
    def _letters(self) -> _Index[str]:
        return _Index(self._spellings, names.letters)

    @cached_property
    def _folded(self) -> _Index[str]:
        return _Index(self._spellings, names.noun_key)

    def get(self, name: str) -> list[str]:
        if not names.letters(name):
            return self._exact.get(name)
        return self._exact.get(names.trimmed(name)) or self._letters.get(name) or self._folded.get(name)


class Vocabulary:
    """The names of one version of an ontology. Declared elements are never folded together."""

    def __init__(self, taxonomy: Taxonomy) -> None:
        self.taxonomy = taxonomy
        self._types = _Nouns(taxonomy.types.values())
        self._relations: dict[str, Directed | None] = {}
        self._properties: dict[tuple[str, Types], tuple[_Nouns, dict[str, Property]]] = {}

    def types(self, name: str) -> list[str]:
        """The root for a placeholder, nothing for an unknown name, and several for an ambiguous one."""
        if name in self.taxonomy:
            return [name]
        return self._types.get(name) or ([ROOT] if names.is_placeholder(name) else [])

    def relation(self, name: str) -> Directed | None:
        if name not in self._relations:
            self._relations[name] = self._find_relation(name)
        return self._relations[name]

    def property_of_types(self, types: Types, name: str) -> Property | None:
        return self._property(("type", types), lambda: self.taxonomy.properties(types), name)

    def property_of_relation(self, relation: Relation, name: str) -> Property | None:
        return self._property(("relation", (relation.name,)), lambda: {p.name: p for p in relation.properties}, name)

    def _property(
        self, owner: tuple[str, Types], load: Callable[[], dict[str, Property]], name: str
    ) -> Property | None:
        if owner not in self._properties:
            own = load()
            self._properties[owner] = _Nouns(own.values()), own
        nouns, by_name = self._properties[owner]
        return by_name.get(name) or next((by_name[found] for found in nouns.get(name)), None)

    def _find_relation(self, name: str) -> Directed | None:
        if name in self.taxonomy.relations:
            return name, False
        name = verbs.spelled_out(name)
        if found := self._relations_by_letters.get(name):
            return found[0]
        if names.is_placeholder_relation(name):
            return RELATED_TO, False
        verb, passive = verbs.verb_key(name)
        if found := self._relations_by_verb.by_key((verb, passive)):
            return found[0]
        opposite = self._relations_by_verb.by_key((verb, not passive))
        if passive and not opposite and len(names.words(name)) == 2:
            opposite = self._relations_by_verb.by_key((f"was{verb}", False))  # `OWNED_BY` has no tense of its own
        return (opposite[0][0], not opposite[0][1]) if opposite else None

    @cached_property
    def _relations_by_letters(self) -> _Index[Directed]:
        return _Index(self._relation_spellings(), lambda name: names.letters(verbs.spelled_out(name)))

    @cached_property
    def _relations_by_verb(self) -> _Index[Directed]:
        return _Index(self._relation_spellings(), verbs.verb_key)

    def _relation_spellings(self) -> Iterable[tuple[str, bool, Directed]]:
        for relation in self.taxonomy.relations.values():
            for at, spelling in enumerate(relation.spellings()):
                yield spelling, at == 0, (relation.name, False)
            for spelling in inverse_spellings(relation):
                yield spelling, False, (relation.name, True)


def inverse_spellings(relation: Relation) -> tuple[str, ...]:
    return (*filter(None, [relation.inverse]), *relation.inverse_aliases)
