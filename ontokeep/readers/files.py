"""Finds the input files, names them, and reads their lines within the limits."""

import io
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from ontokeep.model.errors import InputError, did_you_mean

LONGEST_LINE = 16 << 20
LARGEST_DOCUMENT = 1 << 30
DEEPEST_NESTING = 64
_HEAD = 1 << 16


class ForeignFileError(InputError):
    """A file holds no graph data. In a folder it is passed over."""


class Span(NamedTuple):
    """Some whole lines of a file; by default, all."""

    offset: int = 0
    first: int = 1
    lines: int | None = None


@dataclass(eq=False)
class InputFile:
    path: Path
    name: str
    """Relative to the folder that was given, so that it is the same on every computer."""
    named: bool = True
    """The user named this file, and not only its folder."""
    found: dict[str, Any] = field(default_factory=dict)
    """What detection has learned, so that each format need not learn it again."""
    span: Span = field(default_factory=Span)
    """What `lines` gives."""

    def head(self) -> str:
        """The start of the file, for detection."""
        with self.path.open(encoding="utf-8-sig", errors="surrogateescape") as stream:
            return stream.read(_HEAD)

    def lines(self) -> Iterator[tuple[int, str]]:
        """Numbered lines. Bytes that are not UTF-8 come as lone surrogates, for the caller to refuse."""
        offset, first, count = self.span
        with self.path.open("rb") as raw:
            raw.seek(offset)
            with io.TextIOWrapper(raw, "utf-8" if offset else "utf-8-sig", "surrogateescape") as stream:
                lines = iter(partial(stream.readline, LONGEST_LINE + 1), "")
                for number, line in enumerate(islice(lines, count), first):
                    if len(line) > LONGEST_LINE:
                        raise self.too_long(number)
                    yield number, line

    def spans(self, size: int) -> Iterator[Span]:
        """The whole file in spans of about `size` bytes. Lines are counted as `lines` counts them."""
        offset, first = 0, 1
        with self.path.open("rb") as raw:
            while (block := raw.read(size) + raw.readline(LONGEST_LINE)).endswith(b"\n") and raw.peek(1):
                count = block.count(b"\n") + (block.count(b"\r") - block.count(b"\r\n") if b"\r" in block else 0)
                yield Span(offset, first, count)
                offset, first = offset + len(block), first + count
        yield Span(offset, first)

    def text(self) -> str:
        """The whole file, for formats that cannot be read a line at a time."""
        if self.path.stat().st_size > LARGEST_DOCUMENT:
            raise self.error(f"the file is larger than {LARGEST_DOCUMENT >> 30} GiB", remedy="Split it.")
        return self.path.read_text(encoding="utf-8-sig")

    def error(self, cause: str, line: int | None = None, remedy: str = "") -> InputError:
        return InputError(cause, file=self.path, line=line, remedy=remedy)

    def too_long(self, line: int) -> InputError:
        return self.error(f"the line is longer than {LONGEST_LINE >> 20} MiB", line, "Write one record a line.")

    def too_deep(self, line: int | None = None) -> InputError:
        return self.error(f"the data is nested more than {DEEPEST_NESTING} levels deep", line)

    def cut_off(self, line: int | None = None) -> InputError:
        return self.error("the file is cut off in the middle", line, "Write or copy it again.")

    def not_utf8(self, line: int | None = None) -> InputError:
        return self.error("the file is not UTF-8 text", line, "Save it as UTF-8.")

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Turn the failures that any file can have into errors that name this one."""
        try:
            yield
        except OSError as error:
            raise _unreadable(error, self.path) from None
        except UnicodeDecodeError:
            raise self.not_utf8() from None


def input_files(path: Path) -> list[Path]:
    """The files that a path gives, sorted. Hidden files and folders, such as a store, are left out."""
    try:
        if path.is_file():
            return [path]
        if not path.is_dir():
            raise _no_such_file(path)
        found: list[Path] = []
        for folder, folders, names in os.walk(path, onerror=_raise):
            folders[:] = [name for name in folders if not _hidden(name)]
            found += (Path(folder, name) for name in names if not _hidden(name))
        return sorted(file for file in found if file.is_file())
    except OSError as error:
        raise _unreadable(error, path) from None


def gather(paths: Sequence[Path]) -> list[InputFile]:
    """Every file once, each under a name of its own, since that name is the scope of its ids."""
    files: dict[Path, InputFile] = {}
    for path in map(Path, paths):
        found = input_files(path)
        if not found:
            raise InputError("the folder holds no files", file=path)
        for file in found:
            name = file.name if file == path else file.relative_to(path).as_posix()
            entry = files.setdefault(file.resolve(), InputFile(file, name, named=False))
            entry.named |= file == path
    for _ in range(max((len(real.parts) for real in files), default=0)):
        uses = Counter(entry.name for entry in files.values())
        for real, entry in files.items():
            if uses[entry.name] > 1:
                entry.name = "/".join(real.parts[1:][-entry.name.count("/") - 2 :])
    return list(files.values())


def _hidden(name: str) -> bool:
    return name.startswith((".", "~$")) or name == "__MACOSX"


def _raise(error: OSError) -> None:
    raise error


def _unreadable(error: OSError, path: Path) -> InputError:
    return InputError(f"cannot be read: {error.strerror or error}", file=error.filename or path)


def _no_such_file(path: Path) -> InputError:
    if path.exists():
        return InputError("is not a regular file or a folder", file=path, remedy="Save the data to a file first.")
    beside = sorted(entry.name for entry in path.parent.iterdir()) if path.parent.is_dir() else []
    return InputError("no such file or folder", file=path, remedy=did_you_mean(path.name, beside))
