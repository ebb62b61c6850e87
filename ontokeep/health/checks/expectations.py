"""The data expectations: those that the ontology implies, and the user's own suites."""

import json
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

from ontokeep.health.check import Offender, Subject, check, identities
from ontokeep.health.expecting import Expectation, Table, read_suite, unmet
from ontokeep.model.claims import Claim, Fact
from ontokeep.model.ontology import ROOT, EntityType
from ontokeep.model.taxonomy import Taxonomy
from ontokeep.ontology_store import View
from ontokeep.ontology_store.rows import EntityRow
from ontokeep.timeline import shown_value

_REQUIRED, _UNIQUE = "expect_column_values_to_not_be_null", "expect_column_values_to_be_unique"
_PYTHON_TYPES = {"integer": ["int"], "float": ["float", "int"], "boolean": ["bool"]}
_ELSEWHERE = ("id", "description", "source", "type")
"""Readers take these out of a node's properties, so that a graph may lack them all and be sound."""


class _Entities(NamedTuple):
    rows: list[EntityRow]
    table: Table


@check(
    "implied-expectations",
    "mess",
    problem="An entity lacks a required value, shares a key, or has a value outside its datatype or value set.",
    remedy="Correct the value at its source, merge the entities that share a key, or relax the ontology.",
)
def implied_expectations(subject: Subject) -> list[Offender] | None:
    # Admission has just held each value to its datatype and value set, in a run and in an audit alike.
    admitted_now = bool(subject.run or subject.seed)
    implied = {
        name: expectations
        for name, entity_type in sorted(subject.taxonomy.types.items())
        if (expectations := list(_implied(entity_type, subject.taxonomy, admitted_now)))
    }
    if not (tables := _tables(subject, implied, "implied-expectations")):
        return None
    found: list[Offender] = []
    for name, entities in tables.items():
        open_ones = [one for one in implied[name] if _is_open(one, entities.table, in_run=bool(subject.run))]
        found += _offenders(subject, name, entities, open_ones) if open_ones else ()
    return found


@check(
    "suite-expectations",
    "mess",
    problem="Entities do not meet an expectation of one of the suites in `gate.suites`.",
    remedy="Correct the data at its source, or the suite.",
)
def suite_expectations(subject: Subject) -> list[Offender] | None:
    suites = subject.settings.suites
    unknown = [name for name in sorted(suites) if name not in subject.taxonomy]
    tables = _tables(subject, sorted(suites.keys() - set(unknown)), "suite-expectations")
    if not tables and not (suites and subject.whole):
        return None
    # A suite that has judged nothing must not look like one that passed.
    idle = [name for name in sorted(suites) if name not in tables] if subject.whole else []
    found = [Offender(f"there is no entity of the type {name} for its suites to judge", (name,)) for name in idle]
    for name, entities in tables.items():
        found += _offenders(subject, name, entities, [one for file in suites[name] for one in read_suite(file)])
    return found


def _implied(owner: EntityType, taxonomy: Taxonomy, admitted_now: bool) -> Iterator[Expectation]:
    below = (taxonomy.types[name] for name in taxonomy.subtree(owner.name) if name != owner.name)
    redefined = {own.name for entity_type in below for own in entity_type.properties} if owner.properties else set()
    for own in owner.properties:
        rules: list[tuple[str, dict[str, Any], str]] = []
        if own.required:
            rules.append((_REQUIRED, {}, "is required"))
        if own.key:
            rules.append((_UNIQUE, {}, "is a key"))
        if not (admitted_now or own.many or own.name in redefined):
            if own.datatype not in ("any", "point"):
                kinds = {"type_list": _PYTHON_TYPES.get(own.datatype, ["str"])}
                rules.append(("expect_column_values_to_be_in_type_list", kinds, f"has the datatype {own.datatype}"))
            if own.values:
                rules.append(("expect_column_values_to_be_in_set", {"value_set": list(own.values)}, "has a value set"))
        for kind, more, says in rules:
            yield Expectation({"type": kind, "kwargs": {"column": own.name, **more}}, f"{owner.name}.{own.name} {says}")


def _is_open(expectation: Expectation, table: Table, *, in_run: bool) -> bool:
    """Whether there is anything to judge. A run does not pay for the import where a glance shows no fault."""
    kind, column = expectation.config["type"], expectation.config["kwargs"]["column"]
    values = [value for value in table[column] if value is not None]
    if kind == _REQUIRED:
        return bool(values or column not in _ELSEWHERE) and not (in_run and len(values) == len(table[column]))
    return len(set(values)) < len(values) if in_run else bool(values)


def _offenders(subject: Subject, name: str, entities: _Entities, expected: Sequence[Expectation]) -> list[Offender]:
    found = []
    for expectation, row, value in unmet(entities.table, expected, rows_only=bool(subject.run)):
        who = f"the entities of {name}" if row is None else subject.named(entities.rows[row])
        keys = (name,) if row is None else identities(entities.rows[row])
        seen = "" if value is None else f"; found {value!r}"
        found.append(Offender(f"{who}: {expectation.title}{seen}", tuple(f"{k} {expectation.title}" for k in keys)))
    return sorted(found)


def _tables(subject: Subject, types: Collection[str], code: str) -> dict[str, _Entities]:
    """For each type that has entities in sight, a row for each: its name, and a column for every property."""
    if not types or (changed := subject.changed) is None:
        return {}
    if subject.run and subject.settings.severity.get(code) != "fail":
        admitted = subject.run.counts.admitted if subject.run.counts else 0
        if admitted + subject.run.changes.records_rejudged > subject.settings.most_expected_in_run:
            return {}
    taxonomy, wanted = subject.taxonomy, set(types)
    members: dict[str, list[EntityRow]] = defaultdict(list)
    for entity in changed.touched_entities():
        for name in wanted & {ROOT}.union(*map(taxonomy.lineage, entity.types)):
            members[name].append(entity)
    values = _shown_values(changed, {entity.id for own in members.values() for entity in own})
    tables = {}
    for name, rows in sorted(members.items()):
        columns = taxonomy.properties(taxonomy.subtree(name))
        table: Table = {column: [values.get((row.id, column)) for row in rows] for column in columns}
        table["name"] = [values.get((row.id, "name"), row.name) for row in rows]
        tables[name] = _Entities(rows, table)
    return tables


def _shown_values(store: View, entities: Collection[int]) -> dict[tuple[int, str], Any]:
    """One value for each entity's property: a person's choice, else the latest, else the one most often given."""
    pairs = [(entity, 0) for entity in entities]
    rivals: dict[tuple[int, str], list[Fact]] = defaultdict(list)
    for fact in store.find_pairs(Fact, pairs):
        rivals[fact.subject, fact.predicate].append(fact)
    contested = {(entity, 0) for (entity, _), facts in rivals.items() if len(facts) > 1}
    said = Counter((claim.subject, claim.predicate, claim.value) for claim in store.find_pairs(Claim, contested))
    choices = {row.id: row.decision for row in store.standing_decisions() if row.decision.kind == "choose"}
    chosen = {
        (entity, evidence["property"]): evidence["value"]
        for number, (own, _) in store.sides(choices).items()
        for entity in own
        if (evidence := choices[number].evidence)
    }
    values = {}
    for key, facts in rivals.items():
        weights = {fact.id: (said[(*key, fact.value)], 0.0) for fact in facts}
        text = shown_value(facts, weights, [fact.id for fact in facts if fact.value == chosen.get(key)]).value
        # A list or an object stays JSON, since a cell must be comparable with others.
        values[key] = text if text[0] in "[{" else json.loads(text)
    return values
