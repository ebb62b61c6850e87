"""Where queries run. Each engine takes only text that the guard has passed, and stops it at a role's limits."""

from ontokeep.query.engines.base import Engine, Room, Rows
from ontokeep.query.engines.embedded import EmbeddedEngine
from ontokeep.query.engines.graph import EmbeddedGraph
from ontokeep.query.engines.neo4j import Neo4jEngine

__all__ = ["EmbeddedEngine", "EmbeddedGraph", "Engine", "Neo4jEngine", "Room", "Rows"]
