"""Evidence beyond the two names: types, documents, properties, neighbours, and what people have said."""

import pytest

from ontokeep.model.matching_settings import ResolutionSettings
from ontokeep.resolution import lookup_keys


def test_an_equal_name_needs_no_related_context(world):
    world.ingest(world.mention("KTRA", context="A radio station."))
    world.ingest(world.mention("KTRA", context="It signed a lease."))
    assert world.groups() == [["KTRA", "KTRA"]]
    assert world.last.clusters[0].matches == []


def test_three_spellings_are_held_by_two_links(world):
    (cluster,) = world.ingest(*map(world.mention, ["Norvik Ltd.", "Norvik Limited", "NORVIK", "NORVIK"])).clusters
    assert cluster.mentions == [1, 2, 3, 4]
    assert [(m.left, m.right, m.signals[0].kind) for m in cluster.matches] == [(1, 2, "same_name"), (1, 3, "same_name")]


@pytest.mark.parametrize("source", ["memo", None])
def test_a_surname_that_fits_two_people_bridges_nothing(world, source):
    world.ingest(*(world.mention(name, "Person", source) for name in ("Ida Brandt", "Olaf Brandt", "Dr. Brandt")))
    assert world.groups() == [["Dr. Brandt"], ["Ida Brandt"], ["Olaf Brandt"]]
    assert sorted(world.doubts()) == [["Dr. Brandt", "Ida Brandt"], ["Dr. Brandt", "Olaf Brandt"]]


@pytest.mark.parametrize("batches", [1, 2])
def test_a_surname_means_the_person_of_its_own_document(world, batches):
    full = [world.mention("Ida Brandt", "Person", "a"), world.mention("Olaf Brandt", "Person", "b")]
    short = [world.mention("Brandt", "Person", "a"), world.mention("Brandt", "Person", "b")]
    for batch in [full + short] if batches == 1 else [full, short]:
        world.ingest(*batch)
    assert world.groups() == [["Brandt", "Ida Brandt"], ["Brandt", "Olaf Brandt"]]
    assert world.together(full[0], short[0])


def test_a_whole_file_is_no_document(world):
    world.ingest(*(world.mention(name, "Person", "file", anonymous=True) for name in ("Ida Brandt", "Brandt")))
    assert world.verdict() == "review"


def test_a_register_lists_each_person_once(world):
    others = [world.mention(f"Person {number}", "Person", "register") for number in range(100)]
    pair = [world.mention(name, "Person", "register") for name in ("Olaf Brandt", "Olaf Quincy Brandt")]
    world.ingest(*others, *pair)
    assert len(world.groups()) == 102


TYPES = {
    "a type and its parent": ("Company", "Organization", "merge", []),
    "no type": ("Company", None, "merge", []),
    "siblings": ("Company", "Charity", "review", [("Charity", "Company")]),
    "unrelated": ("Planet", "Element", "review", [("Element", "Planet")]),
    "declared disjoint": ("Place", "Actor", "apart", []),
}


@pytest.mark.parametrize(("one", "other", "verdict", "asked"), TYPES.values(), ids=TYPES)
def test_types_decide_between_equal_names(world, one, other, verdict, asked):
    world.ingest(world.mention("Mercury", one))
    world.ingest(world.mention("Mercury", other))
    assert (world.verdict(), [doubt.types for doubt in world.last.doubts]) == (verdict, asked)


@pytest.mark.parametrize(("source", "joins"), [("sky", True), (None, False)])
def test_an_untyped_name_joins_a_namesake_only_through_its_document(world, source, joins):
    planet, element = world.mention("Mercury", "Planet", "sky"), world.mention("Mercury", "Element")
    untyped = world.mention("Mercury", None, source)
    world.ingest(planet, element, untyped)
    assert (world.together(untyped, planet), world.together(untyped, element)) == (joins, False)


VOTES = {
    "nothing else is known": ({}, "review"),
    "one neighbour": ({"neighbours": ["Ida"]}, "review"),
    "the same neighbours": ({"neighbours": ["Ida", "Bergen", "Skerry"]}, "merge"),
    "the same context": ({"context": "We sailed with Norvik."}, "merge"),
}


@pytest.mark.parametrize(("more", "verdict"), VOTES.values(), ids=VOTES)
def test_a_type_is_a_vote(world, more, verdict):
    world.ingest(world.mention("Norvik", "Company", **more))
    world.ingest(world.mention("Norvik", "Place", **more))
    assert world.verdict() == verdict


def test_one_sentence_may_name_two_namesakes(world):
    text = "Alchemists linked Mercury with Mercury."
    world.ingest(*(world.mention("Mercury", type, "book", context=text) for type in ("Planet", "Element")))
    assert world.verdict() == "review"


def test_many_mentions_outvote_the_type_of_one(world):
    types = [*["Person"] * 9, "Product"]
    world.ingest(*(world.mention("Ida Brandt", type, neighbours=["Norvik"]) for type in types))
    assert len(world.groups()) == 1


