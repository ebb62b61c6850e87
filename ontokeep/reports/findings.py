"""All that a report of `health` or `audit` shows, whatever its format."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ontokeep.graph import Graph
from ontokeep.model import phrasing
from ontokeep.model.files import write_whole
from ontokeep.model.json import Json
from ontokeep.model.ontology import Ontology
from ontokeep.model.runs import CheckResult, HealthReport
from ontokeep.model.taxonomy import Types

_MOST_RUNS, _WIDEST_LINE = 60, 200


class Waiting(NamedTuple):
    """The records that wait for one cause."""

    reason: str
    name: str
    records: int


class Moment(NamedTuple):
    """The store after one run."""

    run: int
    kind: str
    day: str
    health: str
    figures: dict[str, int]


@dataclass(frozen=True)
class Findings:
    """A verdict, and the graph that it is about."""

    title: str
    about: str
    health: HealthReport
    ontology: Ontology
    figures: dict[str, int] = field(default_factory=dict)
    type_counts: dict[Types, int] = field(default_factory=dict)
    waiting: list[Waiting] = field(default_factory=list)
    grown: list[str] = field(default_factory=list)
    """In an audit, what the data would add to the ontology."""
    trend: list[Moment] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def to_json(self) -> Json:
        """It holds no time and no id of an audit's store, and serves as a baseline."""
        return {
            **self.health.to_json(),
            "figures": self.figures,
            "waiting": [group._asdict() for group in self.waiting],
            "grown": self.grown,
            "warnings": self.warnings,
            "ontology": self.ontology.model_copy(update={"version": 0}).to_json(),
        }


def raised(report: HealthReport) -> list[CheckResult]:
    """The checks that fail, then those that warn."""
    return [check for status in ("fail", "warn") for check in report.checks if check.status == status]


def verdict(report: HealthReport) -> str:
    passed = sum(check.status == "pass" for check in report.checks)
    worse = [check.worse for check in report.checks if check.worse is not None]
    since = f" New or worse since the baseline: {sum(worse):,}." if worse else ""
    return f"Health: {report.status}. {passed} of {len(report.checks)} checks pass.{since}"


def tally(check: CheckResult) -> str:
    return f"{check.count:,} found" + (f", {check.worse:,} new or worse" if check.worse else "")


def listed(check: CheckResult, most: int | None = None) -> tuple[list[tuple[str, bool]], int]:
    """The first offenders, each with whether it got worse, and how many others there are."""
    lines = [(line, at < (check.worse or 0)) for at, line in enumerate(check.offenders[:most])]
    return lines, max(0, check.count - len(lines))


def one_line(text: str) -> str:
    return phrasing.one_line(text, _WIDEST_LINE)


def of_store(graph: Graph, health: HealthReport, *, title: str, about: str) -> Findings:
    totals, taxonomy = graph.totals, graph.taxonomy
    holds = (held.hold for held in graph.quarantine.whole_records())
    causes = Counter((hold.reason, hold.cause) for hold in holds)
    figures = {
        "records": totals.records,
        "entities": totals.entities,
        "facts": graph.facts.count_links(),
        "waiting": causes.total(),
        "types": len(taxonomy.types),
        "relations": len(taxonomy.ontology.relations),
    }
    waiting = sorted((Waiting(*cause, count) for cause, count in causes.items()), key=lambda w: (-w.records, w))
    return Findings(title, about, health, taxonomy.ontology, figures, graph.entities.count_by_types(), waiting)


def trend(graph: Graph) -> list[Moment]:
    """The last published runs. Each kept its totals, so nothing is counted."""
    moments = []
    for run in graph.runs.every()[-_MOST_RUNS:]:
        totals = graph.as_of(run.run).totals
        figures = {
            "Entities": totals.entities,
            "Facts and values": totals.facts,
            "Holds in quarantine": totals.holds,
            "Open review items": run.open_items,
        }
        moments.append(Moment(run.run, run.kind, run.at[:10], run.health.status, figures))
    return moments


def save(file: Path, text: str) -> None:
    """The bytes are the same on every system, so that a committed file does not change with its author's."""
    file.parent.mkdir(parents=True, exist_ok=True)
    write_whole(file, text.encode(errors="backslashreplace"))
