"""Recognises a record that says, in other words, what a record of the last snapshot said."""

from collections.abc import Hashable

from ontokeep.model import names
from ontokeep.model.records import Edge, Node, Record


def gist(record: Record) -> Hashable:
    """What a record is about, without its prose, its properties, or the ids and file name that a rewrite changes."""
    source = "" if record.anonymous else record.source
    if isinstance(record, Node):
        return "node", source, record.name if record.anonymous else record.id, tuple(map(names.noun_key, record.types))
    if isinstance(record, Edge):
        ends = record.named_ends()
        ordered = tuple(sorted(ends)) if record.undirected else ends
        return "edge", source, ordered, names.letters(record.type), record.valid_from, record.valid_to
    return "malformed", record.text
