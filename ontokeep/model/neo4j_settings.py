"""The settings of the Neo4j projection, and the URIs that name a Neo4j."""

import re
from pathlib import Path
from typing import NamedTuple, TypeGuard
from urllib.parse import unquote, urlsplit

from pydantic import Field, field_validator

from ontokeep.model.errors import InputError
from ontokeep.model.validation import Strict

_SCHEME = re.compile(r"(neo4j|bolt)(\+s|\+ssc)?://", re.IGNORECASE)
_FORM = "Write it as neo4j://HOST:7687, or neo4j://HOST:7687/DATABASE."


class Address(NamedTuple):
    """The parts of a URI. None of them is secret."""

    server: str
    """The scheme, the host and the port."""
    user: str | None
    database: str | None


def is_neo4j_uri(source: object) -> TypeGuard[str]:
    return isinstance(source, str) and bool(_SCHEME.match(source))


def as_path(source: str | Path) -> Path:
    """A source that is no Neo4j URI. A mistyped one is refused here, since a missing file's error would repeat it."""
    if re.match(r"[\w+.-]{2,}:/+[^/]*:.*@", str(source)) and not Path(source).exists():
        raise InputError("this is neither a file nor the URI of a Neo4j, and no URI may hold a password", remedy=_FORM)
    return Path(source)


def parse_uri(uri: str) -> Address:
    """A URI that is refused is never repeated, since it may hold a password."""
    if ":" in uri.partition("://")[2].rpartition("@")[0] or re.search(r"[?&;]p(assword|ass|wd)=", uri, re.IGNORECASE):
        raise InputError("a Neo4j URI may not hold a password", remedy="Put it in the variable NEO4J_PASSWORD.")
    try:
        parts = urlsplit(uri)
        sound = is_neo4j_uri(uri) and parts.hostname and parts.port != 0 and not (parts.query or parts.fragment)
    except ValueError:
        sound = False
    if not sound:
        raise InputError("this is not the URI of a Neo4j", remedy=_FORM)
    server = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"
    return Address(server, unquote(parts.username or "") or None, unquote(parts.path.strip("/")) or None)


class Neo4jSettings(Strict):
    """The Neo4j that the graph is published to. The password is the environment variable `NEO4J_PASSWORD`."""

    uri: str | None = None
    """When set, every published run is sent there."""
    user: str | None = None
    """Without it, the variable `NEO4J_USERNAME`, or else `neo4j`."""
    database: str | None = None
    """Without it, the user's home database. A database in the URI's path comes first."""
    connect_seconds: float = Field(default=15, gt=0)
    """How long to wait for a connection."""
    transaction_seconds: float = Field(default=600, gt=0)
    """How long one transaction may take. Reading all nodes, or all relationships, is one."""
    batch_size: int = Field(default=5000, ge=1)
    """About how many nodes and relationships one transaction writes. A publish halves it whenever Neo4j runs out of
    memory."""
    beside_foreign: bool = False
    """Publish even where other writers' nodes bear the ontology's labels."""
    quarantined: bool = False
    """Also publish the nodes and edges that wait, marked as quarantined."""

    @field_validator("uri")
    @classmethod
    def _sound_uri(cls, uri: str | None) -> str | None:
        # An InputError passes through pydantic, whose own errors quote the value.
        if uri:
            parse_uri(uri)
        return uri or None
