"""What a model is asked about one chunk, and the shape of its answer."""

from pydantic import BaseModel, Field, FiniteFloat

from ontokeep.model.language import BadAnswerError, LanguageModel

_INSTRUCTIONS = """\
Extract a knowledge graph from `text`. Use the types, relations and properties of `ontology` wherever one fits, and a \
new, general name only where none does. State nothing that the text does not say.
Answer {"things": [{"name", "type", "evidence", "properties": [{"name", "value"}]}], \
"facts": [{"subject", "relation", "object", "evidence", "valid_from", "valid_to"}]}.
A thing's name is the fullest one that the text gives. A fact's subject and object are names of things. `evidence` is \
the sentence that says so, copied exactly from the text. A date is YYYY, YYYY-MM or YYYY-MM-DD, and null unless the \
text gives it."""


class Value(BaseModel):
    name: str
    value: str | bool | int | FiniteFloat


class Thing(BaseModel):
    name: str
    type: str
    evidence: str
    properties: list[Value] = Field(default_factory=list)


class Fact(BaseModel):
    subject: str
    relation: str
    object: str
    evidence: str
    valid_from: str | None = None
    valid_to: str | None = None


class Extraction(BaseModel):
    things: list[Thing]
    facts: list[Fact]


def extract(text: str, ontology: str, model: LanguageModel) -> Extraction | BadAnswerError:
    """The answer is remembered without the ontology, since that grows from the very records that it gives."""
    try:
        return model.ask(_INSTRUCTIONS, {"ontology": ontology, "text": text}, Extraction, about=text)
    except BadAnswerError as error:
        return error
