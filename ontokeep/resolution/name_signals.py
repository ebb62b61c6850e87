"""What two names say about being one thing, before anything else is known of them."""

from math import log, sqrt

from anyascii import anyascii

from ontokeep.model.signal_kinds import SignalKind as Sig
from ontokeep.resolution import gazetteer
from ontokeep.resolution import vocabulary as known
from ontokeep.resolution.alignment import Alignment, align, spells_out
from ontokeep.resolution.codes import compare_numbers
from ontokeep.resolution.findings import LEFT, RIGHT, Column, Counts, Findings, rarity
from ontokeep.resolution.keys import COMMON
from ontokeep.resolution.marks import compare_marks
from ontokeep.resolution.names import Kind, Name
from ontokeep.resolution.qualifiers import compare_qualifiers, gives_its_acronym
from ontokeep.resolution.words import Words, initials

_TYPING_ERRORS = (Sig.ONE_LETTER_CHANGED, Sig.ONE_LETTER_SLIPPED, Sig.TWO_LETTERS_CHANGED)


def compare_names(left: Name, right: Name, counts: Counts, same_key: bool = False) -> Findings:
    kind = min(left.kind, right.kind)
    lengths = len(left.words), len(right.words)
    listing = kind >= Kind.ARTEFACT and min(lengths) > 2 and max(lengths) > 4
    found = Findings(Column.LISTING if listing else Column(kind))
    if same_key or left.core == right.core:
        found.equal = True
        single = kind is Kind.PERSON and max(lengths) == 1
        found.add((Sig.SAME_SINGLE_NAME if same_key else Sig.SAME_SURNAME) if single else Sig.SAME_NAME)
    elif left.place and left.place == right.place and is_a_short_form_of_a_country(left, right):
        found.add(Sig.SAME_PLACE)
    elif left.place and left.place == right.place:
        translated = len(left.place) == 2 and not gazetteer.one_language(left.core, right.core)
        if gazetteer.is_demonym(left.core) != gazetteer.is_demonym(right.core) and not translated:
            found.add(Sig.PEOPLE_OR_LANGUAGE_OF_THE_PLACE if kind is Kind.PLACE else Sig.NO_WORD_SHARED)
        else:
            found.add(Sig.SAME_COUNTRY_IN_ANOTHER_LANGUAGE if translated else Sig.SAME_PLACE)
            found.unsure = kind is Kind.ORGANISATION  # `America` or `RSA` may be a body of its own
    elif left.place and right.place:
        found.contradict(Sig.DIFFERENT_PLACES)
    elif not (left.core.isascii() and right.core.isascii()) and _latin(left) == _latin(right):
        found.add(Sig.SAME_IN_ANOTHER_SCRIPT)
    elif not _acronym(found, left, right, kind):
        _words(found, left, right, kind, counts)
    if not same_key:
        compare_qualifiers(found, left, right, kind)
        # A title on one name does not make a person of the other.
        found.unsure |= kind is Kind.PERSON and left.kind is not right.kind and not _is_only_titled(left, right)
    compare_marks(found, left.marks, right.marks)
    return found


def is_a_short_form_of_a_country(left: Name, right: Name) -> bool:
    """As `U.S.` is of `United States`, `Russia` of `Russian Federation`, and `Chile` of `Republic of Chile`."""
    countries = gazetteer.countries()
    is_alike = left.core[0] == right.core[0] or left.words[-1] == right.words[-1]
    return is_alike and countries.get(left.core, "") == countries.get(right.core)


def _is_only_titled(left: Name, right: Name) -> bool:
    return left.core == right.core and Kind.UNKNOWN in (left.kind, right.kind)


def _latin(name: Name) -> str:
    return anyascii(name.core).lower().replace("'", "")


def _acronym(found: Findings, left: Name, right: Name, kind: Kind) -> bool:
    short, long = (left, right) if len(left.core) < len(right.core) else (right, left)
    letters = short.core
    if len(short.words) > 1 or len(long.words) < 2 or len(letters) > 10 or letters in long.words:
        return False
    if long.note == (letters,) and gives_its_acronym(long):
        found.add(Sig.ACRONYM_IN_BRACKETS)
    elif letters == initials(long.words) or letters == initials(long.words) + "c":  # the C of a dropped `Company`
        found.add(Sig.ACRONYM)
        found.add(Sig.LENGTH_OF_THE_ACRONYM, min(len(letters), 5) - 3)
    elif kind is not Kind.PERSON and spells_out(letters, long.words):
        found.add(Sig.LOOSE_ACRONYM)
    else:
        return False
    found.vague = LEFT if short is left else RIGHT
    found.unsure = bool(short.place) and not long.note  # USA is a country, whatever else the letters fit
    return True


