"""One search, from the question's words to its context."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ontokeep.graph import Graph
from ontokeep.model.ontology import RELATED_TO
from ontokeep.model.phrasing import plural
from ontokeep.query.prompt.relevance import stems
from ontokeep.query.search.context import Context, Outcome
from ontokeep.query.search.cues import Lexicon
from ontokeep.query.search.flow import by_flow
from ontokeep.query.search.names import MOST_NAMESAKES, Seed, named
from ontokeep.query.search.page import Page
from ontokeep.query.search.texts import texts_of
from ontokeep.query.search.walk import Path, Walk
from ontokeep.query.search.words import MOST_WORDS, quoted, split

_NEAR, _CLOSE, _SURE = 0.3, 0.5, 0.7
"""The similarity that an entity needs: where the question names none; beside one that it names; in place of one."""
_BEHIND_THE_BEST, _MOST_BY_MEANING, _MOST_HUBS_TOLD = 0.1, 5, 3
_YEAR = re.compile(r"[12][0-9]{3}")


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
    def __init__(self, graph: Graph, lexicon: Lexicon, question: str, at: str) -> None:
        self._graph, self._question, self._at = graph, question, at
        self._words = split(question)
        self._seeds = named(graph, question, self._words, lexicon.cues(question, self._words).words(least=1))
        self._names = {place for seed in self._seeds for place in seed.places}
        self._cues = lexicon.cues(question, self._words, self._names)
        self._weighty = {place for place, word in enumerate(self._words) if word.stems}
        self._loose = {p: self._words[p].stems for p in sorted(self._weighty - self._names - self._cues.words())}
        self._notes: list[str] = []

    def context(self, meaning: Meaning, limits: Limits) -> Context:
        walk = Walk(self._graph, self._cues, self._loose, self._at)
        paths = walk.paths(self._seeds, {}, limits.hops, limits.deadline)
        is_named = any(seed.how == "name" for seed in self._seeds)
        if not is_named or not self._loose.keys() <= {place for path in paths for place in path.used}:
            near = self._nearest(meaning, is_named)
            if (more := self._by_meaning(near, is_named)) or near.keys() & walk.rows.keys():
                self._seeds += more
                paths = walk.paths(self._seeds, near, limits.hops, limits.deadline)
        outcome = self._judged(paths, limits.hops)
        paths = self._worth_showing(paths if outcome == "found" else by_flow(paths, self._words), outcome)
        page = Page(self._graph, walk.rows)
        page.fill(paths, limits.budget, limits.facts)
        cuts = list(self._cuts(walk, paths, page, limits))
        return Context(
            question=self._question,
            outcome=outcome,
            text="\n".join(page.lines),
            tokens=page.tokens,
            entities=list(page.entities.values()),
            facts=list(page.facts.values()),
            sources=list(dict.fromkeys(source for fact in page.facts.values() for source in fact["sources"])),
            truncated=bool(cuts),
            notes=[*self._notes, *cuts],
            at=self._at,
            run=self._graph.runs.last(),
        )

    def _nearest(self, meaning: Meaning, is_named: bool) -> dict[int, float]:
        """Beside a name, only the unexplained words are embedded. The name would only bring its lookalikes."""
        rest = " ".join(self._words[place].text for place in self._loose)
        similarity, notes = meaning(rest if is_named else self._question, is_named)
        self._notes += notes
        least = max([_NEAR, *(score - _BEHIND_THE_BEST for score in similarity.values())])
        return {entity: score for entity, score in similarity.items() if score >= least}

    def _by_meaning(self, near: dict[int, float], is_named: bool) -> list[Seed]:
        """A question about someone unknown is not about whoever is nearest."""
        strangers = {stem for p, own in self._loose.items() if p and self._words[p].text[0].isupper() for stem in own}
        rows = self._graph.entities.get(near.keys() - {seed.entity.id for seed in self._seeds})
        texts = texts_of(self._graph, rows if strangers else ())

        def is_meant(entity: int) -> bool:
            if strangers:
                return strangers <= set(stems(texts[entity])) or near[entity] >= _SURE
            return not is_named or near[entity] >= _CLOSE

        return [Seed(rows[n], "meaning", score=near[n]) for n in near if n in rows and is_meant(n)][:_MOST_BY_MEANING]

    def _judged(self, paths: Sequence[Path], hops: int) -> Outcome:
        if not self._seeds:
            self._notes.insert(0, "The graph has no answer: it has no entity that the question names or describes.")
            return "none"
        own = [path for path in paths if path.seed.how == "name"] or [p for p in paths if p.seed.places] or paths
        met = {place for path in own for place in path.used}
        terms = [(name, said) for name, all_said in self._cues.whole() if (said := all_said & self._weighty)]
        asked = {place for _, said in terms for place in said}
        notes = []
        # An untyped link may say in its own words what no relation does.
        has_links = any(fact.predicate == RELATED_TO for path in own for fact in path.facts)
        if lacking := [name for name, said in terms if met.isdisjoint(said)]:
            reach = f"within {plural(hops, 'hop')} of {own[0].seed.entity.name}"
            verdict = "Only untyped links may have the answer" if has_links else "The graph has no answer"
            notes.append(f"{verdict}: no {_listed(lacking, 'or')} lies {reach} at this moment.")
        elif not any(asked <= path.used and not path.detours for path in own):
            wanted = _listed([name for name, _ in terms], "and")
            notes.append(f"The graph has no direct answer: it reaches {wanted} only in parts, or by a detour.")
        elif not any(asked | self._names <= path.used for path in own):
            notes.append("No one chain of facts links all that the question names.")
        for how in ("similar name", "meaning"):
            if guessed := [seed.entity.name for seed in self._seeds if seed.how == how]:
                notes.append(f"Found only by {how}: {_listed(guessed, 'and')}.")
        if self._names and (unmet := [self._words[place] for place in sorted(self._loose.keys() - met)]):
            words = _listed([f"'{text}'" for text in quoted(self._question, unmet)], "or")
            notes.append(f"No fact and no name in the ontology matches {words}, so the answer may not be here.")
            if year := next((word.text for word in unmet if _YEAR.fullmatch(word.text)), None):
                notes.append(f"A year in a question sets no moment. For the facts of that time, set `at` to {year}.")
        self._notes[:0] = notes
        return "none" if lacking and not has_links else "partial" if notes else "found"

    def _worth_showing(self, paths: Sequence[Path], outcome: Outcome) -> list[Path]:
        """Paths that end in something asked for, the values there, and what lies near the question's own entities."""
        reach = 1 if outcome == "found" or not self._loose else 2
        ends = {path.entities for path in paths if path.asked}

        def is_worth_it(path: Path) -> bool:
            if path.detours and outcome == "found":
                links_the_names = path.asked and self._names <= path.used and not self._names <= path.seed.places
                return links_the_names or len(path.facts) == 1
            is_value = bool(path.facts) and not path.facts[-1].object
            return path.asked or len(path.facts) <= reach or (is_value and path.entities in ends)

        return list(filter(is_worth_it, paths))

    def _cuts(self, walk: Walk, paths: Sequence[Path], page: Page, limits: Limits) -> Iterator[str]:
        left = len({fact.id for path in paths for fact in path.facts} - page.facts.keys())
        unseen = len({seed.entity.id for seed in self._seeds} - page.entities.keys())
        if left or unseen:
            cause = (
                f"limit of {plural(limits.facts, 'row')}"
                if page.out_of_rows
                else f"budget of {plural(limits.budget, 'token')}"
            )
            yield f"The {cause} left out {plural(left, 'fact') if left else plural(unseen, 'name')}."
        if len(self._words) == MOST_WORDS:
            yield f"Only the question's first {MOST_WORDS} words were read."
        if walk.late:
            yield "The time limit ended the search early."
        passed = {entity for path in paths if path.asked for entity in path.entities[:-1]}
        hubs = [(e, name or "") for e, name in walk.crowded if e in page.entities or (name and e in passed)]
        for entity, name in sorted(dict(sorted(hubs)).items())[:_MOST_HUBS_TOLD]:
            yield f"{walk.rows[entity].name} has more {f'{name} ' if name else ''}facts than a search reads."
        if any(sum(seed.places == other.places for other in self._seeds) > MOST_NAMESAKES for seed in self._seeds):
            yield "More entities may have that name. Give an id, or name something that is linked to it."


def _listed(texts: Sequence[str], last: str) -> str:
    *first, final = dict.fromkeys(texts)
    return f"{', '.join(first)} {last} {final}" if first else final
