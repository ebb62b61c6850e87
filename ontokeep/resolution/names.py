"""Reads a name into its parts: the words that identify the thing, and those that only dress or place it."""

import re
from enum import IntEnum

import msgspec

from ontokeep.model.entity_names import folded, name_key
from ontokeep.model.names import words as type_words
from ontokeep.model.taxonomy import Taxonomy, Types
from ontokeep.resolution import gazetteer
from ontokeep.resolution import vocabulary as known
from ontokeep.resolution.affiliations import institution
from ontokeep.resolution.marks import NO_MARKS, Marks, marks_of
from ontokeep.resolution.words import (
    Words,
    is_a_web_address,
    is_legal_form,
    legal_form,
    significant,
    split,
    without_legal_form,
)

_MOST_CHARACTERS = 400
_BRACKETED = re.compile(r"(?<=\s)[(\[]([^()\[\]]*)[)\]]")
_QUOTED = re.compile(r'(?<=\s)"[^"]*"(?=\s)')
_CHINESE_TITLE = re.compile("^.{{0,6}}?(?:{0})(?=..)|(?<=..)(?:{0})$".format("|".join(sorted(known.CHINESE_TITLES))))
_WRITTEN_FORM = re.compile(r" ((?:[A-Z][./]?[a-z]?[./]?){1,5})$")
_CHUNK = re.compile(r"[a-z0-9]+(?:[-/.][a-z0-9]+)*")
_SIGNED = re.compile(r"[-<>] ?[0-9]")
_ROMAN = {"i": "1", "v": "5", "x": "10"} | {w: n for w, n in known.NUMBER_WORDS.items() if not w.strip("ivx")}
_DIGIT = re.compile(r"[0-9]")
_CAPITALS_AT_THE_END = re.compile(r" - ([A-Z][A-Z/-]{4,})$")
_MEASURE = re.compile(
    r"[\d.\-/x]+(?:st|nd|rd|th|[kmgt]b|[kmg]?hz|[cm]m|mp|ft|in|inch|lbs?|p|w|watts?|v|x|[a-z]{4,})?|\d{3}0s"
)


class Kind(IntEnum):
    """How names of a type are read and compared. Of two names, the lower kind leads."""

    PERSON = 0
    ORGANISATION = 1
    PLACE = 2
    ARTEFACT = 3
    UNKNOWN = 4
    PARTY = 5
    """A person or an organisation, such as a customer. No `Name` has it: its legal form decides, or it is unknown."""


_TYPE_WORDS = {
    Kind.PERSON: known.PERSON_TYPES,
    Kind.ORGANISATION: known.ORGANISATION_TYPES,
    Kind.PLACE: known.PLACE_TYPES,
    Kind.ARTEFACT: known.ARTEFACT_TYPES,
    Kind.PARTY: known.PARTY_TYPES,
}


class Name(msgspec.Struct, frozen=True, gc=False, cache_hash=True, array_like=True, omit_defaults=True):
    """What is left of a spelling once its dress is removed. Spellings with equal `Name`s name one thing."""

    kind: Kind
    core: str
    """`words` without spaces."""
    words: Words
    address: Words = ()
    """What stood beside the name after a comma, such as a city or a department."""
    note: Words = ()
    """What stood in brackets."""
    title: str = ""
    """A title that tells two bearers of the name apart."""
    codes: Words = ()
    """Model numbers, without separators."""
    place: str = ""
    """The gazetteer's code."""
    marks: Marks = NO_MARKS
    form: Words = ()
    """A company's legal form."""


def kind_of(types: Types, taxonomy: Taxonomy) -> Kind:
    """The kind that the types, or else their ancestors, suggest by the last word of any of their names."""
    lineage = sorted({a for name in types for a in taxonomy.lineage(name)}, key=lambda a: (len(taxonomy.lineage(a)), a))
    for ancestor in lineage:
        for spelling in taxonomy.types[ancestor].spellings() if ancestor in taxonomy.types else (ancestor,):
            head = folded("".join(type_words(spelling)[-1:]))
            for kind, heads in _TYPE_WORDS.items():
                if head in heads or head.removesuffix("s") in heads:
                    return kind
    return Kind.UNKNOWN


def parse(spelling: str, kind: Kind) -> Name:
    """Read a spelling as a name of the kind. An unknown kind is guessed from a title or a legal form."""
    text = folded(spelling)
    found = split(text)
    if kind >= Kind.UNKNOWN:
        kind = Kind.ORGANISATION if _shows_a_legal_form(spelling, found, kind) else Kind.UNKNOWN
    name, marks = _without_marks(spelling, text, found, kind), marks_of(spelling, found)
    return name if marks is NO_MARKS else msgspec.structs.replace(name, marks=marks)


def _shows_a_legal_form(spelling: str, found: Words, kind: Kind) -> bool:
    """`Zeta S.A.` is a company under any type. `Zeta SE` may be a model of car, unless its type is a party's."""
    if len(found) < 2 or (len(found[-1]) > 1 and kind is not Kind.PARTY):
        return False
    form = _WRITTEN_FORM.search(spelling)
    return bool(form and (kind is Kind.PARTY or not form[1].isalpha()) and is_legal_form(split(form[1].lower())))


