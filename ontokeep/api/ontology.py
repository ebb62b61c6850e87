"""Reading, converting, comparing and changing ontologies."""

import os
from collections.abc import Callable, Mapping, Sequence

from ontokeep import converters
from ontokeep.api.base import Base, PathLike, as_paths
from ontokeep.engine import jobs
from ontokeep.engine.acts import evolving, stewarding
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
        """The current ontology, or an earlier version."""
        with reading(self._store) as graph:
            return overview.ontology_at(graph, version)

    def import_schemas(
        self,
        *paths: PathLike,
        format: str | None = None,
        mapping: Mapping[str, str] | None = None,
        replaces: PathLike | None = None,
        mappings: PathLike | None = None,
        dry_run: bool = False,
    ) -> Run:
        """Merge schemas into the ontology. A schema only adds, unless it has the IRI or path of an earlier one.

        `replaces` names the import that it is a new version of, and `mapping` where the data of what it omits goes.
        `mappings` is an SSSOM file that says which of its elements the ontology has already.
        """
        files, earlier = as_paths(paths), None if replaces is None else os.fspath(replaces)
        return self._job(
            "import-schema",
            lambda r: jobs.import_schemas(
                r, files, format=format, mapping=mapping, replaces=earlier, mappings=mappings, dry_run=dry_run
            ),
        )

    def rename_element(self, name: str, new_name: str, *, reason: str = "", dry_run: bool = False) -> Run:
        """An element is a type, a relation or `Owner.property`. Its old name keeps resolving."""
        return self._edit(lambda draft: edits.rename(draft, name, new_name), reason, dry_run)

    def merge_element(
        self, name: str, into: str, *, inverse: bool = False, reason: str = "", dry_run: bool = False
    ) -> Run:
        """Fold a type, relation or property into another, with its data."""
        return self._edit(lambda draft: edits.merge(draft, name, into, inverse=inverse), reason, dry_run)

    def alias_element(
        self, name: str, alias: str, *, inverse: bool = False, reason: str = "", dry_run: bool = False
    ) -> Run:
        """Let an element answer to another name too, and replay what waited under that name."""
        return self._edit(lambda draft: edits.alias(draft, name, alias, inverse=inverse), reason, dry_run)

    def deprecate_element(self, name: str, *, use: str | None = None, reason: str = "", dry_run: bool = False) -> Run:
        """Mark an element as not for new data or, with `use`, move its data to its successor."""
        if use:
            return self.merge_element(name, use, reason=reason, dry_run=dry_run)
        return self._edit(lambda draft: edits.deprecate(draft, name), reason, dry_run)

    def move_type(self, name: str, parent: str, *, reason: str = "", dry_run: bool = False) -> Run:
        """Give a type another parent."""
        return self._edit(lambda draft: edits.move(draft, name, parent), reason, dry_run)

    def split_type(
        self,
        name: str,
        subtype: str,
        *entities: str,
        where: Sequence[str] = (),
        reason: str = "",
        dry_run: bool = False,
    ) -> Run:
        """Make a subtype of the listed entities, and of those that meet all the rules, such as `staff>=50`."""
        rules = [where] if isinstance(where, str) else where
        return self._in_person(
            "edit", lambda e: stewarding.split_type(e, name, subtype, rules, entities, reason), reason, dry_run
        )

    def retype(self, entity: str, type: str, *, reason: str = "", dry_run: bool = False) -> Run:
        """Give an entity, by its id or its name, another type."""
        return self._in_person("edit", lambda editor: stewarding.retype(editor, entity, type, reason), reason, dry_run)

    def remove_element(self, name: str, *, reason: str = "", dry_run: bool = False) -> Run:
        """A type's entities go to its parent. Other data waits in quarantine, and does not earn it again."""
        return self._in_person("edit", lambda editor: stewarding.remove(editor, name, reason), reason, dry_run)

    def _edit(self, change: Callable[[Draft], Edit], reason: str, dry_run: bool) -> Run:
        return self._in_person("edit", lambda editor: evolving.edit(editor, change, reason), reason, dry_run)


def read_schema(path: PathLike, format: str | None = None) -> converters.Conversion:
    """A schema file or folder of any format as a COM, with what the conversion lost."""
    return converters.read_schema(os.fspath(path), format)


def write_schema(ontology: Ontology, format: str) -> converters.Written:
    """A COM as the text of another format, with what that format cannot say."""
    return converters.write_schema(ontology, format)


def diff(before: Ontology, after: Ontology) -> list[OntologyChange]:
    """Each difference, marked compatible or breaking."""
    return differences(before, after)
