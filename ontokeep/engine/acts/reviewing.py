"""A person answers review items."""

from collections.abc import Iterable, Mapping, Sequence

from msgspec.structs import replace

from ontokeep.engine.acts import aligning
from ontokeep.engine.editor import Editor
from ontokeep.engine.growth import Growth
from ontokeep.engine.linking import accept_links, rejected_links
from ontokeep.engine.pairs import Asked
from ontokeep.engine.values import Pending, Touched
from ontokeep.governance import edits, overlaps, promotion
from ontokeep.governance.admission import Admission
from ontokeep.governance.candidates import Candidate
from ontokeep.governance.validator import parent_fault
from ontokeep.model import ids, names
from ontokeep.model.decisions import Decision
from ontokeep.model.decisions.facts import Choice
from ontokeep.model.decisions.ontology import Rejection
from ontokeep.model.errors import InputError
from ontokeep.model.ontology import ROOT
from ontokeep.model.proposals import Proposal
from ontokeep.model.questions import (
    CandidateQuestion,
    ConflictQuestion,
    Item,
    LinkQuestion,
    MergeQuestion,
    TypePairQuestion,
    merges_among,
)
from ontokeep.review.evidence import settlement
from ontokeep.review.groups import expanded

ACCEPTED, REJECTED = "accepted in review", "rejected in review"


def accept(
    editor: Editor, item_ids: Sequence[str], reason: str, parent: str | None, alias: str | None, inverse: bool
) -> None:
    items = _open_items(editor, item_ids)
    for item in items:
        check_fit(item, parent, alias, inverse)
    asking = {item.question.topic.key: item.id for item in items if isinstance(item.question, CandidateQuestion)}
    editor.decide(_admitted(editor, asking, parent, alias, inverse), reason)

    for item in items:
        if isinstance(item.question, TypePairQuestion) and editor.draft.types.keys() >= set(item.question.types):
            merges = asked(editor.store.items.merges_by_group([item.question.topic.key]), reason or ACCEPTED)
            examples = [merge.question.mentions[0] for merge in merges]
            overlap = overlaps.let_overlap(item.question.types, examples, ACCEPTED, editor.draft)
            (number,) = editor.decide([replace(overlap, items=(item.id,))], reason)
            editor.merge(merges, because=number)
    editor.merge(asked(items, reason or ACCEPTED))
    editor.decide(_choices(editor, items, of_master=False), reason or ACCEPTED)
    accept_links(editor, items, reason or ACCEPTED)
    for number in aligning.accept(editor, items, reason or ACCEPTED):
        merge_across_types(editor, number)


def admit(editor: Editor, candidate: int, reason: str, parent: str | None) -> None:
    """Promote a candidate by its key, whether or not the queue asks about it."""
    if items := editor.store.items.by_topic([candidate]):
        accept(editor, [f"{ids.ITEM}{items[0].id}"], reason, parent, None, False)
    elif not candidate or not editor.decide(
        [replace(d, items=()) for d in _admitted(editor, {candidate: 0}, parent, None, False)], reason
    ):
        raise InputError("nothing waits for that name any longer")


def reject(editor: Editor, item_ids: Sequence[str], reason: str) -> None:
    items, rejections = _open_items(editor, item_ids), list[Decision]()
    for item in items:
        if not isinstance(question := item.question, MergeQuestion | ConflictQuestion | LinkQuestion):
            answered = (item.id, *(merge.id for merge in editor.store.items.merges_by_group([question.topic.key])))
            rejection = Rejection(topic=question.topic, stance="rejected", items=answered, group=question.group)
            if isinstance(question, CandidateQuestion):
                rejection = replace(rejection, tally=question.tally, records=question.records, edges=question.edges)
            rejections.append(rejection)
            if question.kind == "type" and editor.store.links:  # its nodes are in the graph, as Things
                editor.reconsider(question.topic)
    rejections += [*_choices(editor, items, of_master=True), *rejected_links(editor, items)]
    editor.decide([*rejections, *editor.pairs.rejections(asked(items, ""))], reason or REJECTED)


