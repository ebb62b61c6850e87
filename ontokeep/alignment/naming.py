"""How one schema names its types: which words only repeat the context, and which tell a type from its parent."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from ontokeep.alignment.terms import Term
from ontokeep.alignment.words import Words
from ontokeep.model.taxonomy import Taxonomy

_LEAST_USES = 3


class Naming:
    def __init__(self, terms: Sequence[Term], taxonomy: Taxonomy) -> None:
        self._taxonomy = taxonomy
        self._words = {term.name: next(iter(term.spellings)) for term in terms if term.spellings}
        self._by_head: dict[str, set[str]] = defaultdict(set)
        for name, words in self._words.items():
            self._by_head[words[-1]].add(name)
        firsts = Counter(words[0] for words in self._words.values() if len(words) > 1)
        self._topics = {words[0]: firsts[words[0]] for words in self._words.values() if len(words) == 1}
        self._most = max([_LEAST_USES, *self._topics.values()])

    def stands_for_its_head(self, term: Term) -> bool:
        """Whether most of the terms with its head noun lie under it, as under `Bank Account` with no `Account`."""
        names = self._by_head[self._words[term.name][-1]]
        return 2 * sum(self._taxonomy.is_a(name, term.name) for name in names) > len(names)

    def topic(self, words: Words) -> float:
        """How far the words only name what the schema is about, as `Hospital` does in a schema of hospitals."""
        uses = min(self._topics.get(word, 0) for word in words)
        return uses / self._most if uses >= _LEAST_USES else 0

    def own_words(self, term: Term) -> set[str]:
        """The words of its name that its parents' names do not have; none when it repeats no parent's word."""
        inherited = (self._words.get(parent, ()) for parent in self._taxonomy.parents(term.name))
        words = set(self._words[term.name])
        return own if (own := words.difference(*inherited)) != words else set()
