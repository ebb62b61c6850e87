"""Small builders and readers that the tests share."""

import itertools
import json
import random

from ontokeep import Ontokeep, Ontology, Settings
from ontokeep.model.taxonomy import Taxonomy
from ontokeep.ontology_store import schema
from tests.services import PATIENCE

ONTOLOGY = {
    "types": [
        {"name": "Person", "properties": [{"name": "born", "datatype": "date"}]},
        {"name": "Actor", "parents": ["Person"]},
        {"name": "Director", "parents": ["Person"]},
        {"name": "Organization", "properties": [{"name": "founded", "datatype": "integer"}]},
        {"name": "Company", "parents": ["Organization"]},
        {"name": "Charity", "parents": ["Organization"]},
        {"name": "City", "disjoint_with": ["Person"]},
        "Planet",
        "Element",
        "Product",
        "Project",
    ],
    "relations": [
        {"name": "WORKS_AT", "endpoints": [["Person", "Organization"]]},
        {"name": "ADVISES", "endpoints": [["Person", "Organization"]]},
        {"name": "EMPLOYS", "endpoints": [["Organization", "Person"]]},
        {"name": "KNOWS", "endpoints": [["Person", "Person"]], "symmetric": True},
        {"name": "MARRIED_TO", "endpoints": [["Person", "Person"]], "symmetric": True, "single_valued": True},
        {"name": "ASSIGNED_TO", "endpoints": [["Person", "Project"]], "single_valued": True},
        {"name": "OWNED_BY", "endpoints": [["Organization", "Person"]], "single_valued": True},
    ],
}
LONG_LIMITS = {"query": {"seconds": PATIENCE}, "neo4j": {"connect_seconds": PATIENCE}}
"""A stalled machine could reach the defaults. A test of a time limit sets its own."""


def patient(**settings):
    longer = {section: limits | settings.get(section, {}) for section, limits in LONG_LIMITS.items()}
    return Settings.model_validate({"busy_seconds": PATIENCE, **settings, **longer})


def node(name, type=None, source="doc", **more):
    return {"kind": "node", "name": name, "type": type, "source": source, **more}


def edge(tail, type, head, source="doc", **more):
    return {"kind": "edge", "from": tail, "type": type, "to": head, "source": source, **more}


def made_up(seed):
    """A name that resembles no other."""
    rng = random.Random(seed)
    return "".join(rng.choice("bcdfghjklmnprstvwz") + rng.choice("aeiou") for _ in range(5)).title()


def things(type, numbers, source="doc", **more):
    return [node(made_up(f"thing{number}"), type, source, **more) for number in numbers]


def recurring(type, start=0, **more):
    """Enough nodes, from enough sources, for a promotion."""
    return things(type, range(start, start + 3), "a", **more) + things(type, range(start + 3, start + 6), "b", **more)


class Keep(Ontokeep):
    """A store that takes records as values, and reads itself back by name. It loads no model."""

    def __init__(self, folder, store=None, ontology=ONTOLOGY, **settings):
        super().__init__(
            store or folder / "store",
            patient(**{"embeddings": {"enabled": False}, **settings}),
            actor="tester",
        )
        self.folder = folder
        self._numbers = itertools.count(1)
        if ontology is not None:
            self.init(self.file(ontology, "seed.json"))

    def file(self, content, name=None):
        path = self.folder / (name or f"file{next(self._numbers)}.json")
        path.write_text(content if isinstance(content, str) else json.dumps(content), encoding="utf-8")
        return path

    def batch(self, records, name="batch.jsonl"):
        return self.file("".join(json.dumps(record) + "\n" for record in records), name)

    def feed(self, *records, **options):
        return self.ingest(self.batch(records), **options)

    def rows(self, kind, **options):
        return [row for row in self.export(**options) if row["kind"] == kind]

    def groups(self):
        """The spellings of each entity."""
        return sorted(sorted({mention["name"] for mention in entity["mentions"]}) for entity in self.rows("entity"))

    def facts(self, **options):
        rows = list(self.export(**options))
        names = {row["id"]: row["name"] for row in rows if row["kind"] == "entity"}
        found = [
            (names[r["from"]], r["type"], names[r["to"]], r["valid_from"], r["valid_to"])
            for r in rows
            if r["kind"] == "fact"
        ]
        return sorted(found, key=str)

    def waiting(self):
        return sorted((row["reason"], row["record"]["kind"]) for row in self.rows("quarantined"))

    def types(self):
        return {entity_type.name: entity_type for entity_type in self.ontology().types}

    def relations(self):
        return {relation.name: relation for relation in self.ontology().relations}

    def item(self, kind, name=None):
        (found,) = [i["id"] for i in self.review_items() if i["kind"] == kind and name in (None, i["name"])]
        return found

    def entity(self, name, **options):
        (found,) = self.show(name, **options)
        return found


def decision(run, kind=None):
    """The id of a run's one decision of a kind."""
    (found,) = [decided.id for decided in run.decisions if kind in (None, decided.kind)]
    return found


def everything_in(keep):
    """Every row of every table, past and present, as text."""
    rows = []
    for part, tables in (("graph", schema.graph), ("journal", schema.journal)):
        with keep._store._backend.transaction(part, write=False) as connection:
            rows += [tuple(row) for table in tables.tables.values() for row in connection.execute(table.select())]
    return str(rows)


def overwrite_ontology(keep, ontology, report):
    """Publish an ontology that no run has judged the records by."""
    with keep._store.write() as writer:
        writer.change_ontology(Taxonomy(Ontology.model_validate(ontology)))
        writer.save_ontology(report.ontology_version + 1)
        writer.publish(report)
