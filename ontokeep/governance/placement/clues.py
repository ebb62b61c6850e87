"""What a new type's nodes say of its parent: their relations, properties, names and descriptions."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ontokeep.governance.placement import phrases
from ontokeep.model import names
from ontokeep.model.ontology import ROOT
from ontokeep.model.proposals import NewType
from ontokeep.model.taxonomy import Taxonomy

_FEWEST, _MOST_EDGES, _MOST_NODES, _MOST_PROPERTIES = 2, 0.8, 0.6, 0.5
_EVERYONES = frozenset({"id", "name", "title", "label", "description", "type", "url", "source", "status", "date"})
_PHRASE_END = re.compile(r"[,.;:(]|\b(?:of|in|for|with|by|from|at|on|to|that|which|who|whose|and|used|known|based)\b")


class Clue(NamedTuple):
    parent: str
    reason: str


class Clues:
    def __init__(self, taxonomy: Taxonomy, type_of_phrase: Callable[[list[str]], str | None]) -> None:
        self._taxonomy = taxonomy
        self._type_of_phrase = type_of_phrase
        self._owners: dict[str, list[str]] = {}
        for entity_type in taxonomy.types.values():
            for own in entity_type.properties:
                if own.origin != "promoted" and names.letters(own.name) not in _EVERYONES:
                    self._owners.setdefault(names.noun_key(own.name), []).append(entity_type.name)

    def declared(self, new_type: NewType) -> list[Clue]:
        """Where the ontology's own relations and properties put it."""
        found = []
        if parent := self._agreed(new_type.expected, _MOST_EDGES * len(new_type.expected)):
            found.append(Clue(parent, f"its nodes stand where declared relations expect the type {parent}"))
        owners = {name: self._owners.get(names.noun_key(name), []) for name in new_type.properties}
        telling = {name: own[0] for name, own in owners.items() if len(own) == 1 and own[0] != ROOT}
        distinctive = [name for name in new_type.properties if names.letters(name) not in _EVERYONES]
        if parent := self._agreed(list(telling.values()), max(_MOST_PROPERTIES * len(distinctive), len(telling))):
            found.append(Clue(parent, f"it has the properties {' and '.join(list(telling)[:2])}, as {parent} does"))
        return found

    def of_companies(self, new_type: NewType) -> Clue | None:
        """Customers or members may be people or companies, and their names tell. `Golf SE` ends in no legal form."""
        from cleanco import basename

        endings = [name.removeprefix(basename(name, prefix=False, middle=False)) for name in new_type.instances]
        count = sum(len(ending.strip(" ,")) > 2 and ending[0] in " ," for ending in endings)
        parent = self._type_of_phrase(["organization"]) if count >= max(_FEWEST, len(endings) / 2) else None
        return Clue(parent, "the names of most of its nodes end in a company's legal form") if parent else None

    def observed(self, new_type: NewType) -> Clue | None:
        """Where most of its nodes point, which is weaker evidence."""
        least = _MOST_NODES * len(new_type.instances)
        defined = [self._type_of_phrase(_definition(context)) for context in new_type.contexts]
        if parent := self._agreed(defined, least):
            return Clue(parent, f"most of its nodes are described as a kind of {parent}")
        # One word is a proper name, and says nothing: Java, Amazon.
        named = [self._type_of_phrase(words) for words in map(phrases.words, new_type.instances) if len(words) > 1]
        if parent := self._agreed(named, least):
            return Clue(parent, f"the names of most of its nodes end in a word for a kind of {parent}")
        if parent := self._agreed(new_type.namesakes, least):
            # An Actor may share its nodes with Director, and is surely only a Person.
            tops = (name for name in self._taxonomy.lineage(parent) if ROOT in self._taxonomy.parents(name))
            return Clue(min(tops, default=parent), f"most of its nodes also occur with the type {parent}")
        return None

    def _agreed(self, votes: Sequence[str | None], least: float) -> str | None:
        """The deepest type that so many of the votes lie under."""
        known = [vote for vote in votes if vote and vote in self._taxonomy]
        counts = Counter(name for vote in known for name in self._taxonomy.lineage(vote) if name != ROOT)
        agreed = [name for name, count in counts.items() if count >= max(least, _FEWEST)]
        return self._taxonomy.most_specific(agreed) if agreed else None


def _definition(context: str) -> list[str]:
    """`small market town`, of "Ely is a small market town in England" or "A small market town in England"."""
    found = re.search(r"(?:^|\b(?:is|was) )an? (.+)", context[:300].casefold())
    return phrases.words(_PHRASE_END.split(found[1])[0]) if found else []
