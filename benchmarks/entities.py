"""Entity resolution beside its peers, for quality and time in one run.

    python benchmarks/entities.py FOLDER

FOLDER holds one folder a set, each with `records.jsonl` (node records) and `gold.csv` (`id,cluster`).
The peers are `pip install splink graphiti-core`; one that is not installed is reported and left out.
"""

import argparse
import csv
import json
import os
import re
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from math import ceil, comb
from pathlib import Path
from statistics import mean

from ontokeep.embeddings import load_embedder
from ontokeep.model.matching import Mention
from ontokeep.model.matching_settings import EmbeddingSettings, ResolutionSettings
from ontokeep.model.ontology import Ontology
from ontokeep.model.taxonomy import Taxonomy
from ontokeep.resolution import resolve
from ontokeep.resolution.memory import MemoryIndex

RECORDS_PER_REVIEW = 10
Labels = dict[int, Hashable]


@dataclass
class Case:
    name: str
    mentions: list[Mention]
    gold: Labels


def read_case(folder: Path) -> Case:
    with (folder / "gold.csv").open(encoding="utf-8-sig", newline="") as rows:
        clusters = {row["id"]: row["cluster"] for row in csv.DictReader(rows)}
    with (folder / "records.jsonl").open(encoding="utf-8-sig") as lines:
        records = dict(enumerate((json.loads(line) for line in lines if line.strip()), 1))
    mentions = [
        Mention(number, r["name"], (r["type"],), r["source"], r.get("context", ""), r.get("properties") or None)
        for number, r in records.items()
    ]
    return Case(folder.name, mentions, {number: clusters[r["id"]] for number, r in records.items()})


def pairwise(found: Labels, gold: Labels) -> tuple[float, float, float]:
    """Precision, recall and F1 over all pairs of records."""
    right, claimed, true = (
        sum(comb(size, 2) for size in Counter(labels).values())
        for labels in (((found[number], gold[number]) for number in gold), found.values(), gold.values())
    )
    return right / max(claimed, 1), right / max(true, 1), 2 * right / max(claimed + true, 1)


def exact_names(case: Case) -> Labels:
    return {mention.id: (mention.name.casefold(), mention.types) for mention in case.mentions}


def ontokeep(case: Case, batches: int = 1, embeddings: bool = True, review: bool = False) -> Labels:
    taxonomy = Taxonomy(Ontology(types=sorted({mention.types[0] for mention in case.mentions})))
    embedder = load_embedder(EmbeddingSettings(enabled=embeddings), None, partial(print, file=sys.stderr))
    index, size = MemoryIndex(taxonomy), ceil(len(case.mentions) / batches)
    for start in range(0, len(case.mentions), size):
        batch = case.mentions[start : start + size]
        resolution = resolve(batch, index, taxonomy, ResolutionSettings(), embedder)
        index.keep(batch, resolution)
    if review:  # the gold answers the first questions, by the majority of each entity's records
        votes = defaultdict(Counter)
        for number, entity in index.entity_of.items():
            votes[entity][case.gold[number]] += 1
        truth = {number: votes[entity].most_common(1)[0][0] for number, entity in index.entity_of.items()}
        for doubt in resolution.doubts[: len(case.mentions) // RECORDS_PER_REVIEW]:
            if truth[doubt.match.left] == truth[doubt.match.right]:
                index.join({index.entity_of[doubt.match.left], index.entity_of[doubt.match.right]})
    return dict(index.entity_of)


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
            gold = {mention.id: case.gold[mention.id] for mention in mentions}
            found |= max(splink_clusters(mentions), key=lambda labels: pairwise(labels, gold)[2])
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


def installed_matchers() -> dict[str, Callable[[Case], Labels]]:
    os.environ["GRAPHITI_TELEMETRY_ENABLED"] = "false"
    matchers = {"Exact name": exact_names}
    for title, module, matcher in (("Graphiti", "graphiti_core", graphiti), ("Splink", "splink", splink)):
        try:
            import_module(module)  # so that the import is not timed
            matchers[title] = matcher
        except ImportError:
            print(f"{title} is not installed, and is left out.", file=sys.stderr)
    return matchers | {
        "Ontokeep": ontokeep,
        "Ontokeep, no embeddings": partial(ontokeep, embeddings=False),
        "Ontokeep, ten batches": partial(ontokeep, batches=10),
        "Ontokeep, reviewed": partial(ontokeep, review=True),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    cases = [read_case(gold.parent) for gold in sorted(parser.parse_args().folder.glob("*/gold.csv"))]
    if not cases:
        parser.error("the folder holds no set with a gold.csv")
    matchers = installed_matchers()
    print("| precision / recall / F1 |", " | ".join(case.name for case in cases), "| mean | CPU seconds |")
    print("| --- " * (len(cases) + 3) + "|")
    for title, matcher in matchers.items():
        start = time.process_time()
        found = [matcher(case) for case in cases]
        seconds = time.process_time() - start
        scores = [pairwise(labels, case.gold) for labels, case in zip(found, cases, strict=True)]
        scores.append(tuple(map(mean, zip(*scores, strict=True))))
        cells = (" / ".join(f"{figure:.2f}" for figure in score) for score in scores)
        print(f"| {title} |", " | ".join(cells), f"| {seconds:.1f} |", flush=True)


if __name__ == "__main__":
    main()
