"""The data expectations: those that the ontology implies, and the user's own suites."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

from ontokeep.governance.vocabulary import Vocabulary
from ontokeep.health.check import Offender, Subject, check, identities, too_large
from ontokeep.health.expecting import Expectation, Table, read_suite, unmet
from ontokeep.health.values import Valued, cell, entities_of, members
from ontokeep.model.ontology import Property
from ontokeep.model.phrasing import plural
from ontokeep.model.taxonomy import Taxonomy

_PYTHON_TYPES: dict[str, tuple[type, ...]] = {"integer": (int,), "float": (float, int), "boolean": (bool,)}
_ELSEWHERE = ("id", "description", "source", "type")
"""Readers take these out of a node's properties, so that a graph may lack them all and be sound."""


@check(
    "implied-expectations",
    "mess",
    problem="An entity lacks a required value, shares a key, or has a value outside its datatype or value set.",
    remedy="Correct the value at its source, merge the entities that share a key, or relax the ontology.",
)
def implied_expectations(subject: Subject) -> list[Offender] | None:
    taxonomy, rules = subject.taxonomy, _rules(subject.taxonomy)
    # Admission has just held each value to its datatype and value set, in a run and in an audit alike.
    owners = set(rules) if subject.run or subject.seed else {t.name for t in taxonomy.types.values() if t.properties}
    if not owners or subject.store is None or too_large(subject, "implied-expectations"):
        return None
    since = None if subject.run and _has_new_rules(subject) else subject.since
    if not (entities := entities_of(subject.store, since, owners)):
        return None
    found = [one for name in rules.keys() & entities.keys() for one in _broken(subject, rules[name], name, entities)]
    if not (subject.run or subject.seed):
        found += _misfits(subject, list({one.entity.id: one for own in entities.values() for one in own}.values()))
    return sorted(found)


@check(
    "suite-expectations",
    "mess",
    problem="Entities do not meet an expectation of one of the suites in `gate.suites`.",
    remedy="Correct the data at its source, or the suite.",
)
def suite_expectations(subject: Subject) -> list[Offender] | None:
    suites = subject.settings.suites
    if not suites or subject.store is None or too_large(subject, "suite-expectations"):
        return None
    vocabulary = Vocabulary(subject.taxonomy)
    types = {name: meant[0] for name in suites if len(meant := vocabulary.types(name)) == 1}
    entities = entities_of(subject.store, subject.since, set(types.values()))
    # A suite that has judged nothing must not look like one that passed.
    found = []
    for name in sorted(suites):
        if name not in types:
            found.append(Offender(f"gate.suites names {name}, which is not one type of the ontology", (name,)))
        elif types[name] in entities:
            expected = [one for file in suites[name] for one in read_suite(file)]
            found += sorted(_unmet(subject, types[name], entities[types[name]], expected))
        elif subject.whole:
            found.append(Offender(f"there is no entity of the type {name} for its suites to judge", (name,)))
    return found if found or entities else None


def left_out(subject: Subject) -> Iterator[str]:
    """What a large run leaves to `ontokeep health`."""
    for code, any_rules in (
        ("implied-expectations", _rules(subject.taxonomy)),
        ("suite-expectations", subject.settings.suites),
    ):
        if any_rules and too_large(subject, code):
            yield f"{code}, since the run judged over {plural(subject.settings.most_expected_in_run, 'record')}"


def _rules(taxonomy: Taxonomy) -> dict[str, list[Property]]:
    """By type, its own properties that are required or keys."""
    found = ((t.name, [own for own in t.properties if own.required or own.key]) for t in taxonomy.types.values())
    return {name: rules for name, rules in found if rules}


def _has_new_rules(subject: Subject) -> bool:
    """Whether the run has put a type under a further rule, which its unchanged entities must meet too."""

    def bound(taxonomy: Taxonomy) -> set[tuple[str, str, bool, bool]]:
        return {
            (name, own.name, own.required, own.key)
            for owner, rules in _rules(taxonomy).items()
            for name in taxonomy.subtree(owner)
            if name in before
            for own in rules
        }

    assert subject.run
    before = subject.run.before.taxonomy
    return not bound(subject.taxonomy) <= bound(before)


def _broken(
    subject: Subject, rules: list[Property], name: str, entities: dict[str, list[Valued]]
) -> Iterator[Offender]:
    for own in rules:
        lacking = [one for one in entities[name] if not members(one.value(own.name), own.many)]
        if own.required and (own.name not in _ELSEWHERE or len(lacking) < len(entities[name])):
            yield from (_offender(subject, one, f"{name}.{own.name} is required") for one in lacking)
        holders: dict[Any, dict[int, Valued]] = defaultdict(dict)
        for one in entities[name] if own.key else ():
            for value in members(one.value(own.name), own.many):
                holders[cell(value)][one.entity.id] = one
        for value, sharing in holders.items():
            if len(sharing) > 1:
                yield from (_offender(subject, one, f"{name}.{own.name} is a key", value) for one in sharing.values())


def _misfits(subject: Subject, entities: Sequence[Valued]) -> Iterator[Offender]:
    taxonomy = subject.taxonomy
    definitions = cache(taxonomy.properties)
    owners = {id(own): owner.name for owner in taxonomy.types.values() for own in owner.properties}
    for entity in entities:
        for name, shown in entity.values.items():
            if (own := definitions(entity.entity.types).get(name)) is None:
                continue
            for value in members(shown, own.many):
                title = f"{owners[id(own)]}.{name}"
                if own.datatype not in ("any", "point") and type(value) not in _PYTHON_TYPES.get(own.datatype, (str,)):
                    yield _offender(subject, entity, f"{title} has the datatype {own.datatype}", value)
                if own.values and value not in own.values:
                    yield _offender(subject, entity, f"{title} has a value set", value)


def _unmet(subject: Subject, name: str, entities: list[Valued], expected: list[Expectation]) -> Iterator[Offender]:
    """An expectation of one column of lists judges each member. All the others share one table."""
    properties = subject.taxonomy.properties(subject.taxonomy.subtree(name))
    renamed = {old: own.name for own in properties.values() for old in own.aliases if old not in properties}
    groups: dict[str | None, list[Expectation]] = defaultdict(list)
    for one in (one.with_columns(renamed) for one in expected):
        own = properties.get(str(one.config["kwargs"].get("column")))
        groups[own.name if own and own.many else None].append(one)
    for lists, group in groups.items():
        named = [one.columns() for one in group]
        columns = [c for c in (*properties, "name") if not all(named) or any(c in own for own in named)]
        rows = [(e, value) for e in entities for value in (members(e.value(lists), True) if lists else []) or [None]]
        table: Table = {
            c: [cell(value if c == lists else e.value(c)) for e, value in rows] for c in columns or ["name"]
        }
        for expectation, row, value in unmet(table, group, rows_only=bool(subject.run)):
            if row is None:
                line = f"the entities of {name}: {expectation.title}{_found(value)}"
                yield Offender(line, (f"{name} {expectation.title}",))
            else:
                yield _offender(subject, rows[row][0], expectation.title, value)


def _offender(subject: Subject, entity: Valued, rule: str, value: Any = None) -> Offender:
    known_as = tuple(f"{key} {rule}" for key in identities(entity.entity))
    return Offender(f"{subject.named(entity.entity)}: {rule}{_found(value)}", known_as)


def _found(value: Any) -> str:
    return "" if value is None else f"; found {value!r}"
