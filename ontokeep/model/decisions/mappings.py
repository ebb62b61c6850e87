"""Decisions about which elements of two schemas are the same."""

from ontokeep.model.decisions.base import Decision, Texts
from ontokeep.model.json import Json, as_json
from ontokeep.model.mappings import Mapping


class Alignment(Decision, tag="align", frozen=True, kw_only=True):
    """The mappings that were proposed for an import. While it stands, the open ones are questions."""

    kind = "align"

    file: str
    mappings: tuple[Mapping, ...]

    def subject(self, texts: Texts) -> str:
        return f"{self.file}: {len(self.mappings)} to review"

    def evidence(self, texts: Texts) -> Json:
        return {"mappings": [str(one) for one in self.mappings]}


class AcceptedMapping(Decision, tag="accept-mapping", frozen=True, kw_only=True):
    """Two elements become one with both names and IRIs, or one goes under the other."""

    kind = "map"

    mapping: Mapping

    def subject(self, texts: Texts) -> str:
        return str(self.mapping)

    def evidence(self, texts: Texts) -> Json:
        return as_json(self.mapping)
