"""What a description says for one relation, in one direction."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from ontokeep.model import names
from ontokeep.model.function_words import DETERMINERS, PREPOSITIONS
from ontokeep.model.verbs import is_past_form, lemma
from ontokeep.relations.bystanders import has_another_object, is_about_another, is_anothers_role
from ontokeep.relations.endings import is_over
from ontokeep.relations.likeness import Likeness
from ontokeep.relations.senses import Sense, broader, sense
from ontokeep.relations.sentences import DOUBTS, Sentence
from ontokeep.relations.wording import is_a, verb_of

_LIGHT = PREPOSITIONS | DETERMINERS | {
    "is", "are", "was", "were", "be", "been", "has", "have", "had", "and", "or", "which", "who", "whose", "where",
    "that", "it", "he", "she", "they", "this", "also", "'s",
}  # fmt: skip
_APART = frozenset({"against", "behind", "beside", "beyond", "near", "opposite", "outside", "without"})
"""What is `located outside` is not `LOCATED_IN`."""
_FACTUAL = frozenset({"came", "continues", "first", "found", "known", "managed", "proven", "shown", "used", "went"})
"""`went on to buy` tells of a deed, and `offered to buy` only of an aim."""
_RECEIVING = frozenset({"accept", "attract", "get", "obtain", "raise", "receive", "secure"})
_BREAKS = {",": 1.0, "and": 1.0, "but": 2.0, ";": 3.0, ".": 4.0, "which": 0.5, "who": 0.5, "where": 0.5, "whose": 0.5}
_FADING, _UNNAMED, _LONGEST_PHRASE, _ALIKE, _IMPLIED = 0.8, 0.4, 4, 0.3, 0.7


class Evidence(NamedTuple):
    """Each is between 0 and 1. A word counts for less the further it is from the relation's object."""

    all_words: float
    """How well the least supported word of the relation's name is supported, by the text or by the object's type."""
    anywhere: float
    """The text's mean support for those words, however far from the object."""
    object_name: float
    """How like them a word of the object's own name is, as in `Kvitsand Airport`."""
    same_direction: float
    """The grammar agrees with the direction."""


def content_words(name: str) -> list[str]:
    said = [word.casefold() for word in names.words(name)]
    return [word for word in said if word not in _LIGHT] or said


def _declared_sense(name: str) -> Sense:
    """In a schema, `author` runs from a book to its writer."""
    said = [word.casefold() for word in names.words(name)]
    is_a_role = len(said) == 1 and is_a("NOUN", said[0]) and lemma(said[0]) == said[0]
    return sense(f"has {name}") if is_a_role and not sense(name).listed else sense(name)


