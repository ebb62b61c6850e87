"""The `ontokeep` command."""

import atexit
import gc
import sys

import click

from ontokeep.cli import (
    asking,
    changing,
    cleaning,
    demo,
    erasing,
    errors,
    evaluating,
    health,
    ontology,
    operating,
    publishing,
    query,
    reading,
    review,
    searching,
    serving,
)
from ontokeep.cli.common import store_option, verbose_option

_JOBS = {
    "Start": ("demo", "audit", "init"),
    "Govern a graph": ("clean", "ingest", "schedule", "override"),
    "Decide": ("serve", "review", "skeptic", "merge", "split", "choose", "ontology"),
    "Inspect": ("status", "runs", "show", "explain", "quarantine", "health", "evaluate"),
    "Take back": ("undo", "rollback", "retract", "erase"),
    "Export and publish": ("export", "publish", "verify", "pin", "store"),
    "Query": ("search", "ask", "query", "mcp"),
}


class _ByJob(click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for job, names in _JOBS.items():
            with formatter.section(job):
                formatter.write_dl([(name.ljust(10), self.commands[name].get_short_help_str(200)) for name in names])


@click.group(cls=_ByJob, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120})
@store_option
@verbose_option
@click.version_option(package_name="ontokeep")
def ontokeep(store: str | None) -> None:
    """Keeps a knowledge graph built by language models from rotting.

    Start with `ontokeep clean TARGET --dry-run`, or `ontokeep ingest PATH`. `ontokeep COMMAND --help` gives a command's
    rules and limits.

    Exit status: 0 done; 1 a gate or a check said no; 2 bad input or usage; 3 a service could not be reached, the store
    is busy, or the disk or the memory is full; 130 interrupted.
    """


for command in (
    demo.demo,
    changing.init,
    changing.ingest,
    cleaning.clean,
    changing.override,
    changing.skeptic,
    changing.retract,
    changing.rollback,
    changing.undo,
    erasing.erase,
    changing.merge,
    changing.split,
    changing.choose,
    reading.status,
    reading.runs,
    reading.show,
    reading.explain,
    reading.quarantine,
    *health.COMMANDS,
    *operating.COMMANDS,
    review.review,
    evaluating.evaluate,
    ontology.ontology,
    *publishing.COMMANDS,
    *query.COMMANDS,
    *asking.COMMANDS,
    *searching.COMMANDS,
    *serving.COMMANDS,
):
    ontokeep.add_command(command)


def main() -> None:
    # A command makes many objects and few cycles. Looking for them often, and once more at the end, only takes time.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    sys.setswitchinterval(0.0005)  # the thread that writes to the store needs the GIL often, and briefly
    errors.keep_interrupts()
    errors.run(ontokeep)
