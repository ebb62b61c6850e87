"""Compares two things that an extractor has described. What the descriptions say outweighs how the names look."""

from math import log, sqrt

from ontokeep.model.signal_kinds import SignalKind as Sig
from ontokeep.resolution import vocabulary as known
from ontokeep.resolution.descriptions import Description
from ontokeep.resolution.findings import LEFT, RIGHT, Column, Counts, Findings
from ontokeep.resolution.names import Kind
from ontokeep.resolution.phrases import Phrase
from ontokeep.resolution.topics import likeness
from ontokeep.resolution.units import Unit

_CONCLUSIVE = (
    Sig.SIGNS_DIFFER, Sig.ORDINAL_AND_NUMBER, Sig.ACCENTS_DIFFER, Sig.OPPOSITE_WORD, Sig.NUMBERS_DIFFER,
    Sig.TITLES_DIFFER, Sig.DIFFERENT_PLACES, Sig.QUALIFIERS_DIFFER, Sig.COUNTRIES_DIFFER, Sig.SYMBOLS_DIFFER,
)  # fmt: skip
_STRONGEST_NAMES = 3.0
_NAMES_SUFFICE = 1.0


def are_described(left: Unit, right: Unit, column: Column) -> bool:
    """The blurb of a catalogue entry is no extractor's description, and its model number says more."""
    if not (left.about and right.about and (left.about.text or right.about.text)):
        return False
    if not (left.about.forms[0].words and right.about.forms[0].words):
        return False
    return column is not Column.LISTING or bool(left.first.chunks or right.first.chunks)


def compare_described(left: Unit, right: Unit, names: Findings, weight: float, counts: Counts) -> Findings:
    """`names` is what the two names say by themselves, and `weight` its log-odds."""
    if names.has(*_CONCLUSIVE):
        return names
    assert left.about and right.about
    one, other = left.about, right.about
    people = left.name.kind is right.name.kind is Kind.PERSON
    found = Findings(Column.DESCRIBED, equal=names.equal, vague=names.vague)
    found.add(Sig.BOTH_DESCRIBED)
    plural = one.forms[0].head == other.forms[0].head and one.forms[0].plural != other.forms[0].plural
    named = _phrases(found, left, right, plural, counts)
    named |= (weight > _NAMES_SUFFICE or names.has(Sig.NICKNAME)) and not names.unsure
    is_respelt = found.has(Sig.LENGTH_OF_THE_ACRONYM, Sig.SPACING)
    found.add(Sig.LIKENESS_OF_THE_NAMES, 1 if is_respelt else max(-1, min(weight / _STRONGEST_NAMES, 1)))
    named |= names.equal and left.name.kind is right.name.kind is Kind.PLACE
    stated = _statements(found, one, other, people) | _statements(found, other, one, people)
    found.add(Sig.ONLY_ALIKE_IN_MEANING, not (named or stated))
    _surroundings(found, left, right)
    relatives = people and _is_a_wife_or_a_daughter(left) != _is_a_wife_or_a_daughter(right)
    relatives |= plural and Kind.PERSON in (left.name.kind, right.name.kind)
    found.add(Sig.MAY_BE_RELATIVES, relatives and not found.has(Sig.DESCRIBED_AS_THE_OTHER))
    if names.contradicted and not (stated or one.forms[0].related or other.forms[0].related):
        found.contradict(Sig.OTHER_GIVEN_OR_FAMILY_NAME if people else Sig.CODES_DIFFER)
    found.opposed = names.opposed and not stated
    doubted = found.has(Sig.MAY_BE_RELATIVES, Sig.A_KIND_OF_THE_OTHER) or names.has(Sig.CONTRASTING_WORD_ADDED)
    doubted |= names.has(Sig.PART_OF_THE_NAME) and names.has(Sig.NUMBER_ON_ONE_SIDE)
    doubted |= names.has(Sig.OTHER_WORD_ORDER) and left.name.kind is Kind.ORGANISATION and not stated
    # `Leicester is a city`, but `Leicester City is a football club`.
    doubted |= found.has(Sig.ADDED_WORD_SAYS_WHAT_IT_IS) and _is_a_body_named_as_a_place(left, right)
    found.unsure = not (named or stated) or doubted or found.contradicted
    return found


def _acronym(found: Findings, one: Description, other: Description) -> bool:
    """The more letters, the less often they fit by chance."""
    for short, long, side in ((one, other, LEFT), (other, one, RIGHT)):
        if short.capitals in long.acronyms:
            found.add(Sig.LENGTH_OF_THE_ACRONYM, min(1.5 * (len(short.capitals) - 1), 4))
            found.vague = side
            return True
    return False


