"""Compares what stands beside two names: titles, brackets, legal forms and addresses."""

from ontokeep.model.signal_kinds import SignalKind as Sig
from ontokeep.resolution import gazetteer
from ontokeep.resolution import vocabulary as known
from ontokeep.resolution.alignment import align, spells_out
from ontokeep.resolution.findings import LEFT, RIGHT, Column, Findings
from ontokeep.resolution.names import Kind, Name
from ontokeep.resolution.words import Words, initials


def compare_qualifiers(found: Findings, left: Name, right: Name, kind: Kind) -> None:
    if left.title and right.title and left.title != right.title:
        found.contradict(Sig.TITLES_DIFFER)
    elif {left.title, right.title} in ({"female", ""}, {"miss", ""}) and len(left.words) == len(right.words) == 1:
        found.add(Sig.MAY_BE_A_WIFE_OR_A_DAUGHTER)
    # Brackets tell namesakes apart, and so does what follows the name of a place.
    notes = [
        (() if gives_its_acronym(name) else name.note) + (name.address if kind is Kind.PLACE else ())
        for name in (left, right)
    ]
    if notes[0] and notes[1] and (found.equal or found.column is not Column.LISTING):
        if not _agree(notes[0], notes[1], kind):
            found.contradict(Sig.QUALIFIERS_DIFFER)
    elif found.equal and (notes[0] or notes[1]):
        found.add(Sig.QUALIFIER_ON_ONE_SIDE)
        found.vague = RIGHT if notes[0] else LEFT
        found.unsure |= Kind.UNKNOWN in (left.kind, right.kind)  # a band and its album, with no types to part them
    if kind is Kind.PERSON and left.address and right.address:  # `Brandt et al., 2019` and `Brandt et al., 2021`
        years = [{word for word in name.address if word.isdigit() and len(word) == 4} for name in (left, right)]
        if all(years) and years[0].isdisjoint(years[1]):
            found.contradict(Sig.NUMBERS_DIFFER)
    if left.form and right.form and set(left.form).isdisjoint(right.form):  # a firm and its subsidiary, perhaps
        found.add(Sig.LEGAL_FORMS_DIFFER, found.equal)
        found.unsure |= not found.equal
    if kind is Kind.ORGANISATION and left.address and right.address:
        _addresses(found, left, right)
    elif kind is Kind.ORGANISATION and found.equal and (left.address or right.address):
        found.vague = RIGHT if left.address else LEFT


def _agree(ones: Words, others: Words, kind: Kind) -> bool:
    left_only, right_only, _ = align(ones, others)
    if not left_only or not right_only or (kind is Kind.PLACE and len(left_only) < len(ones) and ones[0] == others[0]):
        return True
    short, long = sorted(("".join(ones), "".join(others)), key=len)
    abbreviated = len(short) == 2 and short[0] == long[0] and short[1] in long[1:]  # TX for Texas
    return kind is Kind.PLACE and (abbreviated or "" != gazetteer.place_of(short) == gazetteer.place_of(long))


def _addresses(found: Findings, left: Name, right: Name) -> None:
    countries = [
        {gazetteer.place_of(w) for w in name.address[-1:] if gazetteer.is_country(w)} for name in (left, right)
    ]
    ones, others = ({w for w in name.address if len(w) > 3 and w not in known.GENERIC_WORDS} for name in (left, right))
    if countries[0] and countries[1] and countries[0] != countries[1]:
        found.add(Sig.COUNTRIES_DIFFER)
    elif ones and others:
        agree = any(not gazetteer.is_country(word) for word in ones & others)
        found.add(
            Sig.ADDRESSES_AGREE if agree else Sig.NAMESAKE_AT_ANOTHER_ADDRESS if found.equal else Sig.ADDRESSES_DIFFER
        )
        found.unsure &= not agree or found.opposed or found.guessed or found.contradicted


def gives_its_acronym(name: Name) -> bool:
    letters = "".join(name.note).removesuffix("s")
    return bool(letters) and (initials(name.words) in (letters, letters + "s") or spells_out(letters, name.words))
