"""Finds the short forms that a document uses for the names it gives in full."""

from collections import defaultdict
from collections.abc import Iterator

from ontokeep.model.matching import Mention
from ontokeep.model.taxonomy import Taxonomy
from ontokeep.resolution.names import Kind, Name

LONGEST_DOCUMENT = 400
"""A source with more mentions is a table or a corpus, where a short name refers back to nothing."""
_LONGEST_BARE_DOCUMENT = 80
"""The same, for a source whose mentions have no context."""
_LONGEST_SHORT_FORM = 3


def short_forms(mentions: list[Mention], names: list[Name], taxonomy: Taxonomy) -> Iterator[tuple[int, int]]:
    """The positions of a mention and of a longer one in its document that it may stand for.

    An untyped mention may stand for a typed one of the same name, too, and a bare name for one with brackets.
    """
    sources: dict[str, list[int]] = defaultdict(list)
    person = Kind.PERSON
    for at, mention in enumerate(mentions):
        if not mention.anonymous:
            sources[mention.source].append(at)
    for members in sources.values():
        if not 1 < len(members) <= LONGEST_DOCUMENT:
            continue
        if len(members) > _LONGEST_BARE_DOCUMENT and not any(mentions[at].context for at in members):
            continue
        for short in members:
            name, types = names[short], mentions[short].types
            size, last, personal = len(name.words), name.words[-1], name.kind is person
            if size > _LONGEST_SHORT_FORM:
                continue
            for long in members:
                if long == short:
                    continue
                other = names[long]
                if len(other.words) > size:
                    fits = last in other.words or (
                        size == 1 and (last[0] == other.core[0] or last.removesuffix("s") in other.words)
                    )
                elif personal and other.core != name.core:
                    fits = size == len(other.words) > 1 and last == other.words[-1] and name.core < other.core
                else:
                    fits = other.core == name.core and (
                        bool(mentions[long].types) if not types else bool(other.note) and not name.note
                    )
                if (
                    fits
                    and not taxonomy.conflict(types, mentions[long].types)
                    and (size > 1 or last[0] != other.core[0] or _may_shorten(mentions[short].name, name, other))
                ):
                    yield short, long


def _may_shorten(spelling: str, name: Name, other: Name) -> bool:
    """Whether a word is the longer name's acronym or one of its words, and does not merely begin like it."""
    capitals = sum(map(str.isupper, spelling)) > 1
    return capitals or name.core == other.core or any(word.startswith(name.core[:-1]) for word in other.words)