def _words(found: Findings, left: Name, right: Name, kind: Kind, counts: Counts) -> None:
    aligned = align(left.words, right.words, kind=kind)
    left_only, right_only, variants = aligned
    if kind is Kind.ORGANISATION and len(left_only) < len(left.words):
        # One spelling may hold within its name what the other sets off with a comma.
        for only, name in ((left_only, right), (right_only, left)):
            if moved := [word for word in only if word in name.address + name.note]:
                found.add(Sig.REST_IS_IN_THE_ADDRESS)
                only[:] = [word for word in only if word not in moved]
    for how, one, other in variants:
        found.add(how)
        found.contradicted |= how == Sig.OPPOSITE_WORD
        if how in _TYPING_ERRORS:
            found.guessed = found.column is not Column.LISTING
            found.add(Sig.LENGTH_OF_THE_MISSPELT_WORD, log(min(len(one), len(other), 12) / 7))
    shared = [word for word in left.words if word not in left_only]
    if not shared:
        found.add(Sig.NO_WORD_SHARED)
    elif not left_only and not right_only:
        _all_words(found, left, right, aligned, counts)
    elif found.column is Column.LISTING or (left_only and right_only):
        _some_words(found, left, right, aligned, counts)
    else:
        _part(found, left, right, aligned, counts)
    if kind is Kind.PERSON:
        _people(found, left, right, aligned)
    compare_numbers(found, left, right, aligned, counts)


def _people(found: Findings, left: Name, right: Name, aligned: Alignment) -> None:
    left_only, right_only, variants = aligned
    several = min(len(left.words), len(right.words)) > 1
    if several and left_only and right_only:
        found.contradict(Sig.OTHER_GIVEN_OR_FAMILY_NAME)
    elif near := [variant for variant in variants if variant.how in (*_TYPING_ERRORS, Sig.INFLECTION)]:
        found.unsure = True  # Daniel and Daniela, Hansen and Hanssen, Brandt and Brandt's nephew
        how, one, other = near[0]
        if one != left.words[-1] or other != right.words[-1]:
            found.add(Sig.GIVEN_NAME_DIFFERS_SLIGHTLY if several or how != Sig.INFLECTION else Sig.POSSESSIVE)
    elif found.has(Sig.SHORTENED_WORD):
        found.unsure = True  # Daniel and Danielle, Peters and Peterson


def _all_words(found: Findings, left: Name, right: Name, aligned: Alignment, counts: Counts) -> None:
    found.add(Sig.ALL_WORDS_PAIR_UP)
    exact = [word for word in left.words if word in right.words]
    if exact != [word for word in right.words if word in left.words]:
        found.add(Sig.OTHER_WORD_ORDER)
        numbers = [[word for word in name.words if word[0].isdigit()] for name in (left, right)]
        if numbers[0] != numbers[1]:
            found.contradict(Sig.NUMBERS_DIFFER)
    if aligned.variants:
        weight = sum(rarity(word, counts) for word in exact if word not in known.GENERIC_WORDS)
        found.add(Sig.RARE_WORDS_AGREE_EXACTLY, min(weight / 3, 2))
        found.unsure = found.guessed and known.GENERIC_WORDS.issuperset(exact)
    if found.column not in (Column.LISTING, Column.PERSON):
        found.unsure |= found.has(Sig.OTHER_WORD_ORDER)  # China Bank is not the Bank of China
    if found.column is Column.ORGANISATION and not exact:
        found.unsure |= found.has(Sig.INFLECTION)  # William and Williams
    for how, one, other in aligned.variants:
        if how in (Sig.INITIAL, Sig.SHORTENED_WORD, Sig.INITIALS_FOR_WORDS, Sig.NICKNAME):
            found.vague = LEFT if len(one) < len(other) else RIGHT
            found.unsure |= how is Sig.INITIAL and one == left.words[-1]  # the letter of `Vitamin A` stands for nothing


