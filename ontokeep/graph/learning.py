"""What people's answers about merges have taught the resolver."""

from ontokeep.model.decisions.entities import AboutPair, Same
from ontokeep.model.matching import Match
from ontokeep.ontology_store import View
from ontokeep.resolution import Weights, learn

_MOST_ANSWERS = 2000


def learnt_weights(view: View) -> Weights:
    """From the latest answers that stand. Nothing is stored, so an undo takes its lesson back."""
    decisions = (one for one in view.decisions.standing(AboutPair).values() if one.by == "person")
    answers = [(Match(0, 0, one.score, one.signals), isinstance(one, Same)) for one in decisions if one.score]
    return learn(answers[-_MOST_ANSWERS:])
