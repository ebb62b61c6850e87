"""A question about the past never gets today's value."""

import pytest

from ontokeep.model.errors import RefusedError
from tests.support import Keep, node

PROPERTIES = [{"name": "staff", "datatype": "integer"}, {"name": "founded", "datatype": "integer"}]


@pytest.fixture
def keep(tmp_path):
    keep = Keep(tmp_path, ontology={"types": [{"name": "Company", "properties": PROPERTIES}]})
    for year, staff in (("2020", 10), ("2023", 90)):
        keep.feed(node("Norvik", "Company", year, valid_from=year, properties={"staff": staff, "founded": 1987}))
    return keep


def asking(name, at, **more):
    return {"start": {"class": "Company", "alias": "c"}, "return": [{"alias": "c", "property": name}], "at": at} | more


@pytest.mark.parametrize(
    ("name", "at", "value"), [("staff", None, 90), ("staff", "2023", 90), ("founded", "2021", 1987)]
)
def test_a_value_that_still_holds_is_given(keep, name, at, value):
    assert keep.run_intent(asking(name, at)).rows == [{f"c.{name}": value}]


@pytest.mark.parametrize(
    "intent",
    [
        asking("staff", "2021"),
        asking("name", "2022-12", filter=[{"alias": "c", "property": "staff", "op": "gt", "value": 50}]),
    ],
)
def test_a_value_that_has_been_replaced_is_refused(keep, intent):
    with pytest.raises(RefusedError, match="'staff' has changed since then"):
        keep.run_intent(intent)
