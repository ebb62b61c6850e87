"""Shows what waits: the review queue and the quarantine."""
