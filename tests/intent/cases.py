"""Intents, and the rows that each means on the graph of `world`."""

from tests.intent.world import at, of, people, step, where

IDA, OMAR, WEI, EMILE, NILS = "Ida Brandt", "Omar Haddad", "Wei Zhang", "Émile Roux", "Nils O'Dea"
ACME, BIRCH = "Acme Corp.", "Birchwood"
WORKS = step("WORKS_AT", "f", "Firm")
JOB = WORKS | {"alias": "r"}
EMPLOYED = {"start": at("p"), "traverse": [WORKS]}
AGGREGATES = [of("p.age", aggregate=name) for name in ("count", "sum", "avg", "min", "max", "collect")]


def named(name, alias="p"):
    return [where(f"{alias}.name", "eq", name)]


def reached(start, relation, **hops):
    return people("q.name", traverse=[step(relation, "q", "Person", **hops)], filter=named(start))


ANYWHERE = {
    "subtypes are included": (people(), [IDA, OMAR, WEI, EMILE, NILS]),
    "and supertypes are not": (people(start=at("p", "Engineer")), [IDA, WEI]),
    "only current facts": (people("f.name", traverse=[WORKS], filter=named(WEI)), [BIRCH]),
    "an alias and an inverse name": (
        people(
            "q.name", traverse=[step("employed by", "f", "Startup"), step("EMPLOYS", "q", "Person")], filter=named(WEI)
        ),
        [IDA],
    ),
    "a branch": (
        people("f.name", "q.name", traverse=[WORKS, step("KNOWS", "q", "Person") | {"from": "p"}], filter=named(OMAR)),
        [(ACME, WEI)],
    ),
    "a symmetric relation runs both ways": (reached(WEI, "KNOWS"), [IDA, OMAR]),
    "a diamond and a cycle give each end once": (reached(OMAR, "MANAGES", min_hops=1), [IDA, WEI, EMILE]),
    "a cycle comes home": (reached(WEI, "MANAGES", max_hops=2), [WEI, EMILE]),
    "there and back does not": (reached(IDA, "KNOWS", max_hops=2), [WEI, OMAR]),
    "no hops": (reached(IDA, "MANAGES", min_hops=0, max_hops=1), [IDA, EMILE]),
    "a missing value fails a test": (people(filter=[where("p.age", "neq", 34)]), [OMAR, NILS]),
    "and passes its negation": (people(filter=[{"not": where("p.age", "eq", 34)}]), [OMAR, NILS, EMILE]),
    "null": (people(filter=[where("p.age", "eq", None)]), [EMILE]),
    "or": (people(filter=[{"or": [where("p.age", "lt", "10"), {"exists": EMPLOYED}]}]), [IDA, OMAR, WEI, NILS]),
    "a year is all of it": (people(filter=[where("p.born", "eq", 1990)]), [IDA, WEI]),
    "up to a month's end": (people(filter=[where("p.born", "lte", "1990-03")]), [IDA, OMAR]),
    "a list has an element": (
        people("p.skills", filter=[where("p.skills", "contains", "c, or so")]),
        [["c, or so", "rust"]],
    ),
    "text stays text": (people(filter=[where("p.name", "in", [NILS, '") } UNION {\\u0022\n`'])]), [NILS]),
    "absent": (people(not_exists=[EMPLOYED]), [EMILE, NILS]),
    "optional": (
        people("p.name", of("f", aggregate="count"), optional=[EMPLOYED | {"filter": [where("f.worth", "gt", 1)]}]),
        [(IDA, 1), (OMAR, 1), (WEI, 0), (EMILE, 0), (NILS, 0)],
    ),
    "optional as Ontographia writes it": (
        people("p.name", "f.name", traverse=[WORKS], optional=True, filter=[where("p.age", "in", [8, 51])]),
        [(OMAR, ACME), (NILS, None)],
    ),
    "with an absent part inside it": (
        people(
            "f.name",
            traverse=[WORKS],
            optional=True,
            filter=named(IDA),
            not_exists=[{"start": at("q", "Person"), "traverse": [WORKS], "filter": named(OMAR, "q")}],
        ),
        [BIRCH],
    ),
    "aggregates skip what is missing": (people(*AGGREGATES), [(4, 127, 31.75, 8, 51, [8, 34, 34, 51])]),
    "aggregates of nothing": (people(*AGGREGATES, filter=named("Nobody")), [(0, 0, None, None, None, [])]),
    "having": (
        people(traverse=[WORKS], group_by=[of("p")], having=[where("f", "gt", 1, aggregate="count")]),
        [IDA],
    ),
    "a division by zero is missing": (people(of("p.age", math={"op": "over", "value": 0}), filter=named(IDA)), [None]),
    "distinct": (people("p.age", distinct=True, order_by=of("p.age")), [8, 34, 51, None]),
    "missing sorts last, and ties go by the columns": (
        people(order_by=of("p.age", descending=True), skip=1, limit=9),
        [IDA, WEI, NILS, EMILE],
    ),
    "a column's name may be an alias": (
        people(of("p.name", as_name="p"), order_by=[of("p.age"), of("p", descending=True)], limit=2),
        [NILS, WEI],
    ),
}
NOT_ON_PLAIN_RDF = {
    "a fact's properties": (
        people(of("r.salary", math={"op": "times", "other": of("f.worth")}, aggregate="sum"), traverse=[JOB]),
        [402.5],
    ),
    "exactly two hops": (reached(OMAR, "MANAGES", min_hops=2, max_hops=2), [EMILE]),
}
MANAGED = people("q.name", traverse=[step("MANAGES", "q", "Person")], filter=named(IDA))
PLANNED = {
    "start": at("f", "Firm"),
    "traverse": [step("based in", "t", "Town")],
    "filter": named("Quill", "f"),
    "return": [of("t.name")],
}
PUBLISHED = {
    "a point in time": (people("f.name", traverse=[WORKS], filter=named(WEI), at="2017"), [BIRCH, "Quill"]),
    "a window is half-open": (people("f.name", traverse=[WORKS], filter=named(WEI), at="2019"), [BIRCH]),
    "a year in which a fact ends": (MANAGED | {"at": "2018"}, [EMILE, NILS]),
    "the month after its end": (MANAGED | {"at": "2018-06"}, [EMILE]),
    "a year in which a fact starts": (PLANNED | {"at": "2999"}, ["Lyon"]),
    "the month of its start": (PLANNED | {"at": "2999-07"}, ["Lyon"]),
    "the month before its start": (PLANNED | {"at": "2999-06"}, []),
    "the second before its start": (PLANNED | {"at": "2999-07-14T23:59:59Z"}, []),
    "the last year": (PLANNED | {"at": "9999"}, ["Lyon"]),
    "any time, the past too": (MANAGED | {"at": "any"}, [EMILE, NILS]),
    "any time, the future too": (PLANNED | {"at": "any"}, ["Lyon"]),
    "a chain at any time": (reached(OMAR, "MANAGES", min_hops=2, max_hops=2) | {"at": "any"}, [EMILE, NILS]),
    "a chain at a point in time": (reached(OMAR, "MANAGES", min_hops=2, max_hops=2) | {"at": "2017"}, [EMILE, NILS]),
    "a merged spelling": (people(traverse=[WORKS], filter=named("ACME Corporation", "f")), [IDA, OMAR]),
    "a spelling in another case": (people(traverse=[WORKS], filter=named("acme corp", "f")), [IDA, OMAR]),
    "every spelling is excluded": (people(traverse=[WORKS], filter=[where("f.name", "neq", "acme corp")]), [IDA, WEI]),
    "a whole entity": (people("p", filter=named(IDA)), [{"id": "e1", "name": IDA}]),
}
