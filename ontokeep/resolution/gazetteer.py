"""The names of countries, continents and large cities across languages, from CLDR (Babel) and countryinfo."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from ontokeep.model.entity_names import folded, name_key
from ontokeep.resolution.words import significant, split

_LANGUAGES = "en fr de es it pt nl sv da fi pl cs tr el ru uk ar zh ja".split()  # noqa: SIM905
_UMLAUTS_SPELT_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})
_FEDERATIONS = ("US", "CA", "AU")
# What neither library holds: the nations of Britain, the Soviet Union, and the people of continents.
_MORE_NAMES = {
    "England": "England", "Scotland": "Scotland", "Wales": "Wales", "Soviet Union": "Soviet Union",
    "USSR": "Soviet Union", "Britain": "GB", "America": "US",
}  # fmt: skip
_MORE_DEMONYMS = {
    "English": "England", "Scottish": "Scotland", "Welsh": "Wales", "Soviet": "Soviet Union", "African": "002",
    "Asian": "142", "European": "150",
}  # fmt: skip


def place_of(key: str) -> str:
    """A code for the place that has a name with this key, or nothing. `Wien`, `Vienne` and `Vienna` share one."""
    return _entry(key)[0]


def one_language(one: str, other: str) -> bool:
    """Whether some language has both names, as English has `Poland` and `Polish`."""
    return not _entry(one)[1].isdisjoint(_entry(other)[1])


def is_english(key: str) -> bool:
    return "en" in _entry(key)[1]


def is_demonym(key: str) -> bool:
    """Whether it is the English word for a country's people, which is often that for their language too."""
    return key in _demonyms() or key.removesuffix("s") in _demonyms()


@cache
def _demonyms() -> frozenset[str]:
    from countryinfo import all_countries

    listed = (word for country in all_countries() for word in (country.info().get("demonym") or "").split(","))
    return frozenset(map(name_key, (*listed, *_MORE_DEMONYMS)))


def is_country(key: str) -> bool:
    return len(place_of(key)) == 2


@cache
def countries() -> dict[str, str]:
    """The code for each English name of a country, with and without its `of` and `the`. It is quick to load."""
    named = (*_english_names(), *_MORE_NAMES.items())
    spellings = (
        (one, code) for name, code in named for one in (name_key(name), "".join(significant(split(folded(name)))))
    )
    return {key: code for key, code in spellings if len(code) == 2 and not is_demonym(key)}


@cache
def states() -> frozenset[str]:
    """The keys of the states and provinces after which whole systems of universities are named."""
    from countryinfo import CountryInfo

    return frozenset(name_key(state) for code in _FEDERATIONS for state in CountryInfo(code).provinces())


def _entry(key: str) -> tuple[str, set[str]]:
    places = _places()
    if key not in places and len(key) > 4:
        key = key.removesuffix("s")  # a plural or a genitive
    return places.get(key, ("", set()))


@cache
def _places() -> dict[str, tuple[str, set[str]]]:
    """Each key with its place and its languages. An English name stands; any other of two places is left out."""
    claims: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for language in _LANGUAGES:
        for name, place in _cldr_names(language):
            claims[name_key(name)][place].add(language)
            claims[name_key(name.lower().translate(_UMLAUTS_SPELT_OUT))][place].add(language)
    places = {key: next(iter(found.items())) for key, found in claims.items() if len(found) == 1}
    for name, place in (*_english_names(), *_cldr_names("en")):
        key = name_key(name)
        if not (place.startswith("/") and key in places and places[key][0].startswith("/")):  # Kiev is /Kyiv
            places[key] = place, {"en"} | claims[key][place]
    return places | {name_key(name): (place, {"en"}) for name, place in (_MORE_NAMES | _MORE_DEMONYMS).items()}


def _english_names() -> Iterator[tuple[str, str]]:
    """Later names win, so a demonym goes to the most populous country that uses it."""
    from countryinfo import all_countries

    countries = [facts for country in all_countries() if (facts := country.info()).get("ISO", {}).get("alpha2")]
    yield from ((city, f"/{city}") for facts in countries if isinstance(city := facts.get("capital"), str) and city)
    for facts in sorted(countries, key=lambda facts: facts.get("population") or 0):
        code = facts["ISO"]["alpha2"]
        # ISO codes are left out, since CA is California as often as Canada.
        codes = set() if code == "US" else set(facts["ISO"].values())
        names = [facts["name"], *facts.get("altSpellings", ()), *(facts.get("demonym") or "").split(",")]
        yield from ((name, code) for name in names if name and name not in codes)


def _cldr_names(language: str) -> Iterator[tuple[str, str]]:
    from babel import Locale
    from babel.core import get_global

    locale = Locale(language)
    if language == "en":  # CLDR gives a zone's city only where it differs from the zone's own name
        cities = {zone: zone.rpartition("/")[2] for zone in get_global("zone_territories")}
    else:
        cities = {zone: names["city"] for zone, names in locale.time_zones.items() if "city" in names}
    yield from ((city, f"/{zone.rpartition('/')[2].replace('_', ' ')}") for zone, city in cities.items())
    yield from ((name, code) for code, name in locale.territories.items())
