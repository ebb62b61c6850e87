"""Tense, voice and negation are meaning."""

import pytest

from ontokeep.governance.vocabulary import Vocabulary
from ontokeep.model.ontology import Ontology, Relation
from ontokeep.model.records import Edge
from ontokeep.model.taxonomy import Taxonomy

SAME, TURNED, OTHER = False, True, None


@pytest.mark.parametrize(
    ("known", "said", "reading"),
    [
        ("SELLS_TO", "WAS_SOLD_TO", OTHER), ("SELLS_TO", "sold to", OTHER), ("SELLS_TO", "is selling to", SAME),
        ("REPORTS_TO", "IS_REPORTED_TO", OTHER), ("SOLD_TO", "was sold to", SAME), ("BORN_IN", "was born in", SAME),
        ("IS_CEO_OF", "WAS_CEO_OF", OTHER), ("IS_CEO_OF", "ceo of", SAME), ("WAS_CEO_OF", "ceo of", OTHER),
        ("WORKS_AT", "worked at", OTHER), ("WORKS_AT", "was working at", OTHER), ("WORKS_AT", "work at", SAME),
        ("MARRIED_TO", "was married to", OTHER), ("MARRIED_TO", "is married to", SAME), ("IS_A", "was a", OTHER),
        ("OWNS", "owned", OTHER), ("OWNS", "was owned by", OTHER), ("OWNS", "OWNED_BY", TURNED),
        ("MANAGED", "MANAGED_BY", TURNED), ("HAS_OFFICE", "had office", OTHER),
        ("ACQUIRED", "acquires", SAME), ("ACQUIRED", "WAS_ACQUIRED_BY", TURNED), ("ACQUIRED", "will acquire", OTHER),
        ("TREATS", "!TREATS", OTHER), ("TREATS", "\u00actreats", OTHER), ("TREATS", "NOT_TREATS", OTHER),
        ("TREATS", "treats!", SAME), ("NOT_TREATS", "!TREATS", SAME), ("NOT_TREATS", "doesn't treat", SAME),
        ("NOT_TREATS", "is not treated by", TURNED), ("!TREATS", "treats", OTHER), ("RELATED_TO", "!related to", OTHER),
    ],
)  # fmt: skip
def test_which_names_are_spellings_of_a_relation(known, said, reading):
    vocabulary = Vocabulary(Taxonomy(Ontology(relations=(Relation(name=known),))))
    assert vocabulary.relation(said) == (None if reading is OTHER else (known, reading))


@pytest.mark.parametrize(
    ("label", "properties", "phrase"),
    [
        ("TREATS", {"negated": True}, "not TREATS"), ("TREATS", {"isNegated": "Yes"}, "not TREATS"),
        ("TREATS", {"polarity": "negative"}, "not TREATS"), ("TREATS", {"affirmed": False}, "not TREATS"),
        ("NOT_TREATS", {"negated": True}, "NOT_TREATS"), ("", {"negation": 1}, "not related to"),
        ("TREATS", {"negated": False}, "TREATS"), ("TREATS", {"polarity": "positive"}, "TREATS"),
        ("TREATS", {"result": "negative"}, "TREATS"), ("Relation", {"predicate": "owns"}, "owns"),
        ("KNOWS", {"relation": "friend"}, "KNOWS"), ("Relation", {"relation": "owns", "negated": 1}, "not owns"),
    ],
)  # fmt: skip
def test_what_an_edge_says_of_its_ends(label, properties, phrase):
    assert Edge(source="s", tail="a", head="b", type=label, properties=properties).phrase == phrase
