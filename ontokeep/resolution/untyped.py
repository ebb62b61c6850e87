"""Judges names that come with no type, as the ends of triples do. Many of them are phrases or values, not names."""

import re

from ontokeep.model.entity_names import folded, name_key
from ontokeep.model.signal_kinds import SignalKind as Sig
from ontokeep.resolution import gazetteer
from ontokeep.resolution import vocabulary as known
from ontokeep.resolution.dictionary import is_given_name, is_word
from ontokeep.resolution.findings import LEFT, Findings
from ontokeep.resolution.names import Kind
from ontokeep.resolution.units import Unit

_SETTLEMENT = re.compile(r"(?:the )?(?:city|town|village|municipality) of (.+)")
_ROUGH = (
    Sig.SHORTENED_WORD, Sig.ONE_LETTER_CHANGED, Sig.ONE_LETTER_SLIPPED, Sig.TWO_LETTERS_CHANGED, Sig.INFLECTION,
    Sig.LOOSE_ACRONYM, Sig.SAME_COUNTRY_IN_ANOTHER_LANGUAGE,
)  # fmt: skip


def compare_untyped(found: Findings, left: Unit, right: Unit, local: bool) -> None:
    """Shared words count only where one name is a usual short form of the other."""
    if found.has(Sig.ACRONYM, Sig.LOOSE_ACRONYM):
        found.unsure |= not found.has(Sig.SAME_DOCUMENT, Sig.FULL_NAME_IN_THE_CONTEXT)  # letters fit by chance
    if (left.first.types and right.first.types) or found.has(Sig.MAY_BE_A_LEGAL_FORM):
        return
    if found.has(Sig.SAME_PLACE):
        found.unsure |= not all(map(_is_plainly_a_place, (left, right)))
    if found.has(Sig.ACRONYM) and not local:
        found.add(Sig.NO_USUAL_SHORT_FORM, not _is_proper(right if found.vague == LEFT else left))
    if found.has(Sig.PART_OF_THE_NAME):
        short, long = (left, right) if found.vague == LEFT else (right, left)
        if _shortens_a_person(short, long):
            found.add(Sig.PART_OF_A_PERSONAL_NAME)
        elif _shortens_a_place(short, long):
            found.add(Sig.PLACE_WITH_ITS_REGION)
        else:
            found.add(Sig.NO_USUAL_SHORT_FORM, 1.4 if _is_proper(short) and _is_proper(long) else 2)
            found.unsure = True
            return
        found.unsure = not local or found.has(Sig.CONTRASTING_WORD_ADDED, Sig.NUMBER_ON_ONE_SIDE)
    elif found.has(Sig.SOME_WORDS_SHARED):
        found.add(Sig.NO_USUAL_SHORT_FORM, 1.5)
        found.unsure = True
    elif found.has(*_ROUGH) and not found.has(Sig.SINGULAR_AND_PLURAL, Sig.RARE_WORDS_AGREE_EXACTLY):
        found.add(Sig.NO_USUAL_SHORT_FORM)


def region_of(unit: Unit) -> str:
    """The key of what follows the first comma of the name."""
    return name_key(unit.first.name.partition(",")[2].partition(",")[0])


def _is_plainly_a_place(unit: Unit) -> bool:
    """Untyped, `soul` and `Island` are no foreign names of Seoul and Iceland."""
    spelling = unit.first.name
    return bool(unit.first.types) or (
        gazetteer.is_english(unit.name.core) and not spelling.islower() and not unit.name.note
    )


def _is_proper(unit: Unit) -> bool:
    return all(word[0].isupper() or word in known.JOINERS | known.PARTICLES for word in unit.first.name.split())


def _shortens_a_person(short: Unit, long: Unit) -> bool:
    """The surname, alone or with the first name, of what looks like a personal name."""
    words, spelling = long.name.words, long.first.name
    if short.name.words not in (words[-1:], (words[0], words[-1])) or short.name.place:
        return False
    if long.name.kind is Kind.PERSON:
        return True
    if (
        len(words) > 4
        or not (_is_proper(short) and _is_proper(long))
        or re.search(r"[,\d]|'s|\b(of|and|the)\b", spelling)
    ):
        return False
    if not known.GENERIC_WORDS.isdisjoint(words):
        return False
    if is_given_name(words[0]) or words[0] in known.TITLES:
        return len(words) == 2 or not is_word(words[-1])
    return spelling.istitle() and not (is_word(words[0]) or is_word(words[-1]))


def _shortens_a_place(short: Unit, long: Unit) -> bool:
    """`Bergen` for `Bergen, Norway` or for `the city of Bergen`."""
    text = folded(long.first.name)
    settlement = _SETTLEMENT.fullmatch(text)
    if not settlement and not ("," in text and " and " not in text and _is_proper(long)):
        return False
    return name_key(settlement[1] if settlement else text.partition(",")[0]) in short.spelt
