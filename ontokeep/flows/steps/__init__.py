"""The steps of a run. Each reads the store, asks a deciding floor, and writes the answer."""
