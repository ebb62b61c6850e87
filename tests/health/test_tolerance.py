"""Baselines and waivers."""

from datetime import UTC, datetime, timedelta

import pytest
from pydantic import ValidationError

from ontokeep import InputError
from tests.support import Keep, edge, node, things

TODAY = datetime.now(UTC).date()


def failed(report):
    return {check.code: check.worse for check in report.checks if check.status == "fail"}


def test_only_what_got_worse_fails_even_past_the_listed_offenders(tmp_path):
    keep = Keep(tmp_path)
    keep.feed(*things("Product", range(120)))
    baseline = keep.file(keep.health().to_json())
    assert keep.health(baseline=baseline).status == "warn"

    keep.feed(node("Zzyzx", "City"))
    report = keep.health(baseline=baseline)
    (orphans,) = [check for check in report.checks if check.code == "orphans"]
    assert (failed(report), orphans.count, orphans.offenders[0]) == ({"orphans": 1}, 121, "Zzyzx (City, e121)")


def test_a_baseline_holds_for_a_store_with_other_ids(tmp_path):
    records = [*things("Product", range(5)), node("Mercury", "Planet", "a"), node("Mercury", "Element", "b")]
    first, second = Keep(tmp_path, tmp_path / "first"), Keep(tmp_path, tmp_path / "second")
    first.feed(*records)
    second.feed(*reversed(records))
    assert second.health(baseline=first.file(first.health().to_json())).status == "warn"


CHANGES = {
    "another spelling of an orphan": ([node("NORVIK Inc.", "Company", "b")], {}),
    "a namesake of an orphan": ([node("Norvik", "Planet", "b")], {"orphans": 2, "suspected-duplicates": 1}),
    "one more edge of a known fault": ([edge("Omar", "WORKS_AT", "Mars")], {"endpoint-violations": 1}),
    "an offender mended": ([edge("Ida", "WORKS_AT", "Norvik")], {}),
}


@pytest.mark.parametrize(("batch", "expected"), CHANGES.values(), ids=CHANGES)
def test_what_counts_as_worse(tmp_path, batch, expected):
    keep = Keep(tmp_path, gate={"most_quarantined": 1})
    nodes = node("Ida", "Person"), node("Omar", "Person"), node("Mars", "Planet"), node("Norvik", "Company")
    keep.feed(*nodes, edge("Ida", "WORKS_AT", "Mars"))
    baseline = keep.file(keep.health().to_json())
    keep.feed(*batch)
    assert failed(keep.health(baseline=baseline)) == expected


def test_a_baseline_excuses_no_invariant_and_overrules_no_severity(tmp_path):
    keep = Keep(tmp_path, gate={"severity": {"orphans": "warn"}})
    cycle = keep.file({"types": [{"name": "A", "parents": ["A"]}]})
    assert keep.health(cycle, baseline=keep.file(keep.health(cycle).to_json())).status == "fail"
    baseline = keep.file(keep.health().to_json())
    keep.feed(node("Ida", "Person"))
    assert keep.health(baseline=baseline).status == "warn"


def test_a_bad_baseline_is_refused(tmp_path):
    keep = Keep(tmp_path)
    run = keep.feed(*things("Gadget", range(3)))
    for file, message in (
        (tmp_path / "none.json", "No such file"),
        (keep.file("<html>"), "not a report"),
        (keep.file(run.health.to_json()), "no fingerprints"),
    ):
        with pytest.raises(InputError, match=message):
            keep.health(baseline=file)


WAIVERS = {
    "all": ({"until": TODAY + timedelta(days=1)}, [], 0),
    "one, by whole words": ({"offender": "Ida", "until": TODAY + timedelta(days=1)}, ["Idaho (City, e2)"], 0),
    "expired": ({"until": TODAY - timedelta(days=1)}, ["Ida (Person, e1)", "Idaho (City, e2)"], 1),
}


@pytest.mark.parametrize(("waiver", "left", "expired"), WAIVERS.values(), ids=WAIVERS)
def test_waivers(tmp_path, found, waiver, left, expired):
    waivers = [{"check": "orphans", "reason": "edges come next week", **waiver}]
    keep = Keep(tmp_path, gate={"severity": {"orphans": "fail"}, "waivers": waivers})
    keep.feed(node("Ida", "Person"), node("Idaho", "City"))
    report = keep.health()
    assert (found(report, "orphans"), report.status) == (left, "fail" if left else "pass")
    assert len(found(report, "expired-waiver")) == expired
    assert sum("edges come next week" in note for check in report.checks for note in check.waived) == 1 - expired


def test_a_waiver_needs_a_reason_a_date_and_a_check_that_may_be_waived(tmp_path):
    sound = {"check": "orphans", "reason": "soon", "until": "2999-01-01"}
    for fault in ({"reason": " "}, {"until": None}):
        with pytest.raises(ValidationError):
            Keep(tmp_path, gate={"waivers": [sound | fault]})
    for code, message in (("missing-end", "always fails"), ("orphan", "Did you mean 'orphans'")):
        with pytest.raises(InputError, match=message):
            Keep(tmp_path, gate={"waivers": [sound | {"check": code}]})
