"""What a person should know before a run of theirs, beyond its counts."""

from collections import Counter

from ontokeep.engine.run import LastStep
from ontokeep.model.runs import Run
from ontokeep.ontology_store import Writer

_LEAST_IN_A_CHAIN = 3


def _warn_of_chains(store: Writer, report: Run) -> None:
    """Each merge may be right alone, and together they may still join what is not one."""
    redirects = store.redirects.added_since(store.run - 1)
    before = {one.id for one in store.before.redirects.by_id({one.id for one in redirects})}
    joined = Counter(one.entity for one in redirects if one.id not in before)
    for entity in store.entities.by_id([number for number, count in joined.items() if count + 1 >= _LEAST_IN_A_CHAIN]):
        mentions = sum(spelling.count for spelling in entity.spellings)
        report.warnings.append(f"{joined[entity.id] + 1} entities with {mentions:,} mentions become one: {entity.name}")


PREVIEW: LastStep = ("preview", _warn_of_chains)
