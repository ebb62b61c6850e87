"""The gate, outside a run."""

import os
from collections.abc import Mapping
from pathlib import Path

from ontokeep import health
from ontokeep.api.base import Base, PathLike
from ontokeep.api.ontology import read_schema
from ontokeep.converters.conversion import by_reason
from ontokeep.engine import auditing, judging
from ontokeep.graph import reading
from ontokeep.health import pins
from ontokeep.model.errors import InputError
from ontokeep.model.runs import HealthReport
from ontokeep.model.taxonomy import Taxonomy
from ontokeep.reports import findings
from ontokeep.reports.findings import Findings


class Health(Base):
    def health(self, ontology: PathLike | None = None, *, baseline: PathLike | None = None) -> HealthReport:
        """The gate's verdict on the whole store, or on a schema file alone.

        With `baseline`, an earlier report in JSON, the checks fail that have got worse since.
        """
        if ontology is not None:
            return self.findings(ontology, baseline=baseline).health
        with reading(self._store) as graph:
            return judging.store_report(self._runner, graph, _read(baseline))

    def findings(self, ontology: PathLike | None = None, *, baseline: PathLike | None = None) -> Findings:
        """The verdict of `health`, with the figures, the ontology and the trends that a report shows."""
        if ontology is not None:
            conversion = read_schema(ontology)
            schema = conversion.ontology
            figures = {"types": len(schema.types), "relations": len(schema.relations)}
            health.check_settings(self.settings.gate)
            as_written, unread = Taxonomy(conversion.with_cycles()), by_reason(conversion.losses)
            subject = health.Subject(as_written, self.settings.gate, unread=unread)
            report = health.judge(subject, baseline=_read(baseline))
            return Findings("Health", Path(ontology).name, report, schema, figures)
        return judging.store_findings(self._runner, _read(baseline))

    def audit(
        self,
        *sources: PathLike,
        ontology: PathLike | None = None,
        decisions: PathLike | None = None,
        baseline: PathLike | None = None,
        format: str | None = None,
        mapping: Mapping[str, str] | None = None,
    ) -> Findings:
        """What is wrong with files or a Neo4j, and what a run would make of them. It needs no store."""
        if not sources:
            raise InputError("name at least one file, folder or Neo4j")
        return auditing.audit(
            self._runner,
            [os.fspath(source) for source in sources],
            ontology=os.fspath(ontology) if ontology else None,
            decisions=Path(decisions) if decisions else None,
            baseline=_read(baseline),
            format=format,
            mapping=mapping,
        )

    def pin(self, folder: PathLike) -> list[Path]:
        """Write `ontology.json` and `decisions.json`, to be committed and given to `audit`."""
        with reading(self._store) as graph:
            texts = {
                Path(folder, "ontology.json"): pins.ontology_text(graph.taxonomy.ontology),
                Path(folder, "decisions.json"): pins.decisions_text(graph),
            }
        for file, text in texts.items():
            findings.save(file, text)
        return list(texts)


def _read(baseline: PathLike | None) -> HealthReport | None:
    return None if baseline is None else health.read_baseline(Path(baseline))
