"""A run: its act, its stages in order, then the gate and the commit. The rules are in the folders that it imports."""
