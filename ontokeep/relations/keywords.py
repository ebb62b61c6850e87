"""Reads the relation that a LightRAG keyword names. LightRAG keeps its edges without a direction."""

from ontokeep.model.function_words import DETERMINERS
from ontokeep.model.taxonomy import Types
from ontokeep.relations.bystanders import is_about_another
from ontokeep.relations.senses import sense
from ontokeep.relations.sentences import DOUBTS, Said, Sentence
from ontokeep.relations.wording import is_a

_LONGEST_KEYWORD = 3


def keyword(keywords: str, sentence: Sentence, types: tuple[Types, Types]) -> Said | None:
    """Only a lone keyword names a relation. It is undirected unless the sentence or the types show one direction."""
    words = keywords.strip(" \"'").casefold().split()
    is_one = 0 < len(words) <= _LONGEST_KEYWORD and all(word.replace("_", "").isalpha() for word in words)
    if not is_one or not DOUBTS.isdisjoint(sentence.tokens):
        return None
    phrase = " ".join(words)
    if sense(phrase).symmetric:
        return Said(phrase, undirected=True)
    ways = _ways_by_types(phrase, types)
    for first, last, turned in _between_the_ends(phrase.replace("_", " ").split(), sentence):
        if is_about_another(sentence, first, last):
            return None
        if not is_a("NOUN", sentence.words[last]):  # in `Ida met her mentor Olaf`, the mentor comes second
            ways.add(turned)
    return Said(phrase, ways.pop()) if len(ways) == 1 else Said(phrase, undirected=True)


def _ways_by_types(phrase: str, types: tuple[Types, Types]) -> set[bool]:
    """Whether it is turned, by each type that names a role in it: `written by` runs to an Author."""
    own = sense(phrase)
    roles = ((side, sense(f"{name} of")) for side in (0, 1) for name in types[side])
    return {bool(side) ^ role.turned ^ own.turned for side, role in roles if role.key == own.key}


def _between_the_ends(words: list[str], sentence: Sentence) -> list[tuple[int, int, bool]]:
    """Where the words follow one end and stand right before the other, and whether the edge's `to` comes first."""
    found = []
    for side in (0, 1):
        for start, _ in sentence.spans[side]:
            end = start - (sentence.words[start - 1] in DETERMINERS)
            first = end - len(words)
            earlier = [stop for _, stop in sentence.spans[1 - side] if stop <= first]
            if earlier and sentence.words[first:end] == words and "." not in sentence.words[max(earlier) : first]:
                found.append((first, end - 1, side == 0))
    return found
