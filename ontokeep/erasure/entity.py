"""Works out what goes with an entity, or with a name that no entity has."""

from collections.abc import Collection, Iterable, Iterator, Mapping

import msgspec

from ontokeep.erasure.edges import edges_at
from ontokeep.erasure.holdings import Holdings, Place
from ontokeep.erasure.names import Names
from ontokeep.erasure.plan import Plan, documents_of
from ontokeep.erasure.values import own_values, properties_of
from ontokeep.graph import Graph
from ontokeep.model import ids
from ontokeep.model.entity_names import name_key
from ontokeep.model.names import noun_key
from ontokeep.model.prose import words_of
from ontokeep.model.records import Edge, Malformed, Node, Record
from ontokeep.resolution.dictionary import is_given_name, is_word


def plan_name(holdings: Holdings, name: str) -> Plan:
    """It may be the name of entities that have ended, which go with all their spellings."""
    graph, key = holdings.graph, name_key(name)
    nodes = _numbers(place for place, body in holdings if isinstance(body, Node) and name_key(body.name) == key)
    homes = set(_homes(graph, nodes).values())
    return plan_entities(holdings, homes - graph.entities.types_of(homes).keys(), [name])


def plan_entities(holdings: Holdings, entities: set[int], names: Collection[str] = ()) -> Plan:
    """Their mentions, the nodes of their names that wait, were withdrawn or were blocked, and every edge at one."""
    graph, taxonomy = holdings.graph, holdings.graph.taxonomy
    ever = entities | {redirect.id for redirect in graph.redirects.by_entity(entities)}
    seen = {version.value.record for version in graph.mentions.by_entity.history(ever)}
    own = {record for record, entity in _homes(graph, seen).items() if entity in entities}
    spellings = {
        *names,
        *(v.value.body.name for v in graph.records.by_id.history(own) if isinstance(v.value.body, Node)),
    }

    nodes, bearers, remaining = _nodes_named(holdings, own, spellings)
    edges, neighbours = edges_at(holdings, nodes, set(map(name_key, spellings)) - set(map(name_key, bearers)))
    going: dict[Place, Record] = {**nodes, **edges}
    values = own_values(holdings, going)
    spellings |= {value for value in values.identifiers if "@" in value}
    spellings |= _own_surnames(holdings, nodes, going)
    named, vanishing = Names(spellings), Names(spellings, bearers)
    properties = {name for one in properties_of(taxonomy.ontology) for name in one.spellings()}
    elements = (*taxonomy.types, *taxonomy.relations, *properties)
    remaining.update(f"the ontology's {name}" for name in filter(named.are_in, elements))

    naming = {place: body for place, body in holdings if place not in going and vanishing.are_in(_texts(body))}
    documents = {document for record in going.values() for document in documents_of(record)}
    related = {place for place, body in naming.items() if place in neighbours or documents & documents_of(body)}
    related |= {Place(0, record) for record in _with_the_same_values(graph, _numbers(related), vanishing)}
    plan = Plan(
        going,
        {},
        vanishing,
        concerned=named if nodes else vanishing,
        telling=Names([*spellings, *values.identifiers, *values.others], bearers),
        related=related,
        properties=set(map(noun_key, properties)),
        remaining=remaining,
    )
    for place, body in naming.items():
        _take_the_name_out(plan, place, body)
    return plan


def _nodes_named(
    holdings: Holdings, own: set[int], spellings: set[str]
) -> tuple[dict[Place, Node], set[str], set[str]]:
    """The nodes that go; the names of the things and sources that stay and bear a spelling; and a line for each."""
    keys, named = set(map(name_key, spellings)), Names(spellings)
    nodes: dict[Place, Node] = {}
    sources: set[str] = set()
    for place, body in holdings:
        sources.update((body.source, *getattr(body, "witnesses", ())))
        if isinstance(body, Node) and (name_key(body.name) in keys or named.are_in(body.name)):
            nodes[place] = body
    homes = _homes(holdings.graph, _numbers(nodes) - own)
    live = {entity.id for entity in holdings.graph.entities.by_id(set(homes.values()))}
    others = {Place(0, record): f"{ids.ENTITY}{entity}" for record, entity in homes.items() if entity in live}
    theirs = {(nodes[place].source, nodes[place].id, nodes[place].name) for place in others}

    def stays(place: Place, node: Node) -> bool:
        repeats_anothers = place.blocked_run and (node.source, node.id, node.name) in theirs
        return bool(place in others or repeats_anothers or name_key(node.name) not in keys)

    staying = {place: nodes.pop(place).name for place, node in list(nodes.items()) if stays(place, node)}
    sources = set(filter(named.are_in, sources))
    lines = {_line(others.get(place, place), name) for place, name in staying.items()}
    return nodes, {*sources, *staying.values()}, lines | {f"source {name}" for name in sources}


