"""Keeps the small marks that folding removes and that still tell two names apart: signs, ordinals, accents, units."""

import re
import unicodedata
from typing import NamedTuple

from ontokeep.model.entity_names import folded
from ontokeep.model.signal_kinds import SignalKind as Sig
from ontokeep.resolution import vocabulary as known
from ontokeep.resolution.findings import LEFT, RIGHT, Findings
from ontokeep.resolution.words import Words

# A hyphen is a minus at the end of a word, unless a second word completes it, as in `pre- and post-war`.
_SIGN = re.compile(r"(?<=[\w(+])\+(?![a-z])|(?<=\d)\+|\+$|(?<=[\w(])-(?=$|[),/]| (?!(?:and|or|und|oder)\b))|[%$€£¥]")
_PLAIN = re.compile(r"(?!\.)[A-Za-z .,'&]*")
# As in `.NET`, `@Test`, `#tag`, `_id`, `A*` and `dose .5`. Markdown's `_stress_` and `*stress*` are none.
_AFFIX = re.compile(r"^[.@](?=\w)|^#(?=[^\W\d])|^_(?=.*[^_]$)|^__(?=[a-z]+__$)|(?<=^\w)\*|(?<= )\.(?=\d)")
_MINUS = str.maketrans("−–‐‑⁻⁺＋", "-----++")
_NUMBER = re.compile(r"\b([0-9]+)(st|nd|rd|th)?\b")
_LETTERS = re.compile(r"[^\W\d_]+")
_TWO_NUMBERS = re.compile(r"(?<![\d/:.-])\d{1,3}[-/:.]\d{1,3}(?![/:.-]?\d)")
_UNIT = re.compile(r"(?<=\d) ?(m(?:[wa]h?|hz|pa|[vjngmslω])|[kmgt]b(?:ps)?)\b", re.IGNORECASE)
_COMMA_BELOW = str.maketrans("\u0326", "\u0327")  # typed for each other in Romanian


class Marks(NamedTuple):
    signs: str = ""
    ordinals: Words = ()
    cardinals: Words = ()
    accented: Words = ()
    """The words that have accents, in lower case."""
    ratios: Words = ()
    """Two short numbers with the sign between them: a fraction, a range or a version."""
    units: Words = ()
    """The units of measure whose case can change their meaning, as written."""
    affixes: Words = ()
    """The symbols that are part of a word."""


NO_MARKS = Marks()


def marks_of(spelling: str, words: Words) -> Marks:
    """`words` are those of the folded spelling."""
    if _PLAIN.fullmatch(spelling) and known.SPELT_NUMBERS.isdisjoint(words):
        return NO_MARKS
    text = unicodedata.normalize("NFC", spelling.strip().casefold()).translate(_MINUS)
    numbers = _NUMBER.findall(text) if known.MONTHS.isdisjoint(words) else []  # 4 July is 4th July
    numbers += [(known.NUMBER_WORDS[word], word in known.ORDINALS) for word in words if word in known.SPELT_NUMBERS]
    marks = Marks(
        "".join(sorted(_SIGN.findall(text))),
        tuple(number for number, ordinal in numbers if ordinal),
        tuple(number for number, ordinal in numbers if not ordinal),
        () if text.isascii() else tuple(word for word in _LETTERS.findall(text) if folded(word) != word),
        tuple(_TWO_NUMBERS.findall(text)),
        tuple(_UNIT.findall(spelling)),
        tuple(_AFFIX.findall(spelling.strip())),
    )
    return marks if any(marks) else NO_MARKS


def compare_marks(found: Findings, left: Marks, right: Marks) -> None:
    if left == right:
        return
    if left.signs != right.signs:
        found.contradict(Sig.SIGNS_DIFFER)
    if any(n in b.cardinals and n not in b.ordinals for a, b in ((left, right), (right, left)) for n in a.ordinals):
        found.contradict(Sig.ORDINAL_AND_NUMBER)
    measures = any(map(_ratios_clash, left.ratios, right.ratios)) or any(map(_units_clash, left.units, right.units))
    if measures or left.affixes != right.affixes:
        found.add(Sig.SYMBOLS_DIFFER)
    ones, others = set(left.accented) - set(right.accented), set(right.accented) - set(left.accented)
    if any(_accents_clash(one, other) for one in ones for other in others):
        found.contradict(Sig.ACCENTS_DIFFER)
    elif found.equal and len(left.accented) != len(right.accented):
        found.vague = LEFT if len(left.accented) < len(right.accented) else RIGHT


def _ratios_clash(one: str, other: str) -> bool:
    return one != other and re.split(r"\D", one) == re.split(r"\D", other)


def _units_clash(one: str, other: str) -> bool:
    """`mW` and `MW` clash, and so do `Gb` and `GB`. `mg` and `MG` may be one text in two cases."""
    if one.lower() != other.lower() or all(unit.islower() or unit.isupper() for unit in (one, other)):
        return False
    return any(a != b and a in "mMbB" for a, b in zip(one, other, strict=True))


def _accents_clash(one: str, other: str) -> bool:
    """`Hùng` and `Hưng` clash. An accent that is left out (`Dvorák`) or moved (`Hoà`, `Hòa`) does not."""
    if folded(one) != folded(other):
        return False
    ones, others = ([unicodedata.normalize("NFD", c)[1:].translate(_COMMA_BELOW) for c in w] for w in (one, other))
    all_ones, all_others = set("".join(ones)), set("".join(others))
    if all_ones == all_others:
        return False
    one_holds_the_other = all_ones < all_others or all_others < all_ones
    return not one_holds_the_other or any(a and b and a != b for a, b in zip(ones, others, strict=False))
