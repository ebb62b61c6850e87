"""The entities of node records, as columns."""

from typing import NamedTuple

import numpy as np

from ontokeep.model.taxonomy import Types
from ontokeep.ontology_store import Writer
from ontokeep.partitions.arrays import Index, distinct, picked
from ontokeep.partitions.columns import Ints, ints


class Places(NamedTuple):
    records: Ints
    entities: Ints
    """0 for a record that has none."""
    own_types: Ints
    """Those that each record gives, as a place in `types`."""
    entity_types: Ints
    types: list[Types]

    @staticmethod
    def none() -> "Places":
        return Places(ints(()), ints(()), ints(()), ints(()), [])

    def of(self, records: Ints, store: Writer) -> "Places":
        """Those of the records, in their order. Any that is not here is looked up, unless it is 0."""
        at = Index(self.records).places(records)
        entities, own_types, entity_types = (picked(column, at) for column in self[1:4])
        found = Places(records, entities, own_types, entity_types, self.types or [()])
        missing = (at < 0) & (records != 0)
        if stored := store.mentions.by_record(distinct(records[missing]).tolist()):
            types_of, numbers = store.entities.types_of({one.entity for one in stored}), dict[Types, int]()

            def number(types: Types) -> int:
                return len(found.types) + numbers.setdefault(types, len(numbers))

            rows = np.array([(one.entity, number(one.types), number(types_of[one.entity])) for one in stored])
            at = Index(ints(one.record for one in stored)).places(records[missing])
            for column, values in zip(found[1:4], rows.T, strict=True):
                column[missing] = picked(values, at)
            return found._replace(types=[*found.types, *numbers])
        return found
