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
    ("geboren am 04.03.1980", ["1980-03-04", 1980], [403, "1980-05-04"]),
    ("on 4 March 1980, and so he may go", ["1980-03-04"], ["1980-04-04", "1980-04", "1980-05-04"]),
    ("el 4 de marzo de 1980; 7 октября 1981", ["1980-03-04", "1981-10-07"], ["1980-06-04"]),
    ("1980年3月4日, Sept. 9th", ["1980-03-04", "1980-09-09"], ["1980-04-03"]),
    ("at -5 °C, −7.5, minus 9, (-$2 million)", [-5, "-5", -7.5, -9, -2e6], [5, "5", 7.5, 9, 2e6]),
    ("an F-16, 10-20 or 30 -40 men\n- 50 ships", [16, 20, 40, 50], []),
]


@pytest.mark.parametrize(("text", "given", "invented"), CASES, ids=[case[0] for case in CASES])
def test_what_a_text_gives(text, given, invented):
    assert [value for value in (*given, *invented) if Wording(text).gives(value)] == given


@pytest.mark.parametrize(
    ("text", "stated"),
    [("in 2025", "2025"), ("1 ship, in 2025", "2025"), ("in January 2025", "2025-01"), ("on 1 Jan 2025", "2025-01-01")],
)
def test_a_date_is_no_more_precise_than_the_text(text, stated):
    assert Wording(text).stated_part("2025-01-01") == stated
