"""Has a language model judge review items, and keeps only the verdicts that the ontology allows."""

from collections.abc import Mapping
from typing import Literal

from pydantic import BaseModel, ConfigDict

from ontokeep.governance.answers import Short, answer_each
from ontokeep.governance.outline import Outline
from ontokeep.governance.validator import parent_fault
from ontokeep.model.embedding import Embedder
from ontokeep.model.json import Json
from ontokeep.model.language import LanguageModel
from ontokeep.model.ontology import ROOT
from ontokeep.model.questions import Advice
from ontokeep.model.taxonomy import Taxonomy

_ON_CANDIDATES = """\
You are the skeptic of an ontology that grows from extracted data. `tree` gives the children of each type, from the \
root, Thing, and `relations` the known relations. Each of `items` is a type, relation or property that the ontology \
lacks, or a known one that would be widened. For each item's key, answer {"verdict", "target", "reason"}:
- "reject" for noise: a word too vague to ask a question with (Element, Area, Form), a value rather than a thing, an \
extractor's slip, or examples that do not fit the name;
- "alias" if it is another name of a known type, relation or property, which is the target;
- "inverse" if it is a known relation, the target, read from its other end, as EMPLOYS is to WORKS_AT;
- "accept" if it is a real, reusable notion. For a type, the target is its narrowest true parent in `tree`;
- "unsure" if the evidence does not tell.
Leave the target empty otherwise. Give the reason in one short sentence."""

_ON_MERGES = """\
You are the skeptic of a knowledge graph. Each of `items` is two entities that may be one thing, or two types that may \
belong to one thing. For each item's key, answer {"verdict", "reason"}: "accept" if they are surely the same, "reject" \
if they surely differ, and "unsure" otherwise. Similar names prove nothing: relatives, versions, parts and branches \
differ. A wrong merge costs more than a missed one. Give the reason in one short sentence."""

_MOST_RELATIONS = 400


class Verdict(BaseModel):
    # Providers limit the optional fields of a schema, and a call has many verdicts. A missing target is still read.
    model_config = ConfigDict(json_schema_extra={"required": ["verdict", "target", "reason"]})

    verdict: Literal["accept", "reject", "alias", "inverse", "unsure"]
    target: Short = ""
    reason: Short


class MergeVerdict(BaseModel):
    verdict: Literal["accept", "reject", "unsure"]
    reason: Short


class Skeptic:
    """Each method takes items by id, in the form that a person is shown, and makes one call."""

    def __init__(self, model: LanguageModel, taxonomy: Taxonomy, embedder: Embedder | None) -> None:
        self._model = model
        self._taxonomy = taxonomy
        self._outline = Outline(taxonomy, embedder)

    def on_merges(self, items: Mapping[str, Json]) -> dict[str, Advice]:
        answers = answer_each(self._model, _ON_MERGES, {}, items, MergeVerdict)
        return {key: Advice(answer.verdict, "", answer.reason, self._model.name) for key, answer in answers.items()}

    def on_candidates(self, items: Mapping[str, Json]) -> dict[str, Advice]:
        known = {
            "tree": self._outline.tree([item["name"] for item in items.values() if item["kind"] == "type"]),
            "relations": list(self._taxonomy.relations)[:_MOST_RELATIONS],
        }
        told = {
            key: {**item, "known": list(self._properties(item))} if item["kind"] == "property" else item
            for key, item in items.items()
        }
        answers = answer_each(self._model, _ON_CANDIDATES, known, told, Verdict)
        return {key: self._checked(items[key], answer) for key, answer in answers.items()}

    def _checked(self, item: Json, answer: Verdict) -> Advice:
        target, fault = "", None
        if answer.verdict == "inverse" and item["kind"] != "relation":
            fault = "only a relation has an inverse"
        elif answer.verdict in ("alias", "inverse"):
            target = self._known(item, answer.target) or ""
            fault = None if target else f"no {item['kind']} has that name"
        elif answer.verdict == "accept" and item["kind"] == "type" and answer.target:
            target = self._outline.type_meant(answer.target)
            fault = parent_fault(item["name"], target, self._taxonomy)
        if fault:
            reason = f"'{answer.target}' was proposed ({answer.reason}) and refused: {fault}"
            return Advice("unsure", "", reason, self._model.name)
        return Advice(answer.verdict, target, answer.reason, self._model.name)

    def _known(self, item: Json, name: str) -> str | None:
        match item["kind"]:
            case "type":
                return (
                    meant if (meant := self._outline.type_meant(name)) in self._taxonomy.types.keys() - {ROOT} else None
                )
            case "relation":
                return name if name in self._taxonomy.relations else None
            case "property":
                return own if (own := name.rpartition(".")[2]) in self._properties(item) else None
        return None

    def _properties(self, item: Json) -> list[str]:
        _, kind, owner, _ = item["about"]
        element = (self._taxonomy.types if kind == "type" else self._taxonomy.relations).get(owner)
        return [own.name for own in element.properties] if element else []
