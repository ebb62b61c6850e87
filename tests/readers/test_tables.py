import pytest

from ontokeep.model.records import Node
from ontokeep.readers import read

CLEAN = 'name,type,staff,share\n"Müller, Sohn",Company,1200,0.5\nNorvik,Company,35,0.25\n'
SAVED = {
    "clean": CLEAN,
    "Windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "title and blank rows": f"Firms, by name\n\n{CLEAN}\n,,,\n",
    "header case": CLEAN.replace("name,type,staff,share", "NAME, Type ,STAFF,Share"),
    "semicolons": "sep=;\nname;type;staff;share\nMüller, Sohn;Company;1.200;0,5\nNorvik;Company;35;0,25\n",
    "tabs": "name\ttype\tstaff\tshare\nMüller, Sohn\tCompany\t1,200\t0.5\nNorvik\tCompany\t35\t0.25",
    "row numbers": ',name,type,staff,share\n0,"Müller, Sohn",Company,1200,0.5\n1,Norvik,Company,35,0.25\n',
    "fenced": f"```csv\n{CLEAN}```\n",
}


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_a_table_as_people_save_it(load, content):
    shared = {"types": ("Company",), "source": "input", "anonymous": True}
    batch = load(content)
    assert batch.nodes == [
        Node(id="Müller, Sohn", name="Müller, Sohn", properties={"share": 0.5, "staff": 1200}, **shared),
        Node(id="Norvik", name="Norvik", properties={"share": 0.25, "staff": 35}, **shared),
    ]
    assert (batch.malformed, batch.warnings) == ([], [])


COLUMNS = {
    "integers": (["1", "-20", "", "N/A"], [1, -20, None, None], ""),
    "leading zero": (["0150", "2000", "3000"], ["0150", "2000", "3000"], ""),
    "floats": (["1", "2.5"], [1.0, 2.5], ""),
    "booleans": (["TRUE", "false"], [True, False], ""),
    "dates": (["3 Mar 2020", "2020-06"], ["2020-03-03", "2020-06"], ""),
    "one date settles the rest": (["25/12/2020", "01/02/2024"], ["2020-12-25", "2024-02-01"], ""),
    "ambiguous dates": (["01/02/2024"], ["01/02/2024"], "--date-order"),
    "ambiguous number": (["1.200"], ["1.200"], "thousands or decimals"),
    "a word among numbers": (["1", "2", "many"], ["1", "2", "many"], "'many' is not a number"),
    "words": (["NA", "EU"], ["NA", "EU"], ""),
    "JSON": (["[1]", "[]"], [[1], None], ""),
}


@pytest.mark.parametrize(("cells", "values", "warning"), COLUMNS.values(), ids=COLUMNS)
def test_a_column_has_one_datatype(load, cells, values, warning):
    batch = load("name;type;v\n" + "".join(f"{at};T;{cell}\n" for at, cell in enumerate(cells)))
    assert repr([(node.properties or {}).get("v") for node in batch.nodes]) == repr(values)
    assert [warning in line for line in batch.warnings] == [True] * bool(warning)


@pytest.mark.parametrize(
    ("header", "mapping"),
    [
        ("subject,predicate,object", {}),
        ("Head,Relation,Tail", {}),
        ("source,type,target", {}),
        ("who,does,whom", {"from": "who", "relation": "does", "to": "WHOM"}),
    ],
)
def test_triples_imply_each_end_once(load, outline, header, mapping):
    batch = load(f"{header}\nIda,knows,Olaf\nIda,likes,Olaf\n", mapping=mapping)
    assert outline(batch) == ([("Ida",), ("Olaf",)], [("Ida", "knows", "Olaf"), ("Ida", "likes", "Olaf")])


def test_triples_with_types_sources_and_dates(load, outline):
    batch = load(
        "head,head_type,relation,tail,source,valid_from\nIda,Person,KNOWS,Olaf,a.pdf,01/02/2024\n", date_order="dmy"
    )
    assert outline(batch)[0] == [("Ida", "Person"), ("Olaf",)]
    assert (batch.edges[0].source, batch.edges[0].valid_from, batch.edges[0].properties) == (
        "a.pdf",
        "2024-02-01",
        None,
    )


def test_nodes_and_edges_make_one_graph_in_which_an_id_is_no_name(tmp_path, write, outline):
    write("nodes.csv", "Id,Label\nn1,Ida\n")
    write("edges.csv", "Source,Target,Type,Label\nn1,n9,Undirected,KNOWS\n")
    batch = read([tmp_path])
    assert outline(batch) == ([("n1",)], [("n1", "KNOWS", "n9")])
    assert (batch.nodes[0].name, batch.edges[0].source, batch.edges[0].undirected) == ("Ida", "nodes.csv", True)


def test_bad_rows_wait_with_their_lines(load):
    batch = load('Title\nname,type,n\n"Two\nlines",T,1\nA,T,1,extra\n,T,2\nTotal,Company,3\nTotal,,6\n')
    assert [node.name for node in batch.nodes] == ["Two\nlines", "Total"]
    assert sorted((bad.place, bad.cause) for bad in batch.malformed) == [
        ("input:5", "the row has 4 cells, and the header 3"),
        ("input:6", "the node has no name"),
        ("input:8", "the row is a total, not a record"),
    ]


def test_a_row_of_units_leaves_its_columns_their_datatype(load):
    batch = load("name,type,price\n,,$\nAnvil,Tool,9.5\n")
    assert (batch.nodes[0].properties, [bad.place for bad in batch.malformed]) == ({"price": 9.5}, ["input:2"])


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["3.10", "3.1"], ["3.10", "3.1"]),
        (["3.9", "3.10", "3.11"], ["3.9", "3.10", "3.11"]),
        (["3.10", "3.25"], [3.1, 3.25]),
        (["3", "3.0", "3.00", "4.5"], [3, 3, 3, 4.5]),
    ],
)
def test_a_last_zero_that_counts_keeps_a_column_text(load, cells, values):
    batch = load("name,release\n" + "".join(f"n{at},{cell}\n" for at, cell in enumerate(cells)), "t.csv")
    assert ([node.properties["release"] for node in batch.nodes], batch.warnings) == (values, [])


@pytest.mark.parametrize(
    ("header", "cells", "relation", "left"),
    [
        ("predicate,relation", "binds,RO:0002436", "binds", {"relation": "RO:0002436"}),
        ("relation,relation_label", "P19,born in", "born in", {"relation": "P19"}),
        ("predicate,relation", "P19,born in", "born in", {"predicate": "P19"}),
        ("relation,type", "P19,manual", "P19", {"type": "manual"}),
    ],
)
def test_a_column_of_codes_gives_way_to_one_of_words(load, header, cells, relation, left):
    (edge,) = load(f"subject,object,{header}\nA,B,{cells}\n", "t.csv").edges
    assert (edge.type, edge.properties) == (relation, left)
