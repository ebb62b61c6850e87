"""Loads the records behind holds, as evidence for their candidates."""

from collections.abc import Sequence

from ontokeep.governance.candidates import Sighting
from ontokeep.model.claims import Claim
from ontokeep.model.records import Edge, Node
from ontokeep.ontology_store import View
from ontokeep.ontology_store.rows import WaitingRow


def stored_sightings(view: View, rows: Sequence[WaitingRow]) -> list[Sighting]:
    records = view.records({row.record for row in rows})
    edges = [record for record, row in records.items() if isinstance(row.body, Edge)]
    ends = {claim.record: (claim.subject, claim.object) for claim in view.find(Claim, "record", edges)}
    return [
        Sighting(row.record, body, row.hold, ends.get(row.record))
        for row in rows
        if isinstance(body := records[row.record].body, Node | Edge)
    ]
