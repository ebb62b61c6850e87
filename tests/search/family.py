"""A small graph with near misses: a brother's wife beside a wife's brother, and a colleague who has a brother."""

from tests.support import Keep, edge, node

ONTOLOGY = {
    "types": [
        {"name": "Person", "properties": [{"name": "age", "datatype": "integer"}, "motto"]},
        {"name": "Company", "aliases": ["firm"]},
        "City",
        "Product",
    ],
    "relations": [
        {"name": "HAS_BROTHER", "endpoints": [["Person", "Person"]]},
        {"name": "MARRIED_TO", "endpoints": [["Person", "Person"]], "symmetric": True, "aliases": ["wife"]},
        {"name": "MANAGES", "endpoints": [["Person", "Person"]], "inverse_aliases": ["boss"]},
        {"name": "WORKS_AT", "endpoints": [["Person", "Company"]], "single_valued": True, "properties": ["salary"]},
        {"name": "FOUNDED", "endpoints": [["Person", "Company"]]},
        {"name": "LOCATED_IN", "endpoints": [["Company", "City"]]},
        {"name": "SELLS", "endpoints": [["Company", "Product"]]},
    ],
}
AGES = {"Ann Okafor": 40, "Bruno Lindqvist": 37, "Carla Dupont": 35, "Dmitri Sato": 52, "Elif Moreau": 44,
        "Farid Nkemelu": 61, "Greta Hollis": 29}  # fmt: skip
RECORDS = [
    *(node(name, "Person", properties={"age": age}) for name, age in AGES.items()),
    node("Globex Ltd", "Company"),
    node("Initech", "Company"),
    node("Tromsø", "City"),
    node("Hooter", "Product", context="Warns ships of fog"),
    node("Ledgerly", "Product", context="Keeps accounts"),
    edge("Ann Okafor", "HAS_BROTHER", "Bruno Lindqvist"),
    edge("Bruno Lindqvist", "MARRIED_TO", "Carla Dupont"),
    edge("Ann Okafor", "MARRIED_TO", "Elif Moreau"),
    edge("Elif Moreau", "HAS_BROTHER", "Dmitri Sato"),
    edge("Ann Okafor", "MANAGES", "Greta Hollis"),
    edge("Farid Nkemelu", "MANAGES", "Ann Okafor"),
    edge("Ann Okafor", "WORKS_AT", "Initech", valid_from="2010"),
    edge("Ann Okafor", "WORKS_AT", "Globex Ltd", valid_from="2020-06", properties={"salary": 900}),
    edge("Globex Ltd", "LOCATED_IN", "Tromsø"),
    edge("Globex Ltd", "SELLS", "Ledgerly"),
    edge("Globex Ltd", "SELLS", "Hooter"),
]


def family(folder, store=None, **settings):
    keep = Keep(folder, store, ONTOLOGY, **settings)
    keep.feed(*RECORDS)
    return keep


def said(context):
    return [(fact["from_name"], fact["type"], fact.get("to_name", fact.get("value"))) for fact in context.facts]


def names(context):
    return [entity["name"] for entity in context.entities]
