"""The public Python API. Each command of the command line is one call to it."""

from ontokeep.api.aligning import Aligning, validate_mappings, write_mappings
from ontokeep.api.asking import Asking
from ontokeep.api.cleaning import Cleaning
from ontokeep.api.data import Data
from ontokeep.api.decisions import Decisions
from ontokeep.api.evaluating import Evaluating
from ontokeep.api.health import Health
from ontokeep.api.ontology import Ontologies, diff, read_schema, write_schema
from ontokeep.api.operating import Operating
from ontokeep.api.pipelines import Pipelines
from ontokeep.api.publishing import Publishing
from ontokeep.api.reading import Reading
from ontokeep.api.reviewing import Reviewing
from ontokeep.api.searching import Searching

__all__ = ["Ontokeep", "diff", "read_schema", "validate_mappings", "write_mappings", "write_schema"]


class Ontokeep(
    Data,
    Cleaning,
    Pipelines,
    Reviewing,
    Decisions,
    Ontologies,
    Aligning,
    Reading,
    Health,
    Operating,
    Publishing,
    Searching,
    Evaluating,
    Asking,
):
    """A store, with its settings.

    A method that changes the store makes one run and returns its report. A run that the gate blocks is a report with
    the status `blocked`, not an exception. Bad input raises `InputError`, and a busy store `UnavailableError`.
    """
