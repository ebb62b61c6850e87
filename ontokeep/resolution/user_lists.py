"""The aliases and the known non-matches that the settings list."""

from collections import defaultdict
from itertools import combinations

from ontokeep.model.entity_names import name_key
from ontokeep.model.matching_settings import ResolutionSettings

_FIRST_MARK = 1 << 62
"""Above any number that a store gives to a person's "these differ"."""


class UserLists:
    """Listed names are found by their keys, except two that are listed as distinct and share a key."""

    def __init__(self, settings: ResolutionSettings) -> None:
        self._aliases = settings.aliases
        self._groups: dict[str, list[int]] = defaultdict(list)
        self._marks: dict[str, list[tuple[int, str | None]]] = defaultdict(list)
        for number, group in enumerate(settings.aliases):
            for name in group:
                self._groups[name_key(name)].append(number)
        pairs = (pair for group in settings.distinct for pair in combinations(dict.fromkeys(group), 2))
        for mark, (one, other) in enumerate(pairs, _FIRST_MARK):
            exact = name_key(one) == name_key(other)
            self._marks[name_key(one)].append((mark, one if exact else None))
            self._marks[name_key(other)].append((-mark, other if exact else None))

    def __bool__(self) -> bool:
        return bool(self._groups or self._marks)

    def __contains__(self, name: str) -> bool:
        key = name_key(name)
        return key in self._groups or key in self._marks

    def of(self, name: str) -> tuple[tuple[int, ...], tuple[int, ...]]:
        """The name's marks, in the manner of `Mention.apart`, and the numbers of its groups of aliases."""
        key = name_key(name)
        marks = tuple(mark for mark, spelling in self._marks.get(key, ()) if spelling in (None, name))
        return marks, tuple(dict.fromkeys(self._groups.get(key, ())))

    def aliases_of(self, name: str) -> list[str]:
        return [alias for number in self._groups.get(name_key(name), ()) for alias in self._aliases[number]]
