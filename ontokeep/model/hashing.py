"""Stable integer keys for text. They are stored, so they are part of the store's format."""

from xxhash import xxh3_64_intdigest


def key_of(text: str) -> int:
    """A key in the range of a signed 64-bit column."""
    return xxh3_64_intdigest(text.encode("utf-8", "surrogatepass")) - (1 << 63)
