"""Finds the patterns that also match what Ontokeep publishes beside the entities and their current facts."""

from collections.abc import Collection, Iterator, Sequence

from ontokeep.model import projection
from ontokeep.query.cypher import tree

_OWN = projection.OWN_LABELS | projection.OWN_RELATIONSHIPS


def tested(statement: tree.Statement) -> set[str]:
    """The variables whose labels or type a condition chooses, as in `n:Person` or `type(r) = 'KNOWS'`."""
    found = set()
    for node in tree.walk(statement):
        if isinstance(node, tree.HasLabels) and isinstance(node.subject, tree.Variable) and _chooses(node.labels):
            found.add(node.subject.name)
        compares = isinstance(node, tree.Operation) and node.operators[0].text in ("=", "IN")
        for operand in tree.children(node) if compares or _names_our_own(node) else ():
            match operand:
                case tree.Call(function=tree.Name(text="type" | "labels"), arguments=(tree.Variable(name=name),)):
                    found.add(name)
    return found


def unchosen(paths: Sequence[tree.Path], settled: Collection[str]) -> Iterator[tree.Element]:
    """Each relationship of any type, and the nodes of each path that nothing ties to an entity.

    A relation joins only entities, so one label or one typed hop settles all the nodes of its path.
    """

    def is_settled(element: tree.Element) -> bool:
        return _chooses(element.labels) or (element.variable is not None and element.variable.name in settled)

    each = [list(_elements(path, optional=False)) for path in paths]
    tied = [any(is_settled(element) and not optional for element, optional in elements) for elements in each]
    shared = {
        element.variable.name
        for elements, is_tied in zip(each, tied, strict=True)
        for element, _ in elements
        if is_tied and element.variable
    }
    for elements, is_tied in zip(each, tied, strict=True):
        loose = not is_tied and not any(one.variable and one.variable.name in shared for one, _ in elements)
        for element, _ in elements:
            if not is_settled(element) and (loose or isinstance(element, tree.RelationshipPattern)):
                yield element


def _elements(path: tree.Path, *, optional: bool) -> Iterator[tuple[tree.Element, bool]]:
    """Each with whether it may repeat 0 times."""
    for part in path.parts:
        if isinstance(part, tree.NodePattern):
            yield part, optional
            continue
        repeat = part.quantifier or (part.length if isinstance(part, tree.RelationshipPattern) else None)
        absent = optional or (repeat is not None and repeat.least == 0)
        yield from _elements(part.path, optional=absent) if isinstance(part, tree.Group) else [(part, absent)]


def _chooses(labels: tree.Node | None) -> bool:
    """Whether it asks for certain names. One that speaks of Ontokeep's own knows of them."""
    if not isinstance(labels, tree.Labels):
        return labels is not None
    if any(isinstance(part, tree.Name) and part.text in _OWN for part in tree.walk(labels)):
        return True
    if labels.operator in ("!", "%"):
        return False
    return (all if labels.operator[0] == "|" else any)(map(_chooses, labels.operands))


def _names_our_own(node: tree.Node) -> bool:
    return isinstance(node, tree.Operation) and any(
        isinstance(operand, tree.Literal) and operand.value in _OWN for operand in node.operands
    )
