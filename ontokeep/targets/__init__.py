"""Projections of a store: a live Neo4j, and files. Each can be made again from the store at any time."""
