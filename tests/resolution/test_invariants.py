"""What holds for any batch."""

from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ontokeep.resolution.links import probability

NAMES = [
    "Norvik", "NORVIK", "Norvik Ltd", "Norvik Group", "Norvik Shipping Lines", "NSL", "Norvik, Bergen", "Ida Brandt",
    "Brandt", "Dr. Brandt", "I. Brandt", "Olaf Brandt", "Brandt, Ida", "Flux 2", "Flux II",
]  # fmt: skip
RECORDS = st.fixed_dictionaries(
    {
        "name": st.sampled_from(NAMES),
        "type": st.sampled_from([None, "Organization", "Company", "Charity", "Person", "Place"]),
        "source": st.sampled_from("abc"),
        "master": st.sampled_from([False, False, False, True]),
        "context": st.sampled_from(["", "", "A yard in Bergen.", "The pilot of Skerry."]),
        "apart": st.sampled_from([(), (), (), (1,), (-1,)]),
        "properties": st.sampled_from([None, None, {"vat_number": 1}, {"vat_number": 2}, {"year": 1990}]),
    }
)
BATCHES = st.lists(st.lists(RECORDS, min_size=1, max_size=12), min_size=1, max_size=3)
quickly = settings(derandomize=True, deadline=None, max_examples=200)


@quickly
@given(BATCHES)
def test_clusters_part_the_batch_and_respect_every_bar(new_world, batches):
    world = new_world()
    for batch in batches:
        mentions = [world.mention(**record) for record in batch]
        clusters = world.ingest(*mentions).clusters
        assert sorted(number for cluster in clusters for number in cluster.mentions) == [m.id for m in mentions]
        entities = [entity for cluster in clusters for entity in cluster.entities]
        assert len(entities) == len(set(entities))
        for doubt in world.last.doubts:
            assert not world.together(world.mentions[doubt.match.left], world.mentions[doubt.match.right])
    for one, other in combinations(world.mentions.values(), 2):
        if world.together(one, other):
            assert not any(world.taxonomy.disjoint(a, b) for a in one.types for b in other.types)
            assert one.source != other.source or not (one.master and other.master) or one.properties == other.properties
            assert {*one.apart, *other.apart} != {1, -1}


@quickly
@given(BATCHES)
def test_links_form_a_tree_and_their_signals_add_up(new_world, batches):
    world = new_world()
    for batch in batches:
        stored = dict(world.index.entity_of)
        for cluster in world.ingest(*(world.mention(**record) for record in batch)).clusters:
            spelling = {number: (mention.name, mention.types) for number, mention in world.mentions.items()}
            old = {spelling[number] for number, entity in stored.items() if entity in cluster.entities}
            new = {spelling[number] for number in cluster.mentions}
            assert len(cluster.matches) == len(new - old) + len(cluster.entities) - 1
            for match in cluster.matches:
                assert world.together(world.mentions[match.left], world.mentions[cluster.mentions[0]])
                assert world.together(world.mentions[match.right], world.mentions[cluster.mentions[0]])
                assert probability(sum(s.weight for s in match.signals)) == pytest.approx(match.score, abs=0.01)


@quickly
@given(
    st.lists(st.text(max_size=30) | st.text("aeUdl .,()-'&\"1#+", max_size=20), min_size=1, max_size=6),
    st.sampled_from([None, "Person", "Organization", "Place", "Product"]),
    st.sampled_from([(), ("chunk",)]),
)
def test_any_text_is_a_name_and_meets_its_repeat(new_world, names, type, chunks):
    world = new_world()
    firsts = [world.mention(name, type, "a", context=f"{name} is a {name}", chunks=chunks) for name in names]
    world.ingest(*firsts)
    known = len(world.groups())
    world.ingest(*(world.mention(name, type, "a", context=f"{name} is a {name}", chunks=chunks) for name in names))
    assert len(world.groups()) <= known


def test_the_order_of_batches_does_not_matter(new_world):
    batches = [
        [("Norvik Ltd", "Company", "a"), ("Ida Brandt", "Person", "a"), ("Portugal", "Place", "a")],
        [("NORVIK", None, "b"), ("Brandt", "Person", "a"), ("Baltic Timber Export Council", "Charity", "b")],
        [("BTEC", "Organization", "c"), ("Portuguese", "Place", "c"), ("Olaf Berg", "Person", "c")],
    ]
    for order in (batches, batches[::-1]):
        world = new_world()
        for batch in order:
            world.ingest(*(world.mention(*record) for record in batch))
        assert world.groups() == [
            ["BTEC", "Baltic Timber Export Council"],
            ["Brandt", "Ida Brandt"],
            ["NORVIK", "Norvik Ltd"],
            ["Olaf Berg"],
            ["Portugal", "Portuguese"],
        ]


def test_a_small_batch_loads_only_the_entities_near_it(world, monkeypatch):
    world.ingest(*(world.mention(f"Harbour {number} Bank") for number in range(500)))
    loaded, entities = [], world.index.entities
    monkeypatch.setattr(world.index, "entities", lambda ids: loaded.extend(ids) or entities(ids))
    (cluster,) = world.ingest(world.mention("Harbour 417 Bank AS")).clusters
    assert cluster.entities == loaded == [418]
