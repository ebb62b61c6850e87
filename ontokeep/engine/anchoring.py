"""Keeps people's decisions pointed at live records, as the ones that they were made about go."""

from collections.abc import Mapping, Sequence

import msgspec

from ontokeep.governance.identity import Member
from ontokeep.graph import Graph
from ontokeep.model.decisions import Anchor, Decision
from ontokeep.model.decisions.entities import Listing, Same
from ontokeep.model.decisions.ontology import Retyping
from ontokeep.model.records import Node, Record, mark, row_mark
from ontokeep.model.stored import StoredDecision
from ontokeep.ontology_store import Writer

_MOST_ANCHORS_A_SIDE = 128


def carry_anchors(
    store: Writer,
    withdrawn: Mapping[int, Record],
    successors: Mapping[int, int],
    survivors: Mapping[int, Sequence[Member]],
) -> None:
    """Add anchors to the records that stand in for withdrawn ones. The old anchors stay, since those may come back.

    For a withdrawn record, `successors` has the one that took its place, and `survivors` its entity's other mentions.
    """
    decisions = store.decisions.anchored() if successors or survivors else {}
    bodies = {record: withdrawn[record] for record in (*survivors, *successors)} if decisions else {}
    gone = {(mark(body), row): record for record, body in bodies.items() for row in (0, row_mark(body))}

    def stand_ins(decision: Decision, anchor: Anchor) -> list[int]:
        record = gone.get((anchor.mark, anchor.row), 0)
        if record in successors:
            return [successors[record]]
        body, members = withdrawn.get(record), survivors.get(record, ())
        namesakes = [member for member in members if isinstance(body, Node) and member.node.name == body.name]
        # A merge is about its two spellings; any other decision is about the whole entity.
        chosen = namesakes if isinstance(decision, Same | Listing) else namesakes or members
        return [member.record for member in chosen[:1]]

    graph, revised = Graph(store), []
    for number, decision in decisions.items():
        old, marks = decision.anchors, {(anchor.mark, anchor.row) for anchor in decision.anchors}
        carried = [new for anchor in old for new in graph.anchors(stand_ins(decision, anchor), anchor.side)]
        if added := [
            anchor
            for anchor in dict.fromkeys(carried)
            if marks.isdisjoint([(anchor.mark, anchor.row), (anchor.mark, 0)])
        ]:
            most = max(_MOST_ANCHORS_A_SIDE, 2 * len(added))
            if isinstance(decision, Retyping):  # it holds only for the records that it points at
                most += len(old)
            kept = tuple(a for side in (1, -1) for a in [a for a in (*old, *added) if a.side == side][-most:])
            revised.append(StoredDecision(number, msgspec.structs.replace(decision, anchors=kept)))
    store.replace(store.decisions, revised)
