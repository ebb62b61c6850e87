"""The differences between two ontologies, each marked compatible or breaking. Order never counts as one."""

from collections.abc import Iterable, Iterator, Mapping

from ontokeep.governance.absorbing import Kind
from ontokeep.model.limits import LIMITS, Cardinality, is_tighter
from ontokeep.model.ontology import ROOT, Element, EntityType, Ontology, Property, Relation
from ontokeep.model.runs import OntologyChange
from ontokeep.model.taxonomy import Taxonomy

Found = Iterator[tuple[str, bool]]
"""What changed, and whether that is breaking."""

_WIDER = {("integer", "float"), ("date", "datetime"), ("uri", "string")}
_TEXTS = ("label", "labels", "description", "descriptions", "related_names", "origin")


def differences(before: Ontology, after: Ontology) -> list[OntologyChange]:
    old, new = Taxonomy(before), Taxonomy(after)
    now_called = {name: _successor(name, new.types) or name for name in old.types}
    found: list[OntologyChange] = []

    def note(subject: str, changes: Iterable[tuple[str, bool]]) -> None:
        found.extend(OntologyChange(subject, change, breaking) for change, breaking in changes)

    for name in sorted(old.types.keys() | new.types.keys()):
        was, now = old.types.get(name), new.types.get(name)
        if was and now and was != now:
            note(f"type {name}", _type(was, now, new, now_called))
        elif name != ROOT and not (was and now):
            note(
                f"type {name}", [(f"added under {' and '.join(now.parents)}", False) if now else _gone(name, new.types)]
            )
        if was and not now and (successor := new.types.get(now_called[name])):
            note(f"type {name}", _breaking(_type(was, successor, new, now_called)))
            for own, changes in _properties(
                was.properties, successor.properties, new.properties([successor.name]), True
            ):
                note(f"property {name}.{own}", _breaking(changes))
        if (now or name == ROOT) and was != now:
            inherited = new.properties([name])
            for own, changes in _properties(
                was.properties if was else (), now.properties if now else (), inherited, bool(was)
            ):
                note(f"property {name}.{own}", changes)
            # A new definition stands in place of the one that the type inherited.
            had = old.properties([name]) if was and now else {}
            for again in now.properties if now and was else ():
                if again.name in had and had[again.name] not in (was.properties if was else ()):
                    note(f"property {name}.{again.name}", _breaking(_property(had[again.name], again)))

    for name in sorted(old.relations.keys() | new.relations.keys()):
        former, relation = old.relations.get(name), new.relations.get(name)
        if former and relation and former != relation:
            note(f"relation {name}", _relation(former, relation, new, now_called))
        elif not (former and relation):
            note(f"relation {name}", [("added", False) if relation else _gone(name, new.relations)])
        if former and not relation and (renamed := _renamed(name, new.relations.values())):
            note(f"relation {name}", _breaking(_relation(former, renamed, new, now_called)))
            for own, changes in _properties(former.properties, renamed.properties, {}, True):
                note(f"property {name}.{own}", _breaking(changes))
        if relation and former != relation:
            for own, changes in _properties(former.properties if former else (), relation.properties, {}, bool(former)):
                note(f"property {name}.{own}", changes)
    return found


def _renamed(name: str, elements: Iterable[Kind]) -> Kind | None:
    return next((element for element in elements if name in element.aliases), None)


def _breaking(changes: Iterable[tuple[str, bool]]) -> Found:
    """A new name must not hide that the element has also narrowed."""
    return (change for change in changes if change[1])


def _successor(name: str, elements: Mapping[str, Element]) -> str | None:
    if name in elements:
        return name
    return next((e.name for e in elements.values() if name in (*e.aliases, *getattr(e, "inverse_aliases", ()))), None)


def _gone(name: str, elements: Mapping[str, Element]) -> tuple[str, bool]:
    successor = _successor(name, elements)
    return (f"is now a name of {successor}", False) if successor else ("removed", True)


def _sets(what: str, was: Iterable[object], now: Iterable[object], *, gain_breaks: bool, loss_breaks: bool) -> Found:
    yield from ((f"gains the {what} {one}", gain_breaks) for one in sorted(map(str, set(now) - set(was))))
    yield from ((f"loses the {what} {one}", loss_breaks) for one in sorted(map(str, set(was) - set(now))))


def _flag(what: str, was: bool, now: bool, *, on_breaks: bool, off_breaks: bool = False) -> Found:
    if was != now:
        yield (f"becomes {what}", on_breaks) if now else (f"is no longer {what}", off_breaks)


def _element(was: Element, now: Element) -> Found:
    yield from _sets("alias", was.aliases, now.aliases, gain_breaks=False, loss_breaks=True)
    yield from _sets("equivalent", was.equivalent_to, now.equivalent_to, gain_breaks=False, loss_breaks=True)
    yield from _flag("deprecated", was.deprecated, now.deprecated, on_breaks=False)
    yield from ((f"changes its {text}", False) for text in _TEXTS if getattr(was, text) != getattr(now, text))
    if was.iri != now.iri:  # SPARQL, RDF data and shapes know an element by it
        yield "changes its iri", was.iri not in (None, *now.equivalent_to)


