"""Why something waits in quarantine."""

from collections.abc import Sequence
from typing import Literal

import msgspec

from ontokeep.model.hashing import key_of

HeldPart = Literal["record", "label", "other-type", "property", "relation"]
"""What waits: a whole record, a label of a node that went in, a further unknown type of a waiting node, one property,
or the relation of an edge that went in as a link."""

Reason = Literal[
    "malformed",
    "no-evidence",
    "unknown-type",
    "ambiguous-type",
    "disjoint-types",
    "closed-type",
    "debris",
    "unknown-relation",
    "wrong-endpoints",
    "self-loop",
    "missing-end",
    "ambiguous-end",
    "waiting-end",
    "bad-window",
    "unknown-property",
    "ill-typed",
]

EITHER_WAY = "either way"

_EXPLANATIONS: dict[Reason, str] = {
    "malformed": "{name}",
    "no-evidence": "{name}",
    "unknown-type": "the ontology has no type '{name}'",
    "ambiguous-type": "'{name}' could mean {all}",
    "disjoint-types": "its types {name} are declared disjoint",
    "closed-type": "only a master source adds to the type {name}",
    "debris": "'{name}' is not a clean name, so it is never promoted",
    "unknown-relation": "the ontology has no relation '{name}'",
    "wrong-endpoints": "{name} does not run from {about[0]} to {about[1]}",
    "self-loop": "{name} cannot run from an entity to itself",
    "missing-end": "no node has the id '{name}'",
    "ambiguous-end": "several things have the id '{name}'",
    "waiting-end": "the node '{name}' is waiting",
    "bad-window": "it ends before it starts",
    "unknown-property": "{about[1]} has no property '{name}'",
    "ill-typed": "the value does not fit {about[1]}.{about[2]}: {about[3]}",
}
_IN_GENERAL: dict[Reason, str] = {
    "malformed": "they cannot be read",
    "no-evidence": "their documents do not bear them out",
    "missing-end": "no node has the id of an end",
    "ambiguous-end": "several things have the id of an end",
    "waiting-end": "the node at an end is waiting",
    "ill-typed": "the values do not fit",
}
"""For several holds whose own explanations differ."""
_FIX_THE_INPUT = "Correct it in the input, and ingest that again."
_REMEDIES: dict[Reason, str] = {
    "no-evidence": "The model gave no quotation that is in the document. If it is true, add it as a record.",
    "unknown-type": "Add the type, or say which known type it means.",
    "ambiguous-type": "Say which type it means, or merge those types.",
    "disjoint-types": "Correct one of its types in the input, and ingest that again.",
    "closed-type": "Link it in review, if it may be a known entity. Or add it to the master source, and ingest that.",
    "debris": "Say which known name it means, or correct the extractor.",
    "unknown-relation": "Add the relation, or say which known relation it means.",
    "wrong-endpoints": "Let the relation join these types too, or correct the type of an end.",
    "missing-end": "It goes in by itself once a node with that id is ingested.",
    "ambiguous-end": "Merge those things if they are one, or give the edge the source of the one that it means.",
    "waiting-end": "It goes in by itself once its ends do.",
    "unknown-property": "Add the property.",
    "ill-typed": "Widen the property, or correct the value in the input.",
}


class Hold(msgspec.Struct, frozen=True, gc=False):
    """One part of a record that cannot be admitted."""

    part: HeldPart
    reason: Reason
    name: str
    """The type, relation, property or end at fault."""
    about: tuple[str, ...] = ()
    """A property's owner, as `type` or `relation` and a name; or the types at an edge's ends, and then `EITHER_WAY`
    if it has no direction; or the entities of a closed type that a node may be."""
    candidate: int = 0
    """The key of the change to the ontology that would admit it; 0 when none would."""
    wake: int = 0
    """The key of the event after which it is judged again."""

    @property
    def cause(self) -> str:
        """What this hold has in common with others that one remedy would lift."""
        if self.reason == "waiting-end":
            return self.about[0] if self.about else ""
        own_words = ("missing-end", "ambiguous-end", "malformed", "no-evidence", "bad-window")
        return "" if self.reason in own_words else self.name

    @property
    def remedy(self) -> str:
        return _REMEDIES.get(self.reason, _FIX_THE_INPUT)

    @property
    def explanation(self) -> str:
        text = _EXPLANATIONS[self.reason].format(name=self.name, about=self.about, all=" or ".join(self.about))
        return f"{text}; it may be {' or '.join(self.about)}" if self.reason == "closed-type" and self.about else text


def common_explanation(holds: Sequence[Hold]) -> str:
    """What is true of all the holds, which share a reason and a `cause`."""
    first, said = holds[0], holds[0].explanation
    if first.reason == "closed-type":  # without the entities that the first may be
        return _EXPLANATIONS[first.reason].format(name=first.name)
    if first.reason not in _IN_GENERAL or all(hold.explanation == said for hold in holds):
        return said
    return _IN_GENERAL[first.reason]


def topic(*parts: str | int) -> int:
    """The key of a candidate or of an event."""
    return key_of("\x1f".join(map(str, parts)))
