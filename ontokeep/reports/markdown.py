"""Reports as Markdown, for a pull request or a flow run's artifact."""

import re
from collections.abc import Iterable, Iterator, Mapping

import msgspec

from ontokeep.model.runs import HealthReport, Run
from ontokeep.reports.findings import Findings, listed, one_line, raised, tally, verdict

_MOST_LINES = 10


def run_markdown(run: Run) -> str:
    outcome = {"published": "published", "blocked": "was blocked, and published nothing", "dry-run": "was a dry run"}
    counts = {
        **msgspec.structs.asdict(run.records),
        **msgspec.structs.asdict(run.changes),
        "open_items": run.open_items,
        "model_calls": run.llm_calls,
        "model_tokens": run.llm.input_tokens + run.llm.output_tokens if run.llm else 0,
    }
    holdups = [
        f"{holdup.reason} {holdup.name}: {holdup.edges:,}" + " untyped" * holdup.untyped for holdup in run.holdups
    ]
    return _joined(
        [f"## Run {run.run} ({run.kind}) {outcome[run.status]}"],
        [f"**{verdict(run.health)}** Ontology version {run.ontology_version}."],
        _figures({name.replace("_", " "): count for name, count in counts.items() if count}),
        *_checks(run.health),
        _section("Decisions", [*map(str, run.decisions)]),
        _section("Edges held back", holdups),
        _section("Warnings", run.warnings),
    )


def findings_markdown(findings: Findings) -> str:
    return _joined(
        [f"## {findings.title} of {_code(findings.about)}"],
        [f"**{verdict(findings.health)}**"],
        _figures(findings.figures),
        *_checks(findings.health),
        _section("What waits", [f"{w.reason} {w.name}: {w.records:,}" for w in findings.waiting]),
        _section("What the ontology would gain", findings.grown),
        _section("Warnings", findings.warnings),
    )


def _checks(report: HealthReport) -> Iterator[Iterable[str]]:
    for check in raised(report):
        lines, others = listed(check, _MOST_LINES)
        yield [f"### {check.status.title()}: `{check.code}` ({tally(check)})"]
        yield [f"{check.problem} {check.remedy}".strip()]
        yield [*(f"- {'**new** ' * worse}{_code(line)}" for line, worse in lines), *_more(others)]
    yield _section("Waived", [f"{check.code}: {note}" for check in report.checks for note in check.waived])


def _figures(figures: Mapping[str, int]) -> list[str]:
    rows = [f"| {name} | {count:,} |" for name, count in figures.items()]
    return ["| | count |", "| --- | ---: |", *rows] if rows else []


def _section(title: str, lines: list[str]) -> list[str]:
    shown = [f"- {_code(line)}" for line in lines[:_MOST_LINES]]
    return [f"### {title}", "", *shown, *_more(len(lines) - len(shown))] if lines else []


def _more(count: int) -> list[str]:
    return [f"- and {count:,} more"] if count else []


def _code(text: str) -> str:
    """Only in a code span does users' text make no link, image, tag or mention."""
    text = one_line(text)
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"


def _joined(*blocks: Iterable[str]) -> str:
    return "\n\n".join(filter(None, map("\n".join, blocks))) + "\n"
