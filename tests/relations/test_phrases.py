"""Which phrases mean one relation."""

from collections import Counter

import numpy as np
import pytest

from ontokeep.engine.folding import _at_other_times
from ontokeep.model.claims import Claim
from ontokeep.model.ontology import Ontology
from ontokeep.model.taxonomy import Taxonomy
from ontokeep.relations import senses
from ontokeep.relations.agreement import Phrase
from ontokeep.relations.folding import close_relations, clusters
from ontokeep.relations.likeness import Likeness
from ontokeep.relations.senses import sense

SAME, TURNED, OTHER = False, True, None


@pytest.mark.parametrize(
    ("one", "other", "reading"),
    [
        ("GODSON_OF", "is the godson of", SAME), ("HAS_TRUSTEE", "trustee of", TURNED), ("HAS_GENUS", "genus", SAME),
        ("brews", "brewer of", SAME), ("brews", "HAS_BREWER", TURNED), ("brews", "brewer", OTHER),
        ("brewed", "has brewed", SAME), ("organised by", "organizes", TURNED), ("docks at", "docked at", SAME),
        ("WORKS_AT", "employed by", SAME), ("WORKS_AT", "employs", TURNED), ("WORKS_AT", "worked for", OTHER),
        ("worked at", "was employed by", SAME), ("CEO_OF", "former ceo of", OTHER),
        ("was ceo of", "former ceo of", SAME), ("MARRIED_TO", "married", SAME), ("MARRIED_TO", "once married", OTHER),
        ("MARRIED_TO", "was married", OTHER), ("was married to", "previously married", SAME),
        ("MARRIED_TO", "is married", SAME), ("editor of", "former editor of", OTHER),
        ("lived in", "no longer lives in", SAME), ("KNOWN_AS", "called", OTHER), ("PRECEDES", "follows", OTHER),
        ("INCREASES", "raises", OTHER), ("BORN_IN", "native of", OTHER), ("TRAINS", "IS_TRAINED", OTHER),
        ("called", "is called", SAME), ("KNOWN_AS", "is also called", SAME), ("KNOWN_AS", "widely known as", SAME),
        ("NIECE_OF", "was the niece of", SAME), ("WIFE_OF", "was the wife of", OTHER),
        ("born in", "born in year", SAME),
        ("CEO_OF", "serves as the ceo of", SAME), ("was ceo of", "served as ceo of", SAME),
        ("ACQUIRED", "was bought by", TURNED), ("ACQUIRED", "sold", OTHER), ("ACQUIRED", "did not buy", OTHER),
        ("SELLS_TO", "was sold to", OTHER), ("born in", "died in", OTHER), ("found in", "founded in", OTHER),
        ("founded as", "established as", SAME), ("moved to", "moved from", OTHER), ("produces", "producer", OTHER),
        ("HAS_VITAMIN_A", "HAS_VITAMIN", OTHER), ("son of", "daughter of", OTHER), ("!treats", "is no cure for", OTHER),
    ],
)  # fmt: skip
def test_phrases_of_one_sense(one, other, reading):
    first, second = sense(one), sense(other)
    assert (first.turned != second.turned if first.key == second.key else OTHER) == reading


def test_no_phrase_of_the_table_is_on_two_lines():
    for phrases, symmetric in senses._read():
        found = [sense(entry.strip("~?"))[:2] for entry in phrases]
        assert found == [(phrases[0].rstrip("?"), entry.startswith("~") and not symmetric) for entry in phrases]


def test_the_lasting_and_the_broader_senses_are_those_of_the_table():
    lines = senses._file()["lasting"] + senses._file()["broader"]
    named = {one.strip("~") for line in lines for one in line.split(", ")}
    assert named <= {phrases[0].rstrip("?") for phrases, _ in senses._read()}


class AllAlike:
    def embed(self, texts):
        return np.ones((len(texts), 1), np.float32)


def phrase(name, pairs, ends=("Thing", "Thing")):
    return Phrase(name, len(pairs), frozenset(pairs), Counter({ends: len(pairs)}))


PAIRS = [(1, 2), (3, 4), (5, 6), (7, 8)]


@pytest.mark.parametrize(
    ("name", "pairs", "embedder", "reading"),
    [
        ("ferries", PAIRS[:3], AllAlike(), SAME),
        ("ferries", [pair[::-1] for pair in PAIRS[:3]], AllAlike(), TURNED),
        ("ferries", PAIRS[:2], AllAlike(), OTHER),
        ("ferries", PAIRS[:3], None, OTHER),
        ("sails from", PAIRS[:3], AllAlike(), OTHER),
        ("does not sail to", PAIRS[:3], AllAlike(), OTHER),
    ],
)
def test_shared_pairs_fold_only_what_is_close_in_meaning_too(name, pairs, embedder, reading):
    first, *_ = clusters([phrase("sails to", PAIRS), phrase(name, pairs)], Taxonomy(Ontology()), {}, Likeness(embedder))
    assert {one.phrase.name: one.turned for one in first.members}.get(name) == reading


@pytest.mark.parametrize(
    ("one", "other"), [("lent", "borrowed"), ("locks", "unlocks"), ("started", "stopped"), ("mounts", "dismounts")]
)
def test_shared_pairs_never_fold_opposites(one, other):
    assert (
        len(clusters([phrase(one, PAIRS), phrase(other, PAIRS)], Taxonomy(Ontology()), {}, Likeness(AllAlike()))) == 2
    )


@pytest.mark.parametrize(("year", "relations"), [("2001", 1), ("2009", 2)])
def test_shared_pairs_never_fold_events_of_other_years(year, relations):
    claims = [Claim(0, 0, *pair, "CHARTERED", "", "2001-05", None) for pair in PAIRS]
    claims += [Claim(0, 0, *pair, "SCRAPPED", "", year, None) for pair in PAIRS]
    later = phrase("scrapped", PAIRS)._replace(at_other_times=frozenset(_at_other_times([], claims)["SCRAPPED"]))
    assert (
        len(clusters([phrase("chartered", PAIRS), later], Taxonomy(Ontology()), {}, Likeness(AllAlike()))) == relations
    )


def test_a_synonym_of_a_declared_relation_must_fit_its_ends_and_a_close_phrase_is_only_named():
    works_at = {"name": "WORKS_AT", "endpoints": [["Person", "Firm"]]}
    taxonomy = Taxonomy(Ontology.model_validate({"types": ["Person", "Firm"], "relations": [works_at]}))
    fit, unfit = ("Person", "Firm"), ("Firm", "Firm")
    phrases = [phrase("works for", PAIRS, fit), phrase("employed by", PAIRS, unfit), phrase("toils at", PAIRS, fit)]
    found = clusters(phrases, taxonomy, {}, Likeness(None))
    assert [one.members[0].phrase.name for one in found if one.relation] == ["works for"]
    close = close_relations(phrases[1:], taxonomy.declared_relations, taxonomy, Likeness(AllAlike()))
    assert close == {"toils at": "WORKS_AT"}


@pytest.mark.parametrize("name", ["was sold to", "does not sell to", "formerly sells to"])
def test_another_tense_or_voice_is_not_even_close(name):
    taxonomy = Taxonomy(Ontology.model_validate({"relations": ["SELLS_TO"]}))
    assert close_relations([phrase(name, PAIRS)], taxonomy.declared_relations, taxonomy, Likeness(AllAlike())) == {}
