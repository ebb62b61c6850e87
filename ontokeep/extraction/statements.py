"""Turns a model's answer into records. One whose evidence is not in the text is held back."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import chain

from ontokeep.extraction.chunks import Chunk
from ontokeep.extraction.prompt import Extraction, Fact, Thing
from ontokeep.model.dates import parse_moment
from ontokeep.model.language import BadAnswerError
from ontokeep.model.records import Edge, Malformed, Node, Record

_LEAST_LETTERS_OF_A_WORD = 4


def records_of(chunk: Chunk, answer: Extraction | BadAnswerError) -> Iterator[Record]:
    """A chunk with no usable answer waits whole. A fact's end that is no thing of the answer is an untyped node."""
    if isinstance(answer, BadAnswerError):
        yield Malformed(source=chunk.source, text=chunk.text, cause=answer.cause, place=chunk.id)
        return
    text, listed = _letters(chunk.text), {_tidy(thing.name) for thing in answer.things}
    for statement in chain[Thing | Fact](answer.things, answer.facts):
        doubt = _doubt(statement, text)
        try:
            if doubt:
                raise ValueError(doubt)
            record = _node(statement, chunk) if isinstance(statement, Thing) else _edge(statement, chunk)
        except ValueError as error:
            said = statement.model_dump_json(exclude_defaults=True)
            yield Malformed(source=chunk.source, text=said, cause=str(error), place=chunk.id, unsupported=bool(doubt))
            continue
        yield record
        for end in (record.tail, record.head) if isinstance(record, Edge) else ():
            if end not in listed:
                listed.add(end)
                yield _node(Thing(name=end, type="", evidence=record.context), chunk)


def _doubt(statement: Thing | Fact, text: str) -> str | None:
    """The evidence must be in the text and name what it is about. A fact's other end may be a pronoun there."""
    evidence = _letters(statement.evidence)
    names = [statement.name] if isinstance(statement, Thing) else [statement.subject, statement.object]
    if not evidence or evidence not in text:
        return "its evidence is not in the text"
    dates = () if isinstance(statement, Thing) else (statement.valid_from, statement.valid_to)
    years = [year for date in dates for year in re.findall(r"\d{4}", date or "")]
    if absent := [name for name in (*names, *years) if not _names(text, name)]:
        return f"the text does not mention '{absent[0]}'"
    return None if any(_names(evidence, name) for name in names) else "its evidence is about something else"


def _names(text: str, name: str) -> bool:
    words = [word for word in map(_letters, name.split()) if len(word) >= _LEAST_LETTERS_OF_A_WORD]
    return any(part and part in text for part in (_letters(name), *words))


def _letters(text: str) -> str:
    """A quotation stays one whatever becomes of its case, spacing, punctuation and emphasis."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text).casefold()))


def _tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())


def _node(thing: Thing, chunk: Chunk) -> Node:
    properties = {_tidy(own.name): own.value for own in thing.properties if _tidy(own.name) and own.value != ""}
    return Node(
        id=_tidy(thing.name),
        name=_tidy(thing.name),
        types=tuple(filter(None, [_tidy(thing.type)])),
        properties=dict(sorted(properties.items())) or None,
        context=_tidy(thing.evidence),
        source=chunk.source,
        witnesses=chunk.witnesses,
        chunks=(chunk.id,),
    )


def _edge(fact: Fact, chunk: Chunk) -> Edge:
    return Edge(
        tail=_tidy(fact.subject),
        head=_tidy(fact.object),
        type=_tidy(fact.relation),
        valid_from=parse_moment(fact.valid_from) if fact.valid_from else None,
        valid_to=parse_moment(fact.valid_to) if fact.valid_to else None,
        context=_tidy(fact.evidence),
        source=chunk.source,
        witnesses=chunk.witnesses,
        chunks=(chunk.id,),
    )
