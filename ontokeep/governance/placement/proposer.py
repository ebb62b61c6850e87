"""Places new types by the surest evidence there is: a synonym, a head noun, the ontology, then likeness."""

from collections.abc import Sequence

from ontokeep.governance.placement import phrases, translations
from ontokeep.governance.placement.clues import Clue, Clues
from ontokeep.governance.placement.glossary import glossary
from ontokeep.governance.placement.meanings import Meanings
from ontokeep.model import names
from ontokeep.model.embedding import Embedder
from ontokeep.model.ontology import ROOT
from ontokeep.model.proposals import NewType, Proposal
from ontokeep.model.taxonomy import Taxonomy

_MOST_IN_A_SMALL_ONTOLOGY = 50
_LEAST_CHANCE_IF_SMALL = 0.8


class RuleProposer:
    """It turns to the embedder only for the types that names and the ontology leave open."""

    def __init__(self, embedder: Embedder | None) -> None:
        self._embedder = embedder

    def propose(self, new_types: Sequence[NewType], taxonomy: Taxonomy) -> list[Proposal]:
        return _Batch(new_types, taxonomy, self._embedder).proposals()


class _Batch:
    """The types that are promoted together, and so may be each other's parents and synonyms."""

    def __init__(self, new_types: Sequence[NewType], taxonomy: Taxonomy, embedder: Embedder | None) -> None:
        self._new_types, self._taxonomy, self._embedder = new_types, taxonomy, embedder
        self._meanings = Meanings(taxonomy, [new_type.name for new_type in new_types])
        self._clues = Clues(taxonomy, self._meanings.type_of_phrase)
        # A large ontology shows its own way of filing things. In a small one, general knowledge decides.
        self._small = sum(t.origin != "promoted" for t in taxonomy.types.values()) <= _MOST_IN_A_SMALL_ONTOLOGY
        nouns = {names.noun_key(name) for name in (*taxonomy.types, *(new_type.name for new_type in new_types))}
        self._words = {new_type.name: _english_words(new_type.name, nouns) for new_type in new_types}

    def proposals(self) -> list[Proposal]:
        found = {t.name: proposal for t in self._new_types if (proposal := self._synonym(t) or self._by_rule(t))}
        found |= self._across_languages([t for t in self._new_types if t.name not in found])
        found |= self._by_likeness([t for t in self._new_types if t.name not in found])
        for new_type in self._new_types:
            if new_type.name not in found and (clue := self._clues.observed(new_type)):
                found[new_type.name] = Proposal(new_type.name, "parent", *clue)
        return [found[new_type.name] for new_type in self._new_types if new_type.name in found]

    def _synonym(self, new_type: NewType) -> Proposal | None:
        noun = glossary().noun(new_type.name)
        target = self._meanings.named(noun) if noun else None
        if target is None or target == new_type.name:
            return None
        return Proposal(new_type.name, "synonym", target, f"it and {target} are both words for '{noun}'")

    def _by_rule(self, new_type: NewType) -> Proposal | None:
        head, declared = self._head(new_type), self._clues.declared(new_type)
        if self._small:
            clue = self._narrowest([head, *declared, self._clues.of_companies(new_type), self._general(new_type)])
        else:
            clue = head if head and head.parent not in self._taxonomy else None
        return Proposal(new_type.name, "parent", *clue) if clue else None

    def _head(self, new_type: NewType) -> Clue | None:
        for head in phrases.heads(self._words[new_type.name]):
            if (parent := self._meanings.named(head)) and parent != new_type.name:
                return Clue(parent, f"its head noun '{head}' names {parent}")
        return None

    def _general(self, new_type: NewType) -> Clue | None:
        """What the glossary knows of its name, or else of its head noun."""
        if noun := glossary().noun(new_type.name):
            parent = self._meanings.broader(noun)
            return Clue(parent, f"'{noun}' is a common word for a kind of {parent}") if parent else None
        noun = self._meanings.head_noun(self._words[new_type.name])
        parent = self._meanings.nearest(noun) if noun else None
        return Clue(parent, f"its head noun '{noun}' is a common word for a kind of {parent}") if parent else None

    def _narrowest(self, clues: Sequence[Clue | None]) -> Clue | None:
        """The first clue, unless a later one says more without contradicting it."""
        chosen = None
        for clue in filter(None, clues):
            if chosen is None or (clue.parent != chosen.parent and self._taxonomy.is_a(clue.parent, chosen.parent)):
                chosen = clue
        return chosen

    def _across_languages(self, new_types: list[NewType]) -> dict[str, Proposal]:
        embedder = self._embedder
        foreign = [t.name for t in new_types if translations.lacks_english(self._words[t.name])]
        if embedder is None or not foreign or not translations.is_multilingual(embedder):
            return {}
        english = [
            name
            for name in (*self._taxonomy.types, *(t.name for t in self._new_types))
            if name != ROOT and not translations.lacks_english(phrases.words(name))
        ]
        return {
            name: Proposal(name, "synonym", target, f"the model reads it as a translation of {target} ({cosine:.2f})")
            for name, (target, cosine) in translations.translations(foreign, english, embedder).items()
        }

    def _by_likeness(self, new_types: list[NewType]) -> dict[str, Proposal]:
        if self._small:
            new_types = [new_type for new_type in new_types if self._likeness_can_tell(new_type)]
        if not new_types:
            return {}
        from ontokeep.governance.placement.signals import Subject  # these load NumPy
        from ontokeep.governance.placement.vote import Question, vote

        heads = [self._head(new_type) for new_type in new_types]
        bounds = [self._narrowest(self._clues.declared(new_type)) for new_type in new_types]
        questions = [
            Question(Subject(t, self._words[t.name]), bound.parent if bound else ROOT, head.parent if head else None)
            for t, head, bound in zip(new_types, heads, bounds, strict=True)
        ]
        answers = vote(questions, self._meanings.furnished() if self._small else self._taxonomy, self._embedder)
        found = {}
        for new_type, answer, *clues in zip(new_types, answers, heads, bounds, strict=True):
            parent = answer and (
                answer.parent if answer.parent in self._taxonomy else self._meanings.nearest(answer.parent)
            )
            if answer and parent and (not self._small or answer.chance >= _LEAST_CHANCE_IF_SMALL):
                stated = (clue.reason for clue in clues if clue and clue.parent == parent)
                reason = next(stated, None) or _resemblance(answer.alike, parent, answer.chance)
                found[new_type.name] = Proposal(new_type.name, "parent", parent, reason)
        return found

    def _likeness_can_tell(self, new_type: NewType) -> bool:
        """Not of a noun that the glossary has ruled on, nor of words that the model cannot read."""
        words = self._words[new_type.name]
        if self._embedder is None or glossary().noun(new_type.name) or self._meanings.is_settled(words):
            return False
        return not translations.lacks_english(words) or translations.is_multilingual(self._embedder)


def _english_words(name: str, nouns: set[str]) -> list[str]:
    """The name's words, or those of its translation."""
    noun = glossary().noun(name)
    if noun and names.noun_key(name) not in glossary().english:
        return noun.split()
    return phrases.words(phrases.split_compound(name, nouns))


def _resemblance(alike: list[str], parent: str, chance: float) -> str:
    others = [f"'{name}'" for name in alike if name != parent][:2]
    evidence = f"it resembles {' and '.join(others)}, under {parent}" if others else f"it is closest to {parent}"
    return f"{evidence} ({min(chance, 0.99):.0%} sure)"
