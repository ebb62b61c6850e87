"""Counts and users' text, as messages show them."""


def plural(count: int, noun: str, nouns: str = "") -> str:
    """`1 row`, `1,200 rows`. `nouns` is a plural that is not regular."""
    return f"{count:,} {noun if count == 1 else nouns or noun + 's'}"


def clipped(text: str, most: int = 60) -> str:
    return text if len(text) <= most else text[: most - 3] + "..."


def one_line(text: str, most: int = 60) -> str:
    return clipped(" ".join(text.split()), most)
