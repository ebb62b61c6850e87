"""Keeps people's decisions pointed at live records, as the ones that they were made about go."""

from collections.abc import Mapping, Sequence

import msgspec

from ontokeep.flows.work import Work
from ontokeep.governance.identity import Member
from ontokeep.model.decisions import Anchor, Decision
from ontokeep.model.records import Node, mark
from ontokeep.ontology_store.rows import DecisionRow

_MOST_ANCHORS_A_SIDE = 128


def carry_anchors(work: Work, successors: Mapping[int, int], survivors: Mapping[int, Sequence[Member]]) -> None:
    """Both are by withdrawn record: the one that took its place, and the mentions that its entity still has.

    The old anchors stay too, since their records may come back.
    """
    if not (successors or survivors) or not any(decision.anchors for decision in work.standing.values()):
        return
    gone = {mark(work.withdrawn[record]): record for record in (*survivors, *successors)}

    def heir(decision: Decision, anchor: Anchor) -> list[int]:
        record = gone.get(anchor.mark, 0)
        if record in successors:
            return [successors[record]]
        body, members = work.withdrawn.get(record), survivors.get(record, ())
        namesakes = [member for member in members if isinstance(body, Node) and member.node.name == body.name]
        # A merge is about its two spellings; any other ruling is about the whole entity.
        return [member.record for member in (namesakes if decision.kind == "merge" else namesakes or members)[:1]]

    rows = []
    for row in work.store.standing_decisions():
        old = row.decision.anchors
        carried = [new for anchor in old for new in work.anchors(heir(row.decision, anchor), anchor.side)]
        marks = {anchor.mark for anchor in old}
        if added := [anchor for anchor in dict.fromkeys(carried) if anchor.mark not in marks]:
            most = max(_MOST_ANCHORS_A_SIDE, 2 * len(added))
            kept = tuple(a for side in (1, -1) for a in [a for a in (*old, *added) if a.side == side][-most:])
            rows.append(msgspec.structs.replace(row, decision=msgspec.structs.replace(row.decision, anchors=kept)))
    work.store.replace(DecisionRow, rows)
    work.standing.update((row.id, row.decision) for row in rows)
