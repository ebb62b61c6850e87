"""What a description says of its two ends."""

import pytest

from ontokeep.model.ontology import Ontology
from ontokeep.model.taxonomy import Taxonomy
from ontokeep.relations.choosing import Chooser, Described, choice
from ontokeep.relations.keywords import keyword
from ontokeep.relations.sentences import Said, Sentence


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("Ida Brandt trains Olaf Lund.", Said("trains")),
        ("Lund often writes. Olaf is trained by Ida, who sails.", Said("is trained by", True)),
        ("Ida is Olaf\u2019s older cousin and friend.", Said("is cousin of")),
        ("Ida is a loyal friend of Olaf Lund.", Said("is friend of")),
        ("Ida and Olaf are colleagues at the yard.", Said("is colleague of")),
        ("Ida trains and tests the young Olaf.", Said("trains")),
        ("Ida and Olaf are sailors.", None),
        ("Ida doesn't train Olaf.", None),
        ("Ida is a former friend of Olaf.", None),
        ("Ida may train Olaf.", None),
        ("The sister of Ida trains Olaf.", None),
        ("Ida trains Olaf's crew.", None),
        ("She trains him.", None),
        ("", None),
    ],
)
def test_the_phrase_between_the_ends(text, said):
    assert Sentence(text, ("IDA BRANDT", "OLAF LUND")).phrase() == said


@pytest.mark.parametrize(
    ("keywords", "text", "types", "way"),
    [
        ("written by", "", "Book Author", "forwards"),
        ("written by", "", "Author Book", "turned"),
        ("wrote", "", "Author Book", "forwards"),
        ("genre", "", "Genre Book", "turned"),
        ("written by", "", "Author Author", "undirected"),
        ("written by", "", "Book Publisher", "undirected"),
        ("written by", "The saga Ida, a long one, was written by the Tind.", "Thing Thing", "forwards"),
        ("viết bởi", "Sách 'Tind' được viết bởi Ida.", "Thing Thing", "turned"),
        ("viết", "Sách 'Tind' được viết bởi Ida.", "Thing Thing", "undirected"),
        ("written by", "Ida is long. One song was written by Tind.", "Thing Thing", "undirected"),
        ("written by", "The saga Ida was written by Tind.", "Author Book", "undirected"),
        ("mentor", "Ida met her mentor Tind.", "Thing Thing", "undirected"),
        ("married to", "In May, Tind got married to Ida.", "Thing Thing", "undirected"),
        ("works at", "Ida's brother works at Tind.", "Thing Thing", None),
        ("written by", "Ida was not written by Tind.", "Book Author", None),
        ("family, love", "", "Thing Thing", None),
        ("", "", "Thing Thing", None),
    ],
)
def test_a_lone_keyword_and_its_direction(keywords, text, types, way):
    said = keyword(keywords, Sentence(text, ("IDA", "TIND")), tuple((name,) for name in types.split()))
    assert said == (way and Said(keywords, way == "turned", way == "undirected"))


TAXONOMY = Taxonomy(
    Ontology.model_validate(
        {
            "types": ["Person", "Firm"],
            "relations": [
                {"name": "WORKS_AT", "endpoints": [["Person", "Firm"]]},
                {"name": "founder", "endpoints": [["Firm", "Person"]]},
                {"name": "ACQUIRED", "endpoints": [["Firm", "Firm"]]},
            ],
        }
    )
)
TYPES = {"Ida": ("Person",), "Norvik": ("Firm",), "Tind": ("Firm",)}


