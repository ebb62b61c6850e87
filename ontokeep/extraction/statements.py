"""Turns a model's answer into records. What the text does not bear out is held back."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import chain

from ontokeep.extraction.chunks import Chunk
from ontokeep.extraction.prompt import Extraction, Fact, Thing
from ontokeep.extraction.wording import Wording
from ontokeep.model.dates import parse_moment
from ontokeep.model.language import BadAnswerError
from ontokeep.model.records import Edge, Malformed, Node, Record


def records_of(chunk: Chunk, answer: Extraction | BadAnswerError) -> Iterator[Record]:
    """A chunk with no usable answer waits whole. A fact's end that is no thing of the answer is an untyped node."""
    if isinstance(answer, BadAnswerError):
        yield Malformed(source=chunk.source, text=chunk.text, cause=answer.cause, place=chunk.id)
        return
    text, listed = Wording(chunk.text), {_tidy(thing.name) for thing in answer.things}
    for statement in chain[Thing | Fact](answer.things, answer.facts):
        if doubt := _doubt(statement, text):
            yield _held(statement, chunk, doubt, unsupported=True)
            continue
        if isinstance(statement, Thing):
            yield from _node_and_inventions(statement, chunk, text)
            continue
        try:
            record = _edge(statement, chunk, text)
        except ValueError as error:
            yield _held(statement, chunk, str(error), unsupported=False)
            continue
        yield record
        for end in (record.tail, record.head):
            if end not in listed:
                listed.add(end)
                yield _node(Thing(name=end, type="", evidence=record.context), chunk)


def _doubt(statement: Thing | Fact, text: Wording) -> str | None:
    """The evidence must be in the text and name what it is about. A fact's other end may be a pronoun there."""
    names = [statement.name] if isinstance(statement, Thing) else [statement.subject, statement.object]
    if not text.quotes(statement.evidence):
        return "its evidence is not in the text"
    dates = () if isinstance(statement, Thing) else (statement.valid_from, statement.valid_to)
    years = [year for date in dates for year in re.findall(r"\d{4}", date or "")]
    absent = [name for name in names if not text.has_all_of(name)] + [year for year in years if not text.has(year)]
    if absent:
        return f"the text does not mention '{absent[0]}'"
    return None if any(map(Wording(statement.evidence).has_part_of, names)) else "its evidence is about something else"


def _node_and_inventions(thing: Thing, chunk: Chunk, text: Wording) -> Iterator[Record]:
    """A value that the text does not give waits alone, and the thing goes in without it."""
    invented = [own for own in thing.properties if own.value != "" and not text.gives(own.value)]
    yield _node(thing.model_copy(update={"properties": [p for p in thing.properties if p not in invented]}), chunk)
    for own in invented:
        cause = f"the text does not give '{own.value}' for {_tidy(own.name)}"
        yield _held(thing.model_copy(update={"properties": [own]}), chunk, cause, unsupported=True)


def _held(statement: Thing | Fact, chunk: Chunk, cause: str, *, unsupported: bool) -> Malformed:
    said = statement.model_dump_json(exclude_defaults=True)
    return Malformed(source=chunk.source, text=said, cause=cause, place=chunk.id, unsupported=unsupported)


def _tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())


def _node(thing: Thing, chunk: Chunk) -> Node:
    properties = {_tidy(own.name): own.value for own in thing.properties if _tidy(own.name) and own.value != ""}
    return Node(
        id=_tidy(thing.name),
        name=_tidy(thing.name),
        types=tuple(filter(None, [_tidy(thing.type)])),
        properties=dict(sorted(properties.items())) or None,
        prose=_tidy(thing.evidence),
        source=chunk.source,
        witnesses=chunk.witnesses,
        chunks=(chunk.id,),
    )


def _edge(fact: Fact, chunk: Chunk, text: Wording) -> Edge:
    return Edge(
        tail=_tidy(fact.subject),
        head=_tidy(fact.object),
        type=_tidy(fact.relation),
        valid_from=text.stated_part(parse_moment(fact.valid_from)) if fact.valid_from else None,
        valid_to=text.stated_part(parse_moment(fact.valid_to)) if fact.valid_to else None,
        prose=_tidy(fact.evidence),
        source=chunk.source,
        witnesses=chunk.witnesses,
        chunks=(chunk.id,),
    )
