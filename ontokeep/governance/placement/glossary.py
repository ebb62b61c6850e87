"""General knowledge of common entity types: which names mean the same, and what each is a kind of."""

import re
import tomllib
import unicodedata
from functools import cache
from importlib import resources
from typing import Any

from ontokeep.model import names

_FOREIGN_PLURAL = re.compile(r"(es|en|n|e|s)$")


def key(name: str) -> str:
    """One key for a name's spellings, with or without its accents."""
    return names.noun_key(_unaccented(name))


def _unaccented(name: str) -> str:
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name))


@cache
def table(name: str) -> dict[str, Any]:
    return tomllib.loads(resources.files(__package__).joinpath(name).read_text(encoding="utf-8"))


def _listed(text: str) -> list[str]:
    return [entry.strip() for entry in text.split(",")]


class Glossary:
    """Each meaning goes by one English noun."""

    def __init__(self) -> None:
        self.parents: dict[str, list[str]] = {}
        for parent, children in table("kinds.toml").items():
            self.parents.setdefault(parent, [])
            for child in _listed(children):
                self.parents.setdefault(child, []).append(parent)
        self._synonyms: dict[str, dict[str, str]] = table("synonyms.toml")
        entries = [
            (language, word, noun)
            for noun, languages in self._synonyms.items()
            for language, words in languages.items()
            for word in _listed(words)
        ]
        self.english = {key(word): noun for language, word, noun in entries if language == "same"}
        self.english |= {key(noun): noun for noun in self.parents}
        self._foreign = {
            names.letters(_unaccented(word)): noun for language, word, noun in entries if language != "same"
        }

    def noun(self, name: str) -> str | None:
        """The English noun that the name means."""
        if found := self.english.get(key(name)):
            return found
        word = names.letters(_unaccented(name))
        singulars = (word[:-1], word[:-2]) if len(word) > 5 and _FOREIGN_PLURAL.search(word) else ()
        forms = (word, *(form for form in singulars if _FOREIGN_PLURAL.fullmatch(word[len(form) :])))
        return next((self._foreign[form] for form in forms if form in self._foreign), None)

    def broader(self, noun: str) -> list[str]:
        """What the noun is a kind of, the nearest first."""
        found = list(self.parents[noun])
        for parent in found:
            found.extend(above for above in self.parents[parent] if above not in found)
        return found

    def labels(self, noun: str) -> dict[str, str]:
        """The noun's usual word in each language."""
        languages = self._synonyms.get(noun, {})
        return {language: _listed(words)[0].capitalize() for language, words in languages.items() if language != "same"}


@cache
def glossary() -> Glossary:
    return Glossary()