class Clauses:
    """One description, ready to be weighed against many relations."""

    def __init__(self, sentence: Sentence, keywords: Sequence[str], likeness: Likeness) -> None:
        self._sentence, self._likeness, self._keywords = sentence, likeness, keywords
        words = self._words = sentence.words
        self.places = [
            at
            for at, word in enumerate(words)
            if word.isalpha() and word not in _LIGHT and at not in sentence.named and not self._is_doubted(at)
        ]
        self.name_words = [[word for word in content_words(name)[1:] if word.isalpha()] for name in sentence.names]
        self._nearness = [self._nearness_to(side) for side in (0, 1)]

    @property
    def vocabulary(self) -> list[str]:
        return [*(self._words[at] for at in self.places), *self._keywords, *self.name_words[0], *self.name_words[1]]

    @cached_property
    def senses(self) -> list[tuple[int, int, Sense]]:
        """The known phrases, each with its first and last place. A longer one hides those within it."""
        found: list[tuple[int, int, Sense]] = []
        for start in range(len(self._words)):
            for end in range(min(len(self._words), start + _LONGEST_PHRASE), start, -1):
                said = self._words[start:end]
                if (found and end - 1 <= found[-1][1]) or said[-1] in DETERMINERS or self._is_doubted(start):
                    continue
                is_plain = all(map(str.isalpha, said)) and self._sentence.named.isdisjoint(range(start, end))
                if is_plain and (own := sense(" ".join(said))).listed and own.key not in ("is", "was is"):
                    found.append((start, end - 1, own))
                    break
        return found

    def weigh(self, name: str, symmetric: bool, head: int, kinds: Sequence[str]) -> tuple[Evidence, str] | None:
        """With the word that speaks most for it. `head` is the side of the object, and `kinds` say what that is."""
        own, near, like = _declared_sense(name), self._nearness[head], self._likeness.of
        if any(one.key == f"was {own.key}" for _, _, one in self.senses):
            return None
        if symmetric:
            near = list(map(max, *self._nearness))
        wanted = content_words(name)
        said = [(self._words[at], near[at], at) for at in self.places] + [(w, _UNNAMED, -1) for w in self._keywords]
        in_text = [max(((like(w, word) * weight, at) for word, weight, at in said), default=(0.0, -1)) for w in wanted]
        anywhere = [max((like(w, word) for word, _, _ in said), default=0) for w in wanted]
        in_type = [max((like(w, kind) for kind in kinds), default=0) for w in wanted]
        in_name = max((like(w, word) for w in wanted for word in self.name_words[head]), default=0)
        matches = [(near[last], last, one.turned) for _, last, one in self.senses if one.key == own.key]
        strength = 1.0 if matches else _IMPLIED
        implied = ((last, broader(one)) for _, last, one in self.senses)
        matches = matches or [(near[last], last, one.turned) for last, one in implied if one.key == own.key]
        if matches and not (matches := [one for one in matches if self._joins_the_ends(one[1])]):
            return None
        stated = [(last, turned) for _, last, turned in matches if self._side_after(last) is not None]
        if stated and not (symmetric or own.symmetric):  # a phrase right before an end settles the direction
            matches = [(1.0, *one) for one in stated if self._subject_of(one[0], one[1] != own.turned) != head]
            if not matches:
                return None
        same, last, turned = max(matches, default=(0.0, -1, False))
        best, cue = max(in_text)
        if max(same, best, *in_type, in_name) < _ALIKE:
            return None
        if (
            not matches
            and cue >= 0
            and _APART.intersection(self._words[cue + 1 : cue + 2]) - {*map(str.casefold, names.words(name))}
        ):
            return None
        if matches:
            cue = next((at for at in range(last, -1, -1) if at in self.places and at >= last - 2), last)
        is_a_verb = bool(matches) and is_a("VERB", self._words[cue]) and self._words[last] != "of"
        if is_over(name, self._sentence, cue) or (is_a_verb and is_about_another(self._sentence, cue, last)):
            return None
        if (subject := self._giver(cue, name)) == head:
            return None
        if subject is None:
            subject = self._subject_of(last, turned != own.turned) if matches else self._subject(cue, name)
        evidence = Evidence(
            max(same * strength, min(max(text, kind) for (text, _), kind in zip(in_text, in_type, strict=True))),
            1.0 if matches else sum(anywhere) / len(wanted),
            in_name,
            0.5 if subject is None or symmetric else float(subject != head),
        )
        return evidence, lemma(self._words[cue]) if cue >= 0 and self._sentence.tokens[cue].islower() else ""

    def _joins_the_ends(self, last: int) -> bool:
        return not (has_another_object(self._sentence, last) or is_anothers_role(self._sentence, last))

    def _giver(self, cue: int, name: str) -> int | None:
        """The subject of a relation that is named for the giving, in `received an investment from Norvik`."""
        words, (verb, *rest) = self._words, [word.casefold() for word in names.words(name)] or [""]
        is_a_deed = is_a("VERB", verb) and lemma(verb) != verb and rest in ([], ["in"])
        if cue < 0 or words[cue + 1 : cue + 2] != ["from"] or not is_a_deed:
            return None
        return None if _RECEIVING.isdisjoint(map(lemma, words[max(0, cue - 4) : cue])) else self._side_after(cue + 1)

    def _is_doubted(self, at: int) -> bool:
        before, word = self._words[max(0, at - 3) : at], self._words[at]
        is_an_aim = before[-1:] == ["to"] and _FACTUAL.isdisjoint(before) and is_a("VERB", word) and lemma(word) == word
        return is_an_aim or not DOUBTS.isdisjoint(before)

    def _nearness_to(self, side: int) -> list[float]:
        """Words of content, other names and the ends of clauses lie between. Light words hardly do."""
        nearness = [0.0 if self._sentence.spans[side] else _UNNAMED] * len(self._words)
        for start, end in self._sentence.spans[side]:
            for places, distance in ((range(start - 1, -1, -1), 0.0), (range(end, len(self._words)), 1.0)):
                for at in places:
                    nearness[at] = max(nearness[at], _FADING**distance)
                    word = self._words[at]
                    distance += _BREAKS.get(word, 0.1 if word in _LIGHT else 0.7)
        return nearness

    def _side_after(self, place: int) -> int | None:
        at = next((at for at in range(place + 1, len(self._words)) if self._words[at] not in DETERMINERS), 0)
        return next((side for side in (0, 1) if any(start == at for start, _ in self._sentence.spans[side])), None)

    def _first_side(self) -> int | None:
        named = [(min(spans), side) for side, spans in enumerate(self._sentence.spans) if spans]
        return min(named)[1] if len(named) == 2 else None

    def _subject_of(self, last: int, turned: bool) -> int | None:
        """Of a phrase that ends at this place. Its object follows it."""
        if self._words[last] not in PREPOSITIONS and not is_a("VERB", self._words[last]):
            return self._owner(last)
        after = self._side_after(last)
        side = self._first_side() if after is None else 1 - after
        return None if side is None else side ^ turned

    def _owner(self, cue: int) -> int | None:
        """Whose capital it is, in `the capital of Peru` and `Peru's capital`."""
        if (
            self._words[cue + 1 : cue + 2] in (["of"], ["in"], ["for"])
            and (side := self._side_after(cue + 1)) is not None
        ):
            return side
        earlier = [(end, side) for side in (0, 1) for _, end in self._sentence.spans[side] if end <= cue]
        return max(earlier)[1] if earlier else self._first_side()

    def _subject(self, cue: int, name: str) -> int | None:
        if cue < 0:
            return None
        word, said = self._words[cue], [word.casefold() for word in names.words(name)]
        passive = self._words[cue + 1 : cue + 2] == ["by"]
        is_a_verb = passive or is_past_form(word) or not is_a("NOUN", word)
        is_a_role = said[-1] not in PREPOSITIONS and not is_past_form(said[-1]) and lemma(said[-1]) == said[-1]
        if is_a_role and not is_a_verb:
            return self._owner(cue)
        names_the_doer = said[-1] == "by" or (is_a_role and verb_of(said[-1]) is not None)
        last = cue + 1 if not PREPOSITIONS.isdisjoint(self._words[cue + 1 : cue + 2]) else cue
        after = self._side_after(last)
        side = self._first_side() if after is None else 1 - after
        return None if side is None else side ^ (passive != names_the_doer)
