"""The values that every floor shares. Nothing here does I/O."""
