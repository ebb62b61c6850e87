import pytest

X, RDF = "http://example.org/", "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
PREFIXES = f"""# A comment
@prefix : <{X}> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
"""
TURTLE = ':ida a :Person ; :name "Ida" ; :worksAt :Norvik_Ltd .'
TRIPLES = f'<{X}ida> <{RDF}type> <{X}Person> .\n<{X}ida> <{X}name> "Ida" .\n<{X}ida> <{X}worksAt> <{X}Norvik_Ltd> .\n'
SYNTAXES = {
    "Turtle": ("\ufeff" + PREFIXES + TURTLE, "input"),
    "N-Triples": (TRIPLES * 2, "input"),
    "N-Quads": (TRIPLES.replace(" .\n", f" <{X}doc> .\n"), f"{X}doc"),
    "TriG": (f"{PREFIXES}:doc {{ {TURTLE} }}", f"{X}doc"),
    "RDF/XML": (
        f'<?xml version="1.0"?><rdf:RDF xmlns:rdf="{RDF}" xmlns="{X}"><Person rdf:about="{X}ida"><name>Ida</name>'
        f'<worksAt rdf:resource="{X}Norvik_Ltd"/></Person></rdf:RDF>',
        "input",
    ),
    "JSON-LD": (
        {
            "@context": {"@vocab": X},
            "@id": f"{X}ida",
            "@type": "Person",
            "name": "Ida",
            "worksAt": {"@id": f"{X}Norvik_Ltd"},
        },
        "input",
    ),
}


@pytest.mark.parametrize(("content", "source"), SYNTAXES.values(), ids=SYNTAXES)
def test_every_syntax(load, outline, content, source):
    batch = load(content)
    assert outline(batch) == ([(f"{X}Norvik_Ltd",), (f"{X}ida", "Person")], [(f"{X}ida", "worksAt", f"{X}Norvik_Ltd")])
    assert [(node.name, node.source) for node in batch.nodes] == [("Norvik Ltd", source), ("Ida", source)]


def test_literals(load):
    (node,) = load(
        PREFIXES + ':a rdfs:label "Mailand"@de, "Milan"@en ; rdfs:comment "A city." ; :n 2, 1 ; :big true .'
    ).nodes
    assert (node.name, node.context) == ("Milan", "A city.")
    assert node.properties == {"big": True, "n": [1, 2], "other_label": "Mailand"}


def test_blank_nodes_get_ids_that_last(load):
    text = PREFIXES + ':a :at [ :zip "0150" ], [ :zip "5003" ] ; :knows [ :name "Olaf" ] .'
    first = load(text)
    assert (len({node.id for node in first.nodes}), first) == (4, load(text))
    assert {edge.head for edge in first.edges} == {node.id for node in first.nodes} - {f"{X}a"}


def test_declarations_beside_the_data_are_skipped(load):
    batch = load(f"{PREFIXES}:Person a owl:Class ; rdfs:subClassOf :Agent . {TURTLE}")
    assert (len(batch.nodes), len(batch.edges), batch.skipped_nodes, batch.skipped_edges) == (2, 1, 2, 1)


def test_a_bad_line_of_n_triples_waits_alone(load):
    batch = load(f"{TRIPLES}<{X}a> oops .\n{TRIPLES}")
    assert (len(batch.edges), [bad.place for bad in batch.malformed]) == (1, ["input:4"])
