"""Gathers what a batch shows of a new type, for the proposer to place it by."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

from ontokeep.governance.admission import Admission
from ontokeep.governance.candidates import Candidate
from ontokeep.model.proposals import NewType
from ontokeep.model.records import Edge, Node

_SAMPLE = 20


def sample_of(candidate: Candidate) -> list[Node]:
    """Distinct nodes from all through the evidence, since the first few tend to share one document."""
    nodes = [sighting.body for sighting in candidate.distinct if isinstance(sighting.body, Node)]
    count = min(len(nodes), _SAMPLE)
    return [nodes[at * len(nodes) // count] for at in range(count)]


def portraits(
    candidates: Sequence[Candidate], nodes: Collection[Node], edges: Collection[Edge], admission: Admission
) -> list[NewType]:
    samples = {candidate.name: sample_of(candidate) for candidate in candidates}
    by_id = {(node.source, node.id): name for name, sample in samples.items() for node in sample}
    expected: dict[str, list[str]] = defaultdict(list)
    for edge in edges:
        for side, end in enumerate((edge.tail, edge.head)):
            name = by_id.get((edge.source, end))
            found = admission.vocabulary.relation(edge.type) if name else None
            # A promoted relation's ends are only what has been seen so far, and so say nothing of a new type.
            if name and found and admission.taxonomy.relations[found[0]].origin != "promoted":
                ends = {pair[side != found[1]] for pair in admission.taxonomy.relations[found[0]].endpoints}
                expected[name].extend(ends if len(ends) == 1 else ())

    new_names = {candidate.key: candidate.name for candidate in candidates}
    types_by_name: dict[str, set[str]] = {node.name: set() for sample in samples.values() for node in sample}
    for node in nodes:
        if node.name in types_by_name:
            verdict = admission.node(node.types)
            types_by_name[node.name].update(verdict.types or ())
            types_by_name[node.name].update(new_names[h.candidate] for h in verdict.holds if h.candidate in new_names)

    return [
        NewType(
            name=candidate.name,
            spellings=tuple(candidate.spellings),
            instances=tuple(node.name for node in sample),
            contexts=tuple(node.context for node in sample if node.context),
            properties=tuple(
                key for key, _ in Counter(k for node in sample for k in node.properties or ()).most_common()
            ),
            expected=tuple(expected[candidate.name]),
            namesakes=tuple(t for node in sample for t in sorted(types_by_name[node.name]) if t != candidate.name),
        )
        for candidate in candidates
        for sample in [samples[candidate.name]]
    ]
