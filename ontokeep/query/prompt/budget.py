"""Writes as much of a schema as a budget of tokens holds, the most needed parts first."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass

from ontokeep.model.errors import InputError
from ontokeep.model.json import Json
from ontokeep.model.ontology import ROOT, Owner
from ontokeep.query.catalog import Catalog
from ontokeep.query.prompt.selection import SchemaPart, Selector
from ontokeep.query.prompt.styles import Style

_PIECES = re.compile(r"[A-Z]?[a-z]{1,6}|[A-Z]{1,3}|\d{1,3}|[!-/:-@\[-`{-~]{1,2}|\n|[^\x00-\x7f]")


@dataclass(frozen=True, slots=True)
class PromptSchema:
    text: str
    version: int
    """The ontology's version. While it holds, so do the names in the text."""
    tokens: int
    truncated: bool
    """The budget left out something that would have been shown."""
    types: tuple[str, ...]
    relations: tuple[str, ...]
    properties: tuple[tuple[str, str], ...]
    """Each with the type or relation that defines it."""

    def to_json(self) -> Json:
        return asdict(self)


def estimate_tokens(text: str) -> int:
    """Counts short runs of letters, digits and signs, as a model's tokenizer roughly does."""
    return len(_PIECES.findall(text))


def describe(
    selector: Selector,
    style: Style,
    question: str | None,
    budget: int | None,
    counts: Mapping[str, int] | None,
    count_tokens: Callable[[str], int],
) -> PromptSchema:
    catalog, totals = selector.catalog, Counter[str]()
    for name, count in (counts or {}).items():
        totals.update(dict.fromkeys(catalog.taxonomy.lineage(name), count))
    needed = selector.needed(question) if question else []
    parts = needed or selector.everything(totals)
    title = f"Graph schema, version {catalog.ontology.version}" + (": the part for this question." if needed else ".")

    def first(count: int) -> PromptSchema:
        page = _Page(catalog, style, parts[:count], None if counts is None else totals)
        body = "\n".join(page.lines())
        cut = [f"Cut short to fit: {len(parts) - count} more types, relations or properties exist."] * (
            count < len(parts)
        )
        text = "\n".join(filter(None, [title, *style.preface(body), body, *cut]))
        shown = tuple(page.types), tuple(page.hops), tuple(page.shown_properties)
        return PromptSchema(text, catalog.ontology.version, count_tokens(text), bool(cut), *shown)

    whole = first(len(parts))
    if budget is None or whole.tokens <= budget:
        return whole
    fitting = bisect_right(range(len(parts)), budget, key=lambda count: first(count).tokens)
    if not fitting:
        least = min(first(0).tokens, whole.tokens)
        raise InputError(f"a budget of {budget} tokens holds no schema", remedy=f"Give at least {least}.")
    return first(fitting - 1)


class _Page:
    """Some parts, with the types that they mention, so that the text never names what it does not define."""

    def __init__(
        self, catalog: Catalog, style: Style, parts: Sequence[SchemaPart], counts: Mapping[str, int] | None
    ) -> None:
        self._catalog, self._style, self._counts, self._parts = catalog, style, counts, set(parts)
        self.hops: dict[str, list[tuple[str, ...]]] = defaultdict(list)
        self.shown_properties: list[tuple[str, str]] = []
        types = set()
        for part in sorted(parts):
            if part.kind == "hop":
                self.hops[part.owner].append(part.detail)
                types.update(set(part.detail) - {ROOT})
            elif part.kind != "relation-property":
                types.add(part.owner)
        ancestors = {above for name in types for above in catalog.taxonomy.lineage(name)} - {ROOT}
        self.types = sorted(types | ancestors)

    def lines(self) -> Iterator[str]:
        style, taxonomy = self._style, self._catalog.taxonomy
        if self.types:
            yield "Types:" if self._counts is None else "Types (count):"
        for name in self.types:
            parents = ", ".join(style.type(parent) for parent in taxonomy.parents(name) if parent != ROOT)
            count = "" if self._counts is None else f" ({self._counts[name]})"
            properties = self._properties(taxonomy.types[name], of_node=True) if name in taxonomy.types else ""
            yield f"{style.type(name)}{count}{f' is a {parents}' if parents else ''}{properties}"
        if self.hops:
            yield "Relations:"
        for name, pairs in self.hops.items():
            relation = self._catalog.relations[name]
            properties = self._properties(relation, of_node=False)
            for tails, heads in _gathered(pairs):
                yield style.hop(relation, tails, heads, properties)

    def _properties(self, owner: Owner, *, of_node: bool) -> str:
        shown = [
            own
            for own in owner.properties
            if SchemaPart("type-property" if of_node else "relation-property", owner.name, (own.name,)) in self._parts
        ]
        self.shown_properties += [(owner.name, own.name) for own in shown]
        return self._style.properties(shown, of_node=of_node)


def _gathered(pairs: Sequence[tuple[str, ...]]) -> list[tuple[list[str], tuple[str, ...]]]:
    """The pairs as few lines: tails that reach the same heads share one."""
    heads: dict[str, list[str]] = defaultdict(list)
    for tail, head in pairs:
        heads[tail].append(head)
    tails: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for tail, reached in heads.items():
        tails[tuple(reached)].append(tail)
    return [(starts, reached) for reached, starts in tails.items()]
