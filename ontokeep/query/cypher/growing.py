"""Grows a Cypher query one hop or filter at a time."""

from collections.abc import Iterator, Mapping
from itertools import count
from typing import Any, NamedTuple

from ontokeep.model import projection
from ontokeep.query.cypher import tree
from ontokeep.query.cypher.lexer import quoted, tokenize
from ontokeep.query.cypher.scope import conjuncts, names_read
from ontokeep.query.probes import Probe, Wanted
from ontokeep.query.verdict import Placed, Span

_ARROWS = {"right": "-[{}]->", "left": "<-[{}]-", "either": "-[{}]-"}
_END = "\nRETURN 1 AS one"
_HOPS = f"""
MATCH ({{node}})-[__hop]-()
WITH __hop, startNode(__hop) = {{node}} AS __out
RETURN DISTINCT CASE WHEN __out THEN '-[:' ELSE '<-[:' END + coalesce(__hop.{projection.TYPE}, type(__hop))
  + CASE WHEN __out THEN ']->' ELSE ']-' END
  + CASE type(__hop) WHEN '{projection.HISTORY}' THEN ' (not current)'
    WHEN '{projection.QUARANTINED_EDGE}' THEN ' (in quarantine)' ELSE '' END AS value"""


class _Filter(NamedTuple):
    shown: str
    condition: str
    needs: set[str]
    columns: str | None = None
    """What to return, to see the values that it compares."""
    wanted: Wanted | None = None


def preamble(statement: tree.Statement) -> str:
    return f"CYPHER {statement.version} " if statement.version else ""


def probes(text: str, statement: tree.Statement, parameters: Mapping[str, Any]) -> Iterator[list[Probe]]:
    query, grower = statement.query, _Grower(text, parameters)
    is_union = isinstance(query, tree.Composite) and query.operator.startswith("UNION")
    for branch in query.parts if isinstance(query, tree.Composite) and is_union else [query]:
        *earlier, last = branch.clauses if isinstance(branch, tree.Clauses) else (branch,)
        found: list[Probe] = []
        for clause in earlier:
            found += grower.clause(clause, preamble(statement) + text[branch.start : clause.start])
        yield [*found, Probe(grower.source(last), preamble(statement) + grower.source(branch))]


