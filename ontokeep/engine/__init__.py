"""A run: its act, its stages in order, then the gate and the commit. The rules are on the floors below."""
