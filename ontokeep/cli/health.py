"""The commands that judge a graph."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ontokeep.cli.common import emit, fail_if, json_option, open_store, pairs, say, with_store

if TYPE_CHECKING:
    from ontokeep.api import Ontokeep
    from ontokeep.reports.findings import Findings

_baseline_option = click.option(
    "--baseline", metavar="REPORT", help="An earlier report in JSON. Fail on what has got worse since."
)
_shapes_option = click.option(
    "--shapes", metavar="FILE", multiple=True, help="SHACL to judge by, beside `gate.shapes`. Repeat it for several."
)
_report_option = click.option(
    "--report",
    "reports",
    metavar="FILE",
    multiple=True,
    help="Also write the report as .html, .md, .json or JUnit .xml. Repeat it for several.",
)


@click.command()
@click.option("--ontology", metavar="FILE", help="Judge this schema alone, with no store.")
@_shapes_option
@_baseline_option
@_report_option
@json_option
@with_store
def health(
    keep: "Ontokeep",
    ontology: str | None,
    shapes: Sequence[str],
    baseline: str | None,
    reports: Sequence[str],
    as_json: bool,
) -> None:
    """Run the gate. It exits 1 on damage, and only warns of mess.

    In a run, a check looks only at what the run changed. These checks need the whole store, so they run only here:
    suspected-duplicates, orphans, endpoint-violations, old-quarantine, old-queue and neo4j-drift. With `neo4j.uri` set,
    the command exits 3 if that Neo4j is down; switch neo4j-drift off to judge the store alone.

    With --baseline, an offender that is new or has grown fails, and one that is as it was only warns. A check whose
    severity is set to warn never fails, and a broken invariant always does. A report lists 100 offenders for each
    check, and holds a fingerprint of every one. Fingerprints use names and not ids, so a baseline outlives a rebuilt
    store. When an offender gains a namesake, both are marked.

    A report is written whatever the verdict. HTML is one page with no script and no outside asset, with the taxonomy
    and the trends of the last 60 runs. In JUnit each check is a test case, and one that warns passes with output.

    With --ontology, the hierarchy is judged as the file has it, so a cycle fails in every format.

    \b
    ontokeep health --report health.html --report baseline.json
    ontokeep health --baseline baseline.json
    """
    _add_shapes(keep, shapes)
    _report(lambda: keep.findings(ontology, baseline=baseline), reports, as_json)


@click.command()
@click.argument("sources", metavar="PATH_OR_URI...", nargs=-1, required=True)
@click.option("--ontology", metavar="FILE", help="The schema to judge by.  [default: the upper ontology]")
@click.option("--decisions", metavar="FILE", help="People's decisions, as `ontokeep pin` writes them.")
@_shapes_option
@_baseline_option
@_report_option
@click.option("--format", help="The input's format, if it is not to be detected.")
@click.option(
    "--map", "mapping", metavar="KEY=FIELD", multiple=True, help="The field that holds the type, relation or name."
)
@click.option("--settings", metavar="FILE", help="The settings.  [default: ontokeep.toml]")
@json_option
def audit(
    sources: Sequence[str],
    ontology: str | None,
    decisions: str | None,
    shapes: Sequence[str],
    baseline: str | None,
    reports: Sequence[str],
    format: str | None,
    mapping: Sequence[str],
    settings: str | None,
    as_json: bool,
) -> None:
    """Show what is wrong with a graph. It needs no store, and changes nothing.

    The graph goes through a temporary store. The checks are those of `health`, without those about time and Neo4j, and
    seven that judge the input itself: duplicate-nodes, invented-types, invented-relations, twin-spellings,
    reversed-edges, faulty-records and unlisted-ends. It also runs the SHACL shapes of its --ontology.

    Nodes that would wait are not searched for duplicates. An edge of an undeclared relation is found to be reversed
    only once that relation is promoted.

    \b
    ontokeep audit graphrag/output --report audit.html
    ontokeep audit neo4j://localhost:7687
    ontokeep audit data --ontology pins/ontology.json --decisions pins/decisions.json --baseline pins/baseline.json
    """
    keep, fields = open_store(None, settings), pairs(mapping, "--map")
    _add_shapes(keep, shapes)
    _report(
        lambda: keep.audit(
            *sources, ontology=ontology, decisions=decisions, baseline=baseline, format=format, mapping=fields
        ),
        reports,
        as_json,
    )
    if not (as_json or reports or baseline):
        say(["Next: `--report audit.html` makes a page to pass round; `ontokeep clean` mends the graph."])


@click.command()
@click.argument("folder")
@json_option
@with_store
def pin(keep: "Ontokeep", folder: str, as_json: bool) -> None:
    """Write the ontology and people's decisions as files to commit, for `ontokeep audit` in a pull request.

    ontology.json is the ontology with every promotion and edit, in the order of names and without its version.
    decisions.json has the merges, splits, rejections, promotions taken back, chosen values and reopened windows.

    A decision names its records by source, id and name, so the file stays the same when the store is rebuilt. Where the
    input names no sources, renaming its file loses those decisions. Retractions, and decisions whose records are all
    gone, are not written: take those records out of the data.
    """
    files = [str(file) for file in keep.pin(folder)]
    emit({"files": files}, as_json, lambda: [f"Wrote {' and '.join(files)}."])


def _add_shapes(keep: "Ontokeep", files: Sequence[str]) -> None:
    gate = keep.settings.gate.model_copy(update={"shapes": (*keep.settings.gate.shapes, *files)})
    keep.settings = keep.settings.model_copy(update={"gate": gate})


def _report(find: Callable[[], "Findings"], reports: Sequence[str], as_json: bool) -> None:
    """A wrong suffix is refused before the work, and the files are written whatever the verdict."""
    from ontokeep.reports import formats
    from ontokeep.reports.findings import save

    writers = {file: formats.writer_for(file) for file in map(Path, reports)}
    findings = find()
    for file, write in writers.items():
        save(file, write(findings))
    emit(findings.to_json(), as_json, lambda: [*formats.terminal(findings), *(f"Wrote {file}." for file in writers)])
    fail_if(findings.health.status == "fail")


COMMANDS: list[click.Command] = [health, audit, pin]
