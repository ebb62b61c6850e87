"""A merge's evidence in one line."""

from ontokeep.review.wording import grounds


def test_the_strongest_signals_stand_on_their_sides():
    weights = {"both described": -3.4, "a": 0.1, "b": 1.4, "c": -0.7, "d": 0.8, "e": 0.9}
    signals = [{"signal": name, "weight": weight} for name, weight in weights.items()]
    item = {"kind": "merge", "entities": ["e1", "e2"], "why": "the evidence scores 0.60", "signals": signals}
    assert grounds(item) == "e1 and e2: the evidence scores 0.60 (for: b, e, d; against: c)"
