"""Whatever the names and values are, a parser reads each exported file, and finds the same in it."""

import json
import random

import networkx
import pyoxigraph
import pytest
import rdflib

from ontokeep.targets.xml_text import _UNWRITABLE
from tests.support import Keep, edge, node

ODD = [
    "Revenue (USD)",
    "2024",
    "Société",
    "名前",
    "a,b",
    "50%",
    "<&>\"'",
    "a\fb",
    "a\r\nb",
    "]]>",
    "a\0",
    "😀",
    "\uffff",
]
ALPHABET = 'aZ9 _-.:/#%()é名\t\n\r\x01\x7f\x85\u2028&<"\\'


def filled(tmp_path, texts):
    properties = [{"name": text} for text in texts]
    types = [{"name": f"T{text}", "properties": properties} for text in texts]
    relations = [{"name": f"R{text}", "properties": properties} for text in texts]
    keep = Keep(tmp_path, ontology={"types": types, "relations": relations})
    for at, text in enumerate(texts):
        said = {"properties": {text: f"v{text}w"}, "context": text, "source": f"s{text}"}
        name = f"N{at}{text}"
        keep.feed(node(name, f"T{text}", id="n", **said), edge("n", f"R{text}", "n", **said))
    return keep


@pytest.fixture(params=["odd", 1, 2])
def keep(request, tmp_path):
    rng = random.Random(request.param)
    made_up = [f"{'bcdfgh'[at]}{''.join(rng.choices(ALPHABET, k=4))}".strip() for at in range(6)]
    return filled(tmp_path, ODD if request.param == "odd" else made_up)


def exported(keep, format, name):
    return keep.export_to(format, keep.folder / name, quarantined=True)[0]


def test_rdf_xml_says_what_n_triples_says(keep):
    def triples(name):
        quads = pyoxigraph.parse(path=exported(keep, "rdf", name))
        return {(q.subject.value, q.predicate.value, q.object.value.translate(_UNWRITABLE)) for q in quads}

    found = triples("graph.rdf")
    own = {one: other for one, said, other in found if said == str(rdflib.OWL.equivalentProperty)}
    assert {(s, own.get(p, p), o) for s, p, o in found if s not in own} == triples("graph.nt")
    assert triples("graph.ttl") == triples("graph.jsonld") == triples("graph.nt")
    assert (
        {tuple(map(str, triple)) for triple in rdflib.Graph().parse(keep.folder / "graph.rdf")}
        >= {triple for triple in found if triple[2].startswith("v")}
        != set()
    )


def test_the_other_files_are_read(keep):
    graph = networkx.read_graphml(exported(keep, "graphml", "graph.graphml"))
    rows = [json.loads(line) for line in exported(keep, "jsonl", "graph.jsonl").read_bytes().splitlines()]
    names = {row["name"].translate(_UNWRITABLE) for row in rows if row["kind"] == "entity"}
    assert {data["name"] for _, data in graph.nodes(data=True)} >= names != set()
