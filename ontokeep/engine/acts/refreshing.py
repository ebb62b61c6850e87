"""Replaces the rows of a table that a batch gives again with other values."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Mapping

from ontokeep.engine.acts.withdrawing import withdraw
from ontokeep.engine.values import Withdrawn
from ontokeep.governance.admission import Admission
from ontokeep.model.records import Batch, Node
from ontokeep.ontology_store import Writer
from ontokeep.resolution.properties import PropertyReader


def refresh_rows(store: Writer, batch: Batch, nodes: Mapping[int, Node], repeated: Collection[int]) -> Withdrawn:
    """`nodes` are the batch's new ones. A row that is dated otherwise is history, and replaces nothing."""
    if store.first_record == 1:
        return Withdrawn()
    tables = {file for file, form in batch.files if form == "table"}
    rows = {r: node for r, node in nodes.items() if node.master or (node.source in tables and node.properties)}
    if not rows:
        return Withdrawn()
    judge, reader = Admission(store.taxonomy).node, PropertyReader(store.taxonomy)

    def identities(node: Node, master: bool) -> list[Hashable]:
        """Its keys, or else its id. Outside a master, ids may be given anew, and a name alone is no id."""
        keys, _ = reader.read(node.properties or {}, judge(node.types).types or ())
        own: list[Hashable] = [node.id] if master else [(node.id, node.name)] * (node.id != node.name)
        return [(node.source, node.valid_from, one) for one in keys or own]

    new: dict[Hashable, list[int]] = defaultdict(list)
    for record, node in rows.items():
        for identity in identities(node, node.master):
            new[identity].append(record)
    masters = {node.source for node in rows.values() if node.master}
    stored = store.records.from_sources({n.source for n in rows.values()}, nodes_only=True, before=store.first_record)
    old, successors = {}, dict[int, int]()
    for one in stored:
        if not isinstance(was := one.body, Node) or one.id in repeated:
            continue
        if fresh := [record for own in identities(was, was.source in masters) for record in new.get(own, ())]:
            old[one.id] = was
            namesakes = (record for record in fresh if rows[record].name == was.name and record not in successors)
            successors[next(namesakes, fresh[0])] = one.id
    return withdraw(store, old) | Withdrawn({}, successors)
