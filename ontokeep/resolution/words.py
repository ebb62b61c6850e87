"""Splits folded text into words, and drops those that carry no meaning."""

import re
from functools import lru_cache

from ontokeep.resolution import vocabulary as known

Words = tuple[str, ...]

_WORD = re.compile(r"[0-9]+(?:\.[0-9]+)*|[a-z\x80-\U0010ffff]+(?:[+#]+(?![a-z0-9]))?")
_ELISION = re.compile(r"\b([ld])'(?=[a-z]{2})")
_INSIDE_A_WORD = re.compile(r"(?<=[a-z])(?:'|&(?=[a-z]\b))|&#?\w+;|(?<=[0-9])(?:st|nd|rd|th)\b")
_ONLY_STOPS = re.compile(r"[a-z .,]*")
_BRITISH = re.compile(
    r"(?<=..o)u(?=r)|(?<=l)l(?=ed|ing|er)|[ao](?=e[a-z]{2})|(?<=[iy])[sz](?=e|at|ing)|(?<=en)[cs](?=e)"
)
_LONGEST_LEGAL_FORM = 4


def split(text: str) -> Words:
    """The runs of letters and of digits."""
    if text.replace(" ", "").isalpha():
        return tuple(text.split())
    if _ONLY_STOPS.fullmatch(text):
        return tuple(text.replace(",", " ").replace(".", " ").split())
    return tuple(_WORD.findall(_INSIDE_A_WORD.sub("", _ELISION.sub(r"\1 ", text))))


def significant(words: Words) -> Words:
    """The words in their usual spellings, with initials run together and without `the`, `of` and their like."""
    if len(words) == 1:
        return words
    kept: list[str] = []
    initials, last = False, len(words) - 1
    for at, word in enumerate(words):
        letter = len(word) == 1 and word.isalpha()
        if letter and initials:
            kept[-1] += word
            continue
        initials = letter and at < last and len(words[at + 1]) == 1
        if initials or at == last or word not in (known.JOINERS if at else known.ARTICLES):
            kept.append(known.USUAL_WORDS.get(word) or known.NUMBER_WORDS.get(word, word))
    return tuple(kept)


def is_a_web_address(text: str) -> bool:
    """It is one word: a letter's difference leads elsewhere, and a page is not what it is about."""
    return "://" in text and " " not in text


@lru_cache(maxsize=65536)
def spelling_of(word: str) -> str:
    """One key for the British and the American spelling."""
    return _BRITISH.sub("", word)


def initials(words: Words | list[str]) -> str:
    return "".join([word[0] for word in words])


def is_legal_form(words: Words) -> bool:
    return "".join(words) in known.legal_forms()


def legal_form(words: Words) -> Words:
    """The words of the legal form that ends a company's name, in their usual spellings."""
    ending = words[_before_legal_form(words) :]
    if not ending:
        return ()
    parts = [word for word in significant(ending) if word not in known.JOINERS]
    parts = [word for word in parts if word not in ("co", "company")] or parts  # `Co., Ltd.` is a `Ltd.`
    return tuple(known.USUAL_LEGAL_FORMS.get(word, word) for word in parts)


def _before_legal_form(words: Words) -> int:
    forms = known.legal_forms()
    end = len(words)
    while end > 1:
        for start in range(max(1, end - _LONGEST_LEGAL_FORM), end):
            if "".join(words[start:end]) in forms:
                break
        else:
            break
        if start == 1 and words[0] in known.ARTICLES:
            break
        end = start - (start > 1 and words[start - 1] in ("and", "und", "et"))
    return end


def without_legal_form(words: Words) -> Words:
    """The significant words of a company's name, less `Inc.`, `S.p.A.`, `& Co. KG` and their like."""
    end = _before_legal_form(words)
    words = words[end > 1 and words[0] in known.LEADING_LEGAL_FORMS : end]
    return significant(words)
