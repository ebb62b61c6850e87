"""Turns what the store has decided into the rows that a target should have."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ontokeep.governance.vocabulary import Vocabulary
from ontokeep.graph import Graph, outcomes
from ontokeep.model.cleaning import CleanReport, Ledger, Merged, Retyped, State
from ontokeep.model.errors import RefusedError
from ontokeep.model.ontology import ROOT
from ontokeep.model.records import Batch, Edge, Node
from ontokeep.targets.cleaning.rewriting import Rewriter, Unmerged, unmerged
from ontokeep.targets.cleaning.target import Target, Verdicts, differing


@dataclass(frozen=True)
class TargetRows:
    """A target as it is, and as its extractor would have left it."""

    target: Target
    ledger: Ledger
    current: State
    raw: Unmerged
    fingerprint: dict[str, str]


@dataclass(frozen=True)
class Plan:
    state: State
    ledger: Ledger
    report: CleanReport
    entities: Mapping[str, int]
    """The entity of each node that has one."""


def read(target: Target, ledger: Ledger) -> TargetRows:
    current = target.read(ledger)
    fingerprint = target.fingerprint(current)
    nodes = {key for one in ledger.rewrites if one.table == "nodes" for key in (one.key, *one.originals)}
    edges = {one.key: one.written for one in ledger.rewrites if one.table == "edges" and one.written}
    target.load(current, nodes.union(*target.ends({"nodes": current["nodes"], "edges": edges})))
    return TargetRows(target, ledger, current, unmerged(current, ledger, target.fields), fingerprint)


def plan(reading: TargetRows, batch: Batch, graph: Graph, *, retype: bool) -> Plan:
    """`batch` has the records of the raw rows, which the graph has taken in."""
    target, raw, agreed = reading.target, reading.raw, reading.ledger.retypings
    records = outcomes.stored_ids(graph, batch.nodes)
    entities = target.entities(raw.state, batch.nodes, outcomes.entities_of(graph, records))
    types, vocabulary = graph.entities.types_of(set(entities.values())), Vocabulary(graph.taxonomy)
    labels = {label: vocabulary.types(label) for label in {label for node in batch.nodes for label in node.types}}
    merged = _survivors(reading, entities)
    verdicts = Verdicts(
        merged,
        {key: graph.taxonomy.most_specific(types[entity]) for key, entity in entities.items() if types[entity]},
        {label: meant[0] for label, meant in labels.items() if len(meant) == 1 and meant != [ROOT]},
        _relations(graph, batch.edges),
        _chosen(graph, reading, dict(zip(records, batch.nodes, strict=True)), entities, merged),
        lambda retyping: retype or retyping in agreed,
    )
    target.load(
        reading.current, {*verdicts.survivors, *verdicts.survivors.values(), *(entities if retype or agreed else ())}
    )
    rewriter = Rewriter(reading.current, raw, target.fields)
    target.rewrite(rewriter, verdicts)
    if dangling := _missing_ends(target, rewriter.state) - _missing_ends(target, reading.current):
        cause = f"the plan would leave edges without their end {min(dangling)}"
        raise RefusedError(cause, file=target.name, remedy="Nothing was written. Please report this as a fault.")
    nodes = raw.state["nodes"]
    titles = {target.title(gone, nodes[gone]): kept for gone, kept in merged.items() if gone in nodes}
    in_use = {target.title(key, node) for key, node in rewriter.state["nodes"].items()}
    survivors = {gone: kept for gone, kept in (titles | merged).items() if gone not in in_use}
    ledger = Ledger(rewriter.rewrites, set(filter(verdicts.agreed, verdicts.retypings)), reading.ledger.keys, survivors)
    return Plan(rewriter.state, ledger, _report(reading, rewriter.state, verdicts), entities)


def _missing_ends(target: Target, state: State) -> set[str]:
    return {end for ends in target.ends(state) for end in ends} - state["nodes"].keys()


def _survivors(reading: TargetRows, entities: Mapping[str, int]) -> dict[str, str]:
    """An entity keeps its best connected node, or the one that an earlier clean kept."""
    nodes, merged_into = reading.raw.state["nodes"], reading.raw.merged_into
    degrees = Counter(end for ends in reading.target.ends(reading.raw.state) for end in ends)
    groups: dict[tuple[int, object], list[str]] = defaultdict(list)
    for key, entity in entities.items():
        groups[entity, reading.target.tenant(nodes.get(key, {}))].append(key)
    earlier, survivors = set(merged_into.values()), dict[str, str]()
    for keys in groups.values():
        best = min(keys, key=lambda key: (key not in nodes, key not in earlier, -degrees[key], key))
        survivors.update((key, best) for key in keys if key != best and best in nodes)
    return {gone: survivors.get(kept, kept) for gone, kept in merged_into.items() if gone not in nodes} | survivors


def _chosen(
    graph: Graph, reading: TargetRows, nodes: Mapping[int, Node], entities: Mapping[str, int], merged: Mapping[str, str]
) -> dict[str, dict[str, str]]:
    """The survivor's values stay anyway, and so do the fields that identify it."""
    found: dict[str, dict[str, str]] = defaultdict(dict)
    decided, vocabulary = graph.entities.get({entity for entity, _ in graph.choices}), Vocabulary(graph.taxonomy)
    for record, node in nodes.items() if decided else ():
        if (key := node.native_key) in merged and (entity := decided.get(entities.get(key, 0))):
            for name in node.properties or ():
                known = vocabulary.property_of_types(entity.types, name)
                is_plain = name in reading.raw.state["nodes"][key] and name not in reading.target.fields["nodes"].own
                if is_plain and known and graph.choice(entity, known.name) == graph.value_given([record], known.name):
                    found[merged[key]][name] = key
    return found


def _relations(graph: Graph, edges: Sequence[Edge]) -> dict[str, tuple[str, bool]]:
    typed = [edge for edge in edges if edge.type]
    wordings = zip(typed, outcomes.wordings_of(graph, typed), strict=True)
    return {edge.native_key: wording for edge, wording in wordings if wording and wording[0]}


def _report(reading: TargetRows, after: State, verdicts: Verdicts) -> CleanReport:
    target, before, merged = reading.target, reading.current, defaultdict(list)
    changed = differing(before["nodes"], after["nodes"])
    for key, (old, new) in changed.items():
        if old and not new:
            merged[verdicts.end(key)].append(target.title(key, old))
    agreed = reading.ledger.retypings
    report = CleanReport(
        target=target.name,
        tool=target.tool,
        nodes=(len(before["nodes"]), len(after["nodes"])),
        edges=(len(before["edges"]), len(after["edges"])),
        merges=[Merged(target.title(key, after["nodes"][key]), sorted(names)) for key, names in merged.items()],
        splits=sorted(target.title(key, new) for key, (old, new) in changed.items() if new and not old),
        retypings=[
            Retyped(*one, rows, verdicts.agreed(one))
            for one, rows in verdicts.retypings.most_common()
            if one not in agreed
        ],
        communities=target.communities(before, after),
    )
    report.merges.sort(key=lambda merge: (-len(merge.names), merge.into))
    if not any(differing(before[table], after[table]) for table in before):
        report.status = "unchanged"
    elif report.merges or report.splits:
        report.notes = [f"{what}: {why}." for what, why in target.notes().items()]
    return report
