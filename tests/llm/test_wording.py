"""A name or a value is believed only if the text has it."""

import pytest

from ontokeep.extraction.wording import Wording

CASES = [
    # the text, what it gives, and near misses
    (
        "IDA BRANDT's firm",
        ["Ida Brandt", "Dr. Ida M. Brandt", "firm of Brandt"],
        ["Ida Lund", "Brand", "Ida B"],
    ),
    ("Brandts Firma in Florida", ["Brandt", "Brandt's"], ["Ida", "Firm", "", "-"]),
    ("Søren of Open AI, U.S.", ["Soren", "OpenAI Inc.", "US"], ["Open AI Labs", "Ope"]),
    ("OpenAI sells Vitamin C", ["Open AI", "Vitamin C"], ["Vitamin A", "Vitamin D."]),
    ("昨天王伟在北京大学", ["王伟", "北京大学"], ["王大", "南京大学"]),
    ("김민수는 서울에 산다", ["김민수", "서울"], ["김민호"]),
    ("write to ida@norvik.no or olaf", ["Ida@Norvik.no"], ["olaf@norvik.no"]),
    ("1,200,000 shares at $3.50", [1200000, "1200000", 3.5, "$3.5"], [1200, 200, 3, 50, "50", 350]),
    ("1.200,5 t, 12\u202f000 m, 1’500 kg, 12,34,567", [1200.5, 12000, 1500, 1234567], [1200, 5]),
    ("a loss of 2.5 million, or 15%, in FY2020", [2500000, -2.5e6, 15, 0.15, 2020], [25, 5000000, 20, 10**40]),
    ("twenty-five ships, 12万人, ٣٤, 5km", [25, 120000, 34, "5 km"], [20, 5000, "6 km"]),
    ("born on 4 March 1980", ["1980-03-04", "1980-03", "1980", True], ["1980-03-05", "1981-03-04", 198]),
    ("geboren am 04.03.1980", ["1980-03-04", 1980], [403]),
]


@pytest.mark.parametrize(("text", "given", "invented"), CASES, ids=[case[0] for case in CASES])
def test_what_a_text_gives(text, given, invented):
    assert [value for value in (*given, *invented) if Wording(text).gives(value)] == given
