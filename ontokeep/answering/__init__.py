"""Serves queries, Intents and searches from a store, under a role's limits, and audits them."""
