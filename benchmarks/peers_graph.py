"""Grows a few labelled extractions into one large graph, whose true duplicates are known.

The graph is made of copies of the extractions. Each copy keeps its descriptions, types, passages, edges and
duplicates, and gets proper names of its own: every word of a name that the descriptions never write in lower case is
replaced by a coined word, in names and descriptions alike. A name with no such word gives up its rarest one. So
`Scrooge` and `Mr. Scrooge` become `Tobaki` and `Mr. Tobaki` in one copy, and nothing in two copies is the same thing.

Copies are harder than new text in one way: each description has a near twin in every other copy, which is no duplicate.
They are easier in another: few names have an unrelated namesake.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import count, cycle

from benchmarks.entity_sets import Case
from benchmarks.scale import coined
from ontokeep.model.matching import Mention

WORD = re.compile(r"[^\W_]+")
KEPT = frozenset("a an and at by for in of on or s the to with dr miss mr mrs sir st".split())  # noqa: SIM905


def grown(cases: Sequence[Case], size: int) -> Case:
    """The last copy is cut short at `size` nodes."""
    whole, numbers = Case("grown", [], {}), count(1)
    for copy, (case, words) in enumerate(cycle([(case, _proper_words(case)) for case in cases])):
        if len(whole.mentions) == size:
            break
        renamed = _renaming(words, numbers)
        taken = case.mentions[: size - len(whole.mentions)]
        names = {mention.name: renamed(mention.name) for mention in taken}
        for old in taken:
            at, chunks = len(whole.mentions) + 1, tuple(f"{copy}-{chunk[:16]}" for chunk in old.chunks)
            whole.mentions.append(Mention(at, names[old.name], old.types, "graph", renamed(old.context), chunks=chunks))
            whole.gold[at] = copy, case.gold[old.id]
            whole.neighbours[at] = frozenset(names[name] for name in case.neighbours[old.id] if name in names)
        whole.unsure |= {frozenset((copy, cluster) for cluster in pair) for pair in case.unsure}
    return whole


def _stem(word: str) -> str:
    return word.lower() if len(word) < 4 or word.lower().endswith("ss") else word.lower().removesuffix("s")


def _proper_words(case: Case) -> list[str]:
    common = Counter(_stem(word) for m in case.mentions for word in WORD.findall(m.context) if word.islower())
    names = [[_stem(w) for w in WORD.findall(m.name) if w.lower() not in KEPT] for m in case.mentions]
    proper = {word for name in names for word in name if not common[word] and len(word) > 1}
    for name in sorted(filter(None, names), key=len):
        if proper.isdisjoint(name):
            proper.add(min(name, key=lambda word: (len(word) == 1, common[word])))
    return sorted(proper)


def _renaming(words: list[str], numbers: Iterator[int]) -> Callable[[str], str]:
    fresh = {word: coined(next(numbers)).lower() for word in words}

    def replaced(found: re.Match[str]) -> str:
        old = found[0]
        if (stem := _stem(old)) not in fresh:
            return old
        new = fresh[stem] + old[len(stem) :].lower()
        return new.upper() if old.isupper() else new if old.islower() else new.title()

    return lambda text: WORD.sub(replaced, text)
