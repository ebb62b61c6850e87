"""From a target's rows back to those that its extractor wrote, and from those to the cleaned ones."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from ontokeep.model.cleaning import Ledger, Rewrite, Row, State
from ontokeep.targets.cleaning.rows import Fields, distinct, same, without

Move = Callable[[str, Row], tuple[str, Row] | str]
"""Gives a row's new key and content. An edge whose ends have merged gives the key of that node, and goes."""


@dataclass(frozen=True)
class Unmerged:
    """A target as its extractor would have left it."""

    state: State
    merged_into: dict[str, str]
    """For each node that an earlier clean merged away, its survivor."""
    removed: dict[tuple[str, str], dict[str, list[Any]]]
    """By table and written key, the parts that the extractor has taken out."""


def unmerged(current: State, ledger: Ledger, fields: Mapping[str, Fields]) -> Unmerged:
    standing = _standing(current, ledger, fields)
    survivors = {gone: kept for gone, kept in ledger.survivors.items() if kept in current["nodes"]}
    found = Unmerged({table: dict(rows) for table, rows in current.items()}, survivors, {})
    for rewrite in standing:
        if rewrite.written is not None:
            del found.state[rewrite.table][rewrite.key]
    for rewrite in standing:
        own, rows, originals = fields[rewrite.table], found.state[rewrite.table], rewrite.originals
        if rewrite.written is not None:
            now = current[rewrite.table][rewrite.key]
            if rewrite.table == "nodes":
                found.merged_into.update((key, rewrite.key) for key in originals if key != rewrite.key)
            if rewrite.removed or not same(now, rewrite.written):
                there = [now, *(rows[key] for key in originals if key in rows)]
                if rewrite.key not in originals and without(
                    own.parts(now, own.origin), own.parts(rewrite.written, own.origin)
                ):
                    # The extractor has now said it under the survivor's name too, so that part is the survivor's.
                    originals = {rewrite.key: own.emptied(now), **originals}
                found.removed[rewrite.table, rewrite.key] = removed = _removed(own, rewrite, there)
                originals = _less_deleted_chunks(own, originals, removed)
                originals = dict(zip(originals, own.rebased([*originals.values()], rewrite.written, now), strict=True))
        # A row that was merged away is there again where the extractor has said more of it.
        for key, row in originals.items():
            if key not in rows or not own.covers(rows[key], row):
                rows[key] = own.combined([row, rows[key]]) if key in rows else row
    return found


def _standing(current: State, ledger: Ledger, fields: Mapping[str, Fields]) -> list[Rewrite]:
    """The rewrites whose row is still there, and that the extractor has not overwritten by indexing again."""
    found: dict[tuple[str, ...], Rewrite] = {}
    for rewrite in ledger.rewrites:
        rows, own = current.get(rewrite.table), fields[rewrite.table]
        if rows is None or rewrite.key not in (current["nodes"] if rewrite.written is None else rows):
            continue
        if not _is_overwritten(rewrite, rows, own):
            name = (rewrite.table, *((rewrite.key,) if rewrite.written is not None else ("", *rewrite.originals)))
            if name not in found or same(rewrite.written, rows.get(rewrite.key)):
                found[name] = rewrite
    return list(found.values())


def _is_overwritten(rewrite: Rewrite, rows: Mapping[str, Row], fields: Fields) -> bool:
    """Rows that were merged away are back, and the survivor has lost what they gave it."""
    gone = {key: row for key, row in rewrite.originals.items() if key != rewrite.key or rewrite.written is None}
    back = [row for key, row in gone.items() if key in rows and fields.covers(rows[key], row)]
    if rewrite.written is None:
        return bool(back)
    return any(fields.parts(row, fields.origin) and not fields.covers(rows[rewrite.key], row) for row in back)


