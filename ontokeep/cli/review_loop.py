"""`ontokeep review`: one item at a time, one key for each."""

import shutil
import sys
import textwrap
from collections.abc import Iterator
from itertools import zip_longest

import click

from ontokeep.api import Ontokeep
from ontokeep.cli import text
from ontokeep.cli.common import say
from ontokeep.model.errors import InputError, OntokeepError
from ontokeep.model.json import Json
from ontokeep.model.phrasing import plural
from ontokeep.model.runs import Run
from ontokeep.review import wording

_LISTED, _GROUPS_READ = 12, 10
_KEYS = (
    "a accept  r reject  s skip  p parent  l alias  i inverse  f follow advice  (capitals: all those listed)",
    "e effect of accepting  w give a reason  u undo  q quit",
)
_VERDICTS = {"a": "accept", "p": "accept", "l": "accept", "i": "accept", "r": "reject", "f": "follow"}
_ASKS = {"p": "Parent", "l": "Alias of", "i": "Inverse of"}


class Loop:
    """Each answer is a run of its own, so that quitting loses nothing."""

    def __init__(self, keep: Ontokeep) -> None:
        self._keep = keep.acting_as(None)
        self._skipped: set[str] = set()
        self._near: str | None = None
        """An item of the group in hand, which is finished before the next is begun."""
        self._runs: list[tuple[int, str]] = []
        self._reason = ""

    def run(self) -> None:
        if not (sys.stdin.isatty() and sys.stdout.isatty()):
            remedy = "Use `ontokeep review list`, `ontokeep review export` or `ontokeep serve`."
            raise InputError("the review loop needs a terminal", remedy=remedy)
        shown = None
        while True:
            group, items = self._next()
            if not items and not self._runs:
                break
            if (listed := [item["id"] for item in items]) != shown:
                say(self._screen(group, items) if items else ["", "Nothing more is open.  u undo  q quit"])
                shown = listed
            try:
                if (key := click.getchar()) == "q":
                    break
                self._press(key, items)
            except (KeyboardInterrupt, EOFError, click.Abort):
                break
            except OntokeepError as error:
                say([f"error: {error}"])
        left = self._keep.review_groups(limit=0)["open_items"]
        say([f"{plural(len(self._runs), 'answer')} recorded; {plural(left, 'item')} open."])

    def _next(self) -> tuple[Json, list[Json]]:
        for group in self._groups():
            if items := [item for item in group["items"] if item["id"] not in self._skipped][:_LISTED]:
                self._near = items[0]["id"]
                return group, items
        return {}, []

    def _groups(self) -> Iterator[Json]:
        members, offset = len(self._skipped) + _LISTED, 0
        if self._near:
            yield from self._keep.review_groups(members=members, of=self._near)["groups"]
        while offset is not None:
            page = self._keep.review_groups(limit=_GROUPS_READ, offset=offset, members=members)
            yield from page["groups"]
            offset = page["next"]

    def _press(self, key: str, items: list[Json]) -> None:
        chosen, key = items if key.isupper() else items[:1], key.lower()
        if key == "u":
            self._undo()
        elif key in ("s", " "):
            self._skipped.update(item["id"] for item in chosen)
        elif key == "w":
            self._reason = _ask("Reason for the next answer")
        elif key == "e" and chosen:
            answer = {"items": [item["id"] for item in chosen], "verdict": "accept"}
            say(_effect("Would", self._keep.decide([answer], dry_run=True)))
        elif key in _VERDICTS and chosen:
            advised = [item for item in chosen if item["advice"] and item["advice"]["verdict"] != "unsure"]
            self._answer(key, [item["id"] for item in (advised or chosen[:1] if key == "f" else chosen)])
        else:
            say(_KEYS)

    def _answer(self, key: str, items: list[str]) -> None:
        answer: Json = {"items": items, "verdict": _VERDICTS[key], "reason": self._reason, "inverse": key == "i"}
        if key in _ASKS:
            if not (name := _ask(f"{_ASKS[key]} (empty to go back)")):
                return
            answer["parent" if key == "p" else "alias"] = name
        run = self._keep.decide([answer])
        say(_effect(f"Run {run.run}", run))
        if run.status == "published":
            self._reason = ""
            self._runs += [(run.run, items[0])] * bool(run.decisions)

    def _undo(self) -> None:
        if not self._runs:
            raise InputError("there is nothing to undo")
        number, self._near = self._runs.pop()
        run = self._keep.undo_review(number)
        say(_effect(f"Run {run.run}", run))

    def _screen(self, group: Json, items: list[Json]) -> Iterator[str]:
        (item,) = self._keep.explain(items[0]["id"])
        width = min(shutil.get_terminal_size().columns, 120)
        edges = f", holding {plural(group['edges'], 'edge')}" if group["edges"] else ""
        yield ""
        yield f"── {group['title']}: {plural(group['size'], 'item')}{edges} ".ljust(width, "─")
        rows = ((">" * (one is items[0]), one["id"], one["kind"], one["name"]) for one in items)
        yield from text.table(rows)
        yield ""
        if "settled" in item:
            yield item["settled"]
            return
        yield from textwrap.wrap(wording.grounds(item, examples=5), width)
        half = max(width // 2 - 2, 10)
        columns = [_side(side, half) for side in item.get("sides", ())]
        yield from (f"  {one.ljust(half)}│ {other}" for one, other in zip_longest(*columns, fillvalue=""))
        yield from (f"  {_quoted(quote, width - 2)}" for quote in item.get("quotes", ())[:3] if quote["context"])
        yield from textwrap.wrap(wording.advice(item), width)
        yield from ("", *_KEYS)


def _side(side: Json, width: int) -> list[str]:
    head = f"{side['name']} ({', '.join([*side['types'], plural(side['mentions'], 'mention')])})"
    parts = [head, *(_quoted(quote, 3 * width - 20) for quote in side["quotes"][:2]), *side["facts"][:3]]
    return [line for part in parts for line in textwrap.wrap(part, width - 1, subsequent_indent="  ")]


def _quoted(quote: Json, width: int) -> str:
    return textwrap.shorten(f"{quote['name']}: {quote['context'] or quote['source']}", max(width, 10))


def _ask(prompt: str) -> str:
    return str(click.prompt(prompt, default="", show_default=False)).strip()


def _effect(lead: str, run: Run) -> Iterator[str]:
    if run.status == "blocked":
        yield from text.run_summary(run)
        return
    changes = run.changes
    counts = (
        (changes.records_replayed, "record", "records", "admitted"),
        (changes.facts_added, "fact", "facts", "added"),
        (changes.facts_lost, "fact", "facts", "closed or removed"),
        (changes.facts_untyped, "fact", "facts", "left without a relation"),
        (changes.entities_merged, "entity", "entities", "merged away"),
    )
    parts = [f"{plural(count, one, many)} {what}" for count, one, many, what in counts if count]
    made = [f"{decided.kind} {decided.subject}" for decided in run.decisions]
    more = [f"{len(made) - 3} more"] * (len(made) > 3)
    yield f"{lead}: {'; '.join([*made[:3], *more, *parts]) or 'no change'}"
    yield from (f"warning: {warning}" for warning in run.warnings)
