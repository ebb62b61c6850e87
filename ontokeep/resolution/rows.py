"""Tells when two records are two rows of one table, which its owner has already told apart."""

import re
from collections import defaultdict
from collections.abc import Iterable

from ontokeep.model.matching import Mention
from ontokeep.resolution import vocabulary as known
from ontokeep.resolution.properties import Values

_CODE = re.compile(r"(?=.*[a-z])(?=.*[0-9])[a-z0-9][a-z0-9_./-]{1,15}")
_CODE_COLUMNS = ("code", "number", "ref", "sku")
_MACHINE_MADE = re.compile(r"[0-9a-f-]{24,}|\d{4}-\d\d-\d\d[t ]\d\d:\d\d.*|\d{10,13}")
"""A hash, a UUID or a time of writing: two records of one thing differ in these too."""


def may_be_a_row(mention: Mention) -> bool:
    return mention.master or (not mention.chunks and (mention.anonymous or not mention.context))


def code_columns(records: Iterable[tuple[str, Values]]) -> set[tuple[str, str]]:
    """The pairs of a source and a property under which each of its records has a code of its own."""
    seen: dict[tuple[str, str], set[str]] = defaultdict(set)
    plain = set()
    for source, values in records:
        for name, value in values:
            if (source, name) not in plain:
                if value in seen[source, name] or not (name.endswith(_CODE_COLUMNS) or _CODE.fullmatch(value)):
                    plain.add((source, name))
                seen[source, name].add(value)
    return seen.keys() - plain


def values_differ(ones: Values, others: Values) -> bool:
    values = dict(others)
    return any(
        values.get(name, value) != value and name not in known.BOOKKEEPING and not _MACHINE_MADE.fullmatch(value)
        for name, value in ones
    )
