"""Namesakes whose descriptions give other years, or other walks of life."""

import pytest

CLASHES = {
    "two births": ("is a teacher in Oslo, born 1948.", "is a teacher, born on 3 May 1990."),
    "two deaths": ("was a hermit. She died in Bergen in 1902.", "was a hermit who died in 1977."),
    "dead before birth": ("was a weaver who died in 1710.", "is a host, born in 1964."),
    "too long a life": ("was born in 1702.", "died in 1955."),
    "years in brackets": ("(1801\u20131866) was a weaver.", "is a weaver, born in 1970."),
    "occupations": ("is a Danish plumber.", "is a goalkeeper for Tind United."),
}
ONE_PERSON = {
    "one life": ("is a weaver, born in 1901.", "was a weaver who died in 1980."),
    "a slip of a year": ("is a weaver, born in 1901.", "is a weaver, born in 1902."),
    "a relative's year": ("is a weaver, born in 1970.", "is a weaver whose father died in 1969."),
    "another person's year": ("is a weaver, born in 1970.", "is a biographer of Olaf Lund, who died in 1850."),
    "other years": ("is a weaver who moved in 1950.", "is a weaver who retired in 2001."),
    "two scenes": ("is a surgeon at the clinic.", "is a guest at the wedding."),
    "somebody's occupation": ("is a surgeon.", "is the daughter of a carpenter."),
    "near occupations": ("is a surgeon.", "is a professor."),
    "both are named": ("is a surgeon and a keen cyclist.", "is a cyclist."),
    "one birth": ("is a boxer, born in 1960.", "is a senator, born in 1960."),
}


def verdict(world, texts, together=True, **more):
    mentions = [world.mention("Maren Holt", "Person", context=f"Maren Holt {text}", **more) for text in texts]
    for batch in [mentions] if together else [[one] for one in mentions]:
        world.ingest(*batch)
    return world.verdict()


@pytest.mark.parametrize("together", [True, False])
@pytest.mark.parametrize("texts", CLASHES.values(), ids=CLASHES)
def test_namesakes_that_clash_are_asked_about(world, texts, together):
    assert verdict(world, texts, together) == "review"


@pytest.mark.parametrize("texts", ONE_PERSON.values(), ids=ONE_PERSON)
def test_one_person_told_twice_merges(world, texts):
    assert verdict(world, texts) == "merge"


@pytest.mark.parametrize("shared", [{"source": "novel"}, {"neighbours": ["Tind United"]}])
def test_one_story_may_give_a_person_two_occupations(world, shared):
    assert verdict(world, CLASHES["occupations"], **shared) == "merge"
