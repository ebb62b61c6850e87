"""Reads the descriptions of the edges that have no type."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from ontokeep.governance.admission import Admission
from ontokeep.model.chunking import batched
from ontokeep.model.decisions.relations import Reading
from ontokeep.model.embedding import Embedder
from ontokeep.model.records import Edge
from ontokeep.model.taxonomy import Types
from ontokeep.model.topics import Tally, Topic, reading_topic
from ontokeep.ontology_store import Writer
from ontokeep.relations.choosing import Chooser, Described, choice
from ontokeep.relations.keywords import keyword
from ontokeep.relations.sentences import Said, Sentence

_CHUNK, _EXAMPLES = 5_000, 5


class Untyped(NamedTuple):
    edge: Edge
    names: tuple[str, str]
    """Those of its own two nodes, so that a merge does not change how it is read."""
    types: tuple[Types, Types]


class Descriptions:
    """If relations are declared, a description gets one of them or none. If not, its phrase may be promoted."""

    def __init__(self, embedder: Embedder | None) -> None:
        self._embedder = embedder
        self._chosen: dict[Topic, dict[int, tuple[Edge, float]]] = defaultdict(dict)

    def read(self, edges: Mapping[int, Untyped], admission: Admission) -> dict[int, Said]:
        declared = admission.taxonomy.declared_relations
        if not declared:
            return {record: said for record, one in edges.items() if (said := _phrase(one))}
        chooser, found = Chooser(declared, admission.taxonomy, self._embedder), {}
        for some in map(dict, batched(edges.items(), _CHUNK)):
            options = chooser.options([Described(_sentence(one), _keywords(one), one.types) for one in some.values()])
            for record, best in zip(some, map(choice, options), strict=True):
                if (
                    best
                    and (topic := reading_topic(best[0].relation, best[0].cue)).key not in admission.policy.rejected
                ):
                    found[record] = Said(best[0].relation, best[0].turned)
                    self._chosen[topic][record] = some[record].edge, best[1]
        return found

    def record_decisions(self, store: Writer) -> None:
        """One for each word and relation, the first time that it types an edge."""
        standing = store.decisions.by_topic({topic.key for topic in self._chosen})
        known = {one.decision.topic for one in standing if isinstance(one.decision, Reading)}
        store.decide(
            Reading(
                topic=topic,
                records=tuple(own)[:_EXAMPLES],
                tally=Tally(len(own), len({source for edge, _ in own.values() for source in edge.sources()}), len(own)),
                reason=f"the words and the ends fit best ({min(p for _, p in own.values()):.0%} sure or more)",
            )
            for topic, own in self._chosen.items()
            if topic not in known
        )


def _phrase(one: Untyped) -> Said | None:
    sentence = _sentence(one)
    return sentence.phrase() or keyword(_keywords(one), sentence, one.types)


def _sentence(one: Untyped) -> Sentence:
    return Sentence(one.edge.context, one.names)


def _keywords(one: Untyped) -> str:
    said = (one.edge.properties or {}).get("keywords")
    return said if isinstance(said, str) else ""
