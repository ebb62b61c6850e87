"""Valid time: derives the windows of facts from claims. Values in, values out."""

from ontokeep.timeline.support import holds_at, shown_value, supporting_claims
from ontokeep.timeline.windows import derive_facts, ends_before_it_starts

__all__ = ["derive_facts", "ends_before_it_starts", "holds_at", "shown_value", "supporting_claims"]
