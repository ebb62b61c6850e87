"""Works out what goes with a source."""

import msgspec

from ontokeep.erasure.holdings import Holdings, Place
from ontokeep.erasure.names import Names
from ontokeep.erasure.plan import Plan
from ontokeep.erasure.values import own_values
from ontokeep.model.records import Malformed, Node, Record


def plan_source(holdings: Holdings, source: str) -> Plan:
    """What other sources say of the same things is theirs, and stays."""
    going: dict[Place, Record] = {}
    shared: dict[Place, Record] = {}
    for place, body in holdings:
        if body.source == source or getattr(body, "witnesses", ()) == (source,):
            going[place] = body
        elif not isinstance(body, Malformed) and source in body.witnesses:
            shared[place] = msgspec.structs.replace(body, witnesses=tuple(w for w in body.witnesses if w != source))
    names = {source, *(body.name for body in going.values() if isinstance(body, Node))}
    named, values = Names(names), own_values(holdings, going)
    staying = (body.name for place, body in holdings if place not in going and isinstance(body, Node))
    bearers = set(filter(named.are_in, staying))
    telling = Names([*names, *values.identifiers, *values.others], bearers)
    return Plan(going, shared, Names(names, bearers), named, telling, source)
