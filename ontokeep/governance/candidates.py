"""A candidate is a change to the ontology that waiting records ask for. This module weighs their evidence."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import msgspec

from ontokeep.governance.admission import relation_topic, type_topic
from ontokeep.governance.placement import split_compound
from ontokeep.governance.vocabulary import Vocabulary
from ontokeep.model import names, verbs
from ontokeep.model.decisions import Decision, Stance
from ontokeep.model.entity_names import name_key
from ontokeep.model.holds import Hold, topic
from ontokeep.model.json import Json
from ontokeep.model.records import Edge, Node
from ontokeep.model.topics import CandidateKind, Tally, Topic, reading_topic

KINDS: dict[str, CandidateKind] = {
    "unknown-type": "type",
    "unknown-relation": "relation",
    "unknown-property": "property",
    "wrong-endpoints": "endpoints",
    "ill-typed": "datatype",
}
_EXAMPLES = 5


class Sighting(msgspec.Struct, gc=False):
    """One record that waits for a candidate."""

    record: int
    body: Node | Edge
    hold: Hold
    entities: tuple[int, int] | None = None
    """An edge's ends."""

    @property
    def thing(self) -> str | tuple[int, int] | None:
        return name_key(self.body.name) if isinstance(self.body, Node) else self.entities


@dataclass(frozen=True)
class Candidate:
    key: int
    sightings: list[Sighting]
    named: str = ""
    """Its name, where the sightings of its synonyms have joined its own."""
    close_to: str = ""
    """A relation that it may be another name of."""
    least: int = 0
    """The things that it takes at least, whatever the settings."""

    @property
    def hold(self) -> Hold:
        return self.sightings[0].hold

    @property
    def kind(self) -> CandidateKind:
        return KINDS[self.hold.reason]

    @cached_property
    def spellings(self) -> list[str]:
        """The commonest first."""
        counts = Counter(sighting.hold.name for sighting in self.sightings)
        return sorted(counts, key=lambda spelling: (-counts[spelling], spelling))

    @cached_property
    def name(self) -> str:
        """The name that the ontology would give it."""
        match self.kind:
            case _ if self.named:
                return self.named
            case "type":
                return split_compound(names.pascal_case(max(self.spellings, key=_fitness_as_a_type_name)))
            case "relation":
                return names.upper_snake_case(max(self.spellings, key=_fitness_as_a_relation_name))
            case "property":
                printable = "".join(letter if letter.isprintable() else " " for letter in self.spellings[0])
                return names.trimmed(printable) if printable.isidentifier() else printable
            case "datatype":
                return self.hold.about[2]
            case "endpoints":
                return self.hold.name

    @property
    def title(self) -> str:
        """The name, with the owner or the ends that it concerns."""
        if self.kind == "endpoints":
            return f"{self.name} from {self.hold.about[0]} to {self.hold.about[1]}"
        return f"{self.hold.about[1]}.{self.name}" if self.kind in ("property", "datatype") else self.name

    @property
    def about(self) -> tuple[str, ...]:
        """What `candidate_key` makes its key from."""
        if self.kind == "endpoints":
            return self.kind, "relation", self.name, *self.hold.about
        return self.kind, *(self.hold.about[:2] if self.kind in ("property", "datatype") else ()), self.name

    @property
    def topic(self) -> Topic:
        return Topic(self.key, self.kind, self.title, self.about)

    @cached_property
    def distinct(self) -> list[Sighting]:
        """The first sighting of each distinct thing."""
        return list(dict(zip(reversed(self._things), reversed(self.sightings), strict=True)).values())[::-1]

    @cached_property
    def _things(self) -> list[str | tuple[int, int] | None]:
        return [sighting.thing for sighting in self.sightings]

    @property
    def things(self) -> int:
        return len(self.distinct)

    @cached_property
    def _evidence_of_sources(self) -> tuple[int, int]:
        """The distinct sources, and the distinct things whose input names no source."""
        originals: dict[object, tuple[str, ...]] = {}
        unsourced = set()
        for sighting, thing in zip(self.sightings, self._things, strict=True):
            body = sighting.body
            if body.anonymous and not body.witnesses:
                unsourced.add(thing)
            # Of a record and its clones, the one whose source sorts first counts, whichever came first.
            sources, said = body.sources(), (thing, body.context)
            if sources < originals.setdefault(said, sources):
                originals[said] = sources
        return len({source for sources in originals.values() for source in sources}), len(unsourced)

    @property
    def sources(self) -> int:
        return self._evidence_of_sources[0]

    def lacks(self, things: int, sources: int) -> tuple[int, int]:
        """How many more things and sources it needs. Where the input names no source, things alone count."""
        unsourced = self._evidence_of_sources[1]
        waived = unsourced >= min(things, self.things)
        return max(0, things - self.things), 0 if waived else max(0, sources - self.sources)

    @property
    def examples(self) -> tuple[int, ...]:
        return tuple(sighting.record for sighting in self.distinct[:_EXAMPLES])

    @property
    def tally(self) -> Tally:
        holds = [sighting.hold for sighting in self.distinct[:_EXAMPLES]]
        return Tally(
            self.things,
            self.sources,
            len(self.sightings),
            tuple(self.spellings[:_EXAMPLES]),
            tuple((hold.about[0], hold.about[1]) for hold in holds if hold.reason == "unknown-relation"),
            tuple(hold.name for hold in holds if hold.part == "property"),
        )

    def evidence(self) -> Json:
        return self.tally.to_json(self.examples, {one.record: one.body for one in self.distinct[:_EXAMPLES]})


