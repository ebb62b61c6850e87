"""The look-ups of each table."""
