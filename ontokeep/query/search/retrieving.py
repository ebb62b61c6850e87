"""One search, from the question's words to its context."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ontokeep.ontology_store import View
from ontokeep.ontology_store.neighbours import Neighbours
from ontokeep.query.search.context import Context, Outcome
from ontokeep.query.search.cues import Lexicon
from ontokeep.query.search.names import MOST_NAMESAKES, Seed, named
from ontokeep.query.search.page import Page
from ontokeep.query.search.walk import Details, Path, Walk
from ontokeep.query.search.words import quoted, split

_MOST_BY_MEANING, _LEAST_SIMILARITY, _BEHIND_THE_BEST = 5, 0.3, 0.1
_MOST_NOTES_OF_A_KIND = 3


class Limits(NamedTuple):
    budget: int
    hops: int
    facts: int
    deadline: float


class Nearest(NamedTuple):
    similarity: dict[int, float]
    notes: list[str]


Meaning = Callable[[str, bool], Nearest]
"""The entities nearest to a text. The flag says that the question has named one already."""


class Search:
    def __init__(self, view: View, details: Details, lexicon: Lexicon, question: str, at: str) -> None:
        self._view, self._details, self._question, self._at = Neighbours(view), details, question, at
        self._words = split(question)
        self._seeds = named(view, question, self._words, lexicon.cues(question, self._words).words(least=1))
        self._names = {place for seed in self._seeds for place in seed.places}
        self._cues = lexicon.cues(question, self._words, self._names)
        known = self._names | self._cues.words()
        self._loose = {p: word.stems for p, word in enumerate(self._words) if word.stems and p not in known}
        self._notes: list[str] = []

    def context(self, meaning: Meaning, limits: Limits) -> Context:
        walk = Walk(self._view, self._details, self._cues, self._loose, self._at)
        paths = walk.paths(self._seeds, limits.hops, limits.deadline)
        is_named = any(seed.how == "name" for seed in self._seeds)
        is_explained = is_named and self._loose.keys() <= {place for path in paths for place in path.used}
        if not is_explained and (more := self._by_meaning(meaning, is_named)):
            self._seeds += more
            paths = walk.paths(self._seeds, limits.hops, limits.deadline)
        outcome = self._judged(paths, limits.hops)
        paths = self._worth_showing(paths, outcome)
        page = Page(self._view.taxonomy, walk.rows, self._details)
        page.fill(paths, limits.budget, limits.facts)
        cuts = list(self._cuts(walk, paths, page, limits))
        return Context(
            question=self._question,
            outcome=outcome,
            text="\n".join(page.lines),
            tokens=page.tokens,
            entities=list(page.entities.values()),
            facts=list(page.facts.values()),
            sources=sorted({source for fact in page.facts.values() for source in fact["sources"]}),
            truncated=bool(cuts),
            notes=[*self._notes, *cuts],
            at=self._at,
            run=self._view.last_run(),
        )

    def _by_meaning(self, meaning: Meaning, is_named: bool) -> list[Seed]:
        """A name that was found is left out of the text, or it would only bring its lookalikes."""
        rest = " ".join(word.text for place, word in enumerate(self._words) if place not in self._names)
        similarity, notes = meaning(rest if is_named else self._question, is_named)
        self._notes += notes
        rows = self._view.entities(similarity.keys() - {seed.entity.id for seed in self._seeds})
        least = max([_LEAST_SIMILARITY, *(score - _BEHIND_THE_BEST for score in similarity.values())])
        near = [
            Seed(rows[n], "meaning", score=score) for n, score in similarity.items() if n in rows and score >= least
        ]
        return near[:_MOST_BY_MEANING]

    def _judged(self, paths: Sequence[Path], hops: int) -> Outcome:
        if not self._seeds:
            self._notes.insert(0, "The graph has no answer: it has no entity that the question names or describes.")
            return "none"
        sure = [path for path in paths if path.seed.how == "name"]
        own = sure or [path for path in paths if path.seed.places] or paths
        asked = self._cues.words(least=1)
        met = {place for path in own for place in path.used}
        direct = [path.used for path in own if not path.detours]
        notes = []
        if lacking := self._cues.named_by(asked - met):
            start = ", ".join(list(dict.fromkeys(path.seed.entity.name for path in own))[:_MOST_NOTES_OF_A_KIND])
            reach = f"within {hops} hop{'s' * (hops != 1)} of {start}"
            notes.append(f"The graph has no answer: the {' or '.join(lacking)} that is asked for is not {reach}.")
        elif not any(asked <= used for used in direct):
            wanted = " and ".join(self._cues.named_by(asked))
            notes.append(f"The graph has no direct answer: no chain of facts has just {wanted}.")
        elif not any(asked | self._names <= path.used for path in own):
            notes.append("No chain of facts links all that the question names.")
        for how, note in (("similar name", "only by a similar name"), ("meaning", "only by meaning")):
            if guessed := [
                seed.entity.name for seed in self._seeds if seed.how == how and not (sure and how == "meaning")
            ]:
                notes.append(f"Found {note}: {', '.join(guessed)}.")
        if unmet := [self._words[place] for place in sorted(self._loose.keys() - met)]:
            words = ", ".join(f"'{text}'" for text in quoted(self._question, unmet))
            notes.append(f"No fact and no name in the ontology matches {words}, so the answer may not be here.")
        self._notes[:0] = notes
        return "none" if lacking else "partial" if notes else "found"

    def _worth_showing(self, paths: Sequence[Path], outcome: Outcome) -> list[Path]:
        """Paths that end in something asked for, the values there, and what lies near the question's own entities."""
        reach = 1 if outcome == "found" or not self._loose else 2
        ends = {path.entities for path in paths if path.asked}

        def is_worth_it(path: Path) -> bool:
            if path.detours and outcome == "found":
                return len(path.facts) == 1
            is_value = bool(path.facts) and not path.facts[-1].object
            return path.asked or len(path.facts) <= reach or (is_value and path.entities in ends)

        return list(filter(is_worth_it, paths))

    def _cuts(self, walk: Walk, paths: Sequence[Path], page: Page, limits: Limits) -> Iterator[str]:
        left = len({fact.id for path in paths for fact in path.facts} - page.facts.keys())
        unseen = len({seed.entity.id for seed in self._seeds} - page.entities.keys())
        if left or unseen:
            cause = (
                f"limit of {limits.facts} rows"
                if len(page.facts) + limits.hops >= limits.facts
                else f"budget of {limits.budget} tokens"
            )
            counts = [f"{left} fact{'s' * (left != 1)}"] * bool(left) + [
                f"{unseen} entit{'ies' if unseen > 1 else 'y'}"
            ] * bool(unseen)
            yield f"The {cause} left out {' and '.join(counts)}."
        if walk.late:
            yield "The time limit ended the search early."
        passed = {entity for path in paths if path.asked for entity in path.entities[:-1]}
        hubs = [(e, name or "") for e, name in walk.crowded if e in page.entities or (name and e in passed)]
        for entity, name in sorted(dict(sorted(hubs)).items())[:_MOST_NOTES_OF_A_KIND]:
            yield f"{walk.rows[entity].name} has more {f'{name} ' if name else ''}facts than a search reads."
        if any(sum(seed.places == other.places for other in self._seeds) > MOST_NAMESAKES for seed in self._seeds):
            yield "More entities may have that name. Give an id, or name something that is linked to it."
