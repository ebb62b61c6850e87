from ontokeep.resolution import evaluate_pairs
from ontokeep.resolution.evaluation import Outcome


def evaluate(world, *labelled):
    pairs = [(world.mention(one), world.mention(other), same) for one, other, same in labelled]
    return evaluate_pairs(pairs, [world.mention("Bystander")], world.taxonomy, world.settings, None)


def test_counts_and_mistakes(world):
    result = evaluate(
        world,
        ("Norvik Ltd", "NORVIK", True),
        ("Vestbo AS", "Vestbo", False),
        ("Big Fjord", "Fjellheim", True),
        ("Solvang", "Solvang Shipping", True),
        ("Alpha", "Omega", False),
    )
    assert (result.pairs, result.same, result.missed_but_in_review) == (5, 3, 1)
    assert result.current == Outcome(0.8, 1, 1, 2, 1 / 2, 1 / 3, 2 / 5)
    assert [(m.left, m.same) for m in result.mistakes] == [("Vestbo AS", False), ("Big Fjord", True), ("Solvang", True)]


def test_labels_move_the_suggested_threshold(world):
    pairs = [(name, f"{name} Shipping") for name in ("Norvik", "Vestbo", "Solvang")]
    assert evaluate(world, *((*pair, True) for pair in pairs)).suggested_merge_threshold < 0.7
    assert evaluate(world, *((*pair, False) for pair in pairs)).suggested_merge_threshold == 0.8


def test_a_past_decision_is_not_its_own_evidence(world):
    pair = world.mention("Norvik", apart=(1,), entity=1), world.mention("NORVIK", apart=(-1,), entity=2), False
    assert evaluate_pairs([pair], [], world.taxonomy, world.settings, None).current.wrongly_merged == 1


def test_no_pairs_give_no_figures(world):
    assert evaluate_pairs([], [], world.taxonomy, world.settings, None).current == Outcome(
        0.8, 0, 0, 0, None, None, None
    )


def test_the_gain_from_learning_is_measured_on_pairs_that_it_did_not_see(world):
    surnames = [
        f"{start}{end}" for start in ("Nor", "Vest", "Sol", "Kvit", "Fjell") for end in ("by", "heim", "stad", "vang")
    ]
    people = [
        (world.mention(name, "Person"), world.mention(f"{name[::-1].title()} {name}", "Person"), True)
        for name in surnames
    ]
    result = evaluate_pairs(people, [], world.taxonomy, world.settings, None)
    assert (result.current.rightly_merged, result.with_learning.rightly_merged) == (0, 20)
    alone = evaluate_pairs(people[:1], [], world.taxonomy, world.settings, None)
    assert alone.with_learning == alone.current
