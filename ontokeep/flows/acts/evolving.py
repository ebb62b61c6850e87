"""Starts, imports into and edits the store's ontology."""

from collections.abc import Callable, Mapping, Sequence

from ontokeep.flows.acts.regrouping import merge_mentions
from ontokeep.flows.work import Work
from ontokeep.governance import importing
from ontokeep.governance.admission import Admission
from ontokeep.governance.draft import Draft
from ontokeep.governance.versions import Schema
from ontokeep.model.claims import Claim
from ontokeep.model.decisions import Decision, Patch
from ontokeep.model.errors import InputError, RefusedError
from ontokeep.model.ontology import EntityType, Ontology, Relation
from ontokeep.ontology_store.rows import ItemRow, MentionRow


class StoreExistsError(InputError):
    """Initialising never resets a store."""


def start(work: Work, schema: Schema) -> None:
    if work.store.previous_run:
        remedy = "To add a schema to it, use `ontokeep ontology import FILE`."
        raise StoreExistsError("there is a store here already, and it was left as it is", remedy=remedy)
    work.draft = Draft(schema.ontology)
    if schema.file:
        work.decide([_import_decision(work, schema, None)])


def edit(work: Work, change: Callable[[Draft], Decision], reason: str) -> None:
    work.decide_in_person([change(work.draft)], reason)
    _merge_what_types_kept_apart(work, work.decided[-1].id)


def _merge_what_types_kept_apart(work: Work, edit_id: int) -> None:
    admission = Admission(work.draft.taxonomy)

    def settled(item: ItemRow) -> bool:
        one, other = (admission.node((name,)).types or () for name in item.question.types or ("", ""))
        return bool(one and other) and not admission.taxonomy.conflict(one, other)

    items = [item for item in work.store.every(ItemRow) if item.question.types and settled(item)]
    work.store.end(ItemRow, "id", [item.id for item in items if not item.one])
    merge_mentions(work, [item for item in items if item.one], "only their types kept them apart", because=edit_id)


def import_schemas(work: Work, schemas: Sequence[Schema], mapping: Mapping[str, str], replaces: str | None) -> None:
    """`mapping` says where the data of each type or relation that a new version omits must go."""
    unused = set(mapping)
    for schema in schemas:
        plan = importing.plan(work.draft, schema, _latest_imports(work), replaces)
        _refuse_to_strand(work, schema, [element for element in plan.omitted if element.name not in mapping])
        patch, warnings = importing.apply(work.draft, plan, mapping)
        unused -= {element.name for element in plan.omitted}
        work.warnings += warnings
        if patch is not None:
            work.decide([_import_decision(work, plan.schema, patch, plan.replaces)])
    work.warnings += [f"--map {name} was not used, since no schema omits {name}" for name in sorted(unused)]


def _latest_imports(work: Work) -> dict[int, Schema]:
    imports = {
        number: (d.subject, d.evidence) for number, d in work.standing.items() if d.kind == "import" and d.evidence
    }
    replaced = {old for _, said in imports.values() for old in (said.get("replaces"), *said.get("also_replaces", ()))}
    return {
        number: Schema(file, Ontology.model_validate(said["schema"]), tuple(said.get("paths", ())))
        for number, (file, said) in imports.items()
        if number not in replaced
    }


def _refuse_to_strand(work: Work, schema: Schema, omitted: Sequence[EntityType | Relation]) -> None:
    in_use = {t for chunk in work.store.scan(MentionRow) for m in chunk for t in m.types} if omitted else set()
    stranded = [
        element.name
        for element in omitted
        if (
            element.name in in_use
            if isinstance(element, EntityType)
            else work.store.count(Claim, predicate=element.name, position=0)
        )
    ]
    if stranded:
        raise RefusedError(
            f"this is a breaking change: the new version omits {', '.join(stranded)}, which the store has data for",
            file=schema.file,
            remedy=f"Say where that data goes, with --map {stranded[0]}=NEW_NAME.",
        )


def _import_decision(work: Work, schema: Schema, patch: Patch | None, replaces: Sequence[int] = ()) -> Decision:
    first, others = next(iter(replaces), None), list(replaces[1:])
    evidence = {
        "schema": schema.ontology.to_json(),
        "paths": list(schema.paths),
        "replaces": first,
        "also_replaces": others,
    }
    return Decision("import", schema.file, "declared by this schema", actor=work.actor, evidence=evidence, patch=patch)
