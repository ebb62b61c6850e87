"""Claims, which records make, and facts, which the timeline derives from them."""

import msgspec

from ontokeep.model.json import Json


class Claim(msgspec.Struct, gc=False):
    """What one record says about an entity: an edge to another one, or a property's value."""

    record: int
    position: int
    """0 for an edge; a node's properties count from 1."""
    subject: int
    object: int
    """0 for a property."""
    predicate: str
    """The relation or property; empty while an edge whose ends are known waits in quarantine."""
    value: str = ""
    """A property's value, as JSON with sorted keys."""
    valid_from: str | None = None
    valid_to: str | None = None
    tail: int = 0
    """The node records that an edge's `from` and `to` were bound to."""
    head: int = 0
    turned: bool = False
    """The ends were swapped to fit the relation's endpoints."""
    properties: Json | None = None
    """An edge's admitted properties."""


class Fact(msgspec.Struct, gc=False):
    """A relation between two entities, or a property's value, over one window of valid time."""

    id: int
    subject: int
    object: int
    predicate: str
    value: str
    valid_from: str | None
    valid_to: str | None
    closed_by: int = 0
    """The record of the rival that ended the window; 0 when the end is open or stated."""
    disputed: bool = False
    """A rival holds at the same time, although only one should."""
    reason: str = ""
    """Why this version differs from the one before."""
