"""Works out what an erasure takes. It reads every record that the store has ever held."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import msgspec

from ontokeep.erasure.names import Names
from ontokeep.model import ids
from ontokeep.model.claims import Claim
from ontokeep.model.entity_names import name_key
from ontokeep.model.errors import InputError
from ontokeep.model.records import Edge, Malformed, Node, Record
from ontokeep.ontology_store import View
from ontokeep.ontology_store.rows import EntityRow, MentionRow, RecordRow, RedirectRow


@dataclass
class Plan:
    records: dict[int, Record]
    """Those that go, live or not."""
    rewritten: dict[int, Record]
    """Those that stay without the name, as they will be."""
    vanishing: Names
    """The names that nothing will bear any more."""
    concerned: Names
    """The names of all that goes. A sample or a message that has one may quote what goes."""
    source: str | None = None
    remaining: list[str] = field(default_factory=list)
    """The things that stay, and bear the name as their own."""

    def without(self, record: Record) -> Record:
        """A record that stays, as it may be kept."""
        if isinstance(record, Malformed):
            return record
        if self.source is not None:
            return msgspec.structs.replace(record, witnesses=tuple(w for w in record.witnesses if w != self.source))
        blanked = self.vanishing.blanked
        return msgspec.structs.replace(record, context=blanked(record.context), properties=blanked(record.properties))


def plan_entity(view: View, entity: int) -> Plan:
    """Its mentions, the nodes of its names that wait or were withdrawn, and every edge at one of them."""
    ever = {entity} | {redirect.id for redirect in view.find(RedirectRow, "entity", [entity])}
    seen = {version.row.record for version in view.history(MentionRow, "entity", ever)}
    last_home = {version.row.record: version.row.entity for version in view.history(MentionRow, "record", seen)}
    own = {record for record in seen if last_home[record] in ever}
    spellings = {v.row.body.name for v in view.history(RecordRow, "id", own) if isinstance(v.row.body, Node)}
    keys, named = set(map(name_key, spellings)), Names(spellings)

    nodes: dict[int, Node] = {}
    bearers: set[str] = set()
    for number, body in _every_record(view):
        bearers.update(name for name in (body.source, *getattr(body, "witnesses", ())) if named.are_in(name))
        if isinstance(body, Node) and (number in own or name_key(body.name) in keys or named.are_in(body.name)):
            nodes[number] = body
    others = _of_other_entities(view, nodes.keys() - own)
    going = {n: node for n, node in nodes.items() if n in own or (n not in others and name_key(node.name) in keys)}
    staying = {n: node for n, node in nodes.items() if n not in going}

    vanishing = Names(spellings, [*bearers, *(node.name for node in staying.values())])
    plan = Plan({**going}, {}, vanishing, named)
    plan.remaining = sorted(
        {
            f"{ids.ENTITY}{others[n]} {node.name}" if n in others else f"{ids.RECORD}{n} {node.name}"
            for n, node in staying.items()
        }
        | {f"source {name}" for name in bearers}
        | {f"the ontology's {name}" for name in (*view.taxonomy.types, *view.taxonomy.relations) if named.are_in(name)}
    )
    homes = ever | {version.row.entity for version in view.history(MentionRow, "record", going)}
    claims = (version.row for end in ("subject", "object") for version in view.history(Claim, end, homes))
    bound = {claim.record for claim in claims if claim.tail in going or claim.head in going}
    ends = {(node.source, node.id) for node in going.values() if not node.anonymous}
    for number, body in _every_record(view):
        if number in bound or _names_it(body, ends, vanishing):
            plan.records[number] = body
        elif number not in going and (kept := plan.without(body)) != body:
            plan.rewritten[number] = kept
    return plan


def plan_source(view: View, source: str) -> Plan:
    """What other sources say of the same things is theirs, and stays."""
    going: dict[int, Record] = {}
    shared: dict[int, Record] = {}
    for number, body in _every_record(view):
        if is_only_from(body, source):
            going[number] = body
        elif source in getattr(body, "witnesses", ()):
            shared[number] = body
    if not going and not shared:
        raise InputError(f"no record comes from '{source}'", remedy="`ontokeep show NAME` lists a thing's sources.")
    names = {source, *(body.name for body in going.values() if isinstance(body, Node))}
    named = Names(names)
    staying = (body.name for n, body in _every_record(view) if n not in going and isinstance(body, Node))
    plan = Plan(going, {}, Names(names, filter(named.are_in, staying)), named, source)
    plan.rewritten = {number: plan.without(body) for number, body in shared.items()}
    return plan


def is_only_from(record: Record, source: str) -> bool:
    return record.source == source or getattr(record, "witnesses", ()) == (source,)


def _every_record(view: View) -> Iterator[tuple[int, Record]]:
    return ((version.row.id, version.row.body) for version in view.versions(RecordRow))


def _of_other_entities(view: View, records: set[int]) -> dict[int, int]:
    """The live entity of each record that has one, or that last had one which still lives."""
    homes = {version.row.record: version.row.entity for version in view.history(MentionRow, "record", records)}
    moved = {redirect.id: redirect.entity for redirect in view.find(RedirectRow, "id", set(homes.values()))}
    homes = {record: moved.get(entity, entity) for record, entity in homes.items()}
    live = {entity.id for entity in view.find(EntityRow, "id", set(homes.values()))}
    return {record: entity for record, entity in homes.items() if entity in live}


def _names_it(record: Record, ends: set[tuple[str, str]], names: Names) -> bool:
    """An edge that was never bound, or a line that could not be read."""
    if isinstance(record, Edge):
        by_id = not ends.isdisjoint([(record.source, record.tail), (record.source, record.head)])
        return by_id or names.are_in(record.end_names or (record.tail, record.head))
    return isinstance(record, Malformed) and names.are_in([record.text, record.cause])