class _Grower:
    def __init__(self, text: str, parameters: Mapping[str, Any]) -> None:
        self._text, self._parameters = text, parameters
        self._names = (f"__grown{number}" for number in count())

    def source(self, place: Placed) -> str:
        return self._text[place.start : place.end]

    def clause(self, clause: tree.Node, before: str) -> Iterator[Probe]:
        if isinstance(clause, tree.Match) and not (clause.optional or clause.search):
            yield from self._match(clause, before)
        elif isinstance(clause, tree.Projection | tree.CallProcedure) and clause.where:
            start = clause.where.start
            ends = [token.start for token in tokenize(self._text[:start]) if token.key in ("WHERE", "FILTER")]
            head = self._text[clause.start : ends[-1]].strip() or "WITH *"
            yield Probe(head, before + head + _END)
            yield from _filtered(before + head, [], list(self._conjuncts(clause.where)))
        else:
            yield Probe(self.source(clause), before + self.source(clause) + _END)

    def _match(self, match: tree.Match, before: str) -> Iterator[Probe]:
        """Each filter comes as soon as its variables are there."""
        waiting, applied, whole = list(self._conjuncts(match.where)), list[str](), ""
        unbound = {name for path in match.paths for name in _variables(path)}
        so_far = before
        for path in match.paths:
            for grown, shown, bound, filters, tail in self._path(path):
                pattern = f"{before}MATCH {whole}{grown}"
                offer = so_far + _HOPS.format(node=tail) if tail else None
                yield Probe(shown, _where(pattern, applied) + _END, offer)
                unbound -= bound
                waiting = filters + waiting
                ready = [one for one in waiting if unbound.isdisjoint(one.needs)]
                waiting = [one for one in waiting if one not in ready]
                yield from _filtered(pattern, applied, ready)
                so_far = _where(pattern, applied)
            whole += f"{grown}, "

    def _path(self, path: tree.Path) -> Iterator[tuple[str, str, set[str], list[_Filter], str | None]]:
        """Each time: the path so far, what is new in it, its new variables and filters, and where the hop starts."""
        elements = [part for part in path.parts if isinstance(part, tree.Element)]
        alternates = all(isinstance(part, tree.RelationshipPattern) == at % 2 for at, part in enumerate(path.parts))
        if path.selector or not alternates or len(elements) < len(path.parts):
            yield self.source(path), self.source(path), _variables(path), [], None
            return
        grown, last_shown, tail = "", "", None
        for end in range(1, len(elements) + 1, 2):
            new, shown, filters = elements[max(end - 2, 0) : end], last_shown, list[_Filter]()
            for element in new:
                own = self.source(element.variable) if element.variable else ""
                needs_name = isinstance(element, tree.NodePattern) or element.properties
                name = own or (next(self._names) if needs_name else "")
                grown += self._bare(element, name)
                shown += (last_shown := self._bare(element, own))
                filters += () if _repeats(element) else self._inline(element, name, own)
            bound = {name for element in new for name in _variables(element, declared=True)}
            if path.variable and end == len(elements):
                grown, bound = f"{self.source(path.variable)} = {grown}", bound | {path.variable.name}
            yield grown, shown, bound, filters, tail
            tail = name

    def _bare(self, element: tree.Element, name: str) -> str:
        """The element without its filters."""
        if isinstance(element, tree.RelationshipPattern) and _repeats(element):
            return self.source(Span(element.start, (element.quantifier or element).end))
        inner = name + (f":{self.source(element.labels)}" if element.labels else "")
        return (
            _ARROWS[element.direction].format(inner) if isinstance(element, tree.RelationshipPattern) else f"({inner})"
        )

    def _inline(self, element: tree.Element, name: str, own: str) -> Iterator[_Filter]:
        for key, value in element.properties.entries if isinstance(element.properties, tree.MapOf) else ():
            written, said = quoted(key.text), self.source(value)
            shown = f"{own}.{written} = {said}" if own else f"{{{written}: {said}}}"
            condition, wanted = f"{name}.{written} = ({said})", self._wanted(value, equal=True)
            yield _Filter(shown, condition, names_read(value), _columns(name, key), wanted)
        yield from self._conjuncts(element.where)

    def _conjuncts(self, where: tree.Expression | None) -> Iterator[_Filter]:
        for test in conjuncts(where):
            yield _Filter(self.source(test), self.source(test), _variables(test), *self._compared(test))

    def _compared(self, test: tree.Expression) -> tuple[str | None, Wanted | None]:
        if not isinstance(test, tree.Operation) or len(test.operands) != 2 or test.operators[0].text.endswith("OR"):
            return None, None
        for subject, value in (test.operands, test.operands[::-1]):
            equal = test.operators[0].text == "=" and isinstance(subject, tree.Property)
            if wanted := self._wanted(value, equal=equal):
                if isinstance(subject, tree.Call) and subject.function.text in ("tolower", "toupper", "trim"):
                    subject = subject.arguments[0]
                if isinstance(subject, tree.Property) and isinstance(subject.subject, tree.Variable):
                    return _columns(self.source(subject.subject), subject.key), wanted
                return f"{self.source(subject)} AS value", wanted
        return None, None

    def _wanted(self, value: tree.Expression, *, equal: bool) -> Wanted | None:
        match value:
            case tree.Literal():
                return Wanted(value.value, Span(value.start, value.end) if equal else None)
            case tree.Parameter():
                return Wanted(self._parameters.get(value.name))
            case tree.ListOf(items=(first, *_)) | tree.Call(arguments=(first,)):
                return self._wanted(first, equal=False)
        return None


def _filtered(pattern: str, applied: list[str], filters: list[_Filter]) -> Iterator[Probe]:
    for one in filters:
        offer = f"{_where(pattern, applied)}\nRETURN DISTINCT {one.columns}" if one.columns else None
        applied.append(one.condition)
        yield Probe(one.shown, _where(pattern, applied) + _END, offer, one.wanted)


def _where(pattern: str, conditions: list[str]) -> str:
    return pattern + (f"\nWHERE ({') AND ('.join(conditions)})" if conditions else "")


def _columns(owner: str, key: tree.Name) -> str:
    # An index, since the guard would refuse `aliases` of a relationship.
    spellings = f", {owner}['{projection.ALIASES}'] AS spellings" if key.text == projection.NAME else ""
    return f"{owner}.{quoted(key.text)} AS value{spellings}"


def _repeats(element: tree.Element) -> bool:
    return isinstance(element, tree.RelationshipPattern) and bool(element.length or element.quantifier)


def _variables(node: tree.Node, *, declared: bool = False) -> set[str]:
    if declared and isinstance(node, tree.Element):
        return {node.variable.name} if node.variable else set()
    return {found.name for found in tree.walk(node) if isinstance(found, tree.Variable)}
