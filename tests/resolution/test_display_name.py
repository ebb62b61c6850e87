import pytest

from ontokeep.model.profiles import Spelling, display_name

CASES = {
    "Ida Brandt": {"Brandt": 9, "Ida Brandt": 3, "IDA BRANDT": 4},
    "Brandt": {"Brandt": 40, "Ida Brandt-Solberg of Skerry": 1},
    "Norvik": {"NORVIK": 30, "Norvik": 1, "Nor vik": 1},
    "Olaf Berg": {"Olaf Berg": 1, "Olaf": 1, "Berg": 1, "Mr. Berg": 1, "Old Partner Olaf": 1},
    "Sven": {"Sven": 1, "Brandt's Nephew": 1, "Brandt's Nephew (Sven)": 1},
    "Baltic Timber Export Council": {"BTEC": 4, "Baltic Timber Export Council": 2},
    "University of Oslo": {"University of Oslo": 1, "Dept. of Physics, University of Oslo, Norway": 1},
}


@pytest.mark.parametrize(("shown", "counts"), CASES.items(), ids=CASES)
def test_the_fullest_name_that_is_widely_used(shown, counts):
    spellings = [Spelling(name, (), count, [at]) for at, (name, count) in enumerate(counts.items())]
    assert display_name(spellings) == display_name(spellings[::-1]) == shown


def test_a_node_that_sums_up_many_passages_is_widely_used():
    spellings = [Spelling("BILL AASEN", (), 1, [1], passages=9), Spelling("WILLIAM AASEN", (), 1, [2], passages=1)]
    assert display_name(spellings) == "BILL AASEN"
