"""Scores Ontokeep on a user's own data. It changes nothing."""
