"""Starts, imports into and edits the store's ontology."""

from collections.abc import Callable, Mapping, Sequence

from ontokeep.engine.acts import aligning
from ontokeep.engine.acts.reviewing import merge_across_types
from ontokeep.engine.editor import Editor
from ontokeep.governance import importing
from ontokeep.governance.admission import RULES_VERSION
from ontokeep.governance.draft import Draft
from ontokeep.governance.versions import Schema
from ontokeep.model.decisions.ontology import Edit, Import
from ontokeep.model.errors import InputError, RefusedError
from ontokeep.model.mappings import Mapping as ElementMapping
from ontokeep.model.ontology import EntityType, Ontology, Relation
from ontokeep.model.patches import Patch
from ontokeep.ontology_store import Writer


class StoreExistsError(InputError):
    """Initialising never resets a store."""


def start(editor: Editor, schema: Schema) -> None:
    if editor.store.previous_run:
        remedy = "To add a schema to it, use `ontokeep ontology import FILE`."
        raise StoreExistsError("there is a store here already, and it was left as it is", remedy=remedy)
    editor.draft, editor.store.rules = Draft(schema.ontology), RULES_VERSION
    if schema.file:
        _record_import(editor, schema, None, ())


def edit(editor: Editor, change: Callable[[Draft], Edit], reason: str) -> None:
    (number,) = editor.decide([change(editor.draft)], reason)
    merge_across_types(editor, number)


def import_schemas(
    editor: Editor,
    schemas: Sequence[Schema],
    mapping: Mapping[str, str],
    replaces: str | None,
    given: Sequence[ElementMapping] = (),
    denied: Sequence[ElementMapping] = (),
) -> None:
    """`mapping` says where the data of each type or relation that a new version omits must go."""
    unused = set(mapping)
    for schema in schemas:
        plan = importing.plan(editor.draft, schema, _latest_imports(editor.store), replaces)
        _refuse_to_strand(editor.store, schema, [element for element in plan.omitted if element.name not in mapping])
        before = editor.draft.taxonomy.ontology
        patch, warnings = importing.apply(editor.draft, plan, mapping)
        unused -= {element.name for element in plan.omitted}
        editor.warn(*warnings)
        if patch is not None or given or denied:
            number = 0 if patch is None else _record_import(editor, plan.schema, patch, plan.replaces)
            aligning.align_import(editor, before, plan, number, given, denied)
    editor.warn(*(f"--map {name} was not used, since no schema omits {name}" for name in sorted(unused)))


def _latest_imports(store: Writer) -> dict[int, Schema]:
    imports = store.decisions.standing(Import)
    replaced = {number for one in imports.values() for number in one.replaces}
    return {
        number: Schema(one.file, Ontology.model_validate(one.schema), one.paths)
        for number, one in imports.items()
        if number not in replaced
    }


def _refuse_to_strand(store: Writer, schema: Schema, omitted: Sequence[EntityType | Relation]) -> None:
    in_use = {name for chunk in store.mentions.scan() for one in chunk for name in one.types} if omitted else set()
    stranded = [
        element.name
        for element in omitted
        if (element.name in in_use if isinstance(element, EntityType) else store.claims.of_relation(element.name))
    ]
    if stranded:
        raise RefusedError(
            f"this is a breaking change: the new version omits {', '.join(stranded)}, which the store has data for",
            file=schema.file,
            remedy=f"Say where that data goes, with --map {stranded[0]}=NEW_NAME.",
        )


def _record_import(editor: Editor, schema: Schema, patch: Patch | None, replaces: Sequence[int]) -> int:
    """It is no person's decision, so a rollback takes it back."""
    decision = Import(
        reason="declared by this schema",
        actor=editor.actor,
        patch=patch,
        file=schema.file,
        schema=schema.ontology.to_json(),
        paths=schema.paths,
        replaces=tuple(replaces),
    )
    return editor.store.decide([decision])[0]
