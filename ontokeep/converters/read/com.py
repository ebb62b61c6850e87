"""The COM itself, as JSON or YAML. It is taken as it is: a cycle or a missing parent is for the gate to name."""

from ontokeep.converters.conversion import Conversion
from ontokeep.converters.source import Source
from ontokeep.model.errors import InputError
from ontokeep.model.ontology import Ontology
from ontokeep.model.validation import validated


def read(source: Source) -> Conversion:
    data = source.data
    if source.repeated_keys:
        raise InputError(f"the key '{source.repeated_keys[0]}' is given twice in one mapping", file=source.name)
    if isinstance(data, dict):
        data = {key: value for key, value in data.items() if key != "$schema"}  # an editor's hint
    return Conversion(validated(Ontology, data, source.name), "com")
