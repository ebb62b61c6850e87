from itertools import count

import pytest

from ontokeep.model.matching import Mention
from ontokeep.model.matching_settings import ResolutionSettings
from ontokeep.model.ontology import Ontology
from ontokeep.model.taxonomy import Taxonomy
from ontokeep.resolution import resolve
from ontokeep.resolution.memory import MemoryIndex

TAXONOMY = Taxonomy(
    Ontology(
        types=[
            *({"name": name} for name in ("Place", "Product", "Publication", "Planet", "Element", "PER", "Gizmo")),
            {"name": "Customer"},
            {"name": "Software"},
            {"name": "Concept"},
            {"name": "Person", "disjoint_with": ["Place"]},
            {"name": "Actor", "parents": ["Person"]},
            {"name": "Director", "parents": ["Person"]},
            {"name": "Pilot", "parents": ["Person"]},
            {"name": "Organization", "properties": [{"name": "vat_number", "key": True}]},
            {"name": "Company", "parents": ["Organization"]},
            {"name": "Charity", "parents": ["Organization"]},
        ]
    )
)


class World:
    """Resolves batches one after another. Unless told otherwise, each mention has a source of its own."""

    taxonomy = TAXONOMY

    def __init__(self, embedder=None, **settings):
        self.settings = ResolutionSettings(**settings)
        self.embedder = embedder
        self.neighbours = {0: frozenset()}
        self.index = MemoryIndex(TAXONOMY, self.neighbours)
        self.mentions = {}
        self._ids = count(1)

    def mention(self, name, type="Organization", source=None, neighbours=(), **more):
        number = next(self._ids)
        self.neighbours[number] = frozenset(neighbours)
        return Mention(number, name, (type,) if type else (), source or f"source-{number}", **more)

    def ingest(self, *mentions):
        self.mentions |= {mention.id: mention for mention in mentions}
        self.last = resolve(list(mentions), self.index, TAXONOMY, self.settings, self.embedder)
        self.index.keep(mentions, self.last)
        return self.last

    def together(self, one, other):
        return self.index.entity_of[one.id] == self.index.entity_of[other.id]

    def groups(self):
        names = {}
        for number, entity in self.index.entity_of.items():
            names.setdefault(entity, []).append(self.mentions[number].name)
        return sorted(map(sorted, names.values()))

    def doubts(self):
        ends = ((doubt.match.left, doubt.match.right) for doubt in self.last.doubts)
        return [sorted(self.mentions[end].name for end in pair) for pair in ends]

    def verdict(self):
        """On a world of two mentions."""
        return "merge" if len(self.groups()) == 1 else "review" if self.last.doubts else "apart"


@pytest.fixture(scope="session")
def new_world():
    return World


@pytest.fixture
def world():
    return World()
