"""Learns which types go together, as Actor and Director do, from things that are given both."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations

from ontokeep.governance.draft import Draft
from ontokeep.model.decisions.ontology import Overlap
from ontokeep.model.entity_names import name_key
from ontokeep.model.taxonomy import Taxonomy, Types
from ontokeep.model.topics import Tally, pair_topic

_EXAMPLES = 5


def recurring_pairs(
    things: Iterable[tuple[int, str, Types]], least: int, taxonomy: Taxonomy
) -> Iterator[tuple[tuple[str, str], list[int]]]:
    """Each thing is a record, a name and types. Gives the pairs of conflicting types that `least` names have."""
    records: dict[tuple[str, str], dict[str, int]] = defaultdict(dict)
    for record, name, types in things:
        for one, other in combinations(types, 2):
            records[one, other].setdefault(name_key(name), record)
    for (one, other), found in sorted(records.items()):
        if len(found) >= least and taxonomy.conflict((one,), (other,)) and not taxonomy.disjoint(one, other):
            yield (one, other), list(found.values())


def let_overlap(pair: tuple[str, str], examples: Sequence[int], reason: str, draft: Draft) -> Overlap:
    one = draft.types[pair[0]]
    return Overlap(
        reason=reason,
        topic=pair_topic(pair),
        patch=draft.change(one.model_copy(update={"overlaps_with": (*one.overlaps_with, pair[1])})),
        tally=Tally(len(examples)),
        records=tuple(examples[:_EXAMPLES]),
    )
