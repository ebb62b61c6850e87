"""Starts, imports into and edits the store's ontology."""

from collections.abc import Callable, Mapping, Sequence

from ontokeep.engine.acts.reviewing import asked
from ontokeep.engine.editor import Editor
from ontokeep.engine.values import Touched
from ontokeep.governance import importing
from ontokeep.governance.admission import RULES_VERSION, Admission
from ontokeep.governance.draft import Draft
from ontokeep.governance.versions import Schema
from ontokeep.model.decisions.ontology import Edit, Import
from ontokeep.model.errors import InputError, RefusedError
from ontokeep.model.ontology import EntityType, Ontology, Relation
from ontokeep.model.patches import Patch
from ontokeep.model.questions import merges_among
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
    """Equal names that only their types kept apart merge, if the edit lets those types go together."""
    (number,) = editor.decide([change(editor.draft)], reason)
    admission = Admission(editor.draft.taxonomy)

    def go_together(pair: tuple[str, str]) -> bool:
        one, other = (admission.node((name,)).types or () for name in pair)
        return bool(one and other) and not admission.taxonomy.conflict(one, other)

    merges = merges_among(editor.store.items.every())
    settled = [item for item, question in merges if question.types and go_together(question.types)]
    editor.merge(asked(settled, "only their types kept them apart"), because=number)
    editor.touch(Touched(topics={item.question.group_key for item in settled}))


def import_schemas(editor: Editor, schemas: Sequence[Schema], mapping: Mapping[str, str], replaces: str | None) -> None:
    """`mapping` says where the data of each type or relation that a new version omits must go."""
    unused = set(mapping)
    for schema in schemas:
        plan = importing.plan(editor.draft, schema, _latest_imports(editor.store), replaces)
        _refuse_to_strand(editor.store, schema, [element for element in plan.omitted if element.name not in mapping])
        patch, warnings = importing.apply(editor.draft, plan, mapping)
        unused -= {element.name for element in plan.omitted}
        editor.warn(*warnings)
        if patch is not None:
            _record_import(editor, plan.schema, patch, plan.replaces)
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


def _record_import(editor: Editor, schema: Schema, patch: Patch | None, replaces: Sequence[int]) -> None:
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
    editor.store.decide([decision])
