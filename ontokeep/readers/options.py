"""What a user can say about how files are to be read."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ontokeep.model.dates import DateOrder
from ontokeep.model.errors import InputError, did_you_mean
from ontokeep.model.iris import RdfVocabulary

MAP_KEYS = ("type", "relation", "name", "id", "from", "to", "source", "context", "valid_from", "valid_to")


@dataclass(frozen=True)
class ReadOptions:
    format: str | None = None
    """One of `FORMATS`; None detects each file's format from its content."""
    mapping: Mapping[str, str] = field(default_factory=dict)
    """`--map`: for any of `MAP_KEYS`, the field of the input that holds it."""
    date_order: DateOrder | None = None
    name_keys: tuple[str, ...] = ("name", "title", "full_name", "display_name", "entity_name", "pref_label", "label")
    """Where a node's name is looked for, in this order, when its format has no fixed place for it."""

    vocabulary: RdfVocabulary = field(default_factory=RdfVocabulary)

    text: bool = False
    """Whether text and Markdown can be taken, which needs a language model."""

    def __post_init__(self) -> None:
        for key in self.mapping:
            if key not in MAP_KEYS:
                remedy = f"{did_you_mean(key, MAP_KEYS)} The keys are {', '.join(MAP_KEYS)}."
                raise InputError(f"--map has no key '{key}'", remedy=remedy)