def stances(decisions: Iterable[Decision], vocabulary: Vocabulary) -> dict[int, Stance]:
    """The last word on each candidate, by the key that it has today."""
    found: dict[int, Stance] = defaultdict(lambda: "")
    for decision in decisions:
        if decision.topic:
            found[decision.topic.key] = found[candidate_key(decision.topic.about, vocabulary)] = decision.stance
    found.pop(0, None)
    return found


def candidate_key(about: tuple[str, ...], vocabulary: Vocabulary) -> int:
    """0 for what is no candidate."""

    def now(kind: str, name: str) -> str:
        return (
            (vocabulary.relation(name) or (name,))[0]
            if kind == "relation"
            else next(iter(vocabulary.types(name)), name)
        )

    match about:
        case ("type", name):
            return type_topic(name)
        case ("relation", name):
            return relation_topic(name)
        case ("property", kind, owner, name):
            return topic("property", kind, now(kind, owner), names.noun_key(name))
        case ("datatype", kind, owner, name):
            return topic("datatype", kind, now(kind, owner), name)
        case ("reading", relation, cue):
            return reading_topic(now("relation", relation), cue).key
        case ("endpoints", kind, relation, tail, head):
            return topic("endpoints", now(kind, relation), now("type", tail), now("type", head))
    return 0


def grouped(sightings: Iterable[Sighting]) -> list[Candidate]:
    """The candidates that the sightings amount to, in the order of their first records."""
    by_key: dict[int, list[Sighting]] = {}
    for sighting in sorted(sightings, key=lambda sighting: sighting.record):
        by_key.setdefault(sighting.hold.candidate, []).append(sighting)
    return [Candidate(key, own) for key, own in by_key.items()]


def _fitness_as_a_type_name(spelling: str) -> tuple[int, bool, bool]:
    """Word boundaries first, then the singular, then a spelling that is PascalCase already."""
    pascal = names.pascal_case(spelling)
    singular = not pascal.endswith("s") or pascal.endswith(("ss", "us", "is"))
    return len(names.words(spelling)), singular, pascal == names.trimmed(spelling)


def _fitness_as_a_relation_name(spelling: str) -> tuple[bool, bool]:
    """The active voice first, then a spelling that has word boundaries."""
    return not verbs.verb_key(spelling)[1], len(names.words(spelling)) > 1
