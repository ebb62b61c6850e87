"""The review queue: reading it, and answering it."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from ontokeep.api.base import Base, PathLike, check_page
from ontokeep.engine.acts import answering, reviewing, undoing
from ontokeep.graph import reading
from ontokeep.model.errors import InputError
from ontokeep.model.json import Json
from ontokeep.model.runs import Run
from ontokeep.model.validation import validated
from ontokeep.review.answers import Answer, check_options
from ontokeep.review.groups import open_groups
from ontokeep.review.items import open_items


class Reviewing(Base):
    def review_items(self, *, limit: int | None = None) -> list[Json]:
        """The open items, most useful first."""
        check_page(limit=limit)
        with reading(self._store) as graph:
            return open_items(graph, limit)

    def review_groups(
        self, *, limit: int | None = None, offset: int = 0, members: int | None = None, of: str | None = None
    ) -> Json:
        """Similar items as `groups`, ranked by their most useful item, with the offset of the `next` page.

        Each lists its first `members`. `of` asks for the group of one item.
        """
        check_page(limit=limit, offset=offset, members=members)
        with reading(self._store) as graph:
            return open_groups(graph, limit, offset, members, of)

    def accept(
        self, *items: str, parent: str | None = None, alias: str | None = None, inverse: bool = False, reason: str = ""
    ) -> Run:
        """Promote or merge. A type can be given its `parent`; any name can be made an `alias` of a known one."""
        check_options("accept", parent, alias, inverse)
        return self._in_person(
            "review", lambda editor: reviewing.accept(editor, items, reason, parent, alias, inverse), reason
        )

    def reject(self, *items: str, reason: str = "") -> Run:
        """Say no, and have that remembered."""
        return self._in_person("review", lambda editor: reviewing.reject(editor, items, reason), reason)

    def decide(self, answers: Iterable[Mapping[str, Any]], *, dry_run: bool = False) -> Run:
        """Give several answers in one run. If anyone has settled one of the items, `RefusedError` says who and how.

        An answer has `items` and a `verdict` (`accept`, `reject` or `follow`), and may have a `reason`. One that
        accepts may have a `parent`, an `alias` and `inverse`.
        """
        given = [validated(Answer, dict(answer), "an answer") for answer in answers]
        if not given:
            raise InputError("give at least one answer")
        reasons = {answer.reason for answer in given}
        reason = reasons.pop() if len(reasons) == 1 else ""
        return self._in_person("review", lambda editor: answering.answer(editor, given, {}), reason, dry_run)

    def undo_review(self, run: int, *, reason: str = "") -> Run:
        """Take back all that a person decided in a review, merge or split run."""
        return self._in_person("undo", lambda editor: undoing.undo_run(editor, run, reason), reason)

    def export_review(self, path: PathLike) -> int:
        """Write the queue to a new CSV file, and return how many items it has."""
        from ontokeep.review.sheet import write_sheet

        return write_sheet(Path(path), self.review_groups()["groups"])

    def import_review(self, path: PathLike, *, dry_run: bool = False) -> Run:
        """Apply the decisions in such a file, in one run."""
        from ontokeep.review.sheet import read_sheet

        file = Path(path)
        rows = read_sheet(file)
        return self._in_person(
            "review", lambda editor: answering.answer_sheet(editor, file, rows), f"from {file.name}", dry_run
        )
