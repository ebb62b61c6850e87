"""A user's answers move the weights for their store."""

import pytest

from ontokeep.resolution import learn, rescored, resolve
from ontokeep.resolution.links import probability

PEOPLE = "Ida Brandt, Tor Aasen, Liv Solberg, Per Vestby, Eva Haugen, Nils Lunde, Gro Myhre, Jon Tangen"


def questions(world):
    """About surnames, and last about a firm."""
    people = [world.mention(name, "Person") for full in PEOPLE.split(", ") for name in (full.split()[1], full)]
    doubts = world.ingest(*people, world.mention("Norvik"), world.mention("Norvik Shipping")).doubts
    return sorted((doubt.match for doubt in doubts), key=lambda match: match.left)


def resolved(world, weights, *names, type="Person"):
    mentions = [world.mention(name, type) for name in names]
    return resolve(mentions, world.index, world.taxonomy, world.settings, None, weights=weights)


@pytest.mark.parametrize(("answers", "same", "clusters", "asked"), [(8, True, 1, 0), (1, True, 2, 1), (8, False, 2, 1)])
def test_many_answers_settle_the_like_pairs_and_one_does_not(world, answers, same, clusters, asked):
    weights = learn((match, same) for match in questions(world)[:answers])
    result = resolved(world, weights, "Quist", "Olaf Quist")
    assert (len(result.clusters), len(result.doubts)) == (clusters, asked)
    for match in [*result.clusters[0].matches, *(doubt.match for doubt in result.doubts)]:
        assert probability(sum(signal.weight for signal in match.signals)) == pytest.approx(match.score, abs=0.01)


def test_rejections_move_the_like_questions_down_the_queue(world):
    *answered, surname, firm = questions(world)
    weights = learn((match, False) for match in answered)
    assert surname.score - rescored(surname, weights) > firm.score - rescored(firm, weights) > 0


def test_answers_overrule_no_contradiction(world):
    weights = learn([(match, True) for match in questions(world)] * 50)
    assert len(resolved(world, weights, "Mr. Olaf Quist", "Mrs. Olaf Quist", "Sven Quist").clusters) == 3


def test_what_was_learnt_is_not_learnt_twice(world):
    answers = [(match, True) for match in questions(world)[:2]]
    (doubt,) = resolved(world, learn(answers), "Quist", "Olaf Quist").doubts
    assert rescored(doubt.match, learn(answers)) == pytest.approx(doubt.match.score, abs=0.01)
    assert rescored(doubt.match, learn([])) == pytest.approx(answers[0][0].score, abs=0.01)