def _part(found: Findings, left: Name, right: Name, aligned: Alignment, counts: Counts) -> None:
    """One name is the other with words added."""
    short, long, added = (right, left, aligned.left_only) if aligned.left_only else (left, right, aligned.right_only)
    found.vague = LEFT if short is left else RIGHT
    found.add(Sig.PART_OF_THE_NAME)
    kept, extra = _weight(short.words, counts), _weight(added, counts)
    found.add(Sig.SHARE_OF_THE_NAME, 2 * kept / (kept + extra) - 1)
    first, last = long.words[0] not in added, long.words[-1] not in added
    found.add(Sig.SAME_FIRST_WORD, first)
    found.add(Sig.SAME_LAST_WORD, last)
    found.add(Sig.A_SINGLE_WORD, len(short.words) == 1)
    generic = known.GENERIC_WORDS.issuperset(added)
    found.add(Sig.ONLY_GENERIC_WORDS_ADDED, generic)
    found.add(Sig.ONLY_GENERIC_WORDS_SHARED, known.GENERIC_WORDS.issuperset(short.words))
    found.add(Sig.WORDS_ARE_COMMON, _commonness(short.words, counts))
    found.add(Sig.ONLY_INITIALS_ADDED, all(len(word) == 1 for word in added))
    if long.kind is Kind.UNKNOWN and added == [long.words[-1]] and len(added[0]) == 2:  # `AG`, or a model's `SE`
        found.add(Sig.MAY_BE_A_LEGAL_FORM, added[0] in known.legal_forms())
    if found.column is not Column.PERSON:  # Google is not Google DeepMind, nor Kansas Kansas City
        found.unsure = not (generic and _may_drop_generic_words(short, long))
    contrasts = known.PERSONAL_CONTRASTS if found.column is Column.PERSON else known.CONTRASTS
    if not contrasts.isdisjoint(added):
        found.add(Sig.CONTRASTING_WORD_ADDED)
        found.unsure = True


def _may_drop_generic_words(short: Name, long: Name) -> bool:
    """Only the types can say that a bare name means the firm or the tool, and not the town that it is named after."""
    if short.kind is not long.kind or short.kind in (Kind.PLACE, Kind.UNKNOWN):
        return False
    if short.kind is Kind.ORGANISATION and _may_be_named_after(short, long):
        return False
    own = "".join(word for word in short.words if word not in known.GENERIC_WORDS)
    return not (gazetteer.place_of(own) or own in gazetteer.states())  # Ohio University, Ohio State University


def _may_be_named_after(short: Name, long: Name) -> bool:
    """`Leicester City` and `Leicester College` are not `Leicester`. No gazetteer here knows every town."""
    added = set(long.words).difference(short.words)
    is_bare = not short.form and known.SORTS_OF_BODY.isdisjoint(short.words)
    return bool(added & known.SORTS_OF_PLACE or (is_bare and added & known.SORTS_OF_BODY))


def _some_words(found: Findings, left: Name, right: Name, aligned: Alignment, counts: Counts) -> None:
    totals = _weight(left.words, counts), _weight(right.words, counts)
    missing = _weight(aligned.left_only, counts), _weight(aligned.right_only, counts)
    shares = [1 - lost / total for lost, total in zip(missing, totals, strict=True)]
    shared = [word for word in left.words if word not in aligned.left_only]
    found.add(Sig.SOME_WORDS_SHARED)
    found.add(Sig.SHARE_OF_RARE_WORDS, sqrt(max(shares[0] * shares[1], 0)))
    found.add(Sig.SHARE_OF_THE_SHORTER_NAME, max(shares))
    found.add(Sig.WORDS_ARE_COMMON, _commonness(shared, counts))
    found.add(Sig.SAME_FIRST_WORD, left.words[0] == right.words[0])
    own = [not known.GENERIC_WORDS.issuperset(only) for only in (aligned.left_only, aligned.right_only)]
    found.add(Sig.EACH_HAS_WORDS_OF_ITS_OWN, all(own))
    found.add(Sig.CONTRASTING_WORD_ADDED, not known.CONTRASTS.isdisjoint(aligned.left_only + aligned.right_only))
    found.opposed = all(own)
    found.unsure = True
    if found.column is Column.ORGANISATION and not all(own):
        found.vague = RIGHT if own[0] else LEFT if own[1] else 0


def _weight(words: Words | list[str], counts: Counts) -> float:
    return sum(rarity(word, counts) for word in words)


def _commonness(words: Words | list[str], counts: Counts) -> float:
    """0 when only the two names hold the rarest of the words."""
    return log(max(min(COMMON, *(counts.get(word, 1) for word in words)), 2) / 2)
