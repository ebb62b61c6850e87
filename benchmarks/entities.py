"""Entity resolution beside its peers, for quality and time in one run.

    python -m benchmarks.entities FOLDER...

Each FOLDER holds one folder a set; `entity_sets.py` gives their form. The peers are
`pip install splink graphiti-core nodecanon`; one that is not installed is reported and left out.
"""

import argparse
import os
import re
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from math import ceil
from pathlib import Path
from statistics import mean

from benchmarks.entity_sets import Case, Labels, read_cases
from ontokeep.embeddings import load_embedder
from ontokeep.model.matching import Mention
from ontokeep.model.matching_settings import EmbeddingSettings, ResolutionSettings
from ontokeep.resolution import resolve

Matcher = Callable[[Case], Labels]


def exact_names(case: Case) -> Labels:
    return {mention.id: (mention.name.casefold(), mention.types) for mention in case.mentions}


def ontokeep(case: Case, batches: int = 1, embeddings: bool = True) -> Labels:
    embedder = load_embedder(EmbeddingSettings(enabled=embeddings), None, partial(print, file=sys.stderr))
    index, size = case.index(), ceil(len(case.mentions) / batches)
    for start in range(0, len(case.mentions), size):
        batch = case.mentions[start : start + size]
        index.keep(batch, resolve(batch, index, case.taxonomy(), ResolutionSettings(), embedder))
    return dict(index.entity_of)


def nodecanon(case: Case) -> Labels:
    """Its defaults, handed the nodes with their descriptions, and the edges."""
    from nodecanon import KGEdge, KGGraph, KGNode, Resolver
    from nodecanon.core.scoring import NodeScorer

    numbers = {mention.name: str(mention.id) for mention in case.mentions}
    nodes = [KGNode(str(m.id), m.name, "".join(m.types[:1]) or None, m.context or None) for m in case.mentions]
    ends = (
        (str(at), numbers[name]) for at, names in case.neighbours.items() for name in sorted(names & numbers.keys())
    )
    edges = [KGEdge(one, other, "RELATED_TO") for one, other in ends if one < other]
    found: Labels = {mention.id: str(mention.id) for mention in case.mentions}
    for merge in Resolver(scorer=NodeScorer(cache_dir=None)).resolve(KGGraph(nodes, edges)).merge_records:
        found |= {int(number): merge.canonical_id for number in merge.merged_ids}
    return found


def graphiti(case: Case) -> Labels:
    """Graphiti's exact and MinHash matching, one record at a time. What it would ask an LLM stays unmerged."""
    from graphiti_core.nodes import EntityNode
    from graphiti_core.utils.maintenance import dedup_helpers as dedup

    kept, found = dedup._build_candidate_indexes([]), {}
    for mention in case.mentions:
        node = EntityNode(uuid=str(mention.id), name=mention.name, group_id="", labels=["Entity", *mention.types])
        state = dedup.DedupResolutionState([None], {}, [])
        dedup._resolve_with_similarity([node], kept, state)
        found[mention.id] = state.uuid_map.get(node.uuid, node.uuid)
        if state.resolved_nodes[0] is None:  # extending the index spares Graphiti a rebuild for each record
            own = dedup._build_candidate_indexes([node])
            kept.nodes_by_uuid |= own.nodes_by_uuid
            kept.shingles_by_candidate |= own.shingles_by_candidate
            for name, nodes in own.normalized_existing.items():
                kept.normalized_existing[name] += nodes
            for band, uuids in own.lsh_buckets.items():
                kept.lsh_buckets[band] += uuids
    return found


def splink(case: Case) -> Labels:
    """One unsupervised model for each type that has enough records to train on; exact names for the rest.

    To favour the peer, the gold picks each model's best threshold.
    """
    by_type, found = defaultdict(list), exact_names(case)
    for mention in case.mentions:
        by_type[mention.types].append(mention)
    for mentions in by_type.values():
        if len(mentions) >= 100:
            own = Case(case.name, mentions, {mention.id: case.gold[mention.id] for mention in mentions})
            found |= max(splink_clusters(mentions), key=lambda labels: own.score(labels)[2])
    return found


