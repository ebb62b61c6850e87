"""Holds a large batch as Arrow columns on disk, in parts, and runs work on the parts over a machine's cores."""
