"""What the runs have done, a page at a time, and whether it still stands."""

from collections import defaultdict
from collections.abc import Sequence

from msgspec.structs import replace

from ontokeep.graph import Graph
from ontokeep.graph.decisions import described, with_subjects
from ontokeep.model import ids
from ontokeep.model.json import Json
from ontokeep.model.runs import Run

_LISTED = 100


def in_order(published: Sequence[Run], blocked: Sequence[Run]) -> list[Run]:
    return sorted((*published, *blocked), key=lambda run: run.run)


def page(graph: Graph, blocked: Sequence[Run], offset: int, limit: int) -> Json:
    """The newest first. Published and blocked runs share one series of numbers, so only the page's are read."""
    last, end = max([graph.runs.last(), *(run.run for run in blocked)]), offset + limit
    numbers = range(last, 0, -1)[offset:end]
    runs = in_order([*filter(None, map(graph.runs.get, numbers))], [run for run in blocked if run.run in numbers])
    return {"runs": reports(graph, runs[::-1]), "next": end if end < last else None}


def reports(graph: Graph, runs: Sequence[Run]) -> list[Json]:
    """Each with its first decisions, and `undone_in`: the run after which none of a person's decisions stands."""

    def undone_in(run: Run) -> int | None:
        numbers = [ids.required_number(ids.DECISION, one.id) for one in run.decisions[:_LISTED]]
        last = {version.value.id: version for version in graph.decisions.by_id.history(numbers)}
        ends = [version.ended for version in last.values() if version.value.decision.by == "person"]
        return max(filter(None, ends)) if ends and all(ends) else None

    published = [replace(run, decisions=run.decisions[:_LISTED]) for run in runs if run.status == "published"]
    shown = {run.run: run.to_json() | {"undone_in": undone_in(run)} for run in with_subjects(graph, published)}
    return [shown.get(run.run) or run.to_json() for run in runs]


def decisions_of(graph: Graph, run: int, kind: str, offset: int, limit: int) -> Json:
    """How many the run made of each kind, the resolver's merges too, and a page of one kind."""
    by_tag = graph.decisions.made_in(run)
    examples = {one.id: one.decision.kind for one in described(graph, [own[0] for own in by_tag.values()])}
    kinds: dict[str, list[int]] = defaultdict(list)
    for own in by_tag.values():
        kinds[examples[own[0]]] += own
    kind = kind if kind in kinds else min(kinds, key=lambda name: len(kinds[name]), default="")
    page = described(graph, sorted(kinds.get(kind, ()))[offset : offset + limit])
    counts = {name: len(own) for name, own in kinds.items()}
    return {"kinds": counts, "kind": kind, "decisions": [one.to_json() for one in page]}
