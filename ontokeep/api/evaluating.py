"""Scores Ontokeep, with its settings and its model, on the user's own data."""

from pathlib import Path

import msgspec

from ontokeep.api.asking import Asking
from ontokeep.api.base import PathLike
from ontokeep.api.ontology import read_schema
from ontokeep.graph import reading
from ontokeep.model.json import Json


class Evaluating(Asking):
    def evaluate_merges(self, pairs: PathLike | None = None) -> Json:
        """Score entity resolution on a CSV of labelled pairs, or else on past reviews, and suggest thresholds."""
        from ontokeep.evaluation.merges import evaluate

        warnings: list[str] = []
        found = evaluate(self._store, self.settings, Path(pairs) if pairs else None, warnings)
        return {**msgspec.json.decode(msgspec.json.encode(found)), "warnings": warnings}

    def evaluate_parents(self, ontology: PathLike | None = None, *, hide: int = 100, seed: int = 0) -> Json:
        """Hide classes of the store's ontology, or of another, and score the rules and the model on placing them."""
        from ontokeep.evaluation.placement import evaluate_placement

        if ontology is not None:
            return evaluate_placement(self._store, self.settings, read_schema(ontology).ontology, hide, seed)
        with reading(self._store) as graph:
            current = graph.taxonomy.ontology
        return evaluate_placement(self._store, self.settings, current, hide, seed)

    def evaluate_retrieval(self, questions: PathLike, *, seed: int = 0) -> Json:
        """Score the raw records and the governed graph on finding the sources that answer a file of questions."""
        from ontokeep.evaluation.retrieval import evaluate_retrieval

        with reading(self._store) as graph:
            return evaluate_retrieval(graph, Path(questions), seed)

    def evaluate_questions(self, questions: PathLike, *, against: PathLike | None = None, seed: int = 0) -> Json:
        """Score what `ask` answers to a file of questions. `against` is an earlier result, saved as JSON."""
        from ontokeep.evaluation.questions import evaluate_questions

        return evaluate_questions(Path(questions), Path(against) if against else None, seed, self.ask, self.run_query)
