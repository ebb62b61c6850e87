"""Mappings between two schemas."""

import logging
from collections.abc import Callable, Sequence
from pathlib import Path

from ontokeep.api.base import Base, PathLike
from ontokeep.api.ontology import read_schema
from ontokeep.embeddings import load_embedder
from ontokeep.engine.acts.aligning import shared_instances
from ontokeep.graph import reading
from ontokeep.model.errors import InputError
from ontokeep.model.files import write_whole
from ontokeep.model.mappings import Mapping

logger = logging.getLogger(__name__)


class Aligning(Base):
    def align(self, left: PathLike, right: PathLike, *, warn: Callable[[str], None] = logger.warning) -> list[Mapping]:
        """The mappings between two schemas of any format, surest first. A store, if there is one, adds evidence."""
        from ontokeep import alignment

        schemas = read_schema(left).ontology, read_schema(right).ontology
        instances = {}
        if self._store.exists():
            with reading(self._store) as graph:
                instances = shared_instances(graph, *schemas)
        return alignment.align(*schemas, load_embedder(self.settings.embeddings, None, warn), instances)


def validate_mappings(left: PathLike, right: PathLike, mappings: PathLike) -> list[Mapping]:
    """The mappings of an SSSOM file. One that would make a cycle or break a disjointness has a `conflict`."""
    from ontokeep import alignment
    from ontokeep.converters.sssom import read_sssom

    given = read_sssom(Path(mappings))
    schemas = read_schema(left).ontology, read_schema(right).ontology
    if given and not any(alignment.located(given, *schemas)):
        raise InputError("none of its mappings joins the two schemas", file=mappings)
    return alignment.validated(given, *schemas)


def write_mappings(mappings: Sequence[Mapping], path: PathLike) -> None:
    """As SSSOM/TSV."""
    from ontokeep.converters.sssom import write_sssom

    write_whole(Path(path), write_sssom(mappings).encode())
