"""Admits nodes by their types, promotes the types that recur, and replays what waited for them."""

from ontokeep.flows.steps.growth import follow, grow
from ontokeep.flows.work import Work


def admit_types(work: Work) -> None:
    follow(work)
    hold_nodes(work)
    while grow(work, ["type"]):
        hold_nodes(work)


def hold_nodes(work: Work) -> None:
    judge, holds = work.judged_by.node, work.holds
    for record, node in work.nodes.items():
        if found := judge(node.types).holds:
            holds[record] = found
        elif record in holds:
            del holds[record]
