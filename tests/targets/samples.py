"""Graphs that the tests of several projections share."""

from tests.support import Keep, edge, node

AWKWARD = ["Back`tick", "quo'te\"s", "<script>&", "=SUM(A1)", "slash\\u0060) DETACH DELETE n //", "two\r\nlines; a,b"]


def careers(keep):
    """Ida is on Apollo from 2020, and on Borealis from June 2022. Returns the two runs."""
    first = keep.feed(
        node("Ida Brandt", "Person", properties={"born": "1990"}),
        node("Norvik", "Company", properties={"founded": 1949}, context="Makes anvils."),
        node("Apollo", "Project"),
        edge("Ida Brandt", "WORKS_AT", "Norvik", confidence=0.9),
        edge("Ida Brandt", "ASSIGNED_TO", "Apollo", valid_from="2020"),
    )
    second = keep.feed(
        node("Ida Brandt", "Person", "memo"),
        node("Borealis", "Project", "memo"),
        edge("Ida Brandt", "ASSIGNED_TO", "Borealis", "memo", valid_from="2022-06"),
    )
    return first.run, second.run


def with_waiting(keep):
    """A node of an unknown type with its edge, an unknown relation, and an edge with no end."""
    keep.feed(
        node("Ida Brandt", "Person", "list"),
        node("Norvik", "Company", "list"),
        node("X1", "Gadget", "list"),
        edge("Ida Brandt", "WORKS_AT", "X1", "list"),
        edge("Ida Brandt", "SUED", "Norvik", "list"),
        edge("Ida Brandt", "KNOWS", "nobody", "list"),
    )


def awkward(folder, names=AWKWARD):
    """A store in which each awkward text is a type, a relation, a name and a value, and two names are ours."""
    properties = ["note", "spec", "tags", "sizes", "huge", "sources", "ok_id", "a:b, c"]
    ontology = {
        "types": [{"name": name, "properties": properties} for name in (*names, "__Ontokeep__")],
        "relations": [{"name": name, "properties": ["label", "known_from"]} for name in names],
    }
    keep = Keep(folder, ontology=ontology)
    values = {"spec": {"w": 3}, "tags": [1, "a"], "sizes": [1, 2.5], "huge": 1 << 70, "sources": "mine", "ok_id": 7}
    keep.feed(
        node("Hub", "__Ontokeep__", properties={**values, "note": 5, "a:b, c": True}),
        *(node(f"n {name} n", name, properties={"note": name}) for name in names),
        *(edge("Hub", name, f"n {name} n", properties={"label": name, "known_from": "x"}) for name in names),
    )
    return keep
