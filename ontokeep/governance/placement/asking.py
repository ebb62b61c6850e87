"""Has a language model place new types. The validator still decides."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from typing import Literal

from pydantic import BaseModel

from ontokeep.governance.answers import Short, answer_each, in_calls
from ontokeep.governance.outline import Outline
from ontokeep.model.embedding import Embedder
from ontokeep.model.language import BadAnswerError, LanguageModel, ModelError
from ontokeep.model.proposals import NewType, Proposal, Proposer
from ontokeep.model.taxonomy import Taxonomy

_INSTRUCTIONS = """\
You keep a taxonomy. `tree` gives the children of each type, from the root, Thing. Each of `items` is a new type, with \
samples of its data. For each item's key, answer {"kind", "target", "reason"}:
- kind "synonym" if it is only another word, or another language's word, for the target;
- kind "parent" if every instance of it is also a target. Choose the narrowest such type, and a broader one if unsure.
The target is a type of `tree` or of `new_types`, spelled as it is there. Give the reason in one short sentence."""

_MOST_SAMPLES, _LONGEST_SAMPLE = 6, 200


class Placement(BaseModel):
    kind: Literal["parent", "synonym"]
    target: Short
    reason: Short


@dataclass(frozen=True)
class ModelProposer:
    model: LanguageModel
    embedder: Embedder | None
    per_call: int
    warn: Callable[[str], None]
    fallback: Proposer | None
    """Places the types that the model fails to answer for, so that a run never waits on a model."""

    def propose(self, new_types: Sequence[NewType], taxonomy: Taxonomy) -> list[Proposal]:
        outline, new_names = Outline(taxonomy, self.embedder), sorted(new_type.name for new_type in new_types)
        keyed = {f"t{at}": own for at, own in enumerate(sorted(new_types, key=lambda own: own.name), 1)}
        found: dict[str, Proposal] = {}
        failure = None
        for some in in_calls(keyed, self.per_call):
            known = {"tree": outline.tree([own.name for own in some.values()]), "new_types": new_names}
            try:
                answers = answer_each(self.model, _INSTRUCTIONS, known, {k: _told(some[k]) for k in some}, Placement)
            except ModelError as error:
                failure = error
                continue
            for key, answer in answers.items():
                target = answer.target if answer.target in new_names else outline.type_meant(answer.target)
                reason = f"{self.model.name}: {answer.reason}"
                found[some[key].name] = Proposal(some[key].name, answer.kind, target, reason, "model")
        if failure and not (found or self.fallback or isinstance(failure, BadAnswerError)):
            raise failure
        if failure:
            placer = "the rules" if self.fallback else "nothing"
            self.warn(f"{placer} placed {len(new_types) - len(found)} of the new types, since {failure.cause}")
        if failure and self.fallback:
            found = {proposal.name: proposal for proposal in self.fallback.propose(new_types, taxonomy)} | found
        return list(found.values())


def _told(new_type: NewType) -> dict[str, object]:
    samples = {key: list(dict.fromkeys(own)) for key, own in asdict(new_type).items() if key != "name" and own}
    cut = {key: [text[:_LONGEST_SAMPLE] for text in own[:_MOST_SAMPLES]] for key, own in samples.items()}
    return {"name": new_type.name, **cut}
