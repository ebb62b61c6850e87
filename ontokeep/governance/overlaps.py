"""Learns which types go together, as Actor and Director do, from things that are given both."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations

from ontokeep.governance.draft import Draft
from ontokeep.model.decisions import Decision
from ontokeep.model.entity_names import name_key
from ontokeep.model.holds import topic
from ontokeep.model.taxonomy import Taxonomy, Types


def overlap_topic(pair: tuple[str, str]) -> int:
    return topic("overlap", *sorted(pair))


def recurring_pairs(
    things: Iterable[tuple[str, Types]], least: int, taxonomy: Taxonomy
) -> Iterator[tuple[tuple[str, str], list[str]]]:
    """Pairs of conflicting types that `least` distinct names have together, with those names."""
    names: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
    for name, types in things:
        for one, other in combinations(types, 2):
            names[one, other].setdefault(name_key(name), name)
    for (one, other), found in sorted(names.items()):
        if len(found) >= least and taxonomy.conflict((one,), (other,)) and not taxonomy.disjoint(one, other):
            yield (one, other), list(found.values())


def let_overlap(pair: tuple[str, str], examples: list[str], reason: str, draft: Draft) -> Decision:
    one = draft.types[pair[0]]
    patch = draft.change(one.model_copy(update={"overlaps_with": (*one.overlaps_with, pair[1])}))
    evidence = {"things": len(examples), "examples": examples[:5]}
    return Decision(
        "overlap",
        f"types {pair[0]} and {pair[1]}",
        reason,
        evidence=evidence,
        candidate=overlap_topic(pair),
        patch=patch,
    )
