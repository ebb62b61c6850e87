"""Triples indexed by subject, with a record of which were read, so that the rest can be reported."""

from collections import defaultdict
from collections.abc import Iterator

from ontokeep.converters.vocabulary import Text

Node = str | Text
"""An IRI (compacted where its namespace is well known), a blank node (`_:id`) or a literal."""


def is_blank(node: str) -> bool:
    return node.startswith("_:")


class Triples:
    def __init__(self) -> None:
        self.statements: dict[str, dict[str, dict[Node, None]]] = {}
        self.prefixes: dict[str, str] = {}
        """The file's own prefix for each namespace."""
        self.headers: list[str] = []
        """The ontologies and concept schemes of the file that was asked for, not those of its imports."""
        self._by_predicate: dict[str, dict[str, None]] = defaultdict(dict)
        self._by_kind: dict[Node, dict[str, None]] = defaultdict(dict)
        self._read: set[tuple[str, str]] = set()

    def add(self, subject: str, predicate: str, value: Node) -> None:
        self.statements.setdefault(subject, {}).setdefault(predicate, {})[value] = None
        self._by_predicate[predicate][subject] = None
        if predicate == "rdf:type":
            self._by_kind[value][subject] = None

    def update(self, other: "Triples") -> None:
        self.prefixes = other.prefixes | self.prefixes
        for subject, said in other.statements.items():
            for predicate, values in said.items():
                for value in values:
                    self.add(subject, predicate, value)

    def instances(self, *kinds: str) -> list[str]:
        return sorted({subject for kind in kinds for subject in self._by_kind.get(kind, ())})

    def subjects(self, *predicates: str) -> list[str]:
        return list(dict.fromkeys(subject for each in predicates for subject in self._by_predicate.get(each, ())))

    def has(self, subject: str, *predicates: str) -> bool:
        return not self.statements.get(subject, {}).keys().isdisjoint(predicates)

    def is_a(self, subject: str, *kinds: str) -> bool:
        return not self.statements.get(subject, {}).get("rdf:type", {}).keys().isdisjoint(kinds)

    def peek(self, subject: str, *predicates: str) -> list[str]:
        """The values that are not literals, left unread."""
        said = self.statements.get(subject, {})
        return [value for each in predicates for value in said.get(each, ()) if isinstance(value, str)]

    def take(self, subject: str, *predicates: str) -> list[Node]:
        """The values, marked as read."""
        said, found = self.statements.get(subject, {}), list[Node]()
        for predicate in predicates:
            if predicate in said:
                self._read.add((subject, predicate))
                found += said[predicate]
        return found

    def take_everywhere(self, *predicates: str) -> None:
        self._read.update((subject, each) for each in predicates for subject in self._by_predicate.get(each, ()))

    def nodes(self, subject: str, *predicates: str) -> list[str]:
        if not self.has(subject, *predicates):
            return []
        return sorted(value for value in self.take(subject, *predicates) if isinstance(value, str))

    def texts(self, subject: str, *predicates: str) -> list[Text]:
        """The literals, by the predicates' order and then their own."""
        said = self.statements.get(subject, {})
        if said.keys().isdisjoint(predicates):
            return []
        return [
            text
            for predicate in predicates
            if predicate in said
            for text in sorted(value for value in self.take(subject, predicate) if isinstance(value, Text))
        ]

    def number(self, subject: str, *predicates: str) -> int | None:
        return next((int(text.value) for text in self.texts(subject, *predicates) if text.value.isdecimal()), None)

    def flag(self, subject: str, predicate: str) -> bool:
        return self.has(subject, predicate) and any(
            text.value.lower() in ("true", "1") for text in self.texts(subject, predicate)
        )

    def items(self, head: str) -> list[Node]:
        """The members of one RDF list."""
        members, seen = list[Node](), set[str]()
        while head not in seen:
            seen.add(head)
            members += self.take(head, "rdf:first")
            head = next(iter(self.nodes(head, "rdf:rest")), head)
        return members

    def members(self, subject: str, *predicates: str) -> list[Node]:
        """The members of the lists that a subject has."""
        return [member for head in self.nodes(subject, *predicates) for member in self.items(head)]

    def member_nodes(self, subject: str, *predicates: str) -> list[str]:
        return [member for member in self.members(subject, *predicates) if isinstance(member, str)]

    def unread(self, subject: str) -> Iterator[str]:
        """The predicates of a subject that nothing has read."""
        for predicate in self.statements.get(subject, ()):
            if (subject, predicate) not in self._read and predicate != "rdf:type":
                yield predicate
