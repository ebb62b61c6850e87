import pytest

from ontokeep.model.entity_names import name_key

CASES = [
    ("Zoë  O’Neil", "zoe oneil", True),
    ("Straße", "STRASSE", True),
    ("Łódź", "Lodz", True),
    ("Ｆｌｕｘ™", "flux", True),
    ("Flux-4", "Flux 4", True),
    ("Αθήνα", "ΑΘΗΝΑ", True),
    ("Север Банк", "север-банк", True),
    ("Север Банк", "Юг Банк", False),
    ("мой", "мои", False),
    ("कल", "काल", False),
    ("ガス", "カス", False),
    ("C", "C++", False),
    ("C#", "C++", False),
    ("Flux 1.10", "Flux 11.0", False),
    ("???", "!!!", False),
]


@pytest.mark.parametrize(("one", "other", "equal"), CASES)
def test_name_key(one, other, equal):
    assert (name_key(one) == name_key(other)) is equal
