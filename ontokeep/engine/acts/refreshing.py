"""Replaces the rows of a table that a batch gives again with other values."""

from collections import defaultdict
from collections.abc import Hashable, Mapping

from ontokeep.engine.acts.withdrawing import withdraw
from ontokeep.engine.values import Withdrawn
from ontokeep.governance.admission import Admission
from ontokeep.model.records import Batch, Node
from ontokeep.model.stored import StoredRecord
from ontokeep.ontology_store import Writer
from ontokeep.partitions.records import Packed
from ontokeep.resolution.properties import PropertyReader


def refresh_rows(store: Writer, batch: Batch, nodes: Packed[Node], repeated: Mapping[int, StoredRecord]) -> Withdrawn:
    """`nodes` are the batch's new ones. A row that is dated otherwise is history, and replaces nothing."""
    if store.first_record == 1:
        return Withdrawn()
    tables = {file for file, form in batch.files if form == "table"}
    rows = {r: node for r, node in nodes.items() if node.master or (node.source in tables and node.properties)}
    unchanged = [one.body for one in repeated.values() if isinstance(one.body, Node) and one.body.master]
    if not (rows or unchanged):
        return Withdrawn()
    judge, reader = Admission(store.taxonomy).node, PropertyReader(store.taxonomy)

    def identities(node: Node, master: bool, *, by_key: bool = True) -> list[Hashable]:
        """Its keys, or else its id. Outside a master, ids may be given anew, and a name alone is no id."""
        keys = reader.read(node.properties or {}, judge(node.types).types or ())[0] if by_key else ()
        own: list[Hashable] = [node.id] if master else [(node.id, node.name)] * (node.id != node.name)
        return [(node.source, node.valid_from, one) for one in keys or own]

    given = [*rows.values(), *unchanged]
    masters = {node.source for node in given if node.master}
    stored = [
        (one.id, one.body, identities(one.body, one.body.source in masters))
        for one in store.records.from_sources({n.source for n in given}, nodes_only=True, before=store.first_record)
        if isinstance(one.body, Node) and one.id not in repeated
    ]
    known = {identity for _, _, own in stored for identity in own}
    new: dict[Hashable, list[int]] = defaultdict(list)
    for record, node in rows.items():
        own = identities(node, node.master)
        # A row whose key is new may have been stored with none.
        for identity in {*own, *(identities(node, node.master, by_key=False) if known.isdisjoint(own) else ())}:
            new[identity].append(record)
    confirmed = {identity for node in unchanged for identity in identities(node, True)}
    old, successors = {}, dict[int, int]()
    for number, was, own in stored:
        if fresh := [record for one in own for record in new.get(one, ()) if rows[record].master or not was.master]:
            old[number] = was
            namesakes = (record for record in fresh if rows[record].name == was.name and record not in successors)
            successor = next(namesakes, fresh[0])
            if was.master or successor not in successors:
                successors[successor] = number
        elif not was.master and not confirmed.isdisjoint(own):
            old[number] = was
    return withdraw(store, old) | Withdrawn({}, successors)