@pytest.mark.parametrize(
    ("tail", "text", "chosen"),
    [
        ("Ida", "Ida is employed by Norvik.", ("WORKS_AT", False)),
        ("Ida", "Norvik was established by Ida.", ("founder", True)),
        ("Tind", "Tind bought Norvik.", ("ACQUIRED", False)),
        ("Tind", "Tind was bought by Norvik.", ("ACQUIRED", True)),
        ("Ida", "Ida worked at Norvik.", None),
        ("Ida", "Ida left Norvik, where she worked.", None),
        ("Ida", "Norvik is the yard where Ida worked.", None),
        ("Ida", "Ida stopped working at Norvik.", None),
        ("Ida", "Ida used to work at Norvik.", None),
        ("Ida", "Ida no longer works at Norvik.", None),
        ("Ida", "Ida was an employee of Norvik until May.", None),
        ("Ida", "Ida left the navy and now works at Norvik.", ("WORKS_AT", False)),
        ("Ida", "Ida, a retired pilot, works at Norvik.", ("WORKS_AT", False)),
        ("Ida", "Norvik was established by Ida, who left in May.", ("founder", True)),
        ("Ida", "Ida's older brother works at Norvik.", None),
        ("Ida", "The brother of Ida works at Norvik.", None),
        ("Ida", "Ida works for a supplier of Norvik.", None),
        ("Ida", "Ida works for Norvik's supplier.", None),
        ("Tind", "Tind bought two ships from Norvik.", None),
        ("Tind", "Tind bought a stake in Norvik.", None),
        ("Ida", "Ida works at the head office of Norvik.", ("WORKS_AT", False)),
        ("Ida", "Ida does not work at Norvik.", None),
        ("Tind", "Tind plans to buy Norvik.", None),
        ("Tind", "Tind attempted to buy Norvik.", None),
        ("Tind", "Tind went on to buy Norvik.", ("ACQUIRED", False)),
        ("Ida", "Ida works at Tind and sued Norvik.", None),
        ("Ida", "Ida works at Tind and Norvik.", ("WORKS_AT", False)),
        ("Ida", "Ida is the CEO of Norvik.", ("WORKS_AT", False)),
        ("Ida", "Ida became the CEO of Norvik.", ("WORKS_AT", False)),
        ("Ida", "Ida serves as the CEO of Norvik.", ("WORKS_AT", False)),
        ("Ida", "Ida interviewed the CEO of Norvik.", None),
        ("Ida", "Ida met with an employee of Norvik.", None),
        ("Ida", "Ida is a friend of the CEO of Norvik.", None),
        ("Ida", "Ida works against Norvik.", None),
        ("Ida", "Ida sued Norvik.", None),
    ],
)
def test_the_declared_relation_of_a_description(tail, text, chosen):
    edge = Described(Sentence(text, (tail, "Norvik")), "", (TYPES[tail], TYPES["Norvik"]))
    (options,) = Chooser(TAXONOMY.declared_relations, TAXONOMY, None).options([edge])
    assert ((found := choice(options)) and found[0][:2]) == chosen


@pytest.mark.parametrize(
    ("declared", "text", "chosen"),
    [
        ("CHILD_OF", "Ida is the daughter of Olaf.", ("CHILD_OF", False)),
        ("CHILD_OF", "Ida is the mother of Olaf.", ("CHILD_OF", True)),
        ("PARENT_OF", "Ida is the mother of Olaf.", ("PARENT_OF", False)),
        ("CHILD_OF DAUGHTER_OF", "Ida is the daughter of Olaf.", ("DAUGHTER_OF", False)),
        ("DAUGHTER_OF", "Ida is the child of Olaf.", None),
    ],
)
def test_a_narrow_phrase_gives_a_broader_relation_if_it_has_none_of_its_own(declared, text, chosen):
    taxonomy = Taxonomy(Ontology.model_validate({"relations": declared.split()}))
    edge = Described(Sentence(text, ("Ida", "Olaf")), "", ((), ()))
    (options,) = Chooser(taxonomy.declared_relations, taxonomy, None).options([edge])
    assert ((found := choice(options)) and found[0][:2]) == chosen


@pytest.mark.parametrize(
    ("declared", "text", "turned"),
    [
        ("INVESTED_IN", "Tind received an investment from Norvik.", True),
        ("SUPPLIES", "Tind gets supplies from Norvik.", True),
        ("EDUCATED_AT", "Tind received an education from Norvik.", False),
    ],
)
def test_who_receives_a_thing_is_not_its_giver(declared, text, turned):
    taxonomy = Taxonomy(Ontology.model_validate({"relations": [declared]}))
    edge = Described(Sentence(text, ("Tind", "Norvik")), "", ((), ()))
    (options,) = Chooser(taxonomy.declared_relations, taxonomy, None).options([edge])
    assert choice(options)[0].turned is turned
