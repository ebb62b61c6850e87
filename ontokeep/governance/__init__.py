"""Decides what enters the ontology and the graph. Values in, decisions with evidence out."""
