"""Pairs the words of two names, allowing for inflection, abbreviation, spacing and typing errors."""

from typing import NamedTuple

import inflection
from rapidfuzz.distance import OSA

from ontokeep.model.signal_kinds import SignalKind as Sig
from ontokeep.resolution import vocabulary as known
from ontokeep.resolution.dictionary import is_nickname, is_word, lemma
from ontokeep.resolution.names import Kind
from ontokeep.resolution.words import Words, initials, spelling_of

_LONGEST_RUN = 6


class Variant(NamedTuple):
    """Two spellings taken for one word."""

    how: Sig
    left: str
    right: str


class Alignment(NamedTuple):
    left_only: list[str]
    right_only: list[str]
    variants: list[Variant]


def align(left: Words, right: Words, *, kind: Kind | None = None) -> Alignment:
    left_only = [word for word in left if word not in right]
    right_only = [word for word in right if word not in left]
    variants: list[Variant] = []
    if left_only and right_only:
        variants += [Variant(how, word, run) for how, word, run in _take_runs(left_only, right_only, len(left))]
        variants += [Variant(how, run, word) for how, word, run in _take_runs(right_only, left_only, len(right))]
        for one in left_only.copy():
            for other in right_only:
                # A variant keeps an end of the word. The test spares most calls.
                how = _variation(one, other, kind) if one[0] == other[0] or one[-1] == other[-1] else None
                if kind is Kind.PERSON and one != left[-1] and other != right[-1] and is_nickname(one, other):
                    how = Sig.NICKNAME
                if how:
                    variants.append(Variant(how, one, other))
                    left_only.remove(one)
                    right_only.remove(other)
                    break
    return Alignment(left_only, right_only, variants)


def _take_runs(singles: list[str], others: list[str], length: int) -> list[tuple[Sig, str, str]]:
    """Remove each word that is a run of the other words, written together or as initials."""
    taken = []
    for word in singles.copy():
        for start, first in enumerate(others):
            if first[0] != word[0] or word[0].isdigit():
                continue
            runs = [others[start:end] for end in range(start + 2, min(len(others), start + _LONGEST_RUN) + 1)]
            run = next((run for run in runs if word == "".join(run) or (length > 1 and word == initials(run))), None)
            if run:
                taken.append((Sig.SPACING if word == "".join(run) else Sig.INITIALS_FOR_WORDS, word, " ".join(run)))
                singles.remove(word)
                del others[start : start + len(run)]
                break
    return taken


def _variation(one: str, other: str, kind: Kind | None) -> Sig | None:
    short, long = (one, other) if len(one) <= len(other) else (other, one)
    if not (short[0].isalpha() and long[0].isalpha()) or "+" in long or "#" in long:
        return None
    plurals = kind in (Kind.ARTEFACT, Kind.UNKNOWN)
    if plurals and long[-1] == "s" and len(short) > 2 and inflection.singularize(long) == short and is_word(short):
        return Sig.SINGULAR_AND_PLURAL
    if long.startswith(short):
        if len(short) == 1:
            return Sig.INITIAL
        if len(short) > 2 and long[len(short) :] in known.INFLECTIONS[: 1 if len(short) < 5 else None]:
            return Sig.INFLECTION
    if len(short) < 3:
        return None
    if (
        kind is Kind.PLACE
        and len(short) > 3
        and any(long.startswith(stem) and long[len(stem) :] in known.ADJECTIVE_ENDINGS for stem in (short, short[:-1]))
    ):
        return Sig.ADJECTIVE
    edits = OSA.distance(short, long, score_cutoff=2)
    if edits <= 2 and _differ_in_a_prefix(short, long):
        return Sig.OPPOSITE_WORD
    if edits <= 2 and len(long) > 4 and not long.startswith(short) and _are_two_words(short, long):
        return None
    if edits == 1 and len(long) > 4:
        swapped = len(short) == len(long) and sorted(short) != sorted(long)
        return Sig.ONE_LETTER_CHANGED if swapped else Sig.ONE_LETTER_SLIPPED
    if long.startswith(short):
        return Sig.SHORTENED_WORD
    return Sig.TWO_LETTERS_CHANGED if edits == 2 and len(short) > 5 else None


def _differ_in_a_prefix(short: str, long: str) -> bool:
    """As `typical` and `atypical` do, or `intranet` and `internet`."""
    stems = (short[at:] for at in range(min(6, len(short) - 2)) if not at or short[:at] in known.PREFIXES)
    return len(short) > 3 and any(long.endswith(stem) and long.removesuffix(stem) in known.PREFIXES for stem in stems)


def _are_two_words(one: str, other: str) -> bool:
    """`hypotension` is no misspelling of `hypertension`. `colour` and `color` are one word."""
    return is_word(one) and is_word(other) and spelling_of(lemma(one)) != spelling_of(lemma(other))


def spells_out(acronym: str, words: Words) -> bool:
    """Whether the acronym's letters occur in order in the words, most of them as the first letter of one."""
    starts = {sum(map(len, words[:at])) for at in range(len(words))}
    text = "".join(words)
    if not 2 < len(acronym) <= 2 * len(words) or acronym[0] != text[0]:
        return False
    reach = {0: 1}  # where the letters so far can end, with the most initials used to get there
    for letter in acronym[1:]:
        reach = {
            at: (at in starts) + max(used for end, used in reach.items() if end < at)
            for at in range(min(reach) + 1, len(text))
            if text[at] == letter
        }
        if not reach:
            return False
    return max(reach.values()) >= max(2, 0.6 * len(words), len(acronym) / 2)
