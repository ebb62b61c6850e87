"""The formats of a report, by the suffix of its file."""

import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from xml.etree import ElementTree

from ontokeep.model.errors import InputError
from ontokeep.model.runs import CheckResult
from ontokeep.reports.findings import Findings, listed, one_line, raised, tally, verdict
from ontokeep.reports.markdown import findings_markdown
from ontokeep.reports.page import page

_MOST_LINES = 5
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def terminal(findings: Findings) -> Iterator[str]:
    if findings.figures:
        figures = ", ".join(f"{name} {count:,}" for name, count in findings.figures.items())
        yield f"{findings.title} of {findings.about}: {figures}."
    for check in raised(findings.health):
        yield from ("", f"{check.status}: {check.code} ({tally(check)}). {check.problem}")
        yield from (f"  {line}" for line in _details(check, _MOST_LINES))
    for title, lines in (
        ("Waived", [f"{check.code}: {note}" for check in findings.health.checks for note in check.waived]),
        ("What waits", [f"{w.records:,} for {w.reason} {w.name}".rstrip() for w in findings.waiting]),
        ("What the ontology would gain", findings.grown),
        ("Warnings", findings.warnings),
    ):
        if lines:
            yield from ("", f"{title}:", *(f"  {one_line(line)}" for line in lines[: 2 * _MOST_LINES]))
            yield from [f"  and {len(lines) - 2 * _MOST_LINES:,} more"] * (len(lines) > 2 * _MOST_LINES)
    yield from ("", verdict(findings.health))


def junit(findings: Findings) -> str:
    """One test case for each check. JUnit has no warnings, so such a case passes and holds them as its output."""
    checks, name = findings.health.checks, f"ontokeep.{findings.title.lower()}"
    counts = {"tests": str(len(checks)), "failures": str(sum(c.status == "fail" for c in checks)), "errors": "0"}
    root = ElementTree.Element("testsuites", counts)
    suite = ElementTree.SubElement(root, "testsuite", {"name": name, **counts})
    for check in checks:
        case = ElementTree.SubElement(suite, "testcase", classname=name, name=check.code)
        details = "\n".join(filter(None, (check.problem, *_details(check, None), *check.waived)))
        if check.status == "fail":
            ElementTree.SubElement(case, "failure", message=check.message, type=check.code).text = details
        elif details:
            ElementTree.SubElement(case, "system-out").text = details
    ElementTree.indent(root)
    text = ElementTree.tostring(root, encoding="unicode")
    return f'<?xml version="1.0" encoding="utf-8"?>\n{_NOT_IN_XML.sub(lambda found: ascii(found[0])[1:-1], text)}\n'


def _details(check: CheckResult, most: int | None) -> Iterator[str]:
    lines, others = listed(check, most)
    yield from (f"{'+' if worse else '-'} {one_line(line)}" for line, worse in lines)
    yield from [f"- and {others:,} more"] * bool(others)
    yield from [check.remedy] * bool(check.remedy)


_FORMATS: dict[str, Callable[[Findings], str]] = {
    ".html": page,
    ".json": lambda findings: json.dumps(findings.to_json(), ensure_ascii=False, indent=2) + "\n",
    ".md": findings_markdown,
    ".xml": junit,
}


def writer_for(file: Path) -> Callable[[Findings], str]:
    if file.suffix.lower() not in _FORMATS:
        raise InputError("this suffix names no format of a report", file=file, remedy=f"Use {', '.join(_FORMATS)}.")
    return _FORMATS[file.suffix.lower()]
