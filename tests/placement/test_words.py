import pytest

from ontokeep.governance.placement import looks_like_value, split_compound
from ontokeep.governance.placement.glossary import glossary, table

VALUES = {
    "price": ("PRICE", ["$12.50", "30 EUR", "€ 4"], "amounts of money"),
    "price in another language": ("Precio", ["12 €", "30,50 €"], "amounts of money"),
    "named like a price": ("PriceSpecification", ["Winter tariff", "Group fare"], None),
    "a value's name with things in it": ("Rating", ["Parental guidance", "Adults only"], None),
    "rating": ("RATING", ["4.5", "3 stars", "9/10"], "numbers"),
    "links": ("CoverArt", ["https://example.org/a.png", "HTTP://EXAMPLE.ORG/B"], "links"),
    "a thing that goes by its address": ("Website", ["https://example.org", "www.example.com"], None),
    "isbn": ("ISBN-13", ["978-3-16-148410-0", "080442957X"], "numbers"),
    "dates": ("Deadline", ["2024-03-01", "March 3rd, 2021", "1/2/2020"], "dates"),
    "years": ("YearFounded", ["1999", "2004"], "numbers"),
    "a count of things": ("NumberOfSeats", ["12", "140"], "numbers"),
    "no word boundaries": ("ORDEREDQUANTITY", ["12", "140"], "numbers"),
    "things named by a number": ("Invoice", ["10442", "10443"], None),
    "an account is no count": ("Account", ["10442", "10443"], None),
    "a few values among things": ("Setting", ["10%", "Dropout", "Momentum"], None),
    "no instances": ("Price", [], None),
}


@pytest.mark.parametrize(("name", "instances", "shape"), VALUES.values(), ids=VALUES)
def test_value_like_types(name, instances, shape):
    expected = shape and f"its instances are {shape}"
    assert looks_like_value(name, instances) == expected


@pytest.mark.parametrize(
    ("name", "split"),
    [
        ("Medicalcondition", "MedicalCondition"),
        ("SOLDQUANTITY", "SoldQuantity"),
        ("softwareproduct", "SoftwareProduct"),
        ("Imageurl", "ImageUrl"),
        ("Waterqualitymetric", "WaterQualityMetric"),
        *((word, word) for word in ("Electricity", "Passport", "Carpet", "Subcategory", "Dataset", "Organización")),
        *((word, word) for word in ("SoftwareProduct", "Zqxproduct", "")),
    ],
)
def test_split_compound(name, split):
    assert split_compound(name) == split


def test_no_noun_is_a_kind_of_itself():
    assert [noun for noun in glossary().parents if noun in glossary().broader(noun)] == []


def test_every_synonym_has_one_meaning():
    for noun, languages in table("synonyms.toml").items():
        assert noun in glossary().parents
        for word in (word for words in languages.values() for word in words.split(", ")):
            assert glossary().noun(word) == noun, word
