"""Ingest, replace, review, undo, retract, roll back, import, edit and erase in any order, under any proposer."""

import contextlib
import dataclasses
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test

from ontokeep import InputError, RefusedError
from ontokeep.model.profiles import Spelling, fair_types
from ontokeep.model.proposals import Proposal
from ontokeep.model.taxonomy import Taxonomy
from ontokeep.timeline import derive_facts
from tests.support import Keep, edge, everything_in, node

NAMES = [
    "Ida Brandt",
    "IDA BRANDT",
    "Olaf Brandt",
    "Dr. Brandt",
    "Norvik Ltd.",
    "NORVIK",
    "Apollo",
    "Zephyr",
    "Kestrel",
]
NEW_TYPES = ["Gadget", "SmartGadget", "Widget"]
TYPES = ["Person", "Person", "Project", "Company", "Charity", None, *NEW_TYPES, ["Actor", "Widget"]]
RELATIONS = ["ASSIGNED_TO", "ASSIGNED_TO", "MARRIED_TO", "WORKS_AT", "BUILT", "BUILT_BY", ""]
SOURCES = ["a", "b", "c", None]

ids = st.sampled_from("1234")
dates = st.sampled_from([None, "2020", "2021-06", "2022"])
properties = st.sampled_from([{}, {}, {"founded": 1949}, {"founded": "long ago"}, {"colour": "red"}, {"colour": 7}])
nodes = st.tuples(ids, st.sampled_from(NAMES), st.sampled_from(TYPES), properties)
edges = st.tuples(ids, st.sampled_from(RELATIONS), ids, dates)
documents = st.tuples(st.sampled_from(SOURCES), st.lists(nodes, max_size=4), st.lists(edges, max_size=4))
batches = (
    st.lists(documents, min_size=1, max_size=3)
    .map(
        lambda docs: [
            record
            for source, own_nodes, own_edges in docs
            for record in (
                *(node(name, type, source, id=id, properties=values) for id, name, type, values in own_nodes),
                *(edge(tail, relation, head, source, valid_from=since) for tail, relation, head, since in own_edges),
            )
        ]
    )
    .filter(bool)
)
targets = st.sampled_from([*NEW_TYPES, "Person", "Product", "Thing", "Nowhere"])
picks = st.integers(0, 50)


class AnyProposer:
    def __init__(self):
        self.answers = []

    def propose(self, new_types, taxonomy):
        return [Proposal(new.name, kind, target, "a whim") for new in new_types for kind, target in self.answers]


class Whimsical(Keep):
    proposer = AnyProposer()

    @property
    def _runner(self):
        return dataclasses.replace(super()._runner, proposer=self.proposer)


def meaning(keep):
    """The graph without its ids."""
    rows = list(keep.export())
    who = {
        r["id"]: str(sorted((m["source"], m["id"], m["name"]) for m in r["mentions"]))
        for r in rows
        if r["kind"] == "entity"
    }
    entities = [(who[r["id"]], r["types"], r["properties"]) for r in rows if r["kind"] == "entity"]
    facts = [
        (sorted([who[r["from"]], who[r["to"]]]), r["type"], r["valid_from"], r["valid_to"])
        for r in rows
        if r["kind"] == "fact"
    ]
    waiting = [(r["id"], r["reason"]) for r in rows if r["kind"] == "quarantined"]
    return [sorted(map(str, part)) for part in (entities, facts, waiting, keep.types())]


