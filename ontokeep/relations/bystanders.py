"""Whether a verb is said of something that only belongs to one of the ends, such as a relative or a rival."""

from ontokeep.model.function_words import DETERMINERS, PREPOSITIONS
from ontokeep.model.verbs import base_forms, lemma
from ontokeep.relations.sentences import Sentence
from ontokeep.relations.wording import is_a

_NAMING = frozenset({
    "area", "borough", "capital", "city", "company", "country", "county", "district", "firm", "island", "kingdom",
    "municipality", "province", "region", "republic", "state", "town", "village",
    "branch", "center", "centre", "department", "east", "headquarters", "heart", "north", "office", "part", "south",
    "west",
})  # fmt: skip
"""`the city of Oslo` is Oslo, and what is in `the north of Norway` is in Norway."""
_WITHIN_A_LIST = PREPOSITIONS | DETERMINERS | {",", "(", ")", "and", "or", "'s"}
_LINKING = frozenset({
    "appoint", "as", "be", "become", "call", "consider", "elect", "have", "make", "name", "remain", "stay",
})  # fmt: skip
"""A role that follows one of these is the subject's own."""
_LONGEST_NOUN = 4


def is_about_another(sentence: Sentence, first: int, last: int) -> bool:
    """Of the verb, with its prepositions, that has these places."""
    words = sentence.words
    spans = sorted(span for side in sentence.spans for span in side)
    before = next((span for span in reversed(spans) if span[1] <= first), None)
    after = next((span for span in spans if span[0] > last), None)
    if before:  # `Ida's husband works`, `the husband of Ida works`
        start, end = before
        if words[end] == "'s" and 1 < first - end <= _LONGEST_NOUN and _is_another_thing(words[end + 1 : first]):
            return True
        opens_the_sentence = start == 3 or words[start - 4 : start - 3] == ["."]
        if end == first and opens_the_sentence and words[start - 1] == "of":
            return _is_another_thing(words[start - 2 : start - 1])
    if not after:
        return False
    start, end = after  # `works for Norvik's rival`, `works for a rival of Norvik`
    between = [token for token in sentence.tokens[last + 1 : start] if token not in DETERMINERS]
    if not between:
        return words[end : end + 1] == ["'s"] and _is_another_thing(words[end + 1 : end + 2])
    *noun, preposition = between
    leads_away = preposition in ("of", "from") or (preposition in PREPOSITIONS and words[last] not in PREPOSITIONS)
    return leads_away and 0 < len(noun) <= _LONGEST_NOUN and all(map(str.islower, noun)) and _is_another_thing(noun)


def is_anothers_role(sentence: Sentence, last: int) -> bool:
    """Of the phrase that ends here, as `CEO of` is in `Ida met the CEO of Norvik`."""
    words = sentence.words
    named = max((at for at in sentence.named if at < last), default=last)
    article = next(
        (at for at in range(last - 2, max(named + 1, last - _LONGEST_NOUN), -1) if words[at] in DETERMINERS), 0
    )
    if words[last] != "of" or not article or words[last - 1] in _NAMING:
        return False
    before = words[article - 1]
    if before == "of":
        return words[article - 2] != "one"
    is_a_verb = is_a("VERB", before) and before.isalpha()
    return (is_a_verb or before in ("to", "with")) and lemma(before) not in _LINKING


def has_another_object(sentence: Sentence, last: int) -> bool:
    """As `born in` has in `born in Oslo and moved to Bergen`. In `born in Oslo, Norway`, both places are its object."""
    words, has_a_name = sentence.words, False
    for at in range(last + 1, len(words)):
        if at in sentence.named:
            return False
        is_a_name = sentence.tokens[at][0].isupper()
        if not (is_a_name or words[at] in _WITHIN_A_LIST or words[at].isdigit()):
            break
        has_a_name |= is_a_name
    return has_a_name and words[last] in PREPOSITIONS


def _is_another_thing(words: list[str]) -> bool:
    """Whether the words are one noun, with what qualifies it, and do not merely say what the end is."""
    nouns = [word for word in words if word not in ("is", "was", "are", "were", "has", "had", "also")]
    is_plain = all(word not in PREPOSITIONS and {"NOUN", "ADJ"} & base_forms(word).keys() for word in nouns)
    return bool(nouns) and is_plain and is_a("NOUN", nouns[-1]) and nouns[-1] not in _NAMING
