"""A person picks which of a property's values is shown."""

import msgspec

from ontokeep.flows.work import Work
from ontokeep.model.claims import Claim
from ontokeep.model.decisions import Decision
from ontokeep.model.errors import InputError, did_you_mean
from ontokeep.reports.lookup import one_entity


def choose(work: Work, name: str, property_name: str, value: str, reason: str) -> None:
    """`value` is the text of a value that a source has given, or its JSON."""
    entity = one_entity(work.store, name)
    claims = work.store.find_pairs(Claim, [(entity.id, 0)])
    own = [claim for claim in claims if claim.predicate == property_name]
    if not own:
        remedy = did_you_mean(property_name, {claim.predicate for claim in claims})
        raise InputError(f"{entity.name} has no value for '{property_name}'", remedy=remedy)
    chosen = [claim for claim in own if value in (claim.value, msgspec.json.decode(claim.value))]
    if not chosen:
        remedy = f"The values are {', '.join(sorted({claim.value for claim in own}))}."
        raise InputError(f"no source gives {entity.name} the {property_name} {value}", remedy=remedy)
    decision = Decision(
        "choose",
        f"{entity.name}.{property_name} = {chosen[0].value}",
        "chosen by a person",
        evidence={"property": property_name, "value": chosen[0].value},
        anchors=work.anchors([claim.record for claim in chosen[:16]]),
    )
    work.decide_in_person([decision], reason)
