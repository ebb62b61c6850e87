"""The facts of a subrelation are rivals of those of the single-valued relation above it."""

import pytest

from tests.support import Keep, edge, node

NODES = [node("Ida", "Person"), node("Fram", "Ship"), node("Gjoa", "Ship")]
CAPTAIN = edge("Ida", "CAPTAIN_OF", "Fram", valid_from="2001")


def ontology(single=True, under=("SERVES_ON",)):
    below = [{"name": name, "subproperty_of": list(under)} for name in ("CAPTAIN_OF", "COOK_ON")]
    return {"types": ["Person", "Ship"], "relations": [{"name": "SERVES_ON", "single_valued": single}, *below]}


def ends(keep):
    return [fact[4] for fact in keep.facts()]


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    ("relation", "ship", "end"),
    [("SERVES_ON", "Gjoa", "2009"), ("COOK_ON", "Gjoa", "2009"), ("SERVES_ON", "Fram", None)],
)
def test_a_later_partner_closes_the_earlier_fact(tmp_path, order, relation, ship, end):
    keep = Keep(tmp_path, ontology=ontology())
    for one in [CAPTAIN, edge("Ida", relation, ship, valid_from="2009")][::order]:
        keep.feed(*NODES, one)
    assert ends(keep) == [end, None]
    assert not any(fact["disputed"] for fact in keep.rows("fact"))


@pytest.mark.parametrize("loose", [ontology(single=False), ontology(under=())], ids=["many values", "no parent"])
def test_the_windows_follow_the_ontology(tmp_path, loose):
    keep = Keep(tmp_path, ontology=ontology())
    keep.feed(*NODES, CAPTAIN, edge("Ida", "COOK_ON", "Gjoa", valid_from="2009"))
    keep.import_schemas(keep.file(loose, "seed.json"))
    assert ends(keep) == [None, None]
