"""Signals quote nothing, and are put into words from the records."""

import msgspec
import pytest

from ontokeep.model.matching import Mention, Signal, describe
from ontokeep.ontology_store.migrations.signals import typed_signal
from ontokeep.resolution import blocking_keys

KINDS_OF_FORMAT_1 = """
    same key, known alias, same name, same spelling, same surname, surname known in full elsewhere,
    each surname known in full, same single name, possessive, may be a wife or a daughter, same place,
    different places, same in another script, same country in another language, written with stops,
    many records bear the name, acronym in brackets, acronym, length of the acronym, loose acronym,
    not written in capitals, no word shared, all words pair up, other word order, rare words agree exactly, spacing,
    inflection, adjective, initial, initials for words, shortened word, one letter slipped, one letter changed,
    two letters changed, length of the misspelt word, given name differs slightly, many names to be near,
    both spellings recur, part of the name, share of the name, same first word, same last word, a single word,
    only generic words added, only generic words shared, only initials added, words are common,
    contrasting word added, rest is in the address, some words shared, share of rare words,
    share of the shorter name, each has words of its own, other given or family name, numbers differ,
    number on one side, same code, code within the other, code in the context, rarity of the code,
    length of the code, codes differ, codes differ in their ending, titles differ, qualifiers differ,
    qualifier on one side, untyped in the same document, namesake at another address, addresses agree,
    addresses differ, countries differ, same document, full name in the context, listed apart in one source,
    listed twice with other properties, property agrees, property differs, shared neighbours, joined by an edge,
    likeness of meaning, types conflict, too little to merge on, other things fit too, other names in the clusters
"""
LEFT = Mention(1, "Norvik Ltd", ("Company",), "memo", properties={"VAT Number": "NO-1", "Authors": ["Ida", "Olaf"]})
RIGHT = Mention(2, "Norvik", ("Charity",), "news", properties={"vat_number": "no-1"})
MIGRATED = [
    (["same name", "norvik", "norvik", 5.0], ("Norvik Ltd", "Norvik")),
    (["same key", "vat_number: no-1", "vat_number: no-1", 14.0], ("VAT Number: NO-1", "vat_number: no-1")),
    (["property differs", "author: ida, olaf", "author: li", -1.0], ("Authors: Ida, Olaf", "author")),
    (["shared neighbours", "bergen, ida", "bergen, ida", 1.2], ("2 in common", "")),
    (["likeness of meaning", "cosine 0.7", "", 0.3], ("cosine 0.70", "")),
    (["types conflict", "Company", "Charity", -6.0], ("Company", "Charity")),
    (["listed apart in one source", "memo", "", -1.0], ("memo", "news")),
    (["other things fit too", "", "", -0.7], ("", "")),
]


@pytest.mark.parametrize(("old", "texts"), MIGRATED, ids=[old[0] for old, _ in MIGRATED])
def test_a_migrated_signal_is_described_from_the_records(old, texts):
    signal = msgspec.convert(typed_signal(old), Signal)
    assert (signal.kind.label, signal.weight, describe(signal, LEFT, RIGHT)) == (old[0], old[3], texts)


def test_every_kind_of_format_1_is_still_read_and_keeps_no_text():
    for name in map(str.strip, KINDS_OF_FORMAT_1.split(",")):
        new = typed_signal([name, "quibble", "quibble", 1.0])
        assert msgspec.convert(new, Signal).kind.label == name
        assert "quibble" not in new


def test_evidence_copies_no_text(world):
    more = {"context": "Zoltana runs it.", "properties": {"seat": "Quibbleton"}, "neighbours": ["Zoltana"]}
    resolution = world.ingest(*(world.mention(name, **more) for name in ("Norvik", "Norvik Ltd", "Norvik Shipping")))
    stored = msgspec.json.encode(resolution, enc_hook=list).lower()
    assert resolution.clusters[0].matches
    assert not [word for word in (b"norvik", b"zoltana", b"quibbleton", b"source-") if word in stored]


def test_blocking_keys_are_those_that_resolving_gives(world):
    mentions = [world.mention("Norvik Ltd", properties={"vat_number": 7}), world.mention("Ida Brandt", "Person")]
    keys = blocking_keys(mentions, world.taxonomy, world.settings)
    assert {c.mentions[0]: set(c.keys) for c in world.ingest(*mentions).clusters} == keys