def _phrases(found: Findings, left: Unit, right: Unit, plural: bool, counts: Counts) -> bool:
    """Compare the names as phrases, and say whether they can be one thing's without a synonym."""
    assert left.about and right.about
    one, other, kinds = left.about, right.about, {left.name.kind, right.name.kind}
    people = kinds == {Kind.PERSON}
    short, long = sorted((one, other), key=lambda about: len(about.forms[0].bag))
    few, many = short.forms[0], long.forms[0]
    found.add(Sig.ONE_NAME_IS_A_LIST, few.several != many.several)
    if few.bag == many.bag or few.letters == many.letters:
        found.add(Sig.SAME_WORDS)
        found.add(Sig.SPACING, few.bag != many.bag)
        found.add(Sig.PLURAL_ON_ONE_SIDE, plural and min(kinds) < Kind.ARTEFACT)
        return few.head == many.head or few.bag != many.bag
    if shared := [a for a in one.forms for b in other.forms if a.bag == b.bag and a.bag in (few.bag, many.bag)]:
        found.add(Sig.NAME_GIVEN_BESIDE_THE_OTHER)
        return _acronym(found, one, other) or people or len(shared) > 1
    if not few.bag < many.bag:
        missing = (many.bag - few.bag, short), (few.bag - many.bag, long)
        told = sum(len(words.intersection(about.words)) for words, about in missing)
        found.add(Sig.SAME_HEAD_NOUN, few.head == many.head)
        found.add(Sig.OTHER_WORDS_IN_THE_DESCRIPTIONS, told / len(few.bag ^ many.bag))
        return (people or Kind.PERSON not in kinds) and _acronym(found, one, other)
    found.vague = LEFT if short is one else RIGHT
    added = many.bag - few.bag
    given = len(added & short.opening) / len(added)
    personal = people and not (many.related or many.several)
    names_its_sort = added == {many.head} and many.head == short.sort  # a river called Tamar is Tamar River
    found.add(Sig.PART_OF_A_PERSONAL_NAME, personal)
    found.add(Sig.SAME_NOUN_WITH_WORDS_ADDED, not personal and few.head == many.head)
    found.add(Sig.NAMED_AFTER_THE_OTHER, not personal and few.head != many.head and not names_its_sort)
    found.add(Sig.ADDED_WORD_SAYS_WHAT_IT_IS, names_its_sort)
    found.add(Sig.ADDED_WORDS_IN_THE_DESCRIPTION, given)
    found.add(Sig.WORDS_ARE_COMMON, log(max(min((counts.get(word, 1) for word in few.bag), default=1), 2) / 2))
    # `Network` may be the class of which `Neural Network` is one, unless its own description says `neural`.
    is_no_class = given >= 0.5 or short.refers_back or (few.words[0], few.words[-1]) == (many.words[0], many.words[-1])
    # The owner's name in full, or a person in more detail. `Postal Bank of Skerry` is not the `Bank of Skerry`.
    owners = [frozenset().union(*many.owners)] if people else many.owners
    is_no_class |= any(added <= owner and not few.bag.isdisjoint(owner) for owner in owners)
    return personal or names_its_sort or (few.head == many.head and is_no_class and few.several == many.several)


def _statements(found: Findings, about: Description, other: Description, people: bool) -> bool:
    """Add what one description says of the other name, and say whether it calls them one thing."""
    own, name = about.forms[0], other.forms[0]
    if not (about.aliases or about.role or about.genus) and about.subject in (None, own):
        return False  # most descriptions name nothing but their own thing

    def is_the_other(phrase: Phrase | None) -> bool:
        if phrase is None or phrase.bag == own.bag:
            return False
        return any(phrase.bag == form.bag and phrase.plural == form.plural for form in other.forms)

    role = about.role
    fills = bool(role and role.head == name.head and name.bag <= about.opening and not name.bag <= own.bag)
    said = {
        Sig.SUBJECT_OF_THE_DESCRIPTION: is_the_other(about.subject),
        Sig.ALSO_KNOWN_AS: any(map(is_the_other, about.aliases)),
        Sig.DESCRIBED_AS_THE_OTHER: fills and (people or len(name.words) > 1),
        Sig.A_KIND_OF_THE_OTHER: about.genus is not None and name.bag <= about.genus.bag and name.bag < own.bag,
    }
    for kind, holds in said.items():
        # A role with its owner, such as `Ida's clerk`, says more than `the clerk`.
        strength = 1.5 if kind is Sig.DESCRIBED_AS_THE_OTHER and name.related else 1
        found.add(kind, strength * (holds and not found.has(kind)))
    shares_a_word = not own.bag.isdisjoint(name.bag)
    return found.has(Sig.SUBJECT_OF_THE_DESCRIPTION, Sig.ALSO_KNOWN_AS) or (fills and (people or shares_a_word))


def _surroundings(found: Findings, left: Unit, right: Unit) -> None:
    assert left.about and right.about
    one, other = left.about, right.about
    found.add(Sig.ONE_HAS_NO_DESCRIPTION, not (one.text and other.text))
    alike = likeness(one, other)
    found.add(Sig.SHARED_TOPICS, sqrt(alike), amount=round(alike, 2))
    if alike:
        found.add(Sig.NO_CLOSER_THING, alike**2 / max(one.nearest, alike) / max(other.nearest, alike))
    # An extractor often draws an edge between a thing and what it is also known as.
    if one.forms[0].bag != other.forms[0].bag and not found.has(Sig.ALSO_KNOWN_AS):
        found.add(Sig.RELATED_IN_THE_GRAPH, one.key in other.neighbours or other.key in one.neighbours)
    # An extractor seldom names one thing twice in one passage.
    ones, others = left.first.chunks, right.first.chunks
    if shared := set(ones).intersection(others):
        found.add(Sig.LISTED_APART_IN_ONE_PASSAGE, len(shared) / min(len(ones), len(others)), amount=len(shared))


def _is_a_body_named_as_a_place(left: Unit, right: Unit) -> bool:
    long = max(left, right, key=lambda unit: len(unit.name.words))
    assert long.about
    head = long.about.forms[0].head
    return long.name.kind is Kind.ORGANISATION and head in known.SORTS_OF_PLACE and long.about.sort != head


def _is_a_wife_or_a_daughter(unit: Unit) -> bool:
    """`Mrs.` and `Miss` may name a woman after her family. `Ms.` says no more than `Mr.` does."""
    return unit.name.title in ("female", "miss") and not unit.first.name.lower().startswith(("ms.", "ms "))