def _removed(fields: Fields, rewrite: Rewrite, there: list[Row]) -> dict[str, list[Any]]:
    written = rewrite.written or {}
    parts = {
        n: [*rewrite.removed.get(n, ()), *fields.parts(written, n)] for n in {*rewrite.removed, *fields.many(written)}
    }
    gone = {n: distinct(without(own, (p for row in there for p in fields.parts(row, n)))) for n, own in parts.items()}
    return {name: own for name, own in sorted(gone.items()) if own}


def _less_deleted_chunks(fields: Fields, originals: dict[str, Row], removed: Mapping[str, list[Any]]) -> dict[str, Row]:
    """A row goes with its last chunk, and loses what was taken out with any other, so that no split brings that back.

    The first stays, since the written row is there.
    """
    found: dict[str, Row] = {}
    for key, row in originals.items():
        left = {name: without(fields.parts(row, name), own) for name, own in removed.items()}
        chunks = fields.parts(row, fields.origin)
        if (live := left.get(fields.origin, chunks)) and live != chunks:
            found[key] = fields.with_parts(row, left)
        elif live == chunks or not found:
            found[key] = row
    return found


class Rewriter:
    """Makes the cleaned rows, one table at a time, and the ledger of them."""

    def __init__(self, current: State, raw: Unmerged, fields: Mapping[str, Fields]) -> None:
        self.raw, self.current, self._removed, self._fields = raw.state, current, raw.removed, fields
        self.state: State = {}
        self.rewrites: list[Rewrite] = []

    def rewrite(self, table: str, move: Move, finish: Callable[[str, Row], Row] = lambda _, row: row) -> None:
        """Rows that get one key are joined. The one that had that key comes first, else the first in the table."""
        if table not in self.raw:
            return
        raw, current, fields = self.raw[table], self.current[table], self._fields[table]
        groups: dict[str, dict[str, Row]] = defaultdict(dict)
        for key, row in raw.items():
            if isinstance(moved := move(key, row), str):
                self.rewrites.append(Rewrite(table, moved, None, {key: row}))
            else:
                groups[moved[0]][key] = moved[1]
        rows = self.state[table] = {}
        for key in (*(key for key in current if key in groups), *(key for key in groups if key not in current)):
            members = sorted(groups[key], key=key.__ne__)
            row = finish(key, fields.combined([groups[key][member] for member in members]))
            if removed := self._removed.get((table, key), {}):
                # What a row of the target says today has not been taken out, whichever row once said it too.
                there = [one[1] for m in members if m in current and not isinstance(one := move(m, current[m]), str)]
                said = {name: [part for one in there for part in fields.parts(one, name)] for name in removed}
                removed = {name: left for name, own in removed.items() if (left := without(own, said[name]))}
            rows[key] = row = self._keeping_order(fields, row, current.get(key), removed)
            if members != [key] or not same(row, raw[key]):
                self.rewrites.append(Rewrite(table, key, row, {member: raw[member] for member in members}, removed))

    @staticmethod
    def _keeping_order(fields: Fields, row: Row, before: Row | None, removed: Mapping[str, list[Any]]) -> Row:
        """Parts keep the order that they have in the target, and those that the extractor took out stay out."""
        if before is None or row is before:
            return row
        parts = {name: without(fields.parts(row, name), removed.get(name, ())) for name in fields.many(row, before)}
        new = {name: without(own, fields.parts(before, name)) for name, own in parts.items()}
        lost = {name: without(fields.parts(before, name), own) for name, own in parts.items()}
        row = fields.with_parts(row, {n: [*without(fields.parts(before, n), lost[n]), *new[n]] for n in parts})
        unchanged = [name for name in parts if not (new[name] or lost[name])]
        unchanged += [name for name, of in fields.counts.items() if of in unchanged]
        unchanged += [name for name in fields.sums if _is_close(row.get(name), before.get(name))]
        row = row | {name: before[name] for name in unchanged if name in before}
        return before if same(row, before) else row


def _is_close(one: object, other: object) -> bool:
    """A sum of floats depends on the order of its terms."""
    return isinstance(one, float) and isinstance(other, float) and abs(one - other) <= 1e-9 * abs(other)