def splink_clusters(mentions: list[Mention]) -> Iterator[Labels]:
    import pyarrow
    from splink import DuckDBAPI, Linker, SettingsCreator, block_on
    from splink import comparison_level_library as levels
    from splink import comparison_library as comparisons

    properties = sorted({name for mention in mentions for name in mention.properties or ()})
    words = {mention.id: sorted(set(re.findall(r"\w+", mention.name.casefold()))) for mention in mentions}
    counts = Counter(word for found in words.values() for word in found)
    rows = [
        {
            "unique_id": mention.id,
            "name": mention.name.casefold(),
            "words": words[mention.id],
            "rare": [word for word in words[mention.id] if counts[word] <= 40],
            "codes": sorted({re.sub(r"\W", "", c) for c in re.findall(r"\S*[a-z]\S*\d\S*", mention.name.lower())}),
            **{f"p{at}": (mention.properties or {}).get(name) for at, name in enumerate(properties)},
        }
        for mention in mentions
    ]
    overlap = "len(list_intersect(words_l, words_r)) / greatest(len(list_distinct(words_l || words_r)), 1)"
    graded = [levels.CustomLevel(f"{overlap} >= {least}") for least in (0.8, 0.6, 0.4)]
    name = [levels.NullLevel("name"), levels.ExactMatchLevel("name"), *graded, levels.ElseLevel()]
    compared = [comparisons.CustomComparison(name, "name")]
    compared += [comparisons.JaroWinklerAtThresholds(f"p{at}", [0.8]) for at in range(len(properties))]
    if sum(bool(row["codes"]) for row in rows) > len(rows) / 2:
        compared.append(comparisons.ArrayIntersectAtSizes("codes", [1]))
    near = block_on("rare", arrays_to_explode=["rare"])
    settings = SettingsCreator(
        "dedupe_only", comparisons=compared, blocking_rules_to_generate_predictions=[block_on("name"), near]
    )
    linker = Linker(DuckDBAPI().register(pyarrow.Table.from_pylist(rows)), settings, log_level="ERROR")
    training = linker.training
    training.estimate_probability_two_random_records_match([block_on("words")], recall=0.5)
    training.estimate_u_using_random_sampling(max_pairs=1e5, seed=1)
    training.estimate_parameters_using_expectation_maximisation("l.rare[1] = r.rare[1]")
    predicted = linker.inference.predict()
    for threshold in (0.01, 0.1, 0.5, 0.9):
        clusters = linker.clustering.cluster_pairwise_predictions_at_threshold(predicted, threshold)
        yield dict(clusters.as_duckdbpyrelation().select("unique_id", "cluster_id").fetchall())


def installed_matchers(peers: dict[str, tuple[str, Matcher]]) -> dict[str, Matcher]:
    os.environ["GRAPHITI_TELEMETRY_ENABLED"] = "false"
    matchers: dict[str, Matcher] = {"Exact name": exact_names}
    for title, (module, matcher) in peers.items():
        try:
            import_module(module)  # so that the import is not timed
            matchers[title] = matcher
        except ImportError:
            print(f"{title} is not installed, and is left out.", file=sys.stderr)
    return matchers | {
        "Ontokeep": ontokeep,
        "Ontokeep, no embeddings": partial(ontokeep, embeddings=False),
        "Ontokeep, ten batches": partial(ontokeep, batches=10),
    }


def compare(cases: list[Case], peers: dict[str, tuple[str, Matcher]]) -> None:
    matchers = installed_matchers({"Graphiti": ("graphiti_core", graphiti), **peers})
    print("\n| precision / recall / F1 |", " | ".join(case.name for case in cases), "| mean | CPU seconds |")
    print("| --- " * (len(cases) + 3) + "|")
    for title, matcher in matchers.items():
        start = time.process_time()
        found = [matcher(case) for case in cases]
        seconds = time.process_time() - start
        scores = [case.score(labels) for labels, case in zip(found, cases, strict=True)]
        scores.append(tuple(map(mean, zip(*scores, strict=True))))
        cells = (" / ".join(f"{figure:.2f}" for figure in score) for score in scores)
        print(f"| {title} |", " | ".join(cells), f"| {seconds:.1f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", type=Path, nargs="+")
    if not (cases := read_cases(parser.parse_args().folders)):
        parser.error("the folders hold no set with a gold.csv or a same.json")
    if records := [case for case in cases if not case.is_graph]:
        compare(records, {"Splink": ("splink", splink)})
    if graphs := [case for case in cases if case.is_graph]:
        compare(graphs, {"nodecanon": ("nodecanon", nodecanon)})


if __name__ == "__main__":
    main()
