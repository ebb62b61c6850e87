"""Reading, converting, comparing and changing ontologies."""

import os
from collections.abc import Callable, Mapping

from ontokeep import converters
from ontokeep.api.base import Base, PathLike, as_paths
from ontokeep.engine import jobs
from ontokeep.engine.acts import evolving
from ontokeep.governance import edits
from ontokeep.governance.diff import differences
from ontokeep.governance.draft import Draft
from ontokeep.graph import reading
from ontokeep.model.decisions.ontology import Edit
from ontokeep.model.ontology import Ontology
from ontokeep.model.runs import OntologyChange, Run
from ontokeep.reports import overview


class Ontologies(Base):
    def ontology(self, version: int | None = None) -> Ontology:
        with reading(self._store) as graph:
            return overview.ontology_at(graph, version)

    def import_schemas(
        self,
        *paths: PathLike,
        format: str | None = None,
        mapping: Mapping[str, str] | None = None,
        replaces: PathLike | None = None,
        dry_run: bool = False,
    ) -> Run:
        """Merge schemas into the ontology. A schema only adds, unless it has the IRI or path of an earlier one.

        `replaces` names the import that it is a new version of, and `mapping` where the data of what it omits goes.
        """
        files, earlier = as_paths(paths), None if replaces is None else os.fspath(replaces)
        return self._job(
            "import-schema",
            lambda r: jobs.import_schemas(r, files, format=format, mapping=mapping, replaces=earlier, dry_run=dry_run),
        )

    def rename_element(self, name: str, new_name: str, *, reason: str = "") -> Run:
        """An element is a type, a relation or `Owner.property`. Its old name keeps resolving."""
        return self._edit(lambda draft: edits.rename(draft, name, new_name), reason)

    def merge_element(self, name: str, into: str, *, inverse: bool = False, reason: str = "") -> Run:
        return self._edit(lambda draft: edits.merge(draft, name, into, inverse=inverse), reason)

    def alias_element(self, name: str, alias: str, *, inverse: bool = False, reason: str = "") -> Run:
        return self._edit(lambda draft: edits.alias(draft, name, alias, inverse=inverse), reason)

    def deprecate_element(self, name: str, *, use: str | None = None, reason: str = "") -> Run:
        """Mark an element as not for new data or, with `use`, move its data to its successor."""
        return self._edit(lambda draft: edits.merge(draft, name, use) if use else edits.deprecate(draft, name), reason)

    def move_type(self, name: str, parent: str, *, reason: str = "") -> Run:
        return self._edit(lambda draft: edits.move(draft, name, parent), reason)

    def _edit(self, change: Callable[[Draft], Edit], reason: str) -> Run:
        return self._in_person("edit", lambda editor: evolving.edit(editor, change, reason), reason)


def read_schema(path: PathLike, format: str | None = None) -> converters.Conversion:
    """A schema file or folder of any format as a COM, with what the conversion lost."""
    return converters.read_schema(os.fspath(path), format)


def write_schema(ontology: Ontology, format: str) -> converters.Written:
    """A COM as the text of another format, with what that format cannot say."""
    return converters.write_schema(ontology, format)


def diff(before: Ontology, after: Ontology) -> list[OntologyChange]:
    """Each difference, marked compatible or breaking."""
    return differences(before, after)
