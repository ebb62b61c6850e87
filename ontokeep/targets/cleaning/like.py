"""Writes the cleaned files of a tool's folder to another folder."""

import csv
import shutil
from pathlib import Path

from ontokeep.graph import Graph
from ontokeep.model import ids
from ontokeep.model.cleaning import Ledger, LikeReport
from ontokeep.model.errors import InputError
from ontokeep.model.files import replacing_in
from ontokeep.readers import ReadOptions
from ontokeep.targets.cleaning import open_folder, plan
from ontokeep.targets.cleaning.folder import Folder

ID_MAP = "id_map.csv"


def write_like(graph: Graph, source: Folder, ledger: Ledger, options: ReadOptions, folder: Path) -> LikeReport:
    """The source is only read. The result is a copy of it, cleaned and retyped by what the graph says."""
    if folder.resolve().is_relative_to(source.folder.resolve()):
        raise InputError("this folder holds the input, or lies in it", file=folder, remedy="Write to another one.")
    reading = plan.read(source, ledger)
    planned = plan.plan(reading, source.batch(reading.raw.state, options), graph, retype=True)
    if not planned.entities:
        raise InputError("the store holds none of its entities", file=source.folder, remedy="Ingest it first.")
    merged = (one for one in planned.ledger.rewrites if one.table == "nodes")
    survivors = {key: one.key for one in merged for key in one.originals}
    with replacing_in(folder) as draft:
        for path in source.paths():
            (shutil.copytree if path.is_dir() else shutil.copyfile)(path, draft / path.name)
        copy = open_folder(draft)
        copy.apply(source.change(reading.current, planned.state), lambda *_: None)
        copy.follow(planned.ledger.survivors)
        with (draft / ID_MAP).open("w", encoding="utf-8", newline="") as stream:
            writer = csv.writer(stream, quoting=csv.QUOTE_ALL)
            writer.writerow(("kind", "old_id", "new_id", "ontokeep_id"))
            for *line, key in source.id_map(reading.raw.state, planned.state, survivors):
                writer.writerow((*line, f"{ids.ENTITY}{planned.entities[key]}" if key in planned.entities else ""))
        files = sorted(str(folder / path.name) for path in draft.iterdir())
    loops = sum(one.table == "edges" and one.written is None for one in planned.ledger.rewrites)
    changed = planned.report.communities
    return LikeReport(
        tool=source.tool,
        files=files,
        entities=len(planned.state["nodes"]),
        relationships=len(planned.state["edges"]),
        left_out={"both ends are one entity": loops} if loops else {},
        stale=source.notes()
        | ({"community reports": f"the members of {', '.join(changed)} changed"} if changed else {}),
    )
