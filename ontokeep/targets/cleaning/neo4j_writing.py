"""Makes a change in Neo4j, in bounded transactions that each note their progress there.

The order loses nothing at any point: nodes come back, relationships move, and only then do merged nodes go.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ontokeep.model.cleaning import Change, Row
from ontokeep.neo4j_io import Database, Transaction
from ontokeep.neo4j_io.database import TooLargeError
from ontokeep.neo4j_io.values import restored
from ontokeep.targets.cleaning.neo4j_rows import ELEMENT, END, LABELS, PROGRESS, START, TYPE, is_vector, properties
from ontokeep.targets.cleaning.target import ChangedError, Progress

_NODE = "MATCH (x) WHERE elementId(x) = row.id"
# Only NaN differs from itself. A table's empty cells often reach Neo4j as NaN.
_EQUAL = "x[key] = row.was[key] OR (x[key] <> x[key] AND row.was[key] <> row.was[key])"
_AS_READ = f"all(key IN keys(row.was) WHERE coalesce({_EQUAL}, x[key] IS NULL AND row.was[key] IS NULL))"
_WHOLLY_AS_READ = f"size(keys(x)) = row.size AND {_AS_READ}"
_DELETE_NODE = f"{_NODE} AND {_WHOLLY_AS_READ} AND NOT (x)--() DELETE x"
_DELETE_EDGE = f"MATCH ()-[x]->() WHERE elementId(x) = row.id AND {_WHOLLY_AS_READ} DELETE x"


class _Write(NamedTuple):
    order: int
    statement: str
    row: Row
    makes: str = ""
    """The key of the node that it makes."""


def apply(database: Database, change: Change, size: int, progress: Progress) -> None:
    done, made = progress_of(database, change)
    steps, nodes = list(_steps(change)), {key: old[ELEMENT] for key, (old, _) in change.rows["ends"].items() if old}
    first_edge = sum(step[0].order < 2 for step in steps)
    while done < len(steps):
        # A relationship needs the ids of the nodes that come back, so those have transactions of their own.
        stop = min(done + size, first_edge if done < first_edge else len(steps))
        try:
            made |= _write(database, change, steps[done:stop], stop, nodes | made if made else nodes)
        except TooLargeError:
            if stop - done == 1:
                raise
            size = (stop - done) // 2
            continue
        done = stop
        progress(done, len(steps))


def progress_of(database: Database, change: Change) -> tuple[int, dict[str, str]]:
    """How many of its steps are done, and the element of each node that they made."""
    query = f"MATCH (p:{PROGRESS} {{change: $id}}) RETURN p.done AS done, p.keys AS keys, p.ids AS ids"
    notes = list(database.read(query, {"id": change.id}))
    made = {key: element for note in notes for key, element in zip(note["keys"], note["ids"], strict=True)}
    return max((note["done"] for note in notes), default=0), made


def tidy(database: Database) -> None:
    if list(database.read(f"MATCH (p:{PROGRESS}) RETURN 1 LIMIT 1")):
        database.write(lambda run: run(f"MATCH (p:{PROGRESS}) DETACH DELETE p", None))


def _steps(change: Change) -> Iterator[Sequence[_Write]]:
    """The writes of one step are in one transaction. A node takes a unique value only after its holder has let go."""
    nodes, edges = change.rows["nodes"], change.rows["edges"]
    updates = [(old, new, _common(old, new)) for old, new in nodes.values() if old and new]
    yield from ([_update(0, old, old, common)] for old, _, common in updates if _loses(old, common))
    for key, (old, new) in nodes.items():
        if new and not old:
            yield [_Write(1, f"CREATE (x{_names(new[LABELS])}) SET x = row.new", {"new": _values(new)}, key)]
    # A relationship with an id of its own may be under a constraint, so it goes and comes in one transaction.
    by_id: dict[str, list[_Write]] = defaultdict(list)
    for key, (old, new) in edges.items():
        if old:
            by_id[_own_id(old) or key].append(_delete(2, _DELETE_EDGE, old))
        if new:
            by_id[_own_id(new) or key].append(_create_edge(new))
    yield from sorted(by_id.values(), key=lambda step: -max(write.order for write in step))
    yield from ([_delete(4, _DELETE_NODE, old)] for old, new in nodes.values() if old and not new)
    yield from ([_update(5, old, common, new)] for old, new, common in updates if _gains(common, new))


def _write(
    database: Database, change: Change, steps: Sequence[Sequence[_Write]], done: int, nodes: dict[str, str]
) -> dict[str, str]:
    groups: dict[str, list[_Write]] = defaultdict(list)
    for write in sorted((write for step in steps for write in step), key=lambda write: write.order):
        groups[f"{write.order} {write.statement}"].append(write)
    made: dict[str, str] = {}

    def work(run: Transaction) -> None:
        made.clear()
        for writes in groups.values():
            rows = [
                one.row | {end: nodes[one.row[end]] for end in ("start", "end") if end in one.row} for one in writes
            ]
            returned = "collect(elementId(x))" if writes[0].makes else "count(*)"
            (result,) = run(f"UNWIND $rows AS row {writes[0].statement} RETURN {returned} AS done", {"rows": rows})
            rows.clear()  # the driver keeps its parameters in a reference cycle
            if writes[0].makes:
                made.update(zip((one.makes for one in writes), result["done"], strict=True))
            elif result["done"] != len(writes):
                what = "nodes" if writes[0].statement.startswith(_NODE) else "relationships"
                raise ChangedError(
                    f"another writer has changed {len(writes) - result['done']:,} of the {what} to be rewritten",
                    file=database.name,
                )
        note = {"change": change.id, "done": done, "keys": list(made), "ids": list(made.values())}
        run(f"CREATE (p:{PROGRESS}) SET p = $note", {"note": note})

    database.write(work)
    return made


def _common(old: Row, new: Row) -> Row:
    """The old node without the labels and properties that the new one lacks."""
    return {name: value for name, value in old.items() if name in new} | {
        LABELS: [one for one in old[LABELS] if one in new[LABELS]]
    }


def _loses(old: Row, common: Row) -> bool:
    return old[LABELS] != common[LABELS] or properties(old).keys() != properties(common).keys()


def _gains(common: Row, new: Row) -> bool:
    return sorted(common[LABELS]) != sorted(new[LABELS]) or properties(common) != properties(new)


def _own_id(edge: Row) -> str:
    return next((f"{name}={edge[name]}" for name in ("uuid", "id") if name in edge), "")


def _update(order: int, node: Row, old: Row, new: Row) -> _Write:
    names = [name for name in {**properties(old), **properties(new)} if old.get(name) != new.get(name)]
    gained, lost = ([one for one in a[LABELS] if one not in b[LABELS]] for a, b in ((new, old), (old, new)))
    labels = f" SET x{_names(gained)}" * bool(gained) + f" REMOVE x{_names(lost)}" * bool(lost)
    was, now = ({name: restored(side.get(name)) for name in names} for side in (old, new))
    return _Write(
        order, f"{_NODE} AND {_AS_READ} SET x += row.new{labels}", {"id": node[ELEMENT], "was": was, "new": now}
    )


def _delete(order: int, statement: str, old: Row) -> _Write:
    was = {name: value for name, value in _values(old).items() if not is_vector(name, value)}
    return _Write(order, statement, {"id": old[ELEMENT], "was": was, "size": len(properties(old))})


def _create_edge(new: Row) -> _Write:
    ends = "MATCH (a) WHERE elementId(a) = row.start MATCH (b) WHERE elementId(b) = row.end"
    row = {"start": new[START], "end": new[END], "new": _values(new)}
    return _Write(3, f"{ends} CREATE (a)-[x{_names([new[TYPE]])}]->(b) SET x = row.new", row)


def _values(row: Row) -> Row:
    return {name: restored(value) for name, value in properties(row).items()}


def _names(names: Sequence[str]) -> str:
    """Labels and types cannot be parameters. Neo4j reads `\\u0060` as a backtick even between backticks."""
    return "".join(":`" + name.replace("`", "``").replace("\\u", "\\u005Cu") + "`" for name in names)
