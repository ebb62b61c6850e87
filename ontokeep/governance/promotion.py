"""Decides which candidates join the ontology, and makes the change."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, Literal, NamedTuple

from ontokeep.governance import endpoints
from ontokeep.governance.candidates import Candidate
from ontokeep.governance.draft import Draft
from ontokeep.governance.placement import looks_like_value
from ontokeep.governance.portraits import sample_of
from ontokeep.governance.validator import validated
from ontokeep.governance.values import datatype_of
from ontokeep.model import names, verbs
from ontokeep.model.decisions import Maker, Stance
from ontokeep.model.decisions.ontology import Alias, Earned, Promotion, TypePromotion, Widening
from ontokeep.model.holds import EITHER_WAY
from ontokeep.model.ontology import EntityType, Property, Relation
from ontokeep.model.patches import Patch
from ontokeep.model.proposals import Proposal
from ontokeep.model.settings import GovernanceSettings
from ontokeep.relations.wording import says_nothing


class Outcome(NamedTuple):
    fate: Literal["promote", "review", "wait"]
    why: str


def needs(candidate: Candidate, settings: GovernanceSettings) -> tuple[int, int]:
    """The distinct things and sources that it takes."""
    widens = candidate.kind in ("endpoints", "datatype")
    return (
        (max(settings.widen_things, candidate.least), 1)
        if widens
        else (settings.promote_things, settings.promote_sources)
    )


def outcome(candidate: Candidate, stance: Stance, draft: Draft, settings: GovernanceSettings) -> Outcome:
    """What the rules do with a candidate, given what a person has said of it."""
    if stance == "rejected":
        return Outcome("wait", "it was rejected")
    if candidate.close_to and not stance:
        return Outcome("review", f"it may be another name of {candidate.close_to}, which --alias would make it")
    things, sources = candidate.lacks(*needs(candidate, settings))
    if things or sources:
        short = [counted(count, f"more {what}") for count, what in ((things, "thing"), (sources, "source")) if count]
        least = settings.review_links if candidate.hold.part == "relation" else settings.review_things
        in_band = candidate.things >= least or stance == "held"
        hint = f", and is likely a property, since {value}" if (value := value_likeness(candidate)) else ""
        return Outcome("review" if in_band else "wait", f"it needs {' and '.join(short)}{hint}")
    if stance == "held":
        return Outcome("review", "a person took the decision on it back")
    if candidate.kind == "endpoints" and draft.owner("relation", candidate.name).origin != "promoted":
        return Outcome("review", "only a person widens a declared relation")
    if candidate.kind == "endpoints" and endpoints.rests_on_synonyms(candidate):
        return Outcome("review", "only its synonyms run between these types, where they may mean something else")
    if candidate.kind == "relation" and endpoints.is_narrative(candidate):
        return Outcome("review", "it is a verb of speech that runs between all kinds of ends")
    if candidate.kind == "relation" and says_nothing(candidate.name):
        return Outcome("review", "it has no word that says what the relation is")
    if value := value_likeness(candidate):
        return Outcome("review", f"it is likely a property, since {value}")
    if settings.require_approval:
        return Outcome("review", "every promotion needs approval")
    return Outcome("promote", f"{counted(candidate.things, 'thing')} from {counted(candidate.sources, 'source')}")


def value_likeness(candidate: Candidate) -> str | None:
    """Why a type such as PRICE or URL names values and not things, or None."""
    return (
        looks_like_value(candidate.name, [node.name for node in sample_of(candidate)])
        if candidate.kind == "type"
        else None
    )


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def promote(
    reasons: Sequence[tuple[Candidate, str]],
    draft: Draft,
    propose: Callable[[list[Candidate]], list[Proposal]],
    settings: GovernanceSettings,
) -> Iterator[Earned]:
    """Admit each candidate, for its reason. Types go first and together, so that they can be each other's parents."""
    types = {candidate.name: (candidate, why) for candidate, why in reasons if candidate.kind == "type"}
    proposals = propose([candidate for candidate, _ in types.values()]) if types else []
    for proposal in validated(list(types), proposals, draft.taxonomy):
        candidate, why = types[proposal.name]
        if proposal.kind == "synonym":
            yield alias(candidate, proposal.target, draft, f"{why}; {proposal.reason}", proposal.by)
        else:
            spellings = tuple(_unlike(candidate, proposal.name))
            patch = draft.change(
                EntityType(name=proposal.name, parents=(proposal.target,), origin="promoted", aliases=spellings)
            )
            reason = f"{why}; {proposal.reason}"
            yield TypePromotion(parent=proposal.target, reason=reason, by=proposal.by, **_grounds(candidate, patch))
    for candidate, why in reasons:
        if candidate.kind != "type":
            kind = Widening if candidate.kind in ("endpoints", "datatype") else Promotion
            yield kind(reason=why, **_grounds(candidate, _admit(candidate, draft, settings)))


