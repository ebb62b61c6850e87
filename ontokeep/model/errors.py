"""Errors that a user can act on. Each keeps its file, place, cause and remedy as fields."""

import difflib
from collections.abc import Iterable
from os import PathLike


class OntokeepError(Exception):
    """Shown as one line, `file:line:column: cause. remedy`, and never as a traceback."""

    exit_status = 2

    def __init__(
        self,
        cause: str,
        *,
        file: str | PathLike[str] | None = None,
        line: int | None = None,
        column: int | None = None,
        remedy: str = "",
    ) -> None:
        super().__init__(cause)
        self.cause = cause
        self.file = None if file is None else str(file)
        self.line = line
        self.column = column
        self.remedy = remedy

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.file, self.line, self.column) if part is not None)
        cause = self.cause if self.cause.endswith((".", "?")) else f"{self.cause}."
        return " ".join(f"{place}{': ' if place else ''}{cause} {self.remedy}".split())


class InputError(OntokeepError):
    """A file, a setting or an argument is wrong."""


class RefusedError(OntokeepError):
    """A gate or a check said no."""

    exit_status = 1


class UnavailableError(OntokeepError):
    """A service could not be reached, or the store is busy. Trying again later may work."""

    exit_status = 3


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """A remedy that names the closest of `known`, or nothing when none is close."""
    by_folded = {option.casefold(): option for option in known}
    closest = difflib.get_close_matches(name.casefold(), by_folded, n=1)
    return f"Did you mean '{by_folded[closest[0]]}'?" if closest else ""
