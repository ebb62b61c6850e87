"""The jobs that a schedule can start, whole: read the input, make a store if there is none, and run."""

import contextlib
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from ontokeep import converters
from ontokeep.engine.acts import evolving
from ontokeep.engine.acts.intake import take_in
from ontokeep.engine.editor import Editor
from ontokeep.engine.models import required_model
from ontokeep.engine.run import LastStep, Request, Runner, directly, execute
from ontokeep.engine.values import Outputs
from ontokeep.governance.upper import upper_ontology
from ontokeep.governance.versions import Schema, paths_of
from ontokeep.model.errors import InputError
from ontokeep.model.iris import RdfVocabulary, vocabulary_of
from ontokeep.model.mappings import Mapping as ElementMapping
from ontokeep.model.neo4j_settings import is_neo4j_uri
from ontokeep.model.ontology import Ontology
from ontokeep.model.records import Batch
from ontokeep.model.runs import Run
from ontokeep.model.stored import Pickup
from ontokeep.model.workers import HERE
from ontokeep.ontology_store import Store
from ontokeep.partitions.batches import PackedBatch

if TYPE_CHECKING:
    from ontokeep.readers import ReadOptions


class Input(msgspec.Struct, omit_defaults=True):
    """What a run is given: a batch, or schemas. The store keeps its JSON if the run is blocked."""

    batch: PackedBatch | None = None
    snapshot: str | None = None
    pickups: list[Pickup] = []
    schemas: list[tuple[str, dict[str, Any]]] = []
    mapping: dict[str, str] = {}
    warnings: list[str] = []
    paths: list[tuple[str, ...]] = []
    """Those of each schema."""
    replaces: str | None = None
    mappings: list[ElementMapping] = []
    denied: list[ElementMapping] = []

    def act(self, editor: Editor) -> Outputs:
        editor.warn(*self.warnings)
        if self.batch is None:
            given = zip(self.schemas, self.paths or [()] * len(self.schemas), strict=True)
            schemas = [Schema(file, Ontology.model_validate(com), paths) for (file, com), paths in given]
            evolving.import_schemas(editor, schemas, self.mapping, self.replaces, self.mappings, self.denied)
            return ()
        editor.store.replace(editor.store.pickups, self.pickups)
        return take_in(editor, self.batch, self.snapshot)


def init(runner: Runner, schema_file: str | Path | None, format: str | None = None) -> Run:
    schema, losses = _read_schema(runner, schema_file, format) if schema_file else (Schema("", upper_ontology()), [])

    def act(editor: Editor) -> None:
        evolving.start(editor, schema)
        editor.warn(*losses)

    return execute(runner, Request("init", act, invariants_only=True, creates=True))


def ingest(
    runner: Runner,
    paths: Sequence[str | Path],
    *,
    format: str | None = None,
    mapping: Mapping[str, str] | None = None,
    snapshot: str | None = None,
    master: bool = False,
    dry_run: bool = False,
) -> Run:
    if snapshot is not None and not snapshot.strip():
        raise InputError("a snapshot needs a name")
    given = read_batch(runner, paths, format, mapping)
    given.snapshot = snapshot
    if master and given.batch:
        if given.batch.rest.documents:
            raise InputError("prose cannot be a master source", remedy="Give --master only tables or records.")
        given.batch.nodes = given.batch.nodes.changed(lambda node: msgspec.structs.replace(node, master=True))
    return run_input(runner, "ingest", given, dry_run=dry_run)


def read_batch(
    runner: Runner, paths: Sequence[str | Path], format: str | None, mapping: Mapping[str, str] | None
) -> Input:
    from ontokeep import readers

    def vocabulary() -> RdfVocabulary:
        if not runner.store.exists():
            return RdfVocabulary()
        with runner.store.read() as view:
            return vocabulary_of(view.taxonomy.ontology)

    options, neo4j = read_options(runner, format, mapping), runner.settings.neo4j
    return Input(runner.step("read", lambda: readers.read_packed(paths, options, neo4j, runner.workers, vocabulary)))


def read_options(runner: Runner, format: str | None, mapping: Mapping[str, str] | None) -> "ReadOptions":
    from ontokeep.readers import ReadOptions

    settings, text = runner.settings.input, bool(runner.settings.llm.model)
    options = ReadOptions(format=format, mapping=dict(mapping or {}), date_order=settings.date_order, text=text)
    return options if settings.name_keys is None else replace(options, name_keys=settings.name_keys)