def _type(was: EntityType, now: EntityType, new: Taxonomy, now_called: Mapping[str, str]) -> Found:
    yield from _element(was, now)
    if set(was.parents) != set(now.parents):
        loses_an_ancestor = not all(new.is_a(now.name, now_called.get(parent, parent)) for parent in was.parents)
        yield f"moves from {' and '.join(was.parents)} to {' and '.join(now.parents)}", loses_an_ancestor
    disjoint, overlapping = ([now_called.get(n, n) for n in names] for names in (was.disjoint_with, was.overlaps_with))
    yield from _sets("disjoint type", disjoint, now.disjoint_with, gain_breaks=True, loss_breaks=False)
    yield from _sets("overlapping type", overlapping, now.overlaps_with, gain_breaks=False, loss_breaks=False)
    keys = ([f"({', '.join(sorted(key))})" for key in one.keys] for one in (was, now))
    yield from _sets("key", *keys, gain_breaks=True, loss_breaks=False)


def _relation(was: Relation, now: Relation, new: Taxonomy, now_called: Mapping[str, str]) -> Found:
    yield from _element(was, now)
    before = {
        (now_called.get(tail, tail), now_called.get(head, head)) for tail, head in was.endpoints or [(ROOT, ROOT)]
    }
    after = set(now.endpoints or [(ROOT, ROOT)])
    yield from ((f"gains the ends {tail} to {head}", False) for tail, head in sorted(after - before))
    for tail, head in sorted(before - after):
        covered = any(new.is_a(tail, start) and new.is_a(head, end) for start, end in after)
        yield f"loses the ends {tail} to {head}", not covered
    yield from _flag("single-valued", was.single_valued, now.single_valued, on_breaks=True)
    yield from _flag("symmetric", was.symmetric, now.symmetric, on_breaks=True, off_breaks=True)
    yield from _flag("transitive", was.transitive, now.transitive, on_breaks=False, off_breaks=True)
    yield from _flag("irreflexive", was.irreflexive, now.irreflexive, on_breaks=True)
    yield from _flag("acyclic", was.acyclic, now.acyclic, on_breaks=True)
    above = [_successor(name, new.relations) or name for name in was.subproperty_of]
    yield from _sets("superproperty", above, now.subproperty_of, gain_breaks=False, loss_breaks=True)
    counts = [
        one.between(now_called.get(one.type, one.type), now_called.get(one.to, one.to)) for one in was.cardinalities
    ]
    for one in now.cardinalities:
        if one not in counts:
            yield f"needs {one}", not any(_implies(old, one, new) for old in counts)
    ends = {(one.type, one.to) for one in now.cardinalities}
    yield from ((f"no longer needs {one}", False) for one in counts if (one.type, one.to) not in ends)
    inverses = (filter(None, (relation.inverse, *relation.inverse_aliases)) for relation in (was, now))
    yield from _sets("inverse", *map(set, inverses), gain_breaks=False, loss_breaks=True)


def _implies(old: Cardinality, new: Cardinality, taxonomy: Taxonomy) -> bool:
    is_looser = new.min <= old.min and not is_tighter("max_count", new.max, old.max)
    return is_looser and new.to == old.to and taxonomy.is_a(new.type, old.type)


def _properties(
    was: Iterable[Property], now: Iterable[Property], inherited: Mapping[str, Property], owner_existed: bool
) -> Iterator[tuple[str, list[tuple[str, bool]]]]:
    old, new = {own.name: own for own in was}, {own.name: own for own in now}
    for name in sorted(old.keys() | new.keys()):
        current = new.get(name) or inherited.get(name)
        if name not in old:
            binding = new[name].required and owner_existed and old.keys().isdisjoint(new[name].aliases)
            yield name, [("added, and required" if binding else "added", binding)]
        elif current is None:
            renamed = _renamed(name, new.values())
            yield name, [_gone(name, new), *(_breaking(_property(old[name], renamed)) if renamed else ())]
        else:
            yield name, [*([("is now inherited", False)] if name not in new else []), *_property(old[name], current)]


def _property(was: Property, now: Property) -> Found:
    yield from _element(was, now)
    if was.datatype != now.datatype:
        wider = now.datatype == "any" or (was.datatype, now.datatype) in _WIDER
        yield f"changes from {was.datatype} to {now.datatype}", not wider
    yield from _flag("a list", was.many, now.many, on_breaks=True, off_breaks=now.datatype != "any")
    yield from _flag("required", was.required, now.required, on_breaks=True)
    yield from _flag("a key", was.key, now.key, on_breaks=True)
    for limit in LIMITS:
        if (before := getattr(was, limit)) != (after := getattr(now, limit)):
            change = f"changes its {limit} from {before} to {after}"
            change = (
                f"gains the {limit} {after}" if before is None else f"loses its {limit}" if after is None else change
            )
            yield change, is_tighter(limit, after, before)
    if bool(was.values) != bool(now.values):
        yield ("is limited to a set of values", True) if now.values else ("takes any value", False)
    else:
        yield from _sets("value", was.values, now.values, gain_breaks=False, loss_breaks=True)
