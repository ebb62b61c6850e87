"""One small graph with every awkward thing in it, and short ways to write Intents for it."""

import datetime
from urllib.parse import quote

import pyoxigraph

from ontokeep.converters.vocabulary import MINTED, expand
from ontokeep.graph import reading
from ontokeep.model.dates import now
from ontokeep.targets import rdf
from tests.support import Keep, edge, node

PROPERTIES = {
    "Person": {"name": "string", "age": "integer", "born": "date", "skills": "string*", "active": "boolean"},
    "Firm": {"name": "string", "worth": "float", "code": "string", "home page": "uri", "opened": "datetime"},
    "Town": {"name": "string", "postcodes": "integer*"},
    "WORKS_AT": {"salary": "integer", "roles": "string*"},
}
PARENTS = {"Engineer": "Person", "Startup": "Firm"}
RELATIONS = {
    "WORKS_AT": ("Person", "Firm"),
    "based in": ("Firm", "Town"),
    "MANAGES": ("Person", "Person"),
    "KNOWS": ("Person", "Person"),
}


def _declared(owner):
    return [
        {"name": name, "datatype": kind.rstrip("*"), "many": "*" in kind}
        for name, kind in PROPERTIES.get(owner, {}).items()
    ]


ONTOLOGY = {
    "types": [
        *({"name": name, "properties": _declared(name)} for name in ("Person", "Firm", "Town")),
        *({"name": name, "parents": [parent]} for name, parent in PARENTS.items()),
    ],
    "relations": [
        {"name": name, "endpoints": [ends], "properties": _declared(name), "symmetric": name == "KNOWS"}
        | ({"inverse": "EMPLOYS", "aliases": ["employed by"]} if name == "WORKS_AT" else {})
        for name, ends in RELATIONS.items()
    ],
}
NODES = {
    "Ida Brandt": ("Engineer", {"age": 34, "born": "1990-03-01", "skills": ["rust", "c, or so"], "active": True}),
    "Omar Haddad": ("Person", {"age": 51, "born": "1973-12-31", "skills": ["rust"], "active": False}),
    "Wei Zhang": ("Engineer", {"age": 34, "born": "1990-11-20"}),
    "Émile Roux": ("Person", {"active": True}),
    "Nils O'Dea": ("Person", {"age": 8}),
    "Acme Corp.": (
        "Firm",
        {"worth": 2.5, "code": "10", "home page": "http://a.example/", "opened": "2001-05-06T07:08:09Z"},
    ),
    "Birchwood": ("Startup", {"worth": 0.25, "code": "9.5", "opened": "2020-01-01T00:00:00Z"}),
    "Quill": ("Firm", {"code": "none"}),
    "Oslo": ("Town", {"postcodes": [150, 20]}),
    "Lyon": ("Town", {}),
}
CURRENT = [
    ("Ida Brandt", "WORKS_AT", "Acme Corp.", {"salary": 70, "roles": ["lead", "cook"]}),
    ("Ida Brandt", "WORKS_AT", "Birchwood", {"salary": 10}),
    ("Omar Haddad", "WORKS_AT", "Acme Corp.", {"salary": 90, "roles": ["lead"]}),
    ("Wei Zhang", "WORKS_AT", "Birchwood", {}),
    ("Acme Corp.", "based in", "Oslo", {}),
    ("Birchwood", "based in", "Oslo", {}),
    # A diamond, a cycle and a loop.
    ("Omar Haddad", "MANAGES", "Ida Brandt", {}),
    ("Omar Haddad", "MANAGES", "Wei Zhang", {}),
    ("Ida Brandt", "MANAGES", "Émile Roux", {}),
    ("Wei Zhang", "MANAGES", "Émile Roux", {}),
    ("Émile Roux", "MANAGES", "Wei Zhang", {}),
    ("Nils O'Dea", "MANAGES", "Nils O'Dea", {}),
    ("Ida Brandt", "KNOWS", "Wei Zhang", {}),
    ("Omar Haddad", "KNOWS", "Wei Zhang", {}),
]
OTHER_TIMES = [
    edge("Wei Zhang", "WORKS_AT", "Quill", "old", valid_from="2015", valid_to="2019", properties={"salary": 40}),
    edge("Ida Brandt", "MANAGES", "Nils O'Dea", "old", valid_from="2016", valid_to="2018-06"),
    edge("Quill", "based in", "Lyon", "plans", valid_from="2999-07-15"),
]


