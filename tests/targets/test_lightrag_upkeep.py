"""What LightRAG does to a cleaned folder when it saves, and when it deletes a document."""

import json

import networkx
import pytest

from ontokeep.targets.cleaning.lightrag_cache import CACHE, follow
from tests.support import Keep
from tests.targets.extractors import GRAPHML, LightRag
from tests.targets.test_cleaning import FIRST, IDA, LATER, NORVIK, SECOND, VARIANT, pair, split

EXTRACTIONS = {
    "delimited": "entity<|#|>NAME<|#|>company<|#|>TEXT\nrelation<|#|>Ida<|#|>NAME<|#|>work<|#|>TEXT\n<|COMPLETE|>",
    "in brackets": '("entity"<|>NAME<|>company<|>TEXT)##("relationship"<|>NAME<|>Ida<|>TEXT<|>work<|>5)',
    "JSON": '{"entities": [{"name": "NAME", "description": "TEXT"}], "relationships": [{"target":"NAME"}]}',
}


@pytest.fixture
def tool(tmp_path):
    tool = LightRag(tmp_path / "graph")
    for chunk in (FIRST, SECOND):
        tool.add(chunk)
    return tool


@pytest.fixture
def keep(tmp_path):
    return Keep(tmp_path)


def cache(folder, *texts):
    entries = {str(at): {"return": text, "cache_type": "extract"} for at, text in enumerate(texts)}
    (folder / CACHE).write_text(json.dumps(entries, ensure_ascii=False, indent=2), encoding="utf-8")


def cached(folder):
    return [entry["return"] for entry in json.loads((folder / CACHE).read_bytes()).values()]


def rebuild(tool, *chunks):
    """The graph as LightRAG leaves it when these chunks are all that is left, and its cache has the merged names."""
    (tool.folder / GRAPHML).unlink()
    for chunk in chunks:
        tool.add(chunk)
    graph = networkx.read_graphml(tool.folder / GRAPHML)
    merged = networkx.relabel_nodes(graph, {VARIANT: NORVIK})
    for name in ("description", "source_id"):
        merged.nodes[NORVIK][name] = "<SEP>".join(graph.nodes[one][name] for one in (NORVIK, VARIANT) if one in graph)
    merged.nodes[NORVIK]["entity_id"] = NORVIK
    networkx.write_graphml(merged, tool.folder / GRAPHML)


@pytest.mark.parametrize("form", EXTRACTIONS.values(), ids=EXTRACTIONS)
def test_cached_extractions_follow_a_merge_an_undo_and_a_split(tool, keep, form):
    old, new = (form.replace("NAME", name).replace("TEXT", VARIANT) for name in (VARIANT, NORVIK))
    cache(tool.folder, old)
    before = (tool.folder / CACHE).read_bytes()
    keep.clean(tool.place)
    assert cached(tool.folder) == [new]
    keep.undo_clean(tool.place)
    assert (tool.folder / CACHE).read_bytes() == before
    keep.clean(tool.place)
    split(keep)
    keep.clean(tool.place)
    assert cached(tool.folder) == [old]


def test_a_cached_answer_stays_and_does_not_stop_an_undo(tool, keep):
    cache(tool.folder)
    keep.clean(tool.place)
    answer = {"return": f'{{"name": "{VARIANT}"}}', "cache_type": "query"}
    (tool.folder / CACHE).write_text(json.dumps({"asked": answer}))
    assert keep.undo_clean(tool.place).status == "undone"
    keep.clean(tool.place)
    assert cached(tool.folder) == [answer["return"]]


@pytest.mark.parametrize(("said", "node"), [(' "Fram" ', "Fram"), ("Ida\u2019s", "Idas"), ("北海 AS", "北海AS")])
def test_a_name_is_found_as_lightrag_tidies_it(tmp_path, said, node):
    cache(tmp_path, f"entity<|#|>{said}<|#|>ship<|#|>A ship")
    follow(tmp_path, {node: "Gjoa"})
    assert cached(tmp_path) == ["entity<|#|>Gjoa<|#|>ship<|#|>A ship"]


def test_a_split_takes_its_edges_though_their_ends_were_swapped(tool, keep):
    tool.add(LATER)
    before = tool.graph()
    keep.clean(tool.place)
    file = tool.folder / GRAPHML
    swapped = file.read_text().replace(" source=", " end=").replace(" target=", " source=").replace(" end=", " target=")
    file.write_text(swapped)
    split(keep)
    keep.clean(tool.place)
    assert (tool.graph(), tool.dangling()) == (before, [])


def test_what_a_deleted_document_said_is_taken_out_once_and_for_good(tool, keep):
    keep.clean(tool.place)
    tool.add(LATER)
    keep.clean(tool.place)
    rebuild(tool, FIRST, LATER)
    keep.clean(tool.place)
    assert tool.graph()[1][pair(IDA, NORVIK)] == 1
    split(keep)
    keep.clean(tool.place)
    assert tool.graph()[0][VARIANT] == ("company", {LATER.said(VARIANT)}, {"c3"})