def _without_marks(spelling: str, text: str, found: Words, kind: Kind) -> Name:
    note: Words = ()
    if len(text) > _MOST_CHARACTERS or _SIGNED.match(text) or is_a_web_address(text):
        return _whole(spelling, kind)
    if ("(" in text or "[" in text) and len(text.split()) < 12:
        note = significant(split(" ".join(_BRACKETED.findall(text))))
        text = _BRACKETED.sub(" ", text)
        found = split(text)
    if not found:
        return _whole(spelling, kind)
    if kind is Kind.UNKNOWN and len(found) > 1:
        if found[0] in known.SURE_TITLES and len(found) < 5 and not spelling.startswith(("MS ", "MR ", "DR ")):
            kind = Kind.PERSON
        elif found[-1] in known.SURE_LEGAL_FORMS or "university" in significant(found):
            kind = Kind.ORGANISATION
    if kind is Kind.PERSON:
        return _person(spelling, text, found, note)
    address: Words = ()
    if kind is Kind.ORGANISATION and (place := gazetteer.countries().get("".join(found[found[0] == "the" :]))):
        words = significant(found)  # extractors often give a country this type
        return Name(kind, _joined(words), words, note=note, place=place)
    if kind is Kind.ORGANISATION:
        words, address = institution(text) if "," in text else (without_legal_form(found), ())
    elif kind is Kind.PLACE and "," in text and "".join(found).isalpha() and (head := split(text.partition(",")[0])):
        words, address = significant(head), significant(found[len(head) :])
    else:
        words = significant(found)
    core = _joined(words)
    place = ""
    if kind is Kind.PLACE or kind is Kind.UNKNOWN:
        place = gazetteer.place_of(name_key(text.partition(",")[0] if address else text)) or gazetteer.place_of(core)
    codes = _codes(spelling, text) if kind >= Kind.ARTEFACT and (len(words) > 3 or not core.isalpha()) else ()
    form = legal_form(found) if kind is Kind.ORGANISATION and found[-1] != words[-1] else ()
    return Name(kind, core, words, address, note, "", codes, place, NO_MARKS, form)


def _whole(spelling: str, kind: Kind) -> Name:
    """A name that is only ever compared as a whole."""
    key = name_key(spelling) or " "
    return Name(kind, key, (key,))


def _codes(spelling: str, text: str) -> Words:
    """The model numbers: runs that hold a digit and are no measure, year or count, and capitals after a dash."""
    found = [
        name_key(chunk).replace(".", "")
        for chunk in _CHUNK.findall(text)
        if len(chunk) > 2 and _DIGIT.search(chunk) and (not _MEASURE.fullmatch(chunk) or _is_serial(chunk))
    ]
    if (last := _CAPITALS_AT_THE_END.search(spelling)) and not spelling.isupper():
        found.append(name_key(last[1]))
    # Where a name gives both a model and its variant, it is the variant's.
    return tuple(code for code in dict.fromkeys(found) if not any(o != code and o.startswith(code) for o in found))


def _is_serial(chunk: str) -> bool:
    return "." not in chunk and len(_DIGIT.findall(chunk)) > 4


def _joined(words: Words) -> str:
    core = "".join(words)
    if core.isalpha():
        return core
    return "".join(f"{word}." if word[-1].isdigit() else word for word in words).rstrip(".")


def _person(spelling: str, text: str, found: Words, note: Words) -> Name:
    address: Words = ()
    if '"' in text:
        text = _QUOTED.sub(" ", text)
        found = split(text) or found
    if "," in text:
        found, address = _round_the_comma(spelling, text, found)
    if len(found) == 1 and not text.isascii():
        found = (_CHINESE_TITLE.sub("", found[0]),)
    start = _after_titles(found)
    titles, words = found[:start], found[start:]
    if len(words) > 2 and words[-1] in known.DEGREES:
        words = words[:-1]
    if len(words) > 1:
        words = _personal_words(words)
    title = (
        next((group for group, listed in known.TELLING_TITLES if not listed.isdisjoint(titles)), "") if start else ""
    )
    return Name(Kind.PERSON, _joined(words), words, address, note, title)


def _personal_words(words: Words) -> Words:
    """Without particles, and with `II` and `Junior` in their usual spellings."""
    kept = []
    for at, word in enumerate(words):
        following = words[at + 1] if at + 1 < len(words) else ""
        if at and word in _ROMAN and (following in ("of", "de", "von") or (not following and word != "xi")):
            kept.append(_ROMAN[word])
        elif not following:
            kept.append(known.GENERATIONS.get(word, word))
        elif len(word) == 1 or word not in known.PARTICLES:
            kept.append(word)
    return tuple(kept)


def _round_the_comma(spelling: str, text: str, found: Words) -> tuple[Words, Words]:
    """`Brandt, Ida` is turned round, `Brandt, Jr.` stays whole, and `Ida Brandt, our chair` loses its end."""
    before, _, after = text.partition(",")
    left, right = split(before), split(after)
    if not left or not right or (len(right) == 1 and right[0] in ("jr", "sr", "ii", "iii", "iv")):
        return found, ()
    one_surname = sum(word not in known.PARTICLES for word in left) == 1
    described = spelling.partition(",")[2].strip()[:1].islower() and not spelling.islower()
    if one_surname and len(right) <= 3 and not described and known.TITLES.isdisjoint(right):
        return (left + right, ()) if right[-1] in known.DEGREES else (right + left, ())
    return left, significant(right)


def _after_titles(words: Words) -> int:
    """Where the name proper begins. Its last word is never a title."""
    start = 0
    for at, word in enumerate(words[:-1]):
        if word in known.TITLES:
            if at > start and word in known.TITLES_AND_SURNAMES:
                break  # after a given name these are surnames
            start = at + 1
    if start and words[start] in ("of", "for"):
        return 0  # an office, such as Minister of Finance
    return start