IN_ONE_DOCUMENT = {
    "a role in brackets": ("Person", "Ida Brandt", "Ida Brandt (tech lead)", True),
    "a nickname": ("Person", "Bill Brandt", "William Brandt", True),
    "an untyped surname": (None, "Brandt", "Ida Brandt", True),
    "an untyped town": (None, "Tulsa", "Tulsa, Oklahoma", True),
    "an untyped town and its river": (None, "Tamar", "Tamar River", False),
    "an untyped band and its album": (None, "Skerry", "Skerry (album)", False),
}


@pytest.mark.parametrize(("type", "short", "long", "merges"), IN_ONE_DOCUMENT.values(), ids=IN_ONE_DOCUMENT)
def test_short_forms_in_one_document(world, type, short, long, merges):
    world.ingest(world.mention(short, type, "memo"), world.mention(long, type, "memo"))
    assert (world.verdict() == "merge") is merges


def test_a_town_that_lies_in_the_region_is_the_town_named_with_it(world):
    world.ingest(world.mention("Tulsa", None, neighbours=["Oklahoma"]), world.mention("Tulsa, Oklahoma", None))
    assert world.verdict() == "merge"


def test_a_tie_overrides_names_and_types(world):
    (cluster,) = world.ingest(world.mention("Ida", "Actor", tie=7), world.mention("I. B.", "Director", tie=7)).clusters
    assert (cluster.mentions, cluster.matches) == ([1, 2], [])


def test_a_mention_joins_the_entity_it_is_given(world):
    world.ingest(world.mention("Norvik"))
    (cluster,) = world.ingest(world.mention("Fjordline", "Place", entity=1)).clusters
    assert (cluster.mentions, cluster.entities, cluster.matches) == ([2], [1], [])


@pytest.mark.parametrize("spelling", ["Norvik Ltd", "NORVIK"])
def test_a_split_stands_and_the_exact_spelling_picks_the_side(world, spelling):
    world.ingest(world.mention("Norvik Ltd", apart=(1,)), world.mention("NORVIK", apart=(-1,)))
    world.ingest(world.mention("Norvik Inc."), world.mention(spelling))
    assert len(world.groups()) == 2
    assert [spelling, spelling] in [[name for name in group if name != "Norvik Inc."] for group in world.groups()]
    assert world.doubts() == []


KEYS = {
    "equal keys join other names": (("Norvik", "NO-1"), ("Fjordline", "no-1"), "merge"),
    "other keys part equal names": (("Norvik", "NO-1"), ("Norvik", "NO-2"), "apart"),
    "a list of keys": (("Norvik", ["NO-1", "SE-9"]), ("Fjordline", "SE-9"), "merge"),
    "a placeholder is no key": (("Norvik", "N/A"), ("Fjordline", "N/A"), "apart"),
    "a phrase for no value": (("Norvik", "Not stated"), ("Fjordline", "not stated"), "apart"),
    "a remark": (("Norvik", "withheld"), ("Fjordline", "withheld"), "apart"),
    "a remark in another language": (("Norvik", "keine Angabe"), ("Fjordline", "keine Angabe"), "apart"),
    "a remark parts nothing": (("Norvik", "withheld"), ("Norvik", "NO-1"), "merge"),
    "letters that are no word": (("Norvik", "NRVKX"), ("Fjordline", "NRVKX"), "merge"),
}


@pytest.mark.parametrize(("one", "other", "verdict"), KEYS.values(), ids=KEYS)
def test_declared_keys(world, one, other, verdict):
    for (name, value), spelling in zip((one, other), ("vat_number", "VAT Number"), strict=True):
        world.ingest(world.mention(name, "Company", properties={spelling: value}))
    assert world.verdict() == verdict


SHARED_KEYS = {
    "unlike names": ([["Norvik Bank", "Vestbo Bank", "Solvang Bank"], ["Fjordline"], ["Kvitsand"]], 5),
    "forms of one name": ([["Norvik", "Norvik Lines", "NL"], ["Norvik Sea Lines"]], 1),
}


@pytest.mark.parametrize(("batches", "entities"), SHARED_KEYS.values(), ids=SHARED_KEYS)
def test_a_key_that_many_unlike_names_share_identifies_nothing(world, batches, entities):
    for batch in batches:
        world.ingest(*(world.mention(name, properties={"vat_number": "123456"}) for name in batch))
    assert len(world.groups()) == entities


def test_a_name_without_accents_bridges_no_two_with_them(world):
    first, second, plain = (world.mention(name, "Person") for name in ("Lê Văn Tùng", "Lê Văn Tưng", "Le Van Tung"))
    world.ingest(first, plain, second)
    assert not world.together(first, second)


def test_letters_that_fit_merge_untyped_names_only_in_one_document(world):
    world.ingest(*(world.mention(name, None, "memo") for name in ("BTEC", "Baltic Timber Export Council")))
    assert world.verdict() == "merge"


