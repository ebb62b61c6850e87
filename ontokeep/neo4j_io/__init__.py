"""The only code that talks to Neo4j's driver, which is imported when the first connection is made."""

from ontokeep.neo4j_io.database import Answer, Database, QueryError, Transaction, connect
from ontokeep.neo4j_io.values import UnreadableValueError

__all__ = ["Answer", "Database", "QueryError", "Transaction", "UnreadableValueError", "connect"]
