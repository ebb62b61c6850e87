"""Splink on a described graph: one unsupervised model over the names, the types and the words of the descriptions."""

import re
from collections import Counter

from benchmarks.entity_sets import Case, Labels

THRESHOLDS = 0.01, 0.03, 0.1, 0.3, 0.9
RARE = 40


def splink(case: Case, descriptions: bool = True) -> list[Labels]:
    """Its clusters at each threshold. To favour the peer, the gold picks the best."""
    import pyarrow
    from splink import DuckDBAPI, Linker, SettingsCreator, block_on
    from splink import comparison_level_library as levels
    from splink import comparison_library as comparisons

    def words(text: str) -> list[str]:
        return sorted(set(re.findall(r"\w\w+", text.casefold())))

    def overlap(column: str, *shares: float) -> comparisons.CustomComparison:
        both, either = f"list_intersect({column}_l, {column}_r)", f"list_distinct({column}_l || {column}_r)"
        graded = [levels.CustomLevel(f"len({both}) / len({either}) >= {share}") for share in shares]
        return comparisons.CustomComparison([levels.NullLevel(column), *graded, levels.ElseLevel()], column)

    counts = Counter(word for mention in case.mentions for word in words(mention.name))
    rows = [
        {
            "unique_id": mention.id,
            "kind": "".join(mention.types[:1]) or None,
            "words": words(mention.name) or None,
            "rare": sorted((word for word in words(mention.name) if counts[word] <= RARE), key=counts.__getitem__),
        }
        | ({"told": words(mention.context) or None} if descriptions else {})
        for mention in case.mentions
    ]
    settings = SettingsCreator(
        "dedupe_only",
        comparisons=[
            overlap("words", 1, 0.66, 0.5, 0.33),
            *[overlap("told", 0.4, 0.25, 0.15)] * descriptions,
            comparisons.ExactMatch("kind"),
        ],
        blocking_rules_to_generate_predictions=[block_on("words"), block_on("rare", arrays_to_explode=["rare"])],
    )
    linker = Linker(DuckDBAPI().register(pyarrow.Table.from_pylist(rows)), settings, log_level="ERROR")
    training = linker.training
    training.estimate_probability_two_random_records_match([block_on("rare[1]", "kind")], recall=0.7)
    training.estimate_u_using_random_sampling(max_pairs=1e6, seed=1)
    training.estimate_parameters_using_expectation_maximisation("l.rare[1] = r.rare[1]")
    predicted = linker.inference.predict()
    found = (linker.clustering.cluster_pairwise_predictions_at_threshold(predicted, least) for least in THRESHOLDS)
    return [dict(one.as_duckdbpyrelation().select("unique_id", "cluster_id").fetchall()) for one in found]