def merge_across_types(editor: Editor, number: int) -> None:
    """Equal names that only their types kept apart merge, if the decision lets those types go together."""
    admission = Admission(editor.draft.taxonomy)

    def go_together(pair: tuple[str, str]) -> bool:
        one, other = (admission.node((name,)).types or () for name in pair)
        return bool(one and other) and not admission.taxonomy.conflict(one, other)

    merges = merges_among(editor.store.items.every())
    settled = [item for item, question in merges if question.types and go_together(question.types)]
    editor.merge(asked(settled, "only their types kept them apart"), because=number)
    editor.touch(Touched(topics={item.question.group_key for item in settled}))


def asked(items: list[Item], reason: str, reasons: Mapping[int, str] = {}) -> list[Asked]:
    """The merges among the items. Each has its reason in `reasons`, or else `reason`."""
    return [Asked(item.id, question, reasons.get(item.id) or reason) for item, question in merges_among(items)]


def check_fit(item: Item, parent: str | None, alias: str | None, inverse: bool) -> None:
    fitting = ("type",) if parent else ("relation",) if inverse else ("type", "relation", "property")
    if (parent or alias) and item.question.kind not in fitting:
        raise InputError(f"{ids.ITEM}{item.id} is about a {item.question.kind}, which cannot take that option")


def no_such_item(number: int) -> InputError:
    return InputError(f"there is no review item {ids.ITEM}{number}", remedy="See `ontokeep review list`.")


def _choices(editor: Editor, items: Sequence[Item], *, of_master: bool) -> Iterable[Choice]:
    for item in items:
        if isinstance(question := item.question, ConflictQuestion):
            records = question.records[:1] if of_master else question.records[1:]
            anchors = editor.graph.anchors(records)
            yield Choice(entity=question.entity, name=question.name, records=records, anchors=anchors, items=(item.id,))


def _admitted(
    editor: Editor, asking: Mapping[int, int], parent: str | None, alias: str | None, inverse: bool
) -> Iterable[Decision]:
    """`asking` has the item of each candidate's key."""
    growth, draft = Growth(editor.store, editor.settings, editor.services), editor.draft
    candidates = growth.candidates(asking, Admission(editor.store.taxonomy), Pending(), {}, {})
    # Where the alias is one of several candidates, that one is promoted, and the rest become its names.
    leaders = [c for c in candidates if names.letters(alias or "") in map(names.letters, (c.name, c.title))]
    promoted = candidates if not alias else leaders if len(candidates) > 1 else []

    def parents(types: list[Candidate]) -> list[Proposal]:
        return _under(editor, types, parent) if parent else growth.propose(types, Admission(draft.taxonomy), Pending())

    decisions = [*promotion.promote([(one, ACCEPTED) for one in promoted], draft, parents, editor.settings.governance)]
    decisions += [
        promotion.alias(one, _alias_target(editor, one, alias), draft, ACCEPTED, inverse=inverse)
        for one in candidates
        if alias and one not in promoted
    ]
    return (replace(one, items=(asking[one.topic.key],)) for one in decisions if one.topic)


def _open_items(editor: Editor, item_ids: Sequence[str]) -> list[Item]:
    numbers = list(dict.fromkeys(ids.required_number(ids.ITEM, one) for one in expanded(editor.graph, item_ids)))
    last = {version.value.id: version for version in editor.store.items.by_id.history(numbers)}
    for number in numbers:
        if number not in last:
            raise no_such_item(number)
        if run := last[number].ended:
            editor.warn(f"passed over, since {settlement(editor.graph, number, run)}")
    return [last[number].value for number in numbers if last[number].ended is None]


def _under(editor: Editor, types: list[Candidate], parent: str) -> list[Proposal]:
    taxonomy = editor.draft.taxonomy
    name = parent if parent == ROOT else edits.require(parent, taxonomy, "type").owner.name
    for candidate in types:
        if fault := parent_fault(candidate.name, name, taxonomy):
            raise InputError(f"{candidate.name} cannot go under {name}: {fault}")
    return [Proposal(candidate.name, "parent", name, "the parent was named in review") for candidate in types]


def _alias_target(editor: Editor, candidate: Candidate, name: str) -> str:
    if candidate.kind == "property":
        name = f"{candidate.hold.about[1]}.{name.rpartition('.')[2]}"
    return edits.require(name, editor.draft.taxonomy, candidate.kind).element.name