class Runs(RuleBasedStateMachine):
    new_place = None

    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        thresholds = {"promote_things": 3, "promote_sources": 1, "review_things": 1}
        self.keep = Whimsical(Path(self.folder.name), self.new_place and self.new_place(), governance=thresholds)
        self.known = {1: list(self.keep.export())}
        self.last_personal = self.erased_in = 0
        self.live = {1: 0}

    def teardown(self):
        for run, rows in self.known.items():
            assert list(self.keep.export(known_at=run)) == rows, f"the past changed at run {run}"
        self.folder.cleanup()

    def published(self, run, live=None, personal=False):
        assert run.status == "published", run.health
        self.known[run.run] = list(self.keep.export())
        self.live[run.run] = self.live[max(self.live)] if live is None else live
        self.last_personal = run.run if personal else self.last_personal
        return run

    @rule(batch=batches, answers=st.lists(st.tuples(st.sampled_from(["parent", "synonym"]), targets), max_size=2))
    def ingest(self, batch, answers):
        self.keep.proposer.answers = answers
        run = self.keep.feed(*batch)
        counts = run.records
        assert counts.admitted + counts.quarantined + counts.repeated + counts.erased == len(batch)
        self.published(
            run, self.live[max(self.live)] + counts.admitted + counts.quarantined - run.changes.records_withdrawn
        )
        again = self.published(self.keep.feed(*batch))
        assert again.records.repeated + again.records.erased == len(batch)
        assert self.known[again.run] == self.known[run.run], "a repeat changed the graph"

    @rule(batch=batches, name=st.sampled_from("xy"))
    def replace_a_snapshot(self, batch, name):
        run = self.keep.feed(*batch, snapshot=name)
        self.published(
            run,
            self.live[max(self.live)]
            + len(batch)
            - run.records.repeated
            - run.records.erased
            - run.changes.records_withdrawn,
        )

    @rule(parents=st.dictionaries(st.sampled_from(NEW_TYPES), st.sampled_from(["Product", "Person"]), min_size=1))
    def import_a_schema(self, parents):
        types = ["Product", "Person", *({"name": name, "parents": [parent]} for name, parent in parents.items())]
        with contextlib.suppress(RefusedError):
            run = self.keep.import_schemas(self.keep.file({"types": types}, "upstream.json"))
            if run.status == "blocked":  # with people's edits, it can make a cycle
                assert list(self.keep.export()) == self.known[max(self.known)]
            else:
                self.published(run)

    @rule(pick=picks, accept=st.booleans(), take_back=st.booleans())
    def review(self, pick, accept, take_back):
        items, before = self.keep.review_items(), meaning(self.keep)
        if items:
            item = items[pick % len(items)]
            with contextlib.suppress(InputError):
                run = self.published((self.keep.accept if accept else self.keep.reject)(item["id"]), personal=True)
                assert item["id"] not in [open_item["id"] for open_item in self.keep.review_items()]
                # A promotion can set off others, and a merge of what it admits; those are decisions of their own.
                if (
                    take_back
                    and len(run.decisions) == 1
                    and not run.changes.merges
                    and not run.changes.entities_merged > 1
                ):
                    self.published(self.keep.undo(run.decisions[0].id), personal=True)
                    assert meaning(self.keep) == before, "the undo did not restore"

    @rule(pick=picks)
    def undo(self, pick):
        with self.keep._store.read() as graph:
            decisions = graph.decisions.every()
        with contextlib.suppress(InputError):
            self.published(self.keep.undo(f"d{decisions[pick % len(decisions)].id}"), personal=True)

    @rule(one=picks, other=picks, name=st.sampled_from([None, *NAMES]))
    def merge_or_split(self, one, other, name):
        entities = [entity["id"] for entity in self.keep.rows("entity")] or ["e1"]
        first, second = entities[one % len(entities)], entities[other % len(entities)]
        with contextlib.suppress(InputError):
            self.published(self.keep.split(first, name) if name else self.keep.merge(first, second), personal=True)

    @rule(
        edit=st.sampled_from(["rename_element", "merge_element", "move_type", "alias_element"]),
        one=targets,
        other=targets,
    )
    def edit(self, edit, one, other):
        with contextlib.suppress(InputError):
            self.published(getattr(self.keep, edit)(one, other), personal=True)

    @rule(source=st.sampled_from(["a", "b", "batch.jsonl"]))
    def retract(self, source):
        with contextlib.suppress(InputError):
            run = self.keep.retract(source=source)
            rows = self.known[self.published(run, self.live[max(self.live)] - run.changes.records_withdrawn).run]
            assert source not in [m["source"] for row in rows for m in row.get("mentions", ())]
            assert source not in [cited for row in rows for cited in row.get("sources", ())]

    @rule(pick=picks, source=st.sampled_from([None, None, "a", "b", "batch.jsonl"]))
    def erase(self, pick, source):
        entities = self.keep.rows("entity") or [{"id": "e1", "mentions": []}]
        entity = entities[pick % len(entities)]
        try:
            erasure = self.keep.erase(None if source else entity["id"], source=source)
        except InputError:
            return
        self.published(erasure.run, self.live[max(self.live)] - erasure.run.changes.records_withdrawn, personal=True)
        self.known = {run: list(self.keep.export(known_at=run)) for run in self.known}
        self.erased_in = erasure.run.run
        if source:
            assert source not in [
                m["source"] for rows in self.known.values() for r in rows for m in r.get("mentions", ())
            ]
        elif not erasure.remaining:
            assert [m["name"] for m in entity["mentions"] if m["name"] in everything_in(self.keep)] == []

    @precondition(lambda self: len(self.known) > 2)
    @rule(pick=picks)
    def roll_back(self, pick):
        target = sorted(self.known)[pick % len(self.known)]
        run = self.keep.rollback(target)
        self.published(run, self.live[target] if target >= self.erased_in else self.keep.status()["records"])
        if target >= self.last_personal:
            assert self.known[run.run] == self.known[target]

    @invariant()
    def records_are_conserved_and_the_gate_holds(self):
        assert self.keep.status()["records"] == self.live[max(self.live)]
        assert self.keep.health().status != "fail"

    @invariant()
    def the_taxonomy_is_rooted_and_acyclic(self):
        taxonomy = Taxonomy(self.keep.ontology())
        assert taxonomy.subtree("Thing") >= taxonomy.types.keys()
        assert not any(taxonomy.is_a(parent, name) for name in taxonomy.types for parent in taxonomy.parents(name))

    @invariant()
    def what_is_stored_is_what_the_records_amount_to(self):
        """So windows cannot depend on the order in which their facts arrived."""
        with self.keep._store.read() as graph:
            taxonomy, mentions = graph.taxonomy, {m.record: m for m in graph.mentions.every()}
            entities, claims, stored = (
                {e.id: e for e in graph.entities.every()},
                graph.claims.every(),
                graph.facts.every(),
            )
        for entity in entities.values():
            own = [mention for mention in mentions.values() if mention.entity == entity.id]
            assert sum(spelling.count for spelling in entity.spellings) == len(own)
            assert entity.types == fair_types([Spelling("", mention.types, 1, []) for mention in own], taxonomy)
            assert all(name in taxonomy for name in entity.types)
        for claim in claims:
            ends = (claim.tail, claim.head) if claim.object else (claim.record,)
            assert {mentions[end].entity for end in ends} == {claim.subject, claim.object} - {0}
            if claim.object and claim.predicate:
                relation, tail, head = (
                    taxonomy.relations[claim.predicate],
                    entities[claim.subject].types,
                    entities[claim.object].types,
                )
                assert taxonomy.fits(relation, tail, head) or (
                    relation.symmetric and taxonomy.fits(relation, head, tail)
                )
        derived = [
            fact
            for predicate in {claim.predicate for claim in claims} - {""}
            for relation in [taxonomy.relations.get(predicate)]
            for fact in derive_facts(
                [claim for claim in reversed(claims) if claim.predicate == predicate],
                single_valued=not relation or relation.single_valued,
                symmetric=bool(relation and relation.symmetric),
            )
        ]
        windows = [
            sorted(
                str((f.subject, f.predicate, f.object, f.value, f.valid_from, f.valid_to, f.disputed)) for f in facts
            )
            for facts in (stored, derived)
        ]
        assert windows[0] == windows[1]


def _run(machine, examples):
    quiet = list(HealthCheck)
    run_state_machine_as_test(
        machine,
        settings=settings(
            max_examples=examples,
            stateful_step_count=14,
            derandomize=True,
            phases=[Phase.generate],
            deadline=None,
            database=None,
            suppress_health_check=quiet,
        ),
    )


def test_any_order_of_runs_on_sqlite():
    _run(Runs, 15)


@pytest.mark.slow
def test_many_orders_of_runs_on_sqlite():
    _run(type("ManyRuns", (Runs,), {}), 60)


@pytest.mark.slow
def test_any_order_of_runs_on_postgres(new_database):
    _run(type("PostgresRuns", (Runs,), {"new_place": staticmethod(new_database)}), 8)
