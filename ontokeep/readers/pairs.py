"""A table of pairs of names, each labelled as one thing or two."""

from pathlib import Path
from typing import NamedTuple

from ontokeep.readers import forms

_REQUIRED = ("left", "right", "same")
_LABELS = dict.fromkeys(("yes", "y", "true", "1", "same"), True) | dict.fromkeys(
    ("no", "n", "false", "0", "different"), False
)


class Side(NamedTuple):
    name: str
    type: str
    context: str


class LabelledPair(NamedTuple):
    left: Side
    right: Side
    same: bool


def read_pairs(path: Path) -> list[LabelledPair]:
    """The columns are left, right and same; `type`, `left_type`, `left_context` and the like are optional."""
    file, pairs = forms.form_file(path), []
    for place, row in forms.table_rows(file, _REQUIRED, "table of labelled pairs"):
        if not (row["left"] and row["right"]):
            raise file.error("a pair needs two names", place.line)
        if row["same"].casefold() not in _LABELS:
            raise file.error(f"'{row['same']}' is no label", place.line, "Write yes or no in the column same.")
        left, right = (
            Side(row[side], row.get(f"{side}_type") or row.get("type", ""), row.get(f"{side}_context", ""))
            for side in ("left", "right")
        )
        pairs.append(LabelledPair(left, right, _LABELS[row["same"].casefold()]))
    if not pairs:
        raise file.error("the table has no pairs")
    return pairs
