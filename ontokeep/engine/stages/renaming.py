"""A row that keeps its key, or a master's row that keeps its id, is the same thing under any name."""

from collections.abc import Mapping, Sequence

from ontokeep.engine import membership
from ontokeep.governance.identity import Member, components
from ontokeep.graph.opening import keys_to_file
from ontokeep.model.decisions.entities import Link
from ontokeep.model.records import Node
from ontokeep.model.settings import Settings
from ontokeep.model.stored import Membership
from ontokeep.model.taxonomy import Types
from ontokeep.ontology_store import Writer
from ontokeep.resolution.key_values import is_only_words
from ontokeep.resolution.properties import PropertyReader, keys_conflict

_REASON = "it was linked to this row before the row changed"


def is_the_same_row(old: Node, new: Node, types: Types, reader: PropertyReader) -> bool:
    before, now = (reader.read(node.properties or {}, types)[0] for node in (old, new))
    if any(key in now and not is_only_words(key[1]) for key in before):
        return True
    return old.master and new.master and old.id == new.id and not keys_conflict(before, now)


def hold_together(
    store: Writer, settings: Settings, rows: Sequence[Membership], members: Mapping[int, Sequence[Member]]
) -> None:
    """File the changed rows under their new names, and link to each the mentions that its old name held."""
    store.file_under(keys_to_file(store, rows, settings.resolution), all_new=False)
    links = membership.links_of(store, {row.entity for row in rows})
    store.decide(
        Link(reason=_REASON, records=(part[0].record, row.record), score=1.0, signals=())
        for row in rows
        for part in components(members[row.entity], links[row.entity].values())
        if all(member.record != row.record for member in part)
    )
