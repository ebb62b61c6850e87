"""Finds the organisation in a name that also gives a department or an address."""

import re

from ontokeep.resolution import gazetteer
from ontokeep.resolution import vocabulary as known
from ontokeep.resolution.words import Words, is_legal_form, significant, split, without_legal_form

_SEPARATOR = re.compile(r"[,;]")
_UNIVERSITY, _COMPANY, _OTHER, _DIVISION = range(4)


def institution(text: str) -> tuple[Words, Words]:
    """The words of the organisation, and all the other words.

    `Dept. of Physics, University of Oslo, Norway` is the university, and `Norvik, Inc., Bergen` is Norvik.
    """
    parts: list[Words] = []
    for part in filter(None, map(split, _SEPARATOR.split(text))):
        if parts and is_legal_form(part):
            parts[-1] += part
        else:
            parts.append(part)
    if len(parts) == 1:
        return without_legal_form(parts[0]), ()
    chosen = min(range(len(parts)), key=lambda at: _rank(parts, at))
    if _rank(parts, chosen) >= _OTHER and _is_one_name(parts):
        return without_legal_form(split(text)), ()
    words = without_legal_form(parts[chosen])
    others = [significant(part) for at, part in enumerate(parts) if at != chosen]
    following = others[chosen] if chosen < len(others) else ()
    if following and _needs_a_place(words) and _is_campus(following):
        words += others.pop(chosen)
    return words, tuple(word for part in others for word in part if not word[0].isdigit())


def _rank(parts: list[Words], at: int) -> int:
    words = significant(parts[at])
    street = words[0][0].isdigit() or words[-1] in ("park", "station", "avenue", "ave", "road", "street", "drive")
    teaches = not known.UNIVERSITIES.isdisjoint(words) or ("institute", "technology") in zip(words, words[1:])  # noqa: B905, RUF007
    if "university" in words and not (street and len(words) < 4):
        return _UNIVERSITY
    if _is_division(words):
        return _DIVISION
    if teaches and not street:
        return _UNIVERSITY
    after_a_unit = at > 0 and not known.INSTITUTES.isdisjoint(significant(parts[0]))
    return _COMPANY if after_a_unit and words[-1] in known.SURE_LEGAL_FORMS else _OTHER


def _is_one_name(parts: list[Words]) -> bool:
    """`Ministry of Trade, Industry and Energy` is a list, and `Department of Health, Ohio` no part of Ohio."""
    first = significant(parts[0])
    if first[0] in known.DIVISIONS:
        return len(parts) == 2 and _is_a_region(parts[1])
    return len(parts) < 4 and "and" in parts[-1] and known.INSTITUTES.isdisjoint(first)


def _is_division(words: Words) -> bool:
    return words[0] in known.DIVISIONS or (words[-1] in known.DIVISIONS and words[-1] != "group")


def _is_a_region(words: Words) -> bool:
    key = "".join(words)
    return key in gazetteer.states() or bool(gazetteer.place_of(key))


def _needs_a_place(words: Words) -> bool:
    """Whether many institutions bear the name, one to a campus or a city."""
    own = "".join(word for word in words if word not in known.GENERIC_WORDS and word != "technical")
    if len(own) < 3 and own.isascii() and (not own or own[0] == "u"):  # UC, Davis
        return True
    if words[0] in ("university", "state") and own in gazetteer.states():
        return True
    return words[-2:] == ("institute", "technology") and gazetteer.is_country(own)


def _is_campus(words: Words) -> bool:
    key = "".join(words)
    return (
        len(key) > 2
        and key.isalpha()
        and not (_is_division(words) or key in gazetteer.states() or gazetteer.is_country(key))
    )
