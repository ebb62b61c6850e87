"""Finds the known or new type that a noun names, by its spelling or through the glossary."""

from collections.abc import Sequence

from ontokeep.governance.placement import phrases
from ontokeep.governance.placement.glossary import glossary, key
from ontokeep.governance.placement.literals import VALUE_NOUNS
from ontokeep.governance.vocabulary import Vocabulary
from ontokeep.model import names
from ontokeep.model.ontology import ROOT, EntityType, Ontology
from ontokeep.model.taxonomy import Taxonomy

# A modifier often changes what these mean: a manufacturing plant, a frequency band, a package manager.
_SHIFTING = frozenset({
    "address", "attack", "band", "bank", "bridge", "character", "child", "fish", "horse", "house", "leader", "machine",
    "manager", "map", "member", "paper", "parent", "plant", "port", "series", "speaker", "virus", "warehouse", "worker",
})  # fmt: skip


class Meanings:
    def __init__(self, taxonomy: Taxonomy, new_names: Sequence[str]) -> None:
        self._taxonomy = taxonomy
        self._vocabulary = Vocabulary(taxonomy)
        self._new = {names.noun_key(name): name for name in sorted(new_names)}
        claims = [
            (name not in taxonomy, spelling != name, _strangeness(spelling, noun), name, noun)
            for name in (*taxonomy.types.keys() - {ROOT}, *new_names)
            for spelling in (taxonomy.types[name].spellings() if name in taxonomy else (name,))
            if (noun := glossary().noun(spelling))
        ]
        # A known type outranks a new one, a name an alias, and the usual English word its synonyms and translations.
        self._by_noun = {noun: name for *_, name, noun in sorted(claims, reverse=True)}

    def named(self, phrase: str) -> str | None:
        """The type that has this name or a synonym of it."""
        known = self._vocabulary.types(phrase)
        if len(known) == 1 and known != [ROOT]:
            return known[0]
        return self._by_noun.get(glossary().noun(phrase) or "") or self._new.get(names.noun_key(phrase))

    def nearest(self, noun: str) -> str | None:
        """The type for a noun of the glossary, or else for the nearest broader noun that has one."""
        return self._by_noun.get(noun) or self.broader(noun)

    def broader(self, noun: str) -> str | None:
        return next((self._by_noun[above] for above in glossary().broader(noun) if above in self._by_noun), None)

    def head_noun(self, words: list[str]) -> str | None:
        """The noun of the glossary that a longer phrase is surely a kind of."""
        nouns = (glossary().english.get(key(head)) for head in phrases.heads(words))
        return next((noun for noun in nouns if noun and noun not in _SHIFTING), None)

    def is_settled(self, words: list[str]) -> bool:
        """Whether its head noun is one that the glossary has ruled on, or one that names a value."""
        noun = glossary().english.get(key(words[-1])) if words else None
        return bool(noun or self.head_noun(words) or (words and names.noun_key(words[-1]) in VALUE_NOUNS))

    def type_of_phrase(self, words: list[str]) -> str | None:
        """The known type that a phrase from the data, such as `small market town`, ends in."""
        for phrase in (" ".join(words), *phrases.heads(words)):
            if (found := self.named(phrase)) and found in self._taxonomy:
                return found
        noun = glossary().english.get(key(" ".join(words))) or self.head_noun(words)
        above = (self._by_noun.get(broader, ROOT) for broader in (glossary().broader(noun) if noun else ()))
        return next((name for name in above if name in self._taxonomy.types and name != ROOT), None)

    def furnished(self) -> Taxonomy:
        """The taxonomy with a temporary type for each other noun of the glossary.

        A small ontology has too few types for a new one to resemble. The stand-ins lend it siblings, and lend the
        root the kinds of thing that the ontology has no place for.
        """
        name_of = {
            noun: name if (name := self._by_noun.get(noun, "")) in self._taxonomy else noun
            for noun in glossary().parents
        }
        stand_ins = [
            EntityType(name=noun, parents=tuple(name_of[parent] for parent in parents[:1]))
            for noun, parents in glossary().parents.items()
            if name_of[noun] not in self._taxonomy
        ]
        return Taxonomy(Ontology(types=(*self._taxonomy.types.values(), *stand_ins)))


def _strangeness(spelling: str, noun: str) -> int:
    """0 for the noun itself, 1 for an English synonym and 2 for a translation."""
    return (key(spelling) != key(noun)) + (key(spelling) not in glossary().english)
