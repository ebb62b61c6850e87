"""The grammar of a relation's name. Inflection is spelling, but tense, voice and negation are meaning."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from ontokeep.model.function_words import FORMS_OF_BE
from ontokeep.model.names import letters, words

_NEGATING_SIGN = re.compile(r"""^[\s"'`<(\[]*[!¬~！]\s*""")
_CONTRACTION = re.compile(r"n['’]t(?![a-z])", re.IGNORECASE)
_NEGATIONS = frozenset({"not", "neg"})
_PAST = frozenset({"was", "were", "had", "did"})
STATES = frozenset({
    "advise", "affiliate", "base", "be", "belong", "chair", "coach", "command", "consist", "contain", "control",
    "date", "employ", "engage", "govern", "have", "head", "headquarter", "hold", "house", "inhabit", "lead", "live",
    "locate", "manage", "marry", "occupy", "operate", "own", "possess", "rent", "represent", "reside", "rule", "run",
    "serve", "situate", "sponsor", "station", "supervise", "teach", "work",
})  # fmt: skip
"""Verbs whose past says that something is over. What was founded or written stays so."""
_UNCHANGING = frozenset({"broadcast", "cast", "cut", "hit", "hurt", "put", "read", "set", "shut", "split", "spread"})
"""Verbs whose past is spelled like their present."""
_DENYING_FLAGS = frozenset({"negated", "negation", "negate", "neg", "denied", "refuted", "not"})
_AFFIRMING_FLAGS = frozenset({"affirmed", "asserted", "holds", "true"})
_STANCES = frozenset({"polarity", "assertion", "assertionstatus", "factuality", "negation"})
_YES, _NO = frozenset({"true", "yes", "y", "t", "1", "1.0"}), frozenset({"false", "no", "n", "f", "0", "0.0"})
_DENIALS = frozenset({"negative", "negated", "neg", "absent", "denied"})


class Grammar(NamedTuple):
    words: tuple[str, ...]
    """In lower case, without the auxiliary verbs, `not`, and the `by` of a passive."""
    passive: bool
    """The doer is at the far end, as in `ACQUIRED_BY`."""
    ended: bool
    """It names a state that is over, as in `WAS_CEO_OF` and `OWNED`."""
    denied: bool


def spelled_out(name: str) -> str:
    """The name with `not` in place of a sign or a contraction that means it."""
    return _CONTRACTION.sub(" not", _NEGATING_SIGN.sub("not ", name))


@lru_cache(maxsize=65536)
def base_forms(word: str) -> dict[str, tuple[str, ...]]:
    """By part of speech, such as `VERB` or `NOUN`. A word that the dictionary lacks is read by its ending."""
    import lemminflect  # it takes half a second to load

    found: dict[str, tuple[str, ...]] = lemminflect.getAllLemmas(word)
    if found or len(word) < 4 or not (word.isascii() and word.isalpha() and word.endswith(("ed", "ing", "s"))):
        return found
    return dict(lemminflect.getAllLemmasOOV(word, "NOUN" if word.endswith("s") else "VERB"))


def lemma(word: str) -> str:
    forms = base_forms(word)
    return (forms.get("VERB") or forms.get("NOUN") or (word,))[0]


def is_past_form(word: str) -> bool:
    """A past tense or a past participle, which English seldom tells apart."""
    if lemma(word) == word:
        return word in _UNCHANGING
    return "VERB" in base_forms(word) and not word.endswith(("ing", "s")) and word not in ("are", "am")


@lru_cache(maxsize=65536)
def grammar(name: str) -> Grammar:
    parts = [word.casefold() for word in words(spelled_out(name))]
    denied = len(parts) > 1 and not _NEGATIONS.isdisjoint(parts[:3])
    if denied:
        parts = [part for part in parts if part not in _NEGATIONS] or parts
    dropped = []
    while _opens_with_an_auxiliary(parts, denied):
        dropped.append(parts.pop(0))
    passive = len(parts) > 1 and parts[-1] == "by" and is_past_form(parts[-2])
    first, past = parts[0] if parts else "", not _PAST.isdisjoint(dropped)
    if past:
        ended = lemma(first) in STATES or not (is_past_form(first) or "did" in dropped)
    elif first in _PAST:
        ended = lemma(first) in STATES
    else:
        ended = len(parts) == 1 and is_past_form(first) and lemma(first) in STATES
    return Grammar(tuple(parts[:-1] if passive else parts), passive, ended, denied)


def _opens_with_an_auxiliary(parts: list[str], denied: bool) -> bool:
    if len(parts) > 1 and denied and parts[0] in ("do", "does", "did"):
        return True
    return len(parts) > 2 and (parts[0] in FORMS_OF_BE or (parts[0] in ("has", "have", "had") and parts[1] == "been"))


@lru_cache(maxsize=65536)
def verb_key(name: str) -> tuple[str, bool]:
    """One key for the spellings of a relation, and whether this spelling is passive.

    `ACQUIRED`, `acquires` and `WAS_ACQUIRED_BY` share a key. `produces` and `producer` do not, nor do `SELLS_TO` and
    `WAS_SOLD_TO`, `WORKS_AT` and `WORKED_AT`, or `TREATS` and `!TREATS`.
    """
    parts, passive, ended, denied = grammar(name)
    # Before a preposition, a past form is a passive or a thing of the past. Neither is the present active.
    keys = [word if is_past_form(word) and at < len(parts) - 1 else lemma(word) for at, word in enumerate(parts)]
    return "not" * denied + "was" * ended + "".join(keys), passive


def is_denied(properties: Mapping[str, Any]) -> bool:
    """Whether an edge's properties say that it does not hold, as `negated: true` does."""
    return any(
        str(value).strip().casefold() in values for name, value in properties.items() if (values := _denials(name))
    )


@lru_cache(maxsize=4096)
def _denials(name: str) -> frozenset[str]:
    """The values with which a property denies its edge."""
    key = letters(name).removeprefix("is")
    if key in _AFFIRMING_FLAGS:
        return _NO
    return (_YES if key in _DENYING_FLAGS else frozenset()) | (_DENIALS if key in _STANCES else frozenset())
