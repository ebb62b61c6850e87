"""What the page asks of a store, beyond the public API."""

from collections.abc import Callable
from typing import Any, TypeVar

from ontokeep.api import Ontokeep
from ontokeep.engine.acts import reviewing
from ontokeep.graph import Graph, reading
from ontokeep.graph.lookup import one_entity
from ontokeep.model.errors import InputError
from ontokeep.model.json import Json
from ontokeep.model.ontology import RELATED_TO
from ontokeep.model.runs import Run
from ontokeep.reports import activity, explain, overview, profile, searching, show

Found = TypeVar("Found")

_TREND, _EXAMPLES = 30, 30


class Workbench:
    def __init__(self, keep: Ontokeep) -> None:
        self._keep, self._store = keep.acting_as(None), keep._store
        self._cache: dict[str, tuple[object, Any]] = {}

    def overview(self) -> Json:
        with reading(self._store) as graph:
            runs = activity.in_order(self._cached(graph, "runs", graph.runs.every), self._blocked())
            links = self._cached(graph, "links", graph.facts.count_by_relation)
            ingestions = [run for run in runs if run.files][-_TREND:]
            return overview.status(graph, facts=links.total()) | {
                "typed": links.total() - links[RELATED_TO],
                "trend": [
                    {"run": r.run, "status": r.health.status, "at": r.at, "in": r.edges_in, "typed": r.edges_typed}
                    for r in ingestions
                ],
                "last": activity.reports(graph, ingestions[-1:]),
                "targets": {run.target: run.run for run in runs if run.target},
                "has_questions": bool(self._keep.settings.gate.retrieval),
            }

    def retrieval(self) -> Json:
        if not (questions := self._keep.settings.gate.retrieval):
            raise InputError("retrieval is not measured", remedy="Name a file of questions in `gate.retrieval`.")
        with reading(self._store) as graph:
            found = self._cached(graph, "retrieval", lambda: self._keep.evaluate_retrieval(questions))
        return {side: found[side] for side in ("raw", "governed")}

    def plan(self, run: int) -> Json:
        """The next clean of the target that a run cleaned. It takes a run, so that a caller cannot name a path."""
        if not (target := self.run(run)["target"]):
            raise InputError(f"run {run} cleaned no target")
        return self._keep.clean(target, dry_run=True).to_json()

    def find(self, text: str, deep: bool) -> list[Json]:
        with reading(self._store) as graph:
            return (searching.by_text if deep else searching.by_name)(graph, text) if text.strip() else []

    def entity(self, name: str) -> Json:
        with reading(self._store) as graph:
            return profile.profile(graph, one_entity(graph, name))

    def facts(self, name: str, relation: str, text: str, offset: int, limit: int) -> Json:
        with reading(self._store) as graph:
            return profile.facts_of(graph, one_entity(graph, name), relation, text, offset, limit)

    def taxonomy(self) -> Json:
        with reading(self._store) as graph:
            by_types = self._cached(graph, "types", graph.entities.count_by_types)
            return {
                "ontology": graph.taxonomy.ontology.to_json(),
                "counts": overview.by_type(by_types),
                "by_types": list(by_types.items()),
                "facts": self._cached(graph, "links", graph.facts.count_by_relation),
            }

    def element(self, name: str, offset: int) -> Json:
        """A type, a relation or a name that waits: why it stands there, and a page of its instances."""
        with reading(self._store) as graph:
            found = explain.element(graph, name)
            if found["kind"] == "type":
                entities = graph.entities.of_type(found["name"], offset, _EXAMPLES + 1)
                return found | {"instances": [searching.briefly(graph, one) for one in entities]}
            facts = graph.facts.page_of(found["name"], offset, _EXAMPLES + 1) if found["kind"] == "relation" else []
            return found | {"instances": show.named(graph, graph.fact_details(facts))}

    def runs(self, offset: int, limit: int) -> Json:
        with reading(self._store) as graph:
            return activity.page(graph, self._blocked(), offset, limit)

    def run(self, number: int) -> Json:
        with reading(self._store) as graph:
            found = [graph.runs.get(number), *(run for run in self._blocked() if run.run == number)]
            if not any(found):
                raise InputError(f"there is no run {number}")
            return activity.reports(graph, [run for run in found if run])[0]

    def decisions(self, run: int, kind: str, offset: int, limit: int) -> Json:
        with reading(self._store) as graph:
            return activity.decisions_of(graph, run, kind, offset, limit)

    @staticmethod
    def admit(keep: Ontokeep, candidate: int, parent: str | None, reason: str) -> Run:
        """Promote a name that waits, whether or not the queue asks about it."""
        return keep._in_person("review", lambda editor: reviewing.admit(editor, candidate, reason, parent), reason)

    @staticmethod
    def acting(keep: Ontokeep, actor: str, dry_run: bool) -> Ontokeep:
        """With `dry_run`, a person's runs only report what they would do."""
        other = keep.acting_as(actor)
        other._only_previews = dry_run
        return other

    def _blocked(self) -> list[Run]:
        return self._store.journal.blocked_runs()

    def _cached(self, graph: Graph, name: str, count: Callable[[], Found]) -> Found:
        """What takes a pass over the whole store is kept until the next run."""
        state = graph.runs.time_of(graph.runs.last())
        if self._cache.get(name, (None,))[0] != state:
            self._cache[name] = state, count()
        found: Found = self._cache[name][1]
        return found