def test_a_record_without_a_key_does_not_bridge_two_keys(world):
    first, second = (world.mention("Norvik", properties={"vat_number": value}) for value in (1, 2))
    world.ingest(first, world.mention("Norvik"), second)
    assert not world.together(first, second)


@pytest.mark.parametrize("source", ["report", None])
def test_conflicting_values_alone_do_not_split_a_name(world, source):
    values = [{"founded": 1949 + n, "staff": 10 * n, "spec": {"w": n}} for n in range(60)]
    world.ingest(*(world.mention("Norvik", source=source, properties=properties) for properties in values))
    assert len(world.groups()) == 1


def test_a_recurring_title_is_split_by_lasting_properties(world):
    issues = [{"year": 1990 + n, "authors": author} for n, author in enumerate(["Ida Brandt", "Olaf Berg", "Li Wen"])]
    world.ingest(*(world.mention("Editorial", "Publication", s, properties=p) for p in issues for s in "ab"))
    assert [cluster.mentions for cluster in world.last.clusters] == [[1, 2], [3, 4], [5, 6]]


NEIGHBOURS = {
    "none": ((), (), "review"),
    "shared": (("Norvik", "Bergen", "Apollo"), ("norvik", "Bergen", "Apollo"), "merge"),
    "each other": (("I. Brandt",), ("Ida Brandt",), "apart"),
}


@pytest.mark.parametrize(("ones", "others", "verdict"), NEIGHBOURS.values(), ids=NEIGHBOURS)
def test_neighbours(world, ones, others, verdict):
    world.ingest(world.mention("Ida Brandt", "Person", neighbours=ones))
    world.ingest(world.mention("I. Brandt", "Person", neighbours=others))
    assert world.verdict() == verdict


LISTS = {
    "aliases": ({"aliases": [["Big Fjord", "Norvik"]]}, "big fjord", "NORVIK", "merge"),
    "distinct": ({"distinct": [["Norvik Ltd", "Norvik AS"]]}, "NORVIK LTD.", "Norvik AS", "apart"),
    "distinct but for case": ({"distinct": [["Aim", "AIM"]]}, "Aim", "AIM", "apart"),
    "distinct from another": ({"distinct": [["Norvik Ltd", "Fjordline"]]}, "Norvik Ltd", "Norvik Limited", "merge"),
}


@pytest.mark.parametrize(("settings", "one", "other", "verdict"), LISTS.values(), ids=LISTS)
def test_listed_names(new_world, settings, one, other, verdict):
    world = new_world(**settings)
    world.ingest(world.mention(one))
    world.ingest(world.mention(other))
    assert world.verdict() == verdict


def test_new_evidence_joins_two_known_entities(world):
    world.ingest(world.mention("Norvik"), world.mention("Fjordline", properties={"vat_number": 1}))
    (cluster,) = world.ingest(world.mention("Norvik", properties={"vat_number": 1})).clusters
    assert cluster.entities == [1, 2]
    assert [(m.left, m.right, m.signals[0].kind) for m in cluster.matches] == [(3, 2, "same_key")]


def test_doubts_are_ranked_by_the_pairs_an_answer_gains(world):
    names = ["Vestbo", "Vestbo Shipping", *["Norvik"] * 3, *["Norvik Shipping"] * 2]
    first, second = world.ingest(*map(world.mention, names)).doubts
    assert world.doubts() == [["Norvik", "Norvik Shipping"], ["Vestbo", "Vestbo Shipping"]]
    assert (first.gain, second.gain) == pytest.approx((6 * first.match.score, second.match.score), abs=0.001)


@pytest.mark.parametrize("asked", ["Norvik Ltd.", "norvik ltd", "NORVIK", "Norvik GmbH"])
def test_an_entity_is_found_by_its_name(world, asked):
    world.ingest(world.mention("Norvik Ltd."), world.mention("Norvik Shipping"))
    assert {e for block in world.index.blocks(lookup_keys(asked), 10).values() for e in block} == {1}


def test_the_review_threshold_lies_below_the_merge_threshold():
    with pytest.raises(ValueError, match="review_threshold must not be above merge_threshold"):
        ResolutionSettings(merge_threshold=0.5, review_threshold=0.6)


@pytest.mark.parametrize(("size", "verdict"), [(1, False), (401, True)])
def test_long_titles_that_differ_a_little_merge_only_between_two_catalogues(world, size, verdict):
    titles = "Norvik Tide Planner for Harbour Pilots", "Norvik Tide Planner for Harbour Pilots boxed"
    pair = [world.mention(title, "Product", shop) for title, shop in zip(titles, "ab", strict=True)]
    world.ingest(*pair, *(world.mention(f"Item {n}", "Product", shop) for shop in "ab" for n in range(size)))
    assert world.together(*pair) is verdict