def alias(
    candidate: Candidate,
    target: str,
    draft: Draft,
    reason: str,
    by: Maker = "rule",
    *,
    inverse: bool = False,
    kind: type[Alias] = Alias,
) -> Alias:
    """Make a candidate another name of a known type, relation or property."""
    owner = (
        draft.owner(*candidate.hold.about[:2]) if candidate.kind == "property" else draft.owner(candidate.kind, target)
    )
    if candidate.kind == "property":
        renamed = tuple(
            own.model_copy(update={"aliases": (*own.aliases, candidate.name)}) if own.name == target else own
            for own in owner.properties
        )
        changed = owner.model_copy(update={"properties": renamed})
    else:
        field = "inverse_aliases" if inverse else "aliases"
        changed = owner.model_copy(update={field: (*getattr(owner, field), candidate.name)})
    return kind(target=target, inverse=inverse, reason=reason, by=by, **_grounds(candidate, draft.change(changed)))


def _unlike(candidate: Candidate, name: str) -> Iterator[str]:
    """The spellings that the name would not answer to, as when a change of case is not reversible."""
    return (spelling for spelling in candidate.spellings if names.noun_key(spelling) != names.noun_key(name))


def _admit(candidate: Candidate, draft: Draft, settings: GovernanceSettings) -> Patch:
    if candidate.kind == "relation":
        pairs = endpoints.learned(endpoints.observed_ends(candidate), settings.widen_things, draft.taxonomy)
        verb = verbs.verb_key(candidate.name)[0]
        unlike = tuple(spelling for spelling in candidate.spellings if verbs.verb_key(spelling)[0] != verb)
        symmetric = 2 * sum(EITHER_WAY in one.hold.about for one in candidate.distinct) > candidate.things
        return draft.change(
            Relation(name=candidate.name, endpoints=pairs, origin="promoted", aliases=unlike, symmetric=symmetric)
        )
    if candidate.kind == "endpoints":
        relation = draft.relations[candidate.name]
        pair = endpoints.completed((candidate.hold.about[0], candidate.hold.about[1]), relation.endpoints)
        return draft.change(
            relation.model_copy(update={"endpoints": tuple(dict.fromkeys((*relation.endpoints, pair)))})
        )

    owner = draft.owner(*candidate.hold.about[:2])
    properties = {own.name: own for own in owner.properties}
    datatype, many = datatype_of((s.body.properties or {})[s.hold.name] for s in candidate.sightings)
    known = properties.get(candidate.name)
    if known is None:
        aliases = tuple(_unlike(candidate, candidate.name))
        properties[candidate.name] = Property(
            name=candidate.name, datatype=datatype, many=many, origin="promoted", aliases=aliases
        )
    else:
        numeric = (known.datatype, datatype, known.many) == ("integer", "float", many)
        properties[known.name] = known.model_copy(
            update={"datatype": "float" if numeric else "any", "many": many and numeric}
        )
    return draft.change(owner.model_copy(update={"properties": tuple(properties.values())}))


def _grounds(candidate: Candidate, patch: Patch) -> dict[str, Any]:
    return {"topic": candidate.topic, "tally": candidate.tally, "records": candidate.examples, "patch": patch}
