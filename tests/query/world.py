"""A small store whose every fact has a source of its own."""

from tests.support import Keep, edge, node

RECORDS = [
    node("Ida Brandt", "Person", "staff", properties={"born": "1990-04-02"}),
    node("Omar Reyes", "Person", "staff"),
    node("Lena Vogt", "Actor", "cast"),
    node("Acme Corporation", "Company", "registry", properties={"founded": 1949}),
    node("Acme Corporation", "Company", "staff"),
    node("ACME Corp.", "Company", "news"),
    node("Globex", "Company", "registry", properties={"founded": 1989}),
    node("Skerry", "Project", "plans"),
    node("Fulmar", "Project", "plans"),
    edge("Ida Brandt", "WORKS_AT", "Globex", "payroll"),
    edge("Omar Reyes", "WORKS_AT", "ACME Corp.", "badge"),
    edge("Lena Vogt", "WORKS_AT", "ACME Corp.", "contract"),
    edge("Ida Brandt", "KNOWS", "Omar Reyes", "diary"),
    edge("Ida Brandt", "ASSIGNED_TO", "Skerry", "old-plan", valid_from="2020"),
    edge("Ida Brandt", "ASSIGNED_TO", "Fulmar", "new-plan", valid_from="2023"),
    edge("Omar Reyes", "ADVISES", "Globex", "minutes", valid_from="2010", valid_to="2012"),
]
PREFIXES = """PREFIX : <urn:ontokeep:ontology#> PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#>
PREFIX rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> PREFIX ok: <urn:ontokeep:annotation#>
"""


def world(folder, store=None, **settings):
    keep = Keep(folder, store, **settings)
    keep.feed(*RECORDS)
    return keep


def traced(answer):
    """Each row's values, and then its sources."""
    assert answer.errors == ()
    found = zip(answer.rows, answer.row_sources, strict=True)
    return sorted(((*row.values(), None if sources is None else " ".join(sources)) for row, sources in found), key=str)
