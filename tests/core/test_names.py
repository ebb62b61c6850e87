"""Folding names, and fitting values."""

import pytest

from ontokeep.governance.values import fitted
from ontokeep.model import names, verbs
from ontokeep.model.ontology import Property


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("MedicalCondition", "medicalconditions", True),
        ("Company", "COMPANIES", True),
        ("Campus", "campuses", True),
        ("Cookie", "cookies", True),
        ("Cache", "caches", True),
        ("Город", "ГОРОД", True),
        ("C", "C++", False),
        ("Statue", "Status", False),
        ("News", "New", False),
    ],
)
def test_noun_keys(one, other, same):
    assert (names.noun_key(one) == names.noun_key(other)) is same


@pytest.mark.parametrize(
    ("spelling", "name"),
    [
        ("PHONE_NO", "PhoneNo"),
        ('"software product"', "SoftwareProduct"),
        ("HTMLParser", "HTMLParser"),
        ("MRI", "MRI"),
        ("BOOK", "Book"),
        ("Test_method", "TestMethod"),
    ],
)
def test_a_promoted_type_is_named_in_pascal_case(spelling, name):
    assert names.pascal_case(spelling) == name


FITS = [
    ("integer", " 12 ", 12),
    ("integer", 3.0, 3),
    ("integer", 3.5, None),
    ("integer", True, None),
    ("integer", "1,234", None),
    ("float", "1e3", 1000.0),
    ("float", "nan", None),
    ("boolean", "Yes", True),
    ("string", 7, "7"),
    ("string", ["a"], None),
    ("date", "March 2020", "2020-03"),
    ("date", "01/02/2024", None),
]


@pytest.mark.parametrize(("datatype", "value", "expected"), FITS)
def test_a_value_fits_only_where_nothing_is_lost(datatype, value, expected):
    definition = Property(name="p", datatype=datatype)
    if expected is None:
        with pytest.raises(ValueError):
            fitted(value, definition)
    else:
        assert repr(fitted(value, definition)) == repr(expected)


def test_lists_and_value_sets():
    assert fitted("RED", Property(name="p", many=True, values=("red", "blue"))) == ["red"]
    with pytest.raises(ValueError, match="allowed values"):
        fitted("green", Property(name="p", values=("red", "blue")))


@pytest.mark.parametrize(
    ("passive", "active"),
    [("DEVELOPED_BY", "develops"), ("was_made_by", "MAKES"), ("WRITTEN_BY", "wrote"), ("FOUNDED_BY", "founded")],
)
def test_a_passive_has_the_key_of_its_active(passive, active):
    assert verbs.verb_key(passive) == (verbs.verb_key(active)[0], True)
