"""`ontokeep demo`: the main job on a small, messy sample."""

import shlex
from importlib.resources import files
from pathlib import Path

import click

from ontokeep.cli import text
from ontokeep.cli.common import open_store, say
from ontokeep.model.files import write_whole


@click.command()
@click.argument("folder", default="ontokeep-demo", type=click.Path(file_okay=False, path_type=Path))
def demo(folder: Path) -> None:
    """Put a sample in FOLDER, and govern it in a store there."""
    folder.mkdir(parents=True, exist_ok=True)
    for name in ("ontology.yaml", "extraction.jsonl"):
        if not (folder / name).exists():
            write_whole(folder / name, (files("ontokeep") / "sample" / name).read_bytes())
    store = folder / ".ontokeep"
    keep = open_store(str(store), None)
    if not store.exists():
        keep.init(folder / "ontology.yaml")
    run = keep.ingest(folder / "extraction.jsonl")
    say((f"warning: {warning}" for warning in run.warnings), err=True)
    say([*text.run_summary(run), "", *text.tree(keep.ontology(), keep.type_counts()), ""])
    say(text.entity(keep.show("Ingrid Aasen")[0]))
    say(["", f"To go on, `cd {shlex.quote(str(folder))}`. The commands find the store there."])
