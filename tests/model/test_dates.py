from datetime import UTC, date, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ontokeep.model.dates import after, instant, parse_moment


@pytest.mark.parametrize(
    ("value", "moment"),
    [
        (2020, "2020"),
        (2020.0, "2020"),
        (987, "0987"),
        (" 2020 ", "2020"),
        ("2020-6", "2020-06"),
        ("March 2020", "2020-03"),
        ("February 2021", "2021-02"),
        ("03/2020", "2020-03"),
        ("3 Mar 2020", "2020-03-03"),
        ("January 1st, 2020", "2020-01-01"),
        ("31-Mar-2020", "2020-03-31"),
        ("2020/03/01", "2020-03-01"),
        ("20200301", "2020-03-01"),
        ("25.12.2020", "2020-12-25"),
        ("12/25/2020", "2020-12-25"),
        ("02/02/2020", "2020-02-02"),
        ("2020年3月1日", "2020-03-01"),
        ("2020-03-01 00:00:00", "2020-03-01"),
        ("2020-03-01T00:00:00Z", "2020-03-01T00:00:00Z"),
        ("2020-03-01T10:15:30.987", "2020-03-01T10:15:30Z"),
        ("2025-03-01T00:30+02:00", "2025-02-28T22:30:00Z"),
        ("2020-03-01T10:00+01:00[Europe/Oslo]", "2020-03-01T09:00:00Z"),
        ("3/25/2020 3:00 PM", "2020-03-25T15:00:00Z"),
        ("3 Mar 2020 10:00 EST", "2020-03-03T15:00:00Z"),
        ("3 Mar 2020 10:00 GMT+2", "2020-03-03T08:00:00Z"),
        (date(2020, 3, 1), "2020-03-01"),
        (datetime(2020, 3, 1), "2020-03-01"),
        (datetime(2020, 3, 1, tzinfo=UTC), "2020-03-01T00:00:00Z"),
    ],
)
def test_a_moment_keeps_its_precision(value, moment):
    assert parse_moment(value) == moment


@pytest.mark.parametrize(
    "value",
    ["soon", "", "12", "March", "3 March", "2020-13", "2021-02-29", "2020-2021", "Monday 2020", "0000", "1583020800",
     "2019-20", 43915, True, None, 2020.5, float("nan"), [2020]],
)  # fmt: skip
def test_what_is_no_date_is_refused(value):
    with pytest.raises(ValueError, match="is not a date"):
        parse_moment(value)


@pytest.mark.parametrize(
    ("value", "message"),
    [
        ("01/02/2024", r"'01/02/2024'.*--date-order dmy\|mdy"),
        ("25/12/50", "four digits"),
        ("3 Mar 2020 10:00 IST", "'IST' is unknown or ambiguous"),
    ],
)
def test_an_ambiguous_date_is_not_guessed(value, message):
    with pytest.raises(ValueError, match=message):
        parse_moment(value)


def test_the_order_settles_a_date_and_is_then_held_to():
    assert (parse_moment("01/02/2024", "dmy"), parse_moment("01/02/2024", "mdy")) == ("2024-02-01", "2024-01-02")
    assert parse_moment("2024-01-02", "dmy") == "2024-01-02"
    with pytest.raises(ValueError, match="is not a date"):
        parse_moment("25/12/2024", "mdy")


@pytest.mark.parametrize(
    ("moment", "first", "following"),
    [
        ("2020", "2020-01-01T00:00:00Z", "2021-01-01T00:00:00Z"),
        ("2020-02", "2020-02-01T00:00:00Z", "2020-03-01T00:00:00Z"),
        ("2020-12", "2020-12-01T00:00:00Z", "2021-01-01T00:00:00Z"),
        ("2020-02-28", "2020-02-28T00:00:00Z", "2020-02-29T00:00:00Z"),
        ("2020-12-31T23:59:59Z", "2020-12-31T23:59:59Z", "2021-01-01T00:00:00Z"),
        ("9999-12-31", "9999-12-31T00:00:00Z", "9999-12-31T24:00:00Z"),
    ],
)
def test_the_period_of_a_moment(moment, first, following):
    assert (instant(moment), after(moment)) == (first, following)


@settings(derandomize=True, deadline=None, database=None)
@given(st.datetimes(timezones=st.just(UTC)), st.sampled_from([4, 7, 10, 20]))
def test_a_moment_reads_as_itself_and_holds_its_instants(when, length):
    full = parse_moment(when)
    moment = full[:length]
    assert parse_moment(moment) == moment
    assert instant(moment) <= full < after(moment)


@settings(derandomize=True, deadline=None, database=None, max_examples=300)
@given(st.lists(st.sampled_from(["2020", "1", "31", "99", "Mar", "Mon", "T", "Z", "pm", *"-/.:+ "]), max_size=9))
def test_any_text_gives_a_moment_or_a_message(parts):
    try:
        moment = parse_moment("".join(parts))
    except ValueError as error:
        assert "date" in str(error) or "zone" in str(error)
    else:
        assert parse_moment(moment) == moment


@pytest.mark.parametrize("value", ["-0430", "\u22120430", -430, "-0430-03-01", "-1200", "1200 BC", "430 B.C.E."])
def test_a_year_before_the_first_is_never_read_as_one_after_it(value):
    with pytest.raises(ValueError, match="before the year 1"):
        parse_moment(value)


@pytest.mark.parametrize("value", ["March -1200", "2019-"])
def test_a_dash_beside_a_year_is_not_skipped(value):
    with pytest.raises(ValueError, match="not a date"):
        parse_moment(value)
