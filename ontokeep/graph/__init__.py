"""The one way to read a store: entities, facts, their sources, and the difference between two runs."""

from ontokeep.graph.details import EntityDetails, FactDetails, Parallel
from ontokeep.graph.difference import Difference
from ontokeep.graph.graph import Graph
from ontokeep.graph.opening import reading
from ontokeep.ontology_store import Scope

__all__ = ["Difference", "EntityDetails", "FactDetails", "Graph", "Parallel", "Scope", "reading"]
