"""Tells when two records are two rows of one table, which its owner has already told apart."""

import re

from ontokeep.model.matching import Mention
from ontokeep.resolution import vocabulary as known
from ontokeep.resolution.properties import Values

_CODE = re.compile(r"(?=.*[a-z])(?=.*[0-9])[a-z0-9][a-z0-9_./-]{1,15}")
_CODE_COLUMNS = ("code", "number", "ref", "sku")
_MACHINE_MADE = re.compile(r"[0-9a-f-]{24,}|\d{4}-\d\d-\d\d[t ]\d\d:\d\d.*|\d{10,13}")
"""A hash, a UUID or a time of writing: two records of one thing differ in these too."""


def may_be_a_row(mention: Mention) -> bool:
    return mention.master or (not mention.chunks and (mention.anonymous or not mention.context))


def may_be_a_code(name: str, value: str) -> bool:
    return name.endswith(_CODE_COLUMNS) or bool(_CODE.fullmatch(value))


def values_differ(ones: Values, others: Values) -> bool:
    values = dict(others)
    return any(
        values.get(name, value) != value and name not in known.BOOKKEEPING and not _MACHINE_MADE.fullmatch(value)
        for name, value in ones
    )
