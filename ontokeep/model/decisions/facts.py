"""Decisions about facts and values."""

from collections.abc import Collection, Mapping
from typing import Self

from ontokeep.model.decisions.base import Decision, Texts
from ontokeep.model.json import Json


class Reopening(Decision, tag="reopen", frozen=True, kw_only=True):
    """No later fact ends what the anchored records say."""

    kind = "reopen"

    fact: int = 0

    def subject(self, texts: Texts) -> str:
        return texts.fact(self.fact)

    def evidence(self, texts: Texts) -> Json:
        return {"fact": self.fact}


class Choice(Decision, tag="choose", frozen=True, kw_only=True):
    """Of a property's values, the one that these records gave is shown."""

    kind = "choose"

    entity: int = 0
    name: str
    """The property's."""

    def subject(self, texts: Texts) -> str:
        return f"{texts.entity(self.entity)}.{self.name} = {texts.value(self.records, self.name)}"

    def evidence(self, texts: Texts) -> Json:
        return {"property": self.name, "value": texts.value(self.records, self.name)}

    def without(self, records: Mapping[int, int], marks: Collection[int]) -> Self | None:
        left = super().without(records, marks)
        return left if left and any(left.records) else None