def filled(folder, **settings):
    keep = Keep(folder, ontology=ONTOLOGY, **settings)
    keep.feed(
        *(node(name, kind, properties=values) for name, (kind, values) in NODES.items()),
        node("Acme Corp.", "Firm", "news"),
        node("ACME Corporation", "Firm", "blog"),
        *(edge(tail, kind, head, properties=values) for tail, kind, head, values in CURRENT),
        *OTHER_TIMES,
    )
    return keep


def triples(keep):
    store = pyoxigraph.Store()
    with reading(keep._store) as view:
        store.bulk_extend(rdf.quads(view, now()))
    return store


def select(store, query):
    def plain(term):
        kind = getattr(term, "datatype", term) and getattr(term, "datatype", term).value.rpartition("#")[2]
        read = {"integer": int, "double": float, "decimal": float, "boolean": "true".__eq__}.get(kind, str)
        return term and read(term.value)

    found = store.query(query)
    names = [variable.value for variable in found.variables]
    return [{name: plain(row[name]) for name in names} for row in found]


def plain_triples():
    """The same as RDF: each entity has one type, and each fact is one triple."""
    store, iri = pyoxigraph.Store(), lambda name: pyoxigraph.NamedNode(MINTED + quote(name))
    xsd = {"born": "date", "opened": "dateTime", "home page": "anyURI"}
    for name, (kind, values) in NODES.items():
        store.add(pyoxigraph.Quad(iri(name), pyoxigraph.NamedNode(expand("rdf:type")), iri(kind)))
        for key, value in {"name": name, **values}.items():
            typed = {"datatype": pyoxigraph.NamedNode(expand(f"xsd:{xsd[key]}"))} if key in xsd else {}
            for one in value if isinstance(value, list) else [value]:
                store.add(pyoxigraph.Quad(iri(name), iri(key), pyoxigraph.Literal(one, **typed)))
    store.extend(pyoxigraph.Quad(iri(tail), iri(kind), iri(head)) for tail, kind, head, _ in CURRENT)
    return store


def write_plain(server):
    """The current graph as someone else would load it: one label a node, and nothing of Ontokeep's."""
    times = {"born": datetime.date.fromisoformat, "opened": datetime.datetime.fromisoformat}
    for name, (kind, values) in NODES.items():
        values = {key: times.get(key, lambda same: same)(value) for key, value in values.items()}
        server.run(f"CREATE (n:{kind}) SET n = $values", values={"name": name, **values})
    for tail, kind, head, values in CURRENT:
        link = f"MATCH (a {{name: $a}}), (b {{name: $b}}) CREATE (a)-[r:`{kind}`]->(b) SET r = $values"
        server.run(link, a=tail, b=head, values=values)


def at(alias, kind=None):
    return {"alias": alias} | ({"class": kind} if kind else {})


def step(relation, alias, kind=None, direction="out", **more):
    return {"relationship": relation, "direction": direction, "to": at(alias, kind), **more}


def of(path, **more):
    return dict(zip(("alias", "property"), path.split("."), strict=False)) | more


def where(path, op, *value, **more):
    return of(path, op=op, **dict(zip(["value"], value, strict=False)), **more)


def people(*columns, **more):
    """An Intent that starts at `p`, a Person."""
    shown = [of(one) if isinstance(one, str) else one for one in columns or ["p.name"]]
    return {"start": at("p", "Person"), "return": shown, **more}
