"""Checks that the graph still finds the sources that answer the user's own questions."""

from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

from ontokeep.graph import Graph
from ontokeep.graph.retrieval import networks
from ontokeep.health.check import Offender, Subject, check
from ontokeep.readers.questions import Retrieval, read_retrievals


@check(
    "retrieval-worse",
    "regression",
    problem="The graph finds fewer of the sources that answer your questions.",
    remedy="`ontokeep evaluate --retrieval FILE` names the questions. Look for wrong merges, and for edges that wait. "
    'If the run is right, replay it with `ontokeep override RUN --reason "..."`.',
)
def retrieval_worse(subject: Subject) -> list[Offender] | None:
    """A run answers for what it changed: for a fall, and for a wider gap to the raw records."""
    if not subject.settings.retrieval or subject.store is None:
        return None
    questions, most = read_retrievals(Path(subject.settings.retrieval)), subject.settings.most_recall_lost
    raw, now = _recalls(subject.store, questions)
    raw_before, before = _recalls(subject.run.before, questions) if subject.run else (0.0, 0.0)
    found = []
    if before - now > most:
        found.append(Offender(f"the run lowers recall from {before:.3f} to {now:.3f}", ("fall",), before - now))
    if raw - now - max(0, raw_before - before) > most:
        found.append(Offender(f"recall is {now:.3f}, where the raw records give {raw:.3f}", ("gap",), raw - now))
    return found if raw or now or before else None


def _recalls(graph: Graph, questions: Sequence[Retrieval]) -> tuple[float, float]:
    raw, governed = (fmean(side.recall(one.question, one.sources) for one in questions) for side in networks(graph))
    return raw, governed
