"""Reads what an extractor's description says outright: whom it is about, their other names, and what they are."""

import re
from dataclasses import dataclass, field
from functools import lru_cache

from ontokeep.model.hashing import key_of
from ontokeep.model.matching import Mention
from ontokeep.resolution.dictionary import is_word
from ontokeep.resolution.lives import Life, read_life
from ontokeep.resolution.phrases import Phrase, acronyms_of, forms_of, read_phrase, text_stems
from ontokeep.resolution.sentences import first_noun, first_statement, opening_of, other_names
from ontokeep.resolution.words import Words

_LONGEST_READ = 600
_ARTICLE = re.compile(r"(?:an?|the) ", re.IGNORECASE)
_DEFINING = " is ", " are ", " was a", " was born ", " died in ", " refers ", ", a", ", the ", " ("
_KIND_OF = re.compile(r"an? (?:[\w-]+ ){0,2}(?:type|kind|form|sort|variant|version|subset|branch|part|member) of ")
_PARTICULAR = re.compile(r"(?:The|\w+'s) (?!entity|term)[a-z]")
_CAPITALS = re.compile(r"(?:[Tt]he |THE )?([A-Z][A-Z0-9]{1,6})s?")
_OWNED = re.compile(r"\w's? ")


@dataclass(slots=True)
class Description:
    """A mention's name and description, read for comparing."""

    key: str
    """The name, as its neighbours list it."""
    forms: tuple[Phrase, ...]
    """The name, and what it gives in brackets or after a slash."""
    acronyms: frozenset[str]
    """What the name may be shortened to."""
    capitals: str
    """The name in lower case, if it is written as an acronym."""
    subject: Phrase | None
    """What the first sentence calls the thing."""
    aliases: tuple[Phrase, ...]
    role: Phrase | None
    """What the first sentence says it is, if only one thing is that: `the keeper's son`, but not `a fisherman`."""
    sort: str
    """The noun for what the first sentence says it is, such as `city`."""
    genus: Phrase | None
    """What the first sentence says it is a kind, a version or a part of."""
    definition: str
    """What the first sentence says it is, such as `a retired fisherman`, without what it goes on to tell."""
    refers_back: bool
    """Its subject is a common noun for one particular thing: `the warehouse`, or `Ida's niece`."""
    text: str
    """The description without its subject."""
    words: Words
    opening: frozenset[str]
    """The words of its first sentence."""
    life: Life
    neighbours: frozenset[str] = frozenset()
    topics: dict[str, float] = field(default_factory=dict)
    """Its words and neighbours by their rarity, as a unit vector."""
    nearest: float = 0.0
    """How alike its topics are to those of the most alike other thing."""


def is_described(mention: Mention) -> bool:
    """Whether the context describes the thing. Otherwise it is only a sentence in which the name occurs."""
    text, name = mention.context, mention.name
    if not text or mention.chunks:
        return bool(text)
    if not text.startswith(("A ", "An ", "The ")):
        return text.startswith(_DEFINING, len(name)) and text[: len(name)].casefold() == name.casefold()
    at = text.casefold().find(name.casefold())
    return at < 0 or (at <= text.index(" ") + 1 and text.startswith(_DEFINING, at + len(name)))


def read_description(mention: Mention) -> Description:
    text = mention.context[:_LONGEST_READ].replace("’", "'").replace("*", "").strip()
    forms = forms_of(mention.name) or (read_phrase(mention.name),)
    opening = opening_of(text)
    subject = _subject(opening.subject, forms) if opening else None
    _, aside, rest = opening if opening and subject else ("", "", text)
    definition = first_noun(rest) if subject or _ARTICLE.match(rest) else ""
    noun, is_one_of_many = read_phrase(definition), definition.lower().startswith(("a ", "an ", "one of"))
    is_unique = not is_one_of_many and (_ARTICLE.match(definition) or _OWNED.search(definition))
    genus = noun if is_one_of_many and subject and noun.head == forms[0].head else None
    if kind_of := _KIND_OF.match(definition.lower()):
        genus = read_phrase(definition[kind_of.end() :])
    return Description(
        key=neighbour_key(mention.name),
        forms=forms,
        acronyms=acronyms_of(mention.name),
        capitals=_capitals(mention.name, text),
        subject=subject,
        aliases=tuple(phrase for phrase in map(read_phrase, other_names(text, aside)) if phrase.words),
        role=noun if is_unique else None,
        sort=noun.head,
        genus=genus,
        definition=definition,
        refers_back=bool(subject and _PARTICULAR.match(text)),
        text=rest,
        life=read_life(text, mention.name, definition),
        words=text_stems(text),
        opening=frozenset(text_stems(first_statement(text))),
    )


@lru_cache(maxsize=65536)
def neighbour_key(name: str) -> str:
    return " ".join(text_stems(name))


def _capitals(name: str, text: str) -> str:
    """GraphRAG writes every name in capitals, so it is the description that tells `WHO` from `BED`."""
    if not (found := _CAPITALS.fullmatch(name)):
        return ""
    if said := re.search(rf"\b{found[1]}s?\b", text, re.IGNORECASE):
        return written[1].lower() if (written := _CAPITALS.fullmatch(said[0])) else ""
    return "" if is_word(found[1].lower()) else found[1].lower()


def _subject(text: str, forms: tuple[Phrase, ...]) -> Phrase | None:
    """It shares a word with the name, or is a proper name itself. `The boat that was sold` has no such subject."""
    phrase, own = read_phrase(text), forms[0]
    if phrase.bag == own.bag:
        return phrase
    if (
        not 0 < len(phrase.words) <= len(own.words) + 3
        or phrase.several > own.several
        or text.startswith(("A ", "An "))
    ):
        return None
    is_proper = text.istitle() and not text.startswith(("Th", "It", "He", "She"))
    return phrase if is_proper or any(form.head in phrase.words for form in forms) else None


def filed_keys(about: Description) -> list[int]:
    """Where a described thing is filed: under its names, and under the shorter names that it may also go by."""
    return [*_keys("name", _names(about)), *_keys("part", _parts(about))]


def sought_keys(about: Description) -> list[int]:
    names = _names(about)
    return [*_keys("name", names | _parts(about)), *_keys("part", names)]


def _names(about: Description) -> set[frozenset[str]]:
    bags = {phrase.bag for phrase in (*about.forms, about.subject, *about.aliases) if phrase}
    return bags | {frozenset([word]) for word in (about.forms[0].letters, about.capitals.upper()) if word}


def _parts(about: Description) -> set[frozenset[str]]:
    """The head alone and with one other word, the first word, and the initials."""
    phrases = [phrase for phrase in (about.forms[0], about.role) if phrase]
    parts = {frozenset((phrase.head, word)) for phrase in phrases for word in phrase.words[:5]}
    return parts | {frozenset(about.forms[0].words[:1])} | {frozenset([one.upper()]) for one in about.acronyms}


def _keys(prefix: str, bags: set[frozenset[str]]) -> list[int]:
    return [key_of(f"{prefix} {' '.join(sorted(bag))}") for bag in bags]
