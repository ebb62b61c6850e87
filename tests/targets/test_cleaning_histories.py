"""Whatever an extractor, a reviewer and `clean` do in turn, the target is the extractor's graph with its merges."""

import contextlib
import random
from collections import Counter

import pytest

from ontokeep import OntokeepError
from tests.support import Keep
from tests.targets import extractors
from tests.targets.extractors import Chunk

FIRMS = ["Norvik Limited", "Norvik Ltd.", "NORVIK LTD", "Halden Glass", "Halden Glass Inc."]
PEOPLE = ["Ida Brandt", "Dr. Ida Brandt", "Ole Sunde"]


def random_chunk(rng, number):
    firms, people = rng.sample(FIRMS, rng.randint(1, 2)), rng.sample(PEOPLE, rng.randint(1, 2))
    types = dict.fromkeys(firms, "company") | dict.fromkeys(people, "person")
    pairs = [(person, firm) for person in people for firm in firms]
    return Chunk(f"c{number}", types, rng.sample(pairs, rng.randint(1, len(pairs))))


def totals(tool):
    nodes, weights = tool.graph()
    said = set().union(*(texts for _, texts, _ in nodes.values()))
    return said, sum(weights.values())


@pytest.mark.parametrize("kind", [extractors.LightRag, extractors.GraphRag])
@pytest.mark.parametrize("seed", (0, 8, 12))
def test_nothing_is_lost_doubled_or_left_dangling(tmp_path, kind, seed):
    rng, keep = random.Random(seed), Keep(tmp_path)
    tool, untouched = kind(tmp_path / "cleaned"), kind(tmp_path / "untouched")
    for number in range(5):
        for chunk in (random_chunk(rng, 2 * number + at) for at in range(rng.randint(1, 2))):
            tool.add(chunk)
            untouched.add(chunk)
        with contextlib.suppress(OntokeepError):
            if rng.random() < 0.5:
                keep.split(name := rng.choice(FIRMS + PEOPLE), name)
        if keep.clean(tool.place, retype=rng.random() < 0.2).status == "applied" and rng.random() < 0.3:
            keep.undo_clean(tool.place)
            continue
        names = tool.graph()[0].keys()
        assert (totals(tool), tool.dangling(), tool.vectors().keys()) == (totals(untouched), [], names)
        assert set(Counter(keep.entity(name)["id"] for name in names).values()) == {1}
    keep.clean(tool.place)
    assert keep.clean(tool.place).status == "unchanged"
