"""Aligns a schema with the ontology that it has joined, and answers the questions that this raises."""

from collections import defaultdict
from collections.abc import Sequence

from msgspec.structs import replace

from ontokeep.engine.editor import Editor
from ontokeep.governance import joining
from ontokeep.governance.admission import type_topic
from ontokeep.governance.importing import Plan
from ontokeep.graph import Graph
from ontokeep.model.decisions.mappings import AcceptedMapping, Alignment
from ontokeep.model.decisions.ontology import Rejection
from ontokeep.model.entity_names import name_key
from ontokeep.model.errors import RefusedError
from ontokeep.model.mappings import Mapping
from ontokeep.model.ontology import Ontology
from ontokeep.model.questions import Item, MappingQuestion

_WORTH_ASKING = 0.1
_LEAST_SHARED = 3


def align_import(
    editor: Editor, before: Ontology, plan: Plan, number: int, given: Sequence[Mapping], denied: Sequence[Mapping]
) -> None:
    """`number` is the import's decision. What a schema states or the person has given holds, and the rest is asked.

    What the person has denied is rejected, whoever states it.
    """
    from ontokeep import alignment

    schema = plan.schema.ontology
    known, own = _names(before), _names(schema) | _names(plan.old)
    found = list(alignment.located(given, before, schema))
    refused = {one.topic.key: one.topic for one in alignment.located(denied, before, schema)}
    if (given or denied) and not (found or refused):
        editor.warn(f"none of the given mappings joins {plan.schema.file} to the ontology")
    found = [one for one in found if one.topic.key not in refused]
    settled = {
        one.decision.topic for one in editor.store.decisions.by_topic(refused) if one.decision.stance == "rejected"
    }
    rejections = (
        Rejection(topic=one, stance="rejected", because=number) for one in refused.values() if one not in settled
    )
    editor.decide(rejections, "denied in a file of mappings")
    for one in found:
        if not one.review and (decision := _accepted(editor, one)):
            editor.decide([replace(decision, because=number)], "given in a file of mappings")
    if known - own and own - known:
        instances = shared_instances(editor.graph, before, schema, waiting_only=True)
        found += [
            one
            for one in alignment.align(before, schema, editor.services.embedder, instances)
            if one.confidence >= _WORTH_ASKING
            and one.topic.key not in refused
            and (one.kind, one.subject_label) not in own
            and (one.kind, one.object_label) not in known
            and all(one.topic.key != other.topic.key for other in found if given)
        ]
    for one in found:
        if one.is_stated and (fault := joining.Elements(editor.draft.taxonomy).fault(one)):
            editor.warn(f"{plan.schema.file}: the {one} is stated, but {fault}")
        elif one.is_stated and (decision := _accepted(editor, one)):
            editor.store.decide([replace(decision, reason="stated by a schema", because=number)])
    elements = joining.Elements(editor.draft.taxonomy)
    if asked := tuple(one for one in found if not one.is_stated and elements.of(one) and not elements.fault(one)):
        reason = "these are questions in the review queue"
        editor.store.decide([Alignment(file=plan.schema.file, mappings=asked, reason=reason, because=number)])


def accept(editor: Editor, items: Sequence[Item], reason: str) -> list[int]:
    """The mappings among the items, surest first. Returns the decisions."""
    numbers: list[int] = []
    for item in sorted(items, key=lambda item: -item.gain):
        if isinstance(item.question, MappingQuestion) and (decision := _accepted(editor, item.question.mapping)):
            numbers += editor.decide([replace(decision, items=(item.id,))], reason)
    return numbers


def _accepted(editor: Editor, mapping: Mapping) -> AcceptedMapping | None:
    """Changes the draft. None when the mapping holds already."""
    elements = joining.Elements(editor.draft.taxonomy)
    if fault := elements.fault(mapping):
        raise RefusedError(f"the {mapping} cannot hold with the others: {fault}", remedy="Nothing was changed.")
    pair = elements.of(mapping)
    return pair and AcceptedMapping(
        mapping=mapping, topic=mapping.topic, patch=joining.join(editor.draft, mapping, pair)
    )


def shared_instances(
    graph: Graph, left: Ontology, right: Ontology, *, waiting_only: bool = False
) -> dict[tuple[str, str], float]:
    """For pairs of types, the share of their things that have one name. A node that waits for its type counts.

    With `waiting_only`, the right types are new to the store, so the entities are read only if such nodes wait.
    """
    spelled = {type_topic(text): one.name for one in (*left.types, *right.types) for text in one.spellings()}
    holds = graph.quarantine.by_event(spelled)
    nodes, things = graph.records.nodes([held.record for held in holds]), defaultdict[str, set[str]](set)
    for held in holds:
        if held.record in nodes:
            things[name_key(nodes[held.record].name)].add(spelled[held.hold.wake])
    for chunk in graph.entities.scan() if things or not waiting_only else ():
        for entity in chunk:
            things[name_key(entity.name)].update(entity.types)
    ours, theirs = ({one.name for one in side.types} for side in (left, right))
    sizes, shared = defaultdict[str, int](int), defaultdict[tuple[str, str], int](int)
    for types in things.values():
        for one in types:
            sizes[one] += 1
            for other in types & theirs - {one} if one in ours else ():
                shared[one, other] += 1
    return {(a, b): 2 * count / (sizes[a] + sizes[b]) for (a, b), count in shared.items() if count >= _LEAST_SHARED}


def _names(ontology: Ontology) -> set[tuple[str, str]]:
    return {
        *(("type", one.name) for one in ontology.types),
        *(("relation", one.name) for one in ontology.relations),
        *(("property", own.name) for one in ontology.types for own in one.properties),
    }
