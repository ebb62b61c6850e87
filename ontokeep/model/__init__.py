"""The values that all folders share. Nothing here does I/O."""
