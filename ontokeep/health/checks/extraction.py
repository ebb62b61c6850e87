"""Checks on the input itself, for an audit: what is wrong with it, even where a run would mend that."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from ontokeep.governance.vocabulary import Vocabulary
from ontokeep.graph import Graph
from ontokeep.health.check import Offender, Subject, check, identities, some
from ontokeep.model import names, verbs
from ontokeep.model.entity_names import name_key
from ontokeep.model.ontology import ROOT
from ontokeep.model.phrasing import clipped, plural
from ontokeep.model.records import Edge, Malformed, Node


@check(
    "duplicate-nodes",
    "mess",
    problem="One thing appears under several names, or as several nodes of one source.",
    remedy="`ontokeep ingest` merges them, and `ontokeep split` takes a wrong merge back.",
)
def duplicate_nodes(subject: Subject) -> list[Offender] | None:
    if subject.seed is None or (store := subject.whole) is None:
        return None
    found = []
    for chunk in store.entities.scan():
        entities = [entity for entity in chunk if sum(spelling.count for spelling in entity.spellings) > 1]
        mentions = store.mentions.by_entity([entity.id for entity in entities])
        nodes = store.records.nodes([mention.record for mention in mentions])
        things: dict[int, set[tuple[str, str]]] = defaultdict(set)
        for mention in mentions:
            things[mention.entity].add((nodes[mention.record].source, nodes[mention.record].id))
        for entity in entities:
            spellings = sorted({spelling.name for spelling in entity.spellings})
            copies = max(len(spellings), *Counter(source for source, _ in things[entity.id]).values())
            if copies > 1:
                line = f"{subject.named(entity)} appears {copies} times, as {some(spellings)}"
                found.append(Offender(line, identities(entity), copies))
    return sorted(found, key=lambda offender: (-offender.size, offender.line))


@check(
    "invented-types",
    "mess",
    problem="The data uses types that the ontology does not have.",
    remedy="Add the sound ones to the ontology; `ontokeep ingest` promotes those that recur. A garbled one comes from "
    "the extractor's prompt or parser, so correct that.",
)
def invented_types(subject: Subject) -> list[Offender] | None:
    if subject.seed is None or subject.whole is None:
        return None
    given, grown = Vocabulary(subject.seed), Vocabulary(subject.taxonomy)
    uses: dict[str, Counter[str]] = defaultdict(Counter)
    for label, count in _labels(subject.whole, Node).items():
        if not given.types(label):
            uses[names.noun_key(label)][label] = count

    def fate(label: str) -> str:
        if not (meant := grown.types(label)):
            return "is garbled" if names.is_debris(label) else "waits"
        if names.noun_key(meant[0]) != names.noun_key(label):
            return f"is another name for {meant[0]}"
        return f"is promoted under {subject.taxonomy.parents(meant[0])[0]}"

    return [
        Offender(f"{clipped(label)}, on {plural(count, 'node')}, {fate(label)}", (key,))
        for key, label, count in _ranked(uses)
    ]


@check(
    "invented-relations",
    "mess",
    problem="The data uses relations that the ontology does not have.",
    remedy="Add them to the ontology, or hold the extractor to its relations.",
)
def invented_relations(subject: Subject) -> list[Offender] | None:
    if subject.seed is None or subject.whole is None:
        return None
    given, grown = Vocabulary(subject.seed), Vocabulary(subject.taxonomy)
    uses: dict[str, Counter[str]] = defaultdict(Counter)
    for label, count in _labels(subject.whole, Edge).items():
        if not given.relation(label):
            uses[verbs.verb_key(label)[0]][label] = count
    return [
        Offender(
            f"{clipped(label)}, on {plural(count, 'edge')}, {'is promoted' if grown.relation(label) else 'waits'}",
            (key,),
        )
        for key, label, count in _ranked(uses)
    ]


@check(
    "twin-spellings",
    "mess",
    problem="One type is spelled in several ways, so a query on one spelling misses the others.",
    remedy="`ontokeep ingest` folds them into one type.",
)
def twin_spellings(subject: Subject) -> list[Offender] | None:
    if subject.seed is None or subject.whole is None:
        return None
    grown = Vocabulary(subject.taxonomy)
    spellings: dict[str, list[str]] = defaultdict(list)
    for label in sorted(_labels(subject.whole, Node)):
        meant = grown.types(label)
        if meant != [ROOT]:
            spellings[names.noun_key(meant[0] if meant else label)].append(label)
    return sorted(Offender(some(own, 8), (key,), len(own)) for key, own in spellings.items() if len(own) > 1)


@check(
    "reversed-edges",
    "mess",
    problem="Edges run against their relation's direction, so a directed query misses them.",
    remedy="`ontokeep ingest` turns them round.",
)
def reversed_edges(subject: Subject) -> list[Offender] | None:
    if subject.seed is None or (store := subject.whole) is None:
        return None
    claims = store.claims.turned()
    records = store.records.get([record for claim in claims for record in (claim.record, claim.tail, claim.head)])
    found = []
    for claim in claims:
        match tuple(records[record].body for record in (claim.tail, claim.record, claim.head)):
            case Node(name=tail), Edge(type=name, source=source), Node(name=head):
                line = f"{tail} -{name}-> {head}, in {source}"
                found.append(Offender(line, (f"{name_key(tail)} {claim.predicate} {name_key(head)}",)))
    return sorted(found)


@check(
    "faulty-records",
    "mess",
    problem="Records cannot be read, lack an end, end before they start, or have types or a value that do not fit.",
    remedy="Correct them at their source. Until then they wait in quarantine.",
)
def faulty_records(subject: Subject) -> list[Offender] | None:
    if subject.seed is None or (store := subject.whole) is None:
        return None
    faults = (
        "malformed",
        "no-evidence",
        "missing-end",
        "ambiguous-end",
        "ambiguous-type",
        "disjoint-types",
        "bad-window",
        "self-loop",
        "ill-typed",
    )
    rows = [row for row in store.quarantine.every() if row.hold.reason in faults]
    records = store.records.get({row.record for row in rows})
    found = []
    for row in rows:
        match record := records[row.record].body:
            case Node():
                what = record.name
            case Edge():
                what = f"{record.tail} -{record.type}-> {record.head}"
            case Malformed():
                what = record.text
        line = f"{clipped(what)}, in {record.source}: {row.hold.explanation}"
        found.append(Offender(line, (f"{row.hold.reason} {row.hold.cause} {what}",)))
    return sorted(found)


@check(
    "unlisted-ends",
    "mess",
    problem="Edges name ends that are not among the entities, so a query that joins the two misses them.",
    remedy="`ontokeep ingest` makes an entity of each such end.",
)
def unlisted_ends(subject: Subject) -> list[Offender] | None:
    if subject.seed is None:
        return None
    ends: dict[tuple[str, str, str, str], dict[str, None]] = defaultdict(dict)
    for end, edge in subject.unlisted_ends:
        ends[edge.tail, edge.type, edge.head, edge.source][end] = None
    return sorted(
        Offender(
            f"{clipped(f'{tail} -{relation}-> {head}')}, in {source}: no entity is {clipped(' or '.join(missing))}",
            (f"{name_key(tail)} {relation} {name_key(head)}",),
        )
        for (tail, relation, head, source), missing in ends.items()
    )


def _labels(store: Graph, kind: type[Node | Edge]) -> Counter[str]:
    """The types of the nodes or of the edges, as the extractor spelled them."""
    records = (row.body for chunk in store.records.scan() for row in chunk if isinstance(row.body, kind))
    return Counter(label for one in records for label in (one.types if isinstance(one, Node) else [one.type]))


def _ranked(uses: Mapping[str, Counter[str]]) -> Iterator[tuple[str, str, int]]:
    """Each key with its commonest spelling and its count, the commonest first."""
    for key, own in sorted(uses.items(), key=lambda pair: (-pair[1].total(), pair[0])):
        yield key, min(own, key=lambda label: (-own[label], label)), own.total()
