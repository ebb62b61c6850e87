"""The checks, each with a stable code, the problem that it finds and a remedy."""
