"""Compiles an Intent for a store, and runs it."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

from ontokeep.graph import reading
from ontokeep.graph.lookup import entities_called
from ontokeep.model.claims import Fact
from ontokeep.model.entity_names import name_key
from ontokeep.model.errors import RefusedError
from ontokeep.ontology_store import Store
from ontokeep.query import Answer, Diagnosis, Language
from ontokeep.query.intent import Compiler, Reply, Runnable

compiler_of = lru_cache(maxsize=8)(Compiler)
"""A compiler indexes its ontology's words, so it lasts as long as its guard is in use."""

_NONE_LEFT = "The pattern has matches, but `having`, `skip` or `limit` leaves no row."


def compiled(
    store: Store, compiler: Compiler, intent: object, language: Language, *, sources: bool = False
) -> Runnable:
    """With each name in a filter widened to the store's spellings of it."""
    with reading(store) as graph:

        def spellings(name: str) -> dict[str, bool]:
            known = {
                (one.name, one.name != entity.name)
                for entity in entities_called(graph, name)
                for one in entity.spellings
            }
            return {spelling: alias for spelling, alias in sorted(known) if name_key(spelling) == name_key(name)}

        def values_of(name: str) -> list[Fact]:
            return graph.facts.of_property(name)

        return compiler.compile(intent, language, spellings=spellings, values_of=values_of, sources=sources)


def replied(query: Runnable, found: Answer, diagnose: Callable[[], Diagnosis]) -> Reply:
    if found.errors:
        raise RefusedError(f"the Intent's query did not run: {found.errors[0].message}")
    rows, why = query.rows(found.rows), None
    if query.say_nothing(rows) and not found.truncated:
        why = diagnose()
        if why.empty is False:
            why = None if rows else replace(why, empty=True, text=_NONE_LEFT)
    return Reply(
        intent=query.intent,
        language=query.language,
        query=query.query,
        parameters=query.parameters,
        columns=query.columns,
        rows=rows,
        truncated=found.truncated,
        sources=tuple(query.sources(found.rows) or found.sources),
        run=found.run,
        diagnosis=why,
    )