def import_schemas(
    runner: Runner,
    paths: Sequence[str | Path],
    *,
    format: str | None = None,
    mapping: Mapping[str, str] | None = None,
    replaces: str | None = None,
    mappings: str | PathLike[str] | None = None,
    dry_run: bool = False,
) -> Run:
    if replaces is not None and len(paths) > 1:
        raise InputError("--replaces takes one schema", remedy="Import the files one by one, or their folder.")
    given = Input(mapping=dict(mapping or {}), replaces=replaces)

    def read() -> None:
        from ontokeep.converters.sssom import read_sssom

        if mappings:
            given.mappings, given.denied = read_sssom(Path(mappings)), read_sssom(Path(mappings), negated=True)
        for path in paths:
            schema, losses = _read_schema(runner, path, format)
            given.schemas.append((schema.file, schema.ontology.to_json()))
            given.paths.append(schema.paths)
            given.warnings += losses

    runner.step("read", read)
    return run_input(runner, "import", given, dry_run=dry_run)


def override(runner: Runner, run: int, reason: str) -> Run:
    """Replay a blocked run's input on the current state. Only the invariants can stop it now."""
    if not reason.strip():
        raise InputError("an override needs a reason")
    kept = runner.store.journal.blocked_request(run) if runner.store.exists() else None
    if kept is None:
        raise InputError(f"run {run} is not a blocked ingestion or import", remedy="See `ontokeep runs`.")
    given = msgspec.json.decode(
        kept, type=Input, dec_hook=lambda _, batch: PackedBatch.of(msgspec.convert(batch, Batch))
    )

    def act(editor: Editor) -> Outputs:
        if earlier := next((report for report in editor.store.runs.every() if report.overrides == run), None):
            raise InputError(f"run {earlier.run} has overridden run {run} already")
        return given.act(editor)

    reason = f"overrides run {run}: {reason}"
    return _govern(runner, given, Request("override", act, reason, invariants_only=True, overrides=run))


def run_input(
    runner: Runner, kind: str, given: Input, *, dry_run: bool = False, last_step: LastStep | None = None
) -> Run:
    """Where there is no store, a run makes one from the upper ontology; a dry run, one that it throws away."""
    with contextlib.ExitStack() as stack:
        if not runner.store.exists():
            if dry_run:
                runner = replace(runner, store=Store(stack.enter_context(tempfile.TemporaryDirectory())))
            with contextlib.suppress(evolving.StoreExistsError):  # another run got there first
                init(replace(runner, step=directly), None)
        return _govern(runner, given, Request(kind, given.act, dry_run=dry_run, last_step=last_step))


def _govern(runner: Runner, given: Input, request: Request) -> Run:
    """With a model: it extracts what is prose, places the new types, and then judges the queue in a run of its own."""
    request = replace(request, replay=lambda: msgspec.json.encode(given, enc_hook=PackedBatch.unpacked))
    batch = given.batch
    if batch is None or not (runner.settings.llm.model or batch.rest.documents):
        return execute(runner, request)
    from ontokeep.engine.extracting import extract_documents
    from ontokeep.engine.skeptic import follow_up

    model = required_model(runner.settings.llm, runner.store)
    if batch.rest.documents:
        runner.step("extract", lambda: extract_documents(runner, model.on(runner.workers), batch.rest))
        batch.pack()
    run = execute(replace(runner, model=model), request)
    if run.status == "published" and run.open_items:
        follow_up(replace(runner, workers=HERE), run)  # the run is published, so a cluster may no longer fail it
    return run


def _read_schema(runner: Runner, path: str | Path, format: str | None) -> tuple[Schema, list[str]]:
    conversion = converters.read_schema(path, format, runner.settings.neo4j)
    count = len(conversion.losses)
    losses = [f"{path}: the COM has no place for {count} of the schema's parts; see `schema_convert {path}`"]
    if conversion.format == "shacl" and not runner.settings.gate.shapes:
        losses[0] += ". To enforce all of its shapes, name it in the setting gate.shapes"
    name = str(path) if is_neo4j_uri(path) else Path(path).absolute().name
    return Schema(name, conversion.ontology, paths_of(str(path), runner.store.place)), losses if count else []
