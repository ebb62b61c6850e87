"""The system of record, on SQLite or PostgreSQL. This is the only code that knows SQL, tables or columns.

Rows are never changed, only ended and replaced, so the store can be read as it was after any run.
"""

from ontokeep.ontology_store.journal import Journal
from ontokeep.ontology_store.rows import as_rows, from_rows
from ontokeep.ontology_store.store import Store
from ontokeep.ontology_store.table import Lookup, Scope, Table
from ontokeep.ontology_store.view import View
from ontokeep.ontology_store.writer import Writer

__all__ = ["Journal", "Lookup", "Scope", "Store", "Table", "View", "Writer", "as_rows", "from_rows"]
