"""The look-ups over columns agree with plain Python."""

import networkx
import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from ontokeep.model.hashing import key_of
from ontokeep.partitions import arrays, columns

NUMBERS = st.lists(st.integers(0, 30), max_size=60)
seeded = settings(derandomize=True, deadline=None, max_examples=60)


@seeded
@given(st.lists(st.tuples(st.integers(0, 30), st.integers(0, 30)), max_size=40))
def test_components_are_named_by_their_lowest_member(pairs):
    graph = networkx.Graph(pairs)
    graph.add_nodes_from(range(31))
    left, right = np.array(pairs, np.int64).reshape(-1, 2).T
    lowest = [min(networkx.node_connected_component(graph, one)) for one in range(31)]
    assert arrays.components(31, left, right).tolist() == lowest


@seeded
@given(NUMBERS, NUMBERS)
def test_look_ups(keys, asked):
    own, others = columns.ints(keys), columns.ints(asked)
    assert arrays.Index(own).places(others).tolist() == [keys.index(key) if key in keys else -1 for key in asked]
    assert arrays.recur(own).tolist() == [keys.count(key) > 1 for key in keys]
    assert arrays.in_order(own).tolist() == sorted(range(len(keys)), key=keys.__getitem__)


@seeded
@given(st.lists(st.text(), max_size=8))
def test_any_text_comes_back(texts):
    assert columns.as_values(columns.texts(texts)) == texts
    assert columns.from_lines(columns.lines(texts)[1:], columns.msgspec.json.Decoder(str)) == texts[1:]
    assert columns.keys_of(texts).tolist() == list(map(key_of, texts))
