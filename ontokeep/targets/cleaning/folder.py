"""A target that is a folder of files. A file is replaced whole, and only if it is as it was read."""

import secrets
import shutil
import tempfile
from abc import abstractmethod
from collections.abc import Iterator, Mapping
from pathlib import Path

from xxhash import xxh3_128_hexdigest

from ontokeep import readers
from ontokeep.model.cleaning import Change, Ledger, State
from ontokeep.model.errors import InputError
from ontokeep.model.files import remove_drafts, write_whole
from ontokeep.model.records import Batch
from ontokeep.targets.cleaning.target import ChangedError, Progress, Target, differing


class Folder(Target):
    def __init__(self, folder: Path, files: Mapping[str, tuple[str, ...]], inputs: tuple[str, ...]) -> None:
        """`files` has the tables of each file that may be there, and `inputs` the files that a reader needs."""
        self.folder, self.name = folder, str(folder.resolve())
        self._files = {name: tables for name, tables in files.items() if (folder / name).is_file()}
        self._inputs, self._read = inputs, dict[str, bytes]()

    @abstractmethod
    def _decoded(self, name: str, content: bytes) -> State:
        """The tables of a file."""

    @abstractmethod
    def _encoded(self, name: str, content: bytes, state: State) -> bytes:
        """The file with other rows."""

    @abstractmethod
    def id_map(self, before: State, after: State, survivors: Mapping[str, str]) -> Iterator[tuple[str, str, str, str]]:
        """For each row of the graph: its kind, its old id, its new id, and the key of its node."""

    def paths(self) -> list[Path]:
        """What belongs to the tool, among all that the folder holds."""
        patterns = ("*.parquet", "kv_store_*.json", "vdb_*.json", "*/*.lance", *self._files)
        return sorted(
            {self.folder / path.relative_to(self.folder).parts[0] for one in patterns for path in self.folder.glob(one)}
        )

    def read(self, ledger: Ledger) -> State:
        self._read, state = self._contents(), State()
        for name, content in self._read.items():
            try:
                state |= self._decoded(name, content)
            except (ValueError, KeyError, TypeError, AttributeError) as error:
                cause = f"this is not as {self.tool} writes it ({type(error).__name__}: {error})"
                raise InputError(cause, file=self.folder / name, remedy="Nothing was changed.") from None
        return state

    def fingerprint(self, state: State | None = None) -> dict[str, str]:
        return {
            name: xxh3_128_hexdigest(content) for name, content in (self._read if state else self._contents()).items()
        }

    def batch(self, state: State, options: readers.ReadOptions) -> Batch:
        with tempfile.TemporaryDirectory(prefix="ontokeep-clean-") as draft:
            for name in self._inputs:
                if name in self._read:
                    Path(draft, name).write_bytes(self._encoded(name, self._read[name], state))
                else:
                    shutil.copyfile(self.folder / name, Path(draft, name))
            try:
                return readers.read([draft], options)
            except InputError as error:
                error.file = error.file and error.file.replace(draft, str(self.folder))
                raise

    def change(self, before: State, after: State) -> Change:
        changed = [name for name, tables in self._files.items() if any(differing(before[t], after[t]) for t in tables)]
        files = {name: (self._read[name], self._encoded(name, self._read[name], after)) for name in changed}
        return Change(secrets.token_hex(8), files)

    def inverse(self, change: Change, state: State) -> Change:
        files = {name: (self._read[name], old) for name, (old, _) in change.files.items()}
        rows = {table: {key: (new, old) for key, (old, new) in own.items()} for table, own in change.rows.items()}
        return Change(secrets.token_hex(8), files, rows)

    def require_unchanged(self, change: Change) -> dict[str, bytes]:
        """Each file must be as the change found it or as it leaves it. Returns the files."""
        there = self._contents()
        if foreign := [name for name, versions in change.files.items() if there.get(name) not in versions]:
            raise ChangedError(f"another writer has changed {', '.join(foreign)}", file=self.name)
        return there

    def apply(self, change: Change, progress: Progress) -> None:
        there = self.require_unchanged(change)
        for done, (name, (_, new)) in enumerate(change.files.items(), 1):
            if there[name] != new:
                write_whole(self.folder / name, new)
            progress(done, len(change.files))

    def tidy(self) -> None:
        for name in self._files:
            remove_drafts(self.folder / name)

    def _contents(self) -> dict[str, bytes]:
        return {name: (self.folder / name).read_bytes() for name in self._files if (self.folder / name).is_file()}
