"""What Neo4j refuses in a pattern that its grammar allows, and which patterns multiply rows."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from ontokeep.query.cypher import tree
from ontokeep.query.cypher.scope import Scope, conjuncts, names_read
from ontokeep.query.verdict import Code, Findings

Fault = tuple[str, tree.Node]
_LEGACY_SHORTEST = ("shortestpath", "allshortestpaths")


def check(paths: Sequence[tree.Path], found: Findings) -> None:
    for message, place in _faults(paths):
        found.error(Code.SYNTAX, message, place)


def label_faults(expressions: Sequence[tree.Node | None]) -> Iterator[Fault]:
    """For the label expressions of nodes in one clause."""
    parts = [part for labels in expressions for part in _label_operators(labels)]
    colons = [part for part in parts if ":" in part.operator]
    if colons and any(part.operator not in (":", "$", "(") for part in parts):
        yield "One clause cannot join labels both with ':' and with '|', '&', '!' or '%'. Use '&'.", colons[0]


def stray_path(match: tree.Match, scope: Scope) -> tree.Path | None:
    """A path that nothing ties to the rest or to the rows so far, so that every pair of their rows is made."""
    before = set(scope.variables)
    islands: list[tuple[set[str], tree.Path | None, bool]] = [(before, None, scope.unbounded)]

    def join(names: set[str], path: tree.Path | None, large: bool) -> None:
        met = [island for island in islands if not names.isdisjoint(island[0])]
        for island in met:
            islands.remove(island)
        if met or path:
            first = met[0][1] if met else path
            islands.append((names.union(*(island[0] for island in met)), first, large and all(i[2] for i in met)))

    for path in match.paths:
        pinned = any(isinstance(part, tree.NodePattern) and part.properties for part in path.parts)
        join(names_read(path), path, not pinned)
    if len(islands) > 1:
        for test in conjuncts(match.where):
            if isinstance(test, tree.PatternTest | tree.Subquery):
                join(names_read(test), None, True)
            elif isinstance(test, tree.Operation) and test.operators[0].text in ("=", "IN"):
                names = names_read(test)
                join(names, None, len(names) > 1)
    large = [path for _, path, is_large in islands if is_large]
    return max(filter(None, large), key=lambda path: path.start) if len(large) > 1 else None


def _faults(paths: Sequence[tree.Path]) -> Iterator[Fault]:
    parts = [part for path in paths for part in _parts(path)]
    yield from label_faults([part.labels for part in parts if isinstance(part, tree.NodePattern)])
    for path in paths:
        yield from _path_faults(path)
        if path.selector in _LEGACY_SHORTEST:
            yield from _shortest_faults(path)
        elif path.selector and len(paths) > 1 and re.match("ANY|SHORTEST|ALL SHORTEST", path.selector):
            yield "A path with ANY or SHORTEST must be alone in its MATCH.", path
        if not any(_has_node(part) for part in path.parts):
            yield "A path must match at least one node, so it cannot be only a part that may repeat 0 times.", path
        own = _parts(path)
        lengths = [part for part in own if isinstance(part, tree.RelationshipPattern) and part.length]
        if lengths and any(not isinstance(part, tree.NodePattern) and part.quantifier for part in own):
            yield "One path cannot have both a [*] length and a quantifier such as + or {1,3}.", lengths[0]
    for part in parts:
        if isinstance(part, tree.Element) and isinstance(part.properties, tree.Parameter):
            yield "A parameter cannot stand for a pattern's properties. Write {key: $parameter}.", part.properties
        if isinstance(part, tree.RelationshipPattern):
            yield from _relationship_faults(part)
        bounds = None if isinstance(part, tree.NodePattern) else part.quantifier
        if bounds and bounds.most is not None and bounds.most < max(bounds.least, 1):
            yield "A quantifier's upper bound must be at least 1, and at least its lower bound.", bounds


def _path_faults(path: tree.Path) -> Iterator[Fault]:
    for one, other in pairwise(path.parts):
        joined = any(
            isinstance(part, tree.RelationshipPattern) or (isinstance(part, tree.Group) and part.quantifier)
            for part in (one, other)
        )
        if not joined:
            yield "A relationship or a comma must stand between these two patterns.", other
    for group in path.parts:
        if isinstance(group, tree.Group):
            yield from _path_faults(group.path)
            inner = _parts(group.path) if group.quantifier else []
            if inner and not any(isinstance(part, tree.RelationshipPattern) for part in inner):
                yield "A quantified path needs a relationship.", group
            if any(not isinstance(part, tree.NodePattern) and part.quantifier for part in inner):
                yield "A quantified path cannot hold another quantifier.", group


def _shortest_faults(path: tree.Path) -> Iterator[Fault]:
    arrows = [part for part in path.parts if isinstance(part, tree.RelationshipPattern)]
    if len(arrows) != 1:
        yield "shortestPath() takes a pattern with one relationship. Use SHORTEST 1 for a longer one.", path
    elif arrows[0].length and arrows[0].length.least > 1:
        yield "The least length in shortestPath() is 0 or 1.", arrows[0].length
    elif arrows[0].properties:
        yield "The relationship in shortestPath() cannot have properties.", arrows[0].properties


def _relationship_faults(arrow: tree.RelationshipPattern) -> Iterator[Fault]:
    operators = {part.operator for part in _label_operators(arrow.labels)}
    if operators & {":", "&:"}:
        yield "A relationship has one type. Write alternatives as [:A|B].", arrow
    if "|:" in operators and (arrow.variable or arrow.length or arrow.properties):
        yield "Write alternative types as [:A|B], with one colon.", arrow
    if arrow.length and operators & {"!", "&", "%"}:
        yield "A relationship with a [*] length takes only types joined by '|'.", arrow
    if arrow.length and arrow.where:
        yield "A relationship with a [*] length takes no WHERE. Use a quantifier such as {1,3}.", arrow.where


def _label_operators(labels: tree.Node | None) -> list[tree.Labels]:
    if not isinstance(labels, tree.Labels):
        return []
    return [labels, *(part for operand in labels.operands for part in _label_operators(operand))]


def _parts(path: tree.Path) -> list[tree.NodePattern | tree.RelationshipPattern | tree.Group]:
    inner = (part for group in path.parts if isinstance(group, tree.Group) for part in _parts(group.path))
    return [*path.parts, *inner]


def _has_node(part: tree.Node) -> bool:
    return not (isinstance(part, tree.Group) and part.quantifier and part.quantifier.least == 0)
