"""Folds the spellings of an entity's name to one key."""

import re
import unicodedata

_UNDECOMPOSED = {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"}
_LAST_ACCENTED_SCRIPT = 0x3FF  # Latin and Greek; elsewhere a mark makes another letter
# `+` and `#` end names such as C++ and C#, and a separator between digits tells 1.10 from 11.0.
_KEPT = re.compile(
    r"(?:[^\x00-\x2f\x3a-\x60\x7b-\x7f]+)(?:[+#]+(?![a-z0-9])|(?<=[0-9])[^a-z0-9\x80-\U0010ffff]+(?=[0-9]))?"
)
_SEPARATOR = re.compile(r"[^a-z0-9+#\x80-\U0010ffff]+")


class _Plain(dict[int, str]):
    """A table for `str.translate` that is filled as characters are met."""

    def __missing__(self, point: int) -> str:
        character = chr(point)
        category = unicodedata.category(character)
        if point < 0x80:
            plain = character
        elif character in "’‘ʼ´":
            plain = "'"
        elif category == "Cf" or 0x300 <= point <= 0x36F:
            plain = ""
        elif category[0] not in "LNM" and category != "So":
            plain = " "
        elif category == "So":
            plain = " " if character in "®©°�" else character
        else:
            base = unicodedata.normalize("NFD", character)[0]
            plain = _UNDECOMPOSED.get(base, base) if ord(base) <= _LAST_ACCENTED_SCRIPT else character
        self[point] = plain.replace("ё", "е")
        return self[point]


_PLAIN = _Plain()


def folded(name: str) -> str:
    """The name in lower case and without accents. ASCII punctuation stays, and any other becomes a space."""
    if name.isascii():
        return name.lower()
    return unicodedata.normalize("NFKC", name.replace("™", " ").replace("´", "'")).casefold().translate(_PLAIN)


def name_key(name: str) -> str:
    """One key for the spellings that differ in case, accents, punctuation or spacing. Every script is kept."""
    text = folded(name)
    joined = text.replace(" ", "").replace(",", "").replace(".", "")
    if joined.isalpha():
        return joined
    key = _SEPARATOR.sub(".", "".join(_KEPT.findall(text)))
    if key[:1].isdigit() and text[0] in "-<>":
        return text[0] + key
    return key or name.strip()
