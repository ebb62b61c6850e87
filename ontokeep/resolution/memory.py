"""An entity index in memory, for resolving without a store."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from itertools import islice

import msgspec

from ontokeep.model.matching import KnownEntity, Mention, Resolution
from ontokeep.model.taxonomy import Taxonomy

_EXEMPLARS = 16


class MemoryIndex:
    """An `EntityIndex` that `keep` fills from one resolution after another."""

    def __init__(self, taxonomy: Taxonomy, neighbours: Mapping[int, frozenset[str]] | None = None) -> None:
        self.entity_of: dict[int, int] = {}
        """The entity of each kept mention."""
        self._taxonomy = taxonomy
        self._neighbours = neighbours or {}
        self._members: dict[int, list[Mention]] = {}
        self._keys: dict[int, set[int]] = {}
        self._blocks: dict[int, dict[int, None]] = defaultdict(dict)
        self._sources: dict[str, list[Mention]] = defaultdict(list)
        self._last_id = 0

    def keep(self, mentions: Iterable[Mention], resolution: Resolution) -> None:
        """Make entities of the resolution's clusters."""
        by_id = {mention.id: mention for mention in mentions}
        for mention in by_id.values():
            self._sources[mention.source].append(mention)
        for cluster in resolution.clusters:
            if not cluster.entities:
                self._last_id += 1
                self._members[self._last_id], self._keys[self._last_id] = [], set()
            entity = self.join(cluster.entities or [self._last_id])
            self._add(entity, [by_id[number] for number in cluster.mentions], cluster.keys)

    def join(self, entities: Collection[int]) -> int:
        """Merge entities into the oldest of them."""
        survivor = min(entities)
        for entity in sorted(set(entities) - {survivor}):
            keys = self._keys.pop(entity)
            for key in keys:
                del self._blocks[key][entity]
            self._add(survivor, self._members.pop(entity), keys)
        return survivor

    def size(self) -> int:
        return len(self._members)

    def blocks(self, keys: Collection[int], limit: int) -> Mapping[int, list[int]]:
        return {key: list(islice(self._blocks[key], limit)) for key in keys if self._blocks.get(key)}

    def entities(self, ids: Collection[int]) -> Mapping[int, KnownEntity]:
        return {entity: self._known(entity) for entity in ids if entity in self._members}

    def in_sources(self, sources: Collection[str], limit: int) -> list[Mention]:
        found = [mention for source in sources for mention in self._sources.get(source, [])[:limit]]
        return [msgspec.structs.replace(mention, entity=self.entity_of[mention.id]) for mention in found]

    def neighbours(self, mentions: Collection[int]) -> Mapping[int, frozenset[str]]:
        return {mention: self._neighbours[mention] for mention in mentions if mention in self._neighbours}

    def _add(self, entity: int, mentions: list[Mention], keys: Collection[int]) -> None:
        self._members[entity] += mentions
        self._keys[entity].update(keys)
        for mention in mentions:
            self.entity_of[mention.id] = entity
        for key in keys:
            self._blocks[key][entity] = None

    def _known(self, entity: int) -> KnownEntity:
        members = self._members[entity]
        spellings: dict[str, Mention] = {}
        for mention in members:
            spellings.setdefault(mention.name, mention)
        repeats = [mention for mention in members[:_EXEMPLARS] if spellings[mention.name] is not mention]
        return KnownEntity(
            entity,
            self._taxonomy.leaves(name for mention in members for name in mention.types),
            len(members),
            [*spellings.values(), *repeats][:_EXEMPLARS],
            tuple(number for mention in members for number in mention.apart),
        )
