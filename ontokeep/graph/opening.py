"""Opens a store's graph, and keeps its entities filed under today's blocking keys."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from ontokeep.graph.graph import Graph
from ontokeep.model.chunking import batched
from ontokeep.model.matching import as_mention
from ontokeep.model.matching_settings import ResolutionSettings
from ontokeep.model.records import Node
from ontokeep.model.stored import Membership
from ontokeep.ontology_store import Store, View, Writer
from ontokeep.resolution import KEYS_VERSION, blocking_keys

_CHUNK = 50_000


@contextmanager
def reading(store: Store) -> Iterator[Graph]:
    """The last published state."""
    with store.read() as view:
        if view.keys_version == KEYS_VERSION:
            yield Graph(view)
            return
    with store.write() as writer:
        renew_keys(writer, ResolutionSettings())
        writer.commit_keys()
    with store.read() as view:
        yield Graph(view)


def renew_keys(store: Writer, settings: ResolutionSettings) -> None:
    """Names are found through blocking keys, so a store that an older resolver filed is filed again."""
    if store.keys_version != KEYS_VERSION:
        store.file_anew(
            keys_to_file(store, (version.value for version in store.mentions.versions()), settings), KEYS_VERSION
        )


def keys_to_file(view: View, memberships: Iterable[Membership], settings: ResolutionSettings) -> set[tuple[int, int]]:
    """The blocking keys of mentions, each with the entity to file under it."""
    found: set[tuple[int, int]] = set()
    for chunk in batched(memberships, _CHUNK):
        nodes = {v.value.id: v.value.body for v in view.records.by_id.history({one.record for one in chunk})}
        mentions = [as_mention(m.record, node, m.types) for m in chunk if isinstance(node := nodes[m.record], Node)]
        keys = blocking_keys(list({mention.id: mention for mention in mentions}.values()), view.taxonomy, settings)
        found.update((key, one.entity) for one in chunk for key in keys[one.record])
    return found
