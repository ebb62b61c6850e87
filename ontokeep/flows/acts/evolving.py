"""Starts, imports into and edits the store's ontology."""

from collections.abc import Callable, Mapping, Sequence

from ontokeep.flows.acts.regrouping import merge_mentions
from ontokeep.flows.work import Work
from ontokeep.governance import edits, importing
from ontokeep.governance.admission import Admission
from ontokeep.governance.draft import Draft, patch_between
from ontokeep.governance.importing import Schema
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


def import_schemas(work: Work, schemas: Sequence[Schema], mapping: Mapping[str, str]) -> None:
    """`mapping` says where the data of each type or relation that a new version omits must go."""
    draft = work.draft
    imports = {number: d for number, d in work.standing.items() if d.kind == "import" and d.evidence}
    replaced = {(decision.evidence or {}).get("replaces") for decision in imports.values()}
    earlier = {
        number: Schema(d.subject, Ontology.model_validate(d.evidence["schema"]))
        for number, d in imports.items()
        if d.evidence and number not in replaced
    }
    unused = dict(mapping)
    for schema in schemas:
        last = importing.predecessor(schema, earlier)
        old, before = earlier[last].ontology if last else Ontology(), draft.taxonomy.ontology
        others = [other.ontology for number, other in earlier.items() if number != last]
        declared = {element.name for other in others for element in (*other.types, *other.relations)}
        omitted = [e for e in importing.omitted(old, schema.ontology, draft) if e.name not in declared]
        _refuse_to_strand(work, schema, [element for element in omitted if element.name not in mapping])
        mapped = [element.name for element in omitted if element.name in mapping]
        if last and omitted:
            names = ", ".join(element.name for element in omitted)
            work.warnings.append(f"{schema.file} is read as a new version of {earlier[last].file}, and omits {names}")
        work.warnings += importing.merge_in(draft, schema, old, kept=declared.union(mapped))
        for name in mapped:
            edits.merge(draft, name, unused.pop(name, mapping[name]))
        patch = patch_between(before, draft.taxonomy.ontology)
        if patch.types or patch.relations or patch_between(old, schema.ontology) != Patch():
            work.decide([_import_decision(work, schema, patch, last)])
    work.warnings += [f"--map {name} was not used, since no schema omits {name}" for name in unused]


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


def _import_decision(work: Work, schema: Schema, patch: Patch | None, replaces: int | None = None) -> Decision:
    evidence = {"schema": schema.ontology.to_json(), "replaces": replaces}
    return Decision("import", schema.file, "declared by this schema", actor=work.actor, evidence=evidence, patch=patch)
