"""Asks an embedding model about described things that may be one, and about namesakes that may be two."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from ontokeep.model.embedding import Embedder
from ontokeep.model.signal_kinds import SignalKind as Sig
from ontokeep.resolution import vocabulary as known
from ontokeep.resolution.descriptions import Description
from ontokeep.resolution.findings import Column
from ontokeep.resolution.links import Link
from ontokeep.resolution.topics import likeness
from ontokeep.resolution.units import Unit

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Vectors = dict[int, "NDArray[np.float32]"]

_WORTH_ASKING = -4.0
_USUAL_COSINE = 0.5
_USUAL_BACKGROUND = 0.4
"""In some texts, such as those in a language that the model does not know, any two things are more alike than this."""
_LONGEST_TEXT = 200
_UNLIKE, _ALIKE = 0.3, 0.4
_FITS_A_FIELD, _LEADS_BY = 0.25, 0.1


def add_meaning(links: list[Link], units: Sequence[Unit], embedder: Embedder, budget: int) -> list[str]:
    """Add what the model says to the links that matter most. Returns any warnings."""
    about = {at: own for link in links for at in (link.left, link.right) if (own := units[at].about)}
    both = [link for link in links if link.left in about and link.right in about]
    wanted = [link for link in both if _may_clash(link, about[link.left], about[link.right]) or _is_open(link)]
    asked, things = [], set[int]()
    for link in sorted(wanted, key=lambda link: -link.weight):
        if len(things) + (link.left not in things) + (link.right not in things) <= budget:
            things.update((link.left, link.right))
            asked.append(link)

    def vectors(own: list[Link], text: Callable[[int], str]) -> Vectors:
        ends = sorted({at for link in own for at in (link.left, link.right)})
        found = embedder.embed([text(at)[:_LONGEST_TEXT] for at in ends]) if ends else None
        return {} if found is None else dict(zip(ends, found, strict=True))

    described = [link for link in asked if link.found.column is Column.DESCRIBED]
    in_words = [link for link in described if not link.found.has(Sig.LENGTH_OF_THE_ACRONYM)]
    names = vectors(in_words, lambda at: units[at].first.name.lower())
    with_texts = [link for link in described if about[link.left].text and about[link.right].text]
    wholes = vectors(with_texts, lambda at: f"{units[at].first.name.lower()}: {about[at].text}")
    _add_cosines(in_words, names, Sig.MEANING_OF_THE_NAMES)
    _add_cosines(with_texts, wholes, Sig.LIKENESS_OF_MEANING)
    # Equal names would make any two texts alike, so namesakes are compared without them.
    namesakes = [link for link in asked if link.found.column is not Column.DESCRIBED]
    namesakes = [link for link in namesakes if about[link.left].text and about[link.right].text]
    texts = vectors(namesakes, lambda at: about[at].text)
    _add_agreement([link for link in namesakes if link.found.has(Sig.TYPES_CONFLICT)], texts)
    alike = [link for link in namesakes if not link.found.has(Sig.TYPES_CONFLICT)]
    _add_clashes(alike, texts, vectors(alike, lambda at: about[at].definition), embedder)
    for link in asked:
        link.weigh()
    if len(asked) == len(wanted) or not (names or texts):
        return []
    return [
        f"The budget of {budget} embeddings is spent. Pairs in doubt judged without one: {len(wanted) - len(asked)}."
    ]


def _is_open(link: Link) -> bool:
    if link.found.column is Column.DESCRIBED:
        return link.weight > _WORTH_ASKING
    return link.found.equal and link.found.has(Sig.TYPES_CONFLICT) and not link.found.contradicted


def _may_clash(link: Link, one: Description, other: Description) -> bool:
    """Only two definitions can clash, and not when the graph sets both among the same things."""
    if not (link.found.equal and one.definition and other.definition) or link.found.declared:
        return False
    is_open = not link.found.has(Sig.DESCRIPTIONS_CLASH)
    return is_open and one.neighbours.isdisjoint(other.neighbours) and likeness(one, other) < _UNLIKE


def _add_cosines(links: list[Link], vectors: Vectors, kind: Sig) -> None:
    if not vectors:
        return
    total, count = sum(vectors.values()), len(vectors)
    background = (float(total @ total) - count) / (count * (count - 1)) if count > 20 else 0  # type: ignore[operator]
    room = min((1 - background) / (1 - _USUAL_BACKGROUND), 1) or 1
    for link in links:
        cosine = round(float(vectors[link.left] @ vectors[link.right]), 2)
        link.found.add(kind, max(1 - (1 - cosine) / room, 0) - _USUAL_COSINE, amount=cosine)


def _add_agreement(links: list[Link], texts: Vectors) -> None:
    for link in links if texts else ():
        cosine = round(float(texts[link.left] @ texts[link.right]), 2)
        link.found.add(Sig.DESCRIPTIONS_AGREE, max(-1, min((cosine - _UNLIKE) / (_ALIKE - _UNLIKE), 1)), amount=cosine)


def _add_clashes(links: list[Link], texts: Vectors, definitions: Vectors, embedder: Embedder) -> None:
    """Unlike descriptions clash when each defines the thing by another field. Two scenes of one life do not."""
    if not texts or (fields := embedder.embed(known.FIELDS)) is None:
        return
    for link in links:
        cosine = round(float(texts[link.left] @ texts[link.right]), 2)
        ones, others = fields @ definitions[link.left], fields @ definitions[link.right]
        if cosine < _UNLIKE and _has_its_own_field(ones, others) and _has_its_own_field(others, ones):
            link.found.add(Sig.DESCRIPTIONS_CLASH, amount=cosine)
            link.found.contradicted = True


def _has_its_own_field(fits: "NDArray[np.float32]", rival: "NDArray[np.float32]") -> bool:
    is_telling = fits.argmax() < len(known.FIELDS) - known.FIELDS_OF_ANYONE
    return bool(is_telling and fits.max() > max(_FITS_A_FIELD, fits[rival.argmax()] + _LEADS_BY))
