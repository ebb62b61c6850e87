"""The `schema_convert` command."""

import sys
from collections.abc import Sequence
from pathlib import Path

import click

from ontokeep.cli import help_texts
from ontokeep.cli.errors import run
from ontokeep.converters import READ_FORMATS, WRITE_FORMATS, Conversion, Loss, read_schema, write_schema
from ontokeep.converters.conversion import by_reason, count_statements
from ontokeep.converters.reading import read_source
from ontokeep.converters.source import MOST_BYTES, Source
from ontokeep.converters.writing import format_for
from ontokeep.model.errors import InputError, RefusedError
from ontokeep.model.files import write_whole
from ontokeep.model.ontology import Ontology

_MOST_REASONS, _MOST_PLACES = 12, 3
_EXAMPLES = """\b
Examples:
  schema_convert crm.sql -o ontology.json
  schema_convert ontology.json -o ontology.ttl
  pg_dump --schema-only crm | schema_convert - --to mermaid
  schema_convert ontologies/ --strict --report losses.tsv
  NEO4J_PASSWORD=... schema_convert neo4j://localhost:7687
  schema_convert --to com-schema

Exit status: 0 converted, 1 a loss under --strict, 2 bad input or usage, 3 Neo4j cannot be reached.
"""


@click.command(
    epilog=f"{help_texts.SCHEMA_CONVERT}\n{_EXAMPLES}", context_settings={"help_option_names": ["-h", "--help"]}
)
@click.argument("file", required=False, type=click.Path(allow_dash=True))
@click.option("--from", "source_format", metavar="FORMAT", help=f"Skip detection: {', '.join(READ_FORMATS)}.")
@click.option(
    "--to", "target", metavar="FORMAT", help=f"{', '.join(WRITE_FORMATS)}. Default: by the suffix of -o, else com."
)
@click.option("-o", "--output", type=click.Path(dir_okay=False, allow_dash=True, path_type=Path), help="Write here.")
@click.option("--strict", is_flag=True, help="If anything would be lost, write nothing and exit 1.")
@click.option("--all-losses", is_flag=True, help="List every loss, not a summary by reason.")
@click.option("--report", type=click.Path(dir_okay=False, path_type=Path), help="Write every loss here, as TSV.")
@click.version_option(package_name="ontokeep")
def schema_convert(
    file: str | None,
    source_format: str | None,
    target: str | None,
    output: Path | None,
    strict: bool,
    all_losses: bool,
    report: Path | None,
) -> None:
    """Convert a schema to Ontokeep's Canonical Ontology Model (COM), or on to another format.

    FILE is a file, a folder, the URI of a Neo4j, or - for standard input. The result goes to standard output; its
    coverage and what was lost go to standard error.
    """
    target = target or format_for(output)
    if file is None:
        if target != "com-schema":
            raise InputError("no schema given", remedy="Name a file, a folder, or - for standard input; see --help.")
        _emit(write_schema(Ontology(), target).text, output)
        return
    for path in filter(None, (output, report)):
        if path.exists() and Path(file).exists() and path.samefile(file):
            raise InputError("this is the file being read", file=path, remedy="Write to another one.")
    if file == "-":
        conversion = read_source(Source.from_bytes(sys.stdin.buffer.read(MOST_BYTES + 1), "<stdin>"), source_format)
    else:
        conversion = read_schema(file, source_format)
    written = write_schema(conversion.ontology, target)

    _show(f"Read {conversion.format}: {_size(conversion)}.", conversion.coverage, conversion.losses, all_losses)
    if written.losses:
        coverage = max(0.0, 1 - len(written.losses) / max(1, count_statements(conversion.ontology)))
        _show(f"Written as {target}.", coverage, written.losses, all_losses)
    if report:
        _write_report(report, {"read": conversion.losses, "write": written.losses})
    if strict and (count := len(conversion.losses) + len(written.losses)):
        raise RefusedError(f"{_counted(count, 'loss', 'losses')} under --strict, so nothing was written")
    _emit(written.text, output)


def _emit(text: str, output: Path | None) -> None:
    if output is None or str(output) == "-":
        click.echo(text, nl=False, color=True)  # or click would strip escape codes from the schema's own text
    else:
        write_whole(output, text.encode())


def _counted(count: int, one: str, many: str) -> str:
    return f"{count:,} {one if count == 1 else many}"


def _size(conversion: Conversion) -> str:
    types, relations = conversion.ontology.types, conversion.ontology.relations
    properties = sum(len(owner.properties) for owner in (*types, *relations))
    return ", ".join((
        _counted(len(types), "type", "types"),
        _counted(len(relations), "relation", "relations"),
        _counted(properties, "property", "properties"),
    ))  # fmt: skip


def _show(title: str, coverage: float, losses: Sequence[Loss], in_full: bool) -> None:
    percent = min(coverage, 0.999) if losses else coverage  # a loss never rounds to 100%
    lines = [f"{title} Coverage {percent:.1%}, {_counted(len(losses), 'loss', 'losses')}."]
    groups = list(by_reason(losses).items())
    if in_full:
        lines += [f"  {loss}" for loss in losses]
    else:
        for reason, places in groups[:_MOST_REASONS]:
            more = f" and {len(places) - _MOST_PLACES:,} more" if len(places) > _MOST_PLACES else ""
            lines.append(f"  {reason}: {', '.join(places[:_MOST_PLACES])}{more}")
        if rest := groups[_MOST_REASONS:]:
            lines.append(f"  and {sum(len(places) for _, places in rest):,} more for other reasons")
        if rest or any(len(places) > _MOST_PLACES for _, places in groups):
            lines.append("  --all-losses or --report FILE lists each one.")
    click.echo("\n".join(map(_printable, lines)), err=True)


def _printable(text: str) -> str:
    return "".join(character if character.isprintable() else " " for character in text)


def _write_report(path: Path, stages: dict[str, Sequence[Loss]]) -> None:
    def cell(text: str) -> str:
        return _printable(f"'{text}" if text.startswith(("=", "+", "-", "@", '"')) else text)  # never a formula

    rows = [
        f"{stage}\t{cell(loss.place)}\t{cell(loss.reason)}\n" for stage, losses in stages.items() for loss in losses
    ]
    write_whole(path, "".join(["stage\tplace\treason\n", *rows]).encode())


def main() -> None:
    run(schema_convert)
