"""Writes files whole or not at all, so that a full disk or Ctrl-C leaves what was there before."""

import glob
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A stream that takes the file's place, with its permissions and its owner, once the block has ended well."""
    with _blaming(path):
        if path.exists() and not path.is_file():  # a device or a pipe
            with path.open("wb") as stream:
                yield stream
            return
        target = path.resolve()
        draft = target.with_name(f".{target.name}.{os.getpid()}.ontokeep-draft")
        try:
            with draft.open("wb") as stream:
                if target.exists():
                    _copy_access(target, draft)
                yield stream
                stream.flush()
                os.fsync(stream.fileno())  # or a power cut could leave an empty file under the old name
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def _copy_access(old: Path, new: Path) -> None:
    """A file that root rewrites, as in a container's volume, must stay writable for the application that owns it."""
    if sys.platform != "win32":
        for owner in ((-1, old.stat().st_gid), (old.stat().st_uid, -1)):
            with suppress(OSError):  # only root may give a file away, and some file systems have no owners
                os.chown(new, *owner)
    shutil.copymode(old, new)


def remove_drafts(path: Path) -> None:
    """Those that a killed writer of the file has left. No other writer may be at work."""
    target = path.resolve()
    for draft in target.parent.glob(f".{glob.escape(target.name)}.*.ontokeep-draft"):
        draft.unlink(missing_ok=True)


def write_whole(path: Path, content: bytes) -> None:
    with replacing(path) as stream:
        stream.write(content)


@contextmanager
def replacing_in(folder: Path) -> Iterator[Path]:
    """An empty folder for files that belong together. They move into `folder` once the block has ended well."""
    with _blaming(folder):
        is_new = not folder.exists()
        folder.mkdir(parents=True, exist_ok=True)
        try:
            with tempfile.TemporaryDirectory(prefix=".draft-", dir=folder) as draft:
                yield Path(draft)
                for file in list(Path(draft).iterdir()):
                    if file.is_dir() and (folder / file.name).is_dir():
                        (folder / file.name).replace(Path(draft, f".old-{file.name}"))
                    file.replace(folder / file.name)
        finally:
            if is_new and not any(folder.iterdir()):
                folder.rmdir()


@contextmanager
def _blaming(path: Path) -> Iterator[None]:
    """An error names the place that the user gave, and not the draft."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), str(path)) from None