def _own_surnames(holdings: Holdings, nodes: Mapping[Place, Node], going: Collection[Place]) -> set[str]:
    """A person's last names that are no English word, and that are in no other thing's name."""
    surnames = {
        words[-1]
        for node in nodes.values()
        if len(words := words_of(node.name)) > 1 and "," not in node.name and "(" not in node.name
        if "person" in map(noun_key, node.types) or is_given_name(words[0])
        if words[-1].isalpha() and len(words[-1]) > 3 and not is_word(words[-1])
    }
    for place, body in holdings if surnames else ():
        if place not in going and not isinstance(body, Malformed):
            surnames.difference_update(words_of(body.name if isinstance(body, Node) else f"{body.tail} {body.head}"))
    return surnames


def _take_the_name_out(plan: Plan, place: Place, record: Record) -> None:
    names = plan.names(place in plan.related)
    if isinstance(record, Malformed) and names.are_in(_prose(record)):
        plan.going[place] = record
        return
    if not isinstance(record, Malformed):
        context, properties = names.blanked(record.prose), names.blanked(record.properties, plan.is_property)
        if (context, properties) != (record.prose, record.properties):
            plan.revised[place] = record = msgspec.structs.replace(record, prose=context, properties=properties)
    if isinstance(record, Edge) and (phrase := names.blanked(record.type)) != record.type:
        plan.revised[place] = record = msgspec.structs.replace(record, type=phrase)
    plan.remaining.update(_line(place, label) for label in _labels(record) if plan.vanishing.are_in(label))
    if plan.vanishing.are_in(_prose(record)):
        plan.remaining.add(f"the text of {place}")


def _line(holder: Place | str, name: str) -> str:
    return f"{name} in {holder}" if isinstance(holder, Place) and holder.blocked_run else f"{holder} {name}"


def _texts(record: Record) -> list[object]:
    return [*_prose(record), *_labels(record)]


def _prose(record: Record) -> list[object]:
    return [record.text, record.cause] if isinstance(record, Malformed) else [record.context, record.properties]


def _labels(record: Record) -> tuple[str, ...]:
    """What other rows know a record by, and so cannot be blanked."""
    if isinstance(record, Edge):
        return record.tail, record.head, record.type, *record.chunks
    return (record.id, *record.types, *record.chunks) if isinstance(record, Node) else ()


def _with_the_same_values(graph: Graph, records: set[int], names: Names) -> Iterator[int]:
    """The records that give an entity a value with a name in it that one of these gave it too."""
    claims = (version.value for version in graph.claims.by_record.history(records))
    said = {(c.subject, c.predicate, c.value) for c in claims if c.value and names.are_in(msgspec.json.decode(c.value))}
    claims = (version.value for version in graph.claims.by_subject.history({subject for subject, _, _ in said}))
    return (claim.record for claim in claims if (claim.subject, claim.predicate, claim.value) in said)


def _homes(graph: Graph, records: set[int]) -> dict[int, int]:
    """The entity that each record last had, or the one that this was merged into."""
    homes = {version.value.record: version.value.entity for version in graph.mentions.by_record.history(records)}
    moved = {redirect.id: redirect.entity for redirect in graph.redirects.by_id(set(homes.values()))}
    return {record: moved.get(entity, entity) for record, entity in homes.items()}


def _numbers(places: Iterable[Place]) -> set[int]:
    return {place.number for place in places if not place.blocked_run}
