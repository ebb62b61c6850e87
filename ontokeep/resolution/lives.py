"""Reads a person's years and walks of life from a description. Two people of one name differ in these."""

import re
from typing import NamedTuple

_WALKS = {
    "sport": "athlete batsman bowler boxer cricketer cyclist footballer goalkeeper golfer gymnast jockey linebacker"
    " midfielder pitcher quarterback skier sprinter striker swimmer wrestler",
    "medicine": "cardiologist dentist doctor midwife neurologist nurse paramedic pediatrician pharmacist physician"
    " psychiatrist surgeon veterinarian",
    "science": "archaeologist astronomer biologist botanist chemist economist engineer geologist historian linguist"
    " mathematician physicist professor programmer researcher scientist zoologist",
    "state": "ambassador attorney barrister congressman congresswoman diplomat governor judge lawyer mayor politician"
    " senator solicitor statesman",
    "music": "cellist composer drummer guitarist musician pianist rapper saxophonist singer songwriter violinist",
    "stage": "actor actress comedian dancer filmmaker",
    "art": "architect cartoonist illustrator painter photographer sculptor",
    "letters": "journalist novelist playwright poet",
    "business": "accountant banker businessman businesswoman entrepreneur industrialist merchant stockbroker",
    "forces": "admiral astronaut colonel explorer navigator pilot sailor sergeant soldier",
    "religion": "archbishop bishop imam monk nun pastor priest rabbi vicar",
    "trades": "baker blacksmith bricklayer butcher carpenter chef electrician farmer fisherman mechanic plumber tailor",
}
_WALK_OF = {noun: walk for walk, nouns in _WALKS.items() for noun in nouns.split()}
_NEIGHBOURING = {"medicine": "science", "music": "stage", "letters": "stage", "business": "state"}
"""One person is often in both."""

_YEAR = r"\b(1\d{3}|20\d\d)\b"
_DATE_WORD = r"(?:in|on|of|the|c\.|about|around|\d\d?(?:st|nd|rd|th)?|[A-Z][\w-]+),? "
_EVENT = re.compile(rf"\b([Bb]orn|[Dd]ied) (?:{_DATE_WORD}){{0,7}}{_YEAR}")
_LIFE_SPAN = re.compile(rf"[^()]{{0,60}}?\([^()]{{0,20}}?{_YEAR} ?[-\u2013][^()]{{0,20}}?{_YEAR}\) (?:is|was) ")
_SOMEBODY_ELSE = re.compile(
    r"\b(?i:whose|his|her|their|father|mother|son|daughter|wife|husband|brother|sister|child|children|married)\b|'s "
    r"|\b(?:of|by|to|with|for)(?: [A-Z][\w.]+){2,},? \(?(?:who (?:was )?)?$"
)
_END_OF_A_SENTENCE = re.compile(r"(?<=[a-z\d)]{3})\. ")
_WORD = re.compile(r"[a-z]+")
_LONGEST_LIFE, _SLIP = 120, 1


class Life(NamedTuple):
    born: int = 0
    died: int = 0
    walks: frozenset[str] = frozenset()


_UNKNOWN = Life()


def read_life(text: str, name: str, definition: str) -> Life:
    """It has walks of life only if an occupation defines it. Then every occupation in the text counts."""
    years = _years(text, name) if "orn " in text or "ied " in text or ") " in text else {}
    is_defined = definition.partition(" of ")[0].rstrip(" ,").rpartition(" ")[2].lower() in _WALK_OF
    if not (years or is_defined):
        return _UNKNOWN
    walks = (_WALK_OF[word] for word in _WORD.findall(text.lower()) if is_defined and word in _WALK_OF)
    return Life(years.get("born", 0), years.get("died", 0), frozenset(walks))


def _years(text: str, name: str) -> dict[str, int]:
    """Those of the text's own subject, and not of a relative."""
    if (span := _LIFE_SPAN.match(text)) and int(span[2]) - int(span[1]) >= 15:
        return {"born": int(span[1]), "died": int(span[2])}
    years: dict[str, int] = {}
    for at, sentence in enumerate(_END_OF_A_SENTENCE.split(text)):
        if not at or sentence.startswith(("He ", "She ", "Born ", name)):
            for event in _EVENT.finditer(sentence):
                if not _SOMEBODY_ELSE.search(sentence, 0, event.start()):
                    years.setdefault(event[1].lower(), int(event[2]))
    return years


def years_clash(one: Life, other: Life) -> bool:
    """Whether no one life has the years of both."""
    if one is _UNKNOWN and other is _UNKNOWN:
        return False
    births, deaths = ([year for year in pair if year] for pair in ((one.born, other.born), (one.died, other.died)))
    if any(years and max(years) - min(years) > _SLIP for years in (births, deaths)):
        return True
    return any(a.born and b.died and not 0 <= b.died - a.born <= _LONGEST_LIFE for a, b in ((one, other), (other, one)))


def walks_clash(one: Life, other: Life) -> bool:
    """Whether their occupations are far apart, and no year shows them to be one person."""
    if not (one.walks and other.walks) or 0 != one.born == other.born or 0 != one.died == other.died:
        return False
    ones, others = ({_NEIGHBOURING.get(walk, walk) for walk in life.walks} for life in (one, other))
    return ones.isdisjoint(others)
