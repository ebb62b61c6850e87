"""Governs objects in memory, for a step inside another library's pipeline."""

import os
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ontokeep.engine import jobs
from ontokeep.engine.acts.end_names import with_end_names
from ontokeep.engine.run import Runner
from ontokeep.erasure import erased_names, erased_names_beside
from ontokeep.graph import Graph, outcomes
from ontokeep.model.errors import InputError, RefusedError
from ontokeep.model.records import Batch
from ontokeep.model.runs import Run
from ontokeep.ontology_store import Writer
from ontokeep.partitions.batches import PackedBatch
from ontokeep.targets import objects


@contextmanager
def as_files(inputs: Sequence[Any]) -> Iterator[list[str]]:
    """Paths stay text, since a Path would mangle a URI. Objects are saved in a private folder for this block."""
    items = objects.items_of(inputs)
    paths = [os.fspath(item) for item in items if isinstance(item, str | os.PathLike)]
    if not items:
        raise InputError("name at least one file or folder")
    if len(paths) == len(items):
        yield paths
        return
    with tempfile.TemporaryDirectory(prefix="ontokeep-objects-") as folder:
        saved = objects.saved((item for item in items if not isinstance(item, str | os.PathLike)), Path(folder))
        try:
            yield [*paths, *map(str, saved)]
        except InputError as error:
            error.file = error.file and error.file.removeprefix(folder + os.sep)
            raise


def govern(runner: Runner, items: Sequence[Any], dry_run: bool, rebuilt: list[Any]) -> Run:
    """Ingest objects of one kind, and make `rebuilt` the list of their governed copies."""
    kind, *others = {objects.kind_of(item) for item in items}
    if others:
        raise InputError(f"{kind.title} and {others[0].title} cannot be governed in one call")
    if kind is objects.records.KIND and not objects.records.are_records(items):
        raise InputError("each dict must have the `kind` node or edge", remedy="`ingest` takes other dicts too.")
    with as_files([item for item in items if not kind.is_empty(item)]) as files:
        given = jobs.read_batch(runner, files, None, None)

    assert given.batch
    batch = given.batch
    read = Batch(list(batch.nodes), list(with_end_names(batch.edges, batch.nodes, runner.workers)))

    def rebuild(store: Writer, report: Run) -> None:
        bans, graph = store.bans.every(), Graph(store)
        ways = [erased_names(bans, store.secret(), single_words=too).blanked for too in (False, True) if bans]
        if report.records.erased:  # the records beside those that were held out have lost names of one word too
            ways[0] = erased_names_beside(_kept(graph, batch), bans, store.secret()).blanked
        name_keys = jobs.read_options(runner, None, None).name_keys
        # The graph knows only the policy of the last published run, and this run may be the one that sets it.
        governed = objects.Governed(graph, read, name_keys, ways, only_names_wait=bool(store.links))
        rebuilt[:] = kind.rebuilt(items, governed)

    run = jobs.run_input(runner, "ingest", given, dry_run=dry_run, last_step=("rebuild", rebuild))
    if run.status == "blocked":
        raise RefusedError(f"run {run.run} failed its gate", remedy=f"See why with `ontokeep runs {run.run}`.")
    return run


def _kept(graph: Graph, batch: PackedBatch) -> list[Any]:
    """An ingested batch's records, as the run has left them, and the names that the store may give their things."""
    nodes = list(batch.nodes)
    entities = set(filter(None, outcomes.entities_of(graph, outcomes.stored_ids(graph, nodes))))
    names = [node.name for own in graph.nodes_of(entities).values() for node in own.values()]
    return [*nodes, *batch.edges, *names, *graph.taxonomy.types, *graph.taxonomy.relations]
