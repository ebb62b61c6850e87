"""The queue as a table for a spreadsheet, and the answers that come back in it."""

import csv
import io
import re
from collections.abc import Iterable
from pathlib import Path

from ontokeep.model import ids
from ontokeep.model.errors import InputError
from ontokeep.model.files import write_whole
from ontokeep.model.json import Json
from ontokeep.model.validation import validated
from ontokeep.readers import forms
from ontokeep.review import wording
from ontokeep.review.answers import Answer, Row

_COLUMNS = ("id", "question", "decision", "target", "reason", "group", "edges", "evidence", "advice")
_REQUIRED = _COLUMNS[:3]
_SYNONYMS = {"yes": "accept", "y": "accept", "a": "accept", "no": "reject", "n": "reject", "r": "reject"}
# Where lists are split by semicolons, a spreadsheet starts a new cell after each one, quoted or not.
_FORMULA = re.compile(r'(^|;)(?=[\s"]*[=+\-@])')


def write_sheet(path: Path, groups: Iterable[Json]) -> int:
    """Returns the number of rows. It never overwrites a file, which may hold someone's answers."""
    rows = [
        (
            item["id"],
            f"{item['kind']} {item['name']}",
            *("", "", ""),
            group["title"],
            str(item.get("edges", 0)),
            wording.grounds(item, examples=5),
            wording.advice(item),
        )
        for group in groups
        for item in group["items"]
    ]
    if path.exists():
        raise InputError("the file exists, and may hold answers", file=path, remedy="Name a new one.")
    text = io.StringIO()
    csv.writer(text).writerows(map(_as_text, row) for row in (_COLUMNS, *rows))
    write_whole(path, text.getvalue().encode("utf-8-sig"))  # Excel needs the BOM
    return len(rows)


def _as_text(cell: str) -> str:
    return _FORMULA.sub(r"\1'", "".join(c if c.isprintable() else " " for c in cell))


def read_sheet(path: Path) -> list[Row]:
    """The rows that have a decision."""
    file, rows = forms.form_file(path), []
    for place, row in forms.table_rows(file, _REQUIRED, "sheet of review items"):
        try:
            if answer := _answer(row):
                rows.append(Row(place.line or 0, row["question"], answer))
        except InputError as error:
            raise file.error(error.cause, place.line, error.remedy) from None
    if not rows:
        raise file.error("no row has a decision", remedy="Write accept or reject in the column decision.")
    return rows


def _answer(row: dict[str, str]) -> Answer | None:
    word, target = row["decision"].casefold(), row.get("target") or None
    word = _SYNONYMS.get(word, word)
    if word == "skip" or not (word or target):
        return None
    if word not in ("accept", "reject", "follow", "alias", "inverse"):
        remedy = "Write accept, reject, alias, inverse, follow or skip in the column decision."
        raise InputError(f"'{row['decision']}' is no decision" if word else "a target needs a decision", remedy=remedy)
    names_another = word in ("alias", "inverse")
    if names_another and not target:
        raise InputError("an alias needs a target", remedy="Write the known name in the column target.")
    number = ids.required_number(ids.ITEM, row["id"].casefold())
    return validated(
        Answer,
        {
            "items": [f"{ids.ITEM}{number}"],
            "verdict": "accept" if names_another else word,
            "alias" if names_another else "parent": target,
            "inverse": word == "inverse",
            "reason": row.get("reason", ""),
        },
    )
