"""Compares the numbers and model codes in two names."""

from math import log

from ontokeep.model.signal_kinds import SignalKind as Sig
from ontokeep.resolution import vocabulary as known
from ontokeep.resolution.alignment import Alignment
from ontokeep.resolution.findings import Column, Counts, Findings, rarity
from ontokeep.resolution.keys import code_stem
from ontokeep.resolution.names import Name


def compare_numbers(found: Findings, left: Name, right: Name, aligned: Alignment, counts: Counts) -> None:
    if found.column is Column.LISTING and (left.codes or right.codes) and _codes(found, left, right, counts):
        unshared = aligned.left_only + aligned.right_only
        found.unsure |= bool(unshared) and all(word[0].isdigit() for word in unshared) and left.codes == right.codes
        return
    ones, others = (any(word[0].isdigit() for word in only) for only in aligned[:2])
    if ones and others:
        found.contradict(Sig.NUMBERS_DIFFER)
    elif ones or others:
        found.add(Sig.NUMBER_ON_ONE_SIDE)
        found.unsure = True


def _codes(found: Findings, left: Name, right: Name, counts: Counts) -> bool:
    """Compare model numbers, and say whether they settle what the other numbers would."""
    same = [code for code in left.codes if code in right.codes]
    within = [
        code
        for name, other in ((left, right), (right, left))
        for code in name.codes
        if code not in same and len(code) > 3 and _holds(other.core.replace(".", ""), code)
    ]
    if same or within:
        best = max(same or within, key=lambda code: (rarity(code_stem(code), counts), len(code)))
        found.add(Sig.SAME_CODE if same else Sig.CODE_WITHIN_THE_OTHER)
        found.add(Sig.RARITY_OF_THE_CODE, rarity(code_stem(best), counts) - 3)
        found.add(Sig.LENGTH_OF_THE_CODE, log(min(len(best), 10) / 6))
        found.unsure = not same_maker(left, right)
    ones, others = (
        [code for code in name.codes if not any(agreed in code or code in agreed for agreed in same + within)]
        for name in (left, right)
    )
    if ones and others:
        stems = set(map(code_stem, ones)) & set(map(code_stem, others))
        found.add(Sig.CODES_DIFFER_IN_THEIR_ENDING if stems else Sig.CODES_DIFFER)
        found.contradicted = not (same or within or stems)
    return bool(same or within or (ones and others))


def same_maker(left: Name, right: Name) -> bool:
    """A product's name begins with its maker. A manual or a remark may quote the same code, and begins otherwise."""
    firsts = (left.words[0], right.core), (right.words[0], left.core)
    return any(word.isalpha() and word not in known.JOINERS and word in other for word, other in firsts)


def _holds(text: str, code: str) -> bool:
    at = text.find(code)
    return at >= 0 and not (code[-1].isdigit() and text[at + len(code) :][:1].isdigit() and len(code) < 6)
