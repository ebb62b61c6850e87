"""Finds what a user means by a name, an id or a time."""

from collections import defaultdict
from collections.abc import Collection

from ontokeep.graph.graph import Graph
from ontokeep.model import ids
from ontokeep.model.dates import after, parse_moment
from ontokeep.model.entity_names import name_key
from ontokeep.model.errors import InputError
from ontokeep.model.stored import Entity
from ontokeep.resolution import lookup_keys
from ontokeep.resolution.keys import declared_key
from ontokeep.resolution.properties import PropertyReader

_MOST_CANDIDATES = 200
_MOST_DIGITS = 18


def entities_called(graph: Graph, name: str) -> list[Entity]:
    """The entity with this id, those with this spelling, or those with this key. A merged id gives its successor."""
    number = ids.number(ids.ENTITY, name)
    if number is not None and (found := entity_with_id(graph, number)):
        return found
    near, key = _near(graph, name), name_key(name)
    return (
        [e for e in near if any(s.name == name for s in e.spellings)]
        or [e for e in near if any(name_key(s.name) == key for s in e.spellings)]
        or entities_with_keys(graph, [name]).get(name, [])
    )


def entities_with_keys(graph: Graph, texts: Collection[str]) -> dict[str, list[Entity]]:
    """For each text that is the value of a key property, the entities that have it."""
    names = {own.name for one in graph.taxonomy.types.values() for own in one.properties if own.key}
    sought = {(text, (name, text.strip().casefold())) for text in texts for name in names}
    blocks = (
        graph.entities.filed_under({declared_key(value) for _, value in sought}, _MOST_CANDIDATES) if sought else {}
    )
    if not blocks:
        return {}
    entities = graph.entities.get({entity for block in blocks.values() for entity in block})
    nodes, reader, found = graph.nodes_of(entities), PropertyReader(graph.taxonomy), defaultdict(list)
    for text, value in sorted(sought):
        for entity in (entities[number] for number in blocks.get(declared_key(value), ())):
            # An entity stays filed under a key that it has lost.
            if any(value in reader.read(n.properties or {}, entity.types)[0] for n in nodes[entity.id].values()):
                found[text].append(entity)
    return dict(found)


def entity_with_id(graph: Graph, number: int) -> list[Entity]:
    return graph.entities.by_id([graph.redirects.successors([number]).get(number, number)])


def one_entity(graph: Graph, name: str) -> Entity:
    found = entities_called(graph, name)
    if not found:
        raise no_such_entity(graph, name)
    if len(found) > 1:
        choices = ", ".join(
            f"{ids.ENTITY}{entity.id} ({graph.taxonomy.most_specific(entity.types)})" for entity in found[:10]
        )
        raise InputError(f"{len(found)} entities are called '{name}'", remedy=f"Name one by its id: {choices}.")
    return found[0]


def no_such_entity(graph: Graph, name: str) -> InputError:
    from rapidfuzz import fuzz, process, utils

    if stone := next((row for row in graph.tombstones.every() if ids.number(ids.ENTITY, name) in row.erased), None):
        return InputError(f"{name} was erased in run {stone.id}")
    if (ended := graph.entities.by_id.history([ids.number(ids.ENTITY, name) or 0])) and ended[-1].ended:
        remedy = f"See `ontokeep show {name} --known-at run:{ended[-1].added}`."
        return InputError(f"{name} ended in run {ended[-1].ended}", remedy=remedy)
    # The oldest entities stand in when no blocking key finds a likely one.
    near = {s.name for entity in (*_near(graph, name), *next(graph.entities.scan(), ())) for s in entity.spellings}
    closest = process.extractOne(
        name, sorted(near), scorer=fuzz.WRatio, processor=utils.default_process, score_cutoff=75
    )
    then = "" if graph.after_run is None else f" after run {graph.after_run}"
    remedy = (
        f"Did you mean '{closest[0]}'?"
        if closest
        else ""
        if then
        else "It may be waiting (`ontokeep quarantine`), or withdrawn (--known-at)."
    )
    return InputError(f"the store {'knew' if then else 'knows'} no entity '{name}'{then}", remedy=remedy)


def _near(graph: Graph, name: str) -> list[Entity]:
    blocks = graph.entities.filed_under(lookup_keys(name), _MOST_CANDIDATES)
    return graph.entities.by_id({entity for block in blocks.values() for entity in block})


def moment(text: str, option: str) -> str:
    try:
        return parse_moment(text)
    except ValueError as fault:
        raise InputError(f"{option}: {fault}") from None


def as_known(graph: Graph, when: int | str | None) -> Graph:
    """The store after a run, or at the end of a date or time. `run:N` is always a run, and four digits a year."""
    if when is None:
        return graph
    text = str(min(max(when, -(10**_MOST_DIGITS)), 10**_MOST_DIGITS) if isinstance(when, int) else when).strip()
    digits = text.removeprefix("run:")
    if digits.isdecimal() and len(digits) > _MOST_DIGITS:
        raise InputError("--known-at: the number is too long for a run", remedy="See `ontokeep runs`.")
    if digits.isdecimal() and (isinstance(when, int) or digits != text or len(digits) < 4):
        if not 0 < int(digits) <= graph.runs.last() or graph.as_of(int(digits)).runs.last() != int(digits):
            raise InputError(f"there is no published run {digits}", remedy="See `ontokeep runs`.")
        return graph.as_of(int(digits))
    run = graph.runs.last(before=after(moment(text, "--known-at")).removesuffix("Z"))
    if not run:
        raise InputError(f"the store knew nothing at {text}: its first run was at {graph.runs.every()[0].at[:19]}Z")
    return graph.as_of(run)
