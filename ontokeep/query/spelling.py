"""Which known name a wrong one was meant to be, and whether that is sure."""

from collections.abc import Collection
from dataclasses import dataclass

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

LONGEST_NAME = 120
"""A longer name is no slip of the pen, and gets no suggestion."""

_MOST_SUGGESTIONS = 3
_LEAST_LIKENESS = 70


@dataclass(frozen=True, slots=True)
class Guess:
    suggestions: tuple[str, ...] = ()
    sure: str | None = None
    swapped: bool = False
    """The wrong name reads the sure relation from its other end."""


def guess(name: str, known: Collection[str], meant: Collection[str] = ()) -> Guess:
    """`meant` holds what the ontology's aliases and inflections make of the name, and outranks any likeness."""
    if len(name) > LONGEST_NAME:
        return Guess()
    options = sorted(known)
    alike = process.extract(
        name, options, scorer=fuzz.WRatio, processor=_folded, score_cutoff=_LEAST_LIKENESS, limit=_MOST_SUGGESTIONS
    )
    folded = _folded(name)
    near = [
        found[0]
        for found in process.extract(name, options, scorer=OSA.distance, processor=_folded, score_cutoff=1, limit=None)
    ]
    best = [option for option in meant if option in known] or [option for option in near if _folded(option) == folded]
    sure = best[0] if len(best) == 1 else None
    if not best and len(near) == 1 and _is_slip(folded, _folded(near[0])):
        sure = near[0]
    suggestions = dict.fromkeys([*best, *near] or [found[0] for found in alike])
    return Guess(tuple(suggestions)[:_MOST_SUGGESTIONS], sure)


def _folded(name: str) -> str:
    return name.casefold().replace("_", "").replace(" ", "")


def _is_slip(wrong: str, right: str) -> bool:
    """Whether two names one edit apart are surely one name. HIRED and FIRED, or line1 and line2, are not."""
    if wrong[:1] != right[:1] or [c for c in wrong if not c.isalpha()] != [c for c in right if not c.isalpha()]:
        return False
    least_length = 5 if len(wrong) != len(right) else 4 if sorted(wrong) == sorted(right) else 8
    return max(len(wrong), len(right)) >= least_length
