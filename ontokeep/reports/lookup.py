"""Finds what a user means by a name, an id or a time."""

from ontokeep.model import ids
from ontokeep.model.dates import after, parse_moment
from ontokeep.model.entity_names import name_key
from ontokeep.model.errors import InputError
from ontokeep.ontology_store import View
from ontokeep.ontology_store.rows import EntityRow, RedirectRow, TombstoneRow
from ontokeep.resolution import lookup_keys

_MOST_CANDIDATES = 200
_MOST_DIGITS = 18


def entities_called(view: View, name: str) -> list[EntityRow]:
    """The entity with this id, or those with this spelling. A merged id gives the entity that it became."""
    number = ids.number(ids.ENTITY, name)
    if number is not None:
        current = next((redirect.entity for redirect in view.find(RedirectRow, "id", [number])), number)
        if found := view.find(EntityRow, "id", [current]):
            return found
    near, key = _near(view, name), name_key(name)
    return [e for e in near if any(s.name == name for s in e.spellings)] or [
        e for e in near if any(name_key(s.name) == key for s in e.spellings)
    ]


def one_entity(view: View, name: str) -> EntityRow:
    found = entities_called(view, name)
    if not found:
        raise no_such_entity(view, name)
    if len(found) > 1:
        choices = ", ".join(
            f"{ids.ENTITY}{entity.id} ({view.taxonomy.most_specific(entity.types)})" for entity in found[:10]
        )
        raise InputError(f"{len(found)} entities are called '{name}'", remedy=f"Name one by its id: {choices}.")
    return found[0]


def no_such_entity(view: View, name: str) -> InputError:
    from rapidfuzz import fuzz, process, utils

    if stone := next((row for row in view.every(TombstoneRow) if ids.number(ids.ENTITY, name) in row.erased), None):
        return InputError(f"{name} was erased in run {stone.id}")
    if (ended := view.history(EntityRow, "id", [ids.number(ids.ENTITY, name) or 0])) and ended[-1].ended:
        remedy = f"See `ontokeep show {name} --known-at run:{ended[-1].added}`."
        return InputError(f"{name} ended in run {ended[-1].ended}", remedy=remedy)
    # The oldest entities stand in when no blocking key finds a likely one.
    near = {s.name for entity in (*_near(view, name), *next(view.scan(EntityRow), ())) for s in entity.spellings}
    closest = process.extractOne(
        name, sorted(near), scorer=fuzz.WRatio, processor=utils.default_process, score_cutoff=75
    )
    then = "" if view.after_run is None else f" after run {view.after_run}"
    remedy = (
        f"Did you mean '{closest[0]}'?"
        if closest
        else ""
        if then
        else "It may be waiting (`ontokeep quarantine`), or withdrawn (--known-at)."
    )
    return InputError(f"the store {'knew' if then else 'knows'} no entity '{name}'{then}", remedy=remedy)


def _near(view: View, name: str) -> list[EntityRow]:
    blocks = view.blocks(lookup_keys(name), _MOST_CANDIDATES)
    return view.find(EntityRow, "id", {entity for block in blocks.values() for entity in block})


def moment(text: str, option: str) -> str:
    try:
        return parse_moment(text)
    except ValueError as fault:
        raise InputError(f"{option}: {fault}") from None


def as_known(view: View, when: int | str | None) -> View:
    """The store after a run, or at the end of a date or time. `run:N` is always a run, and four digits a year."""
    if when is None:
        return view
    text = str(min(max(when, -(10**_MOST_DIGITS)), 10**_MOST_DIGITS) if isinstance(when, int) else when).strip()
    digits = text.removeprefix("run:")
    if digits.isdecimal() and len(digits) > _MOST_DIGITS:
        raise InputError("--known-at: the number is too long for a run", remedy="See `ontokeep runs`.")
    if digits.isdecimal() and (isinstance(when, int) or digits != text or len(digits) < 4):
        if not 0 < int(digits) <= view.last_run() or view.as_of(int(digits)).last_run() != int(digits):
            raise InputError(f"there is no published run {digits}", remedy="See `ontokeep runs`.")
        return view.as_of(int(digits))
    run = view.last_run(before=after(moment(text, "--known-at")).removesuffix("Z"))
    if not run:
        raise InputError(f"the store knew nothing at {text}: its first run was at {view.runs()[0].at[:19]}Z")
    return view.as_of(run)
