"""How a graph differs from what it was after an earlier run. It costs what the runs between them wrote."""

from collections import defaultdict
from collections.abc import Collection, Mapping

from ontokeep.graph.graph import Graph
from ontokeep.model.claims import Fact
from ontokeep.model.ontology import RELATED_TO
from ontokeep.model.runs import Changes
from ontokeep.model.stored import Pair
from ontokeep.timeline import supporting_claims


class Difference:
    def __init__(self, after: Graph, since: int) -> None:
        """The run 0 stands for an empty store."""
        self.after, self.before, self.since = after, after.as_of(since), since

    def touched(self) -> tuple[set[int], set[Pair]]:
        """The entities that changed or whose values did, and the pairs of entities whose facts or sources did."""
        after, since = self.after, self.since
        entities, pairs = after.entities.touched_since(since), after.facts.pairs_touched_since(since)
        if since:
            pairs |= after.claims.pairs_touched_since(since)
            entities |= after.mentions.entities_touched_since(since) | {one for one, other in pairs if not other}
            entities |= {entity for (entity, _), _ in self.before.choices.items() ^ after.choices.items()}
            for graph in (after, self.before):
                entities |= {redirect.id for redirect in graph.redirects.by_entity(entities)}
        return entities, {(subject, other) for subject, other in pairs if other}

    def changes(self) -> Changes:
        """Entities grow by those added, less those merged and lost. Facts do so less those merged and removed."""
        after, changes = self.after, Changes()
        ended = after.entities.keys_ended_since(self.since)
        kept = after.entities.types_of(ended).keys()
        merged = after.redirects.successors(ended - kept)
        changes.entities_added = after.entities.count_added_since(self.since) - len(kept)
        changes.entities_merged, changes.entities_lost = len(merged), len(ended) - len(kept) - len(merged)

        facts = after.facts.ended_since(self.since)
        self._count_links([fact for fact in facts if fact.object], merged, changes)
        changes.values_lost = self._values_lost([fact for fact in facts if not fact.object], merged)

        records = after.records.keys_ended_since(self.since)
        changes.records_withdrawn = len(records) - after.records.count_among(records)
        waited = {held.record for held in after.quarantine.ended_since(self.since) if held.hold.part == "record"}
        waiting = {held.record for held in after.quarantine.by_record(waited) if held.hold.part == "record"}
        changes.records_replayed = after.records.count_among(waited - waiting)
        return changes

    def _count_links(self, ended: list[Fact], merged: Mapping[int, int], changes: Changes) -> None:
        """A fact whose ends merge, or whose relation is renamed, ends and comes again under another id."""
        revised = {fact.id: fact for fact in self.after.facts.by_id([fact.id for fact in ended])}
        gone = [fact for fact in ended if fact.id not in revised]
        successors = self._successors(gone, merged)
        numbers = {fact.id for own in successors.values() for fact in own}
        moved = len(numbers) - len(self.before.facts.by_id(numbers))
        changes.facts_removed = sum(not successors[fact.id] for fact in gone)
        folded = len(gone) - changes.facts_removed - moved
        changes.facts_merged = max(folded, 0)
        changes.facts_added = self.after.facts.count_links(since=self.since) - len(revised) - moved - min(folded, 0)
        successors |= {number: [fact] for number, fact in revised.items()}
        changes.facts_lost = sum(not f.valid_to and all(one.valid_to for one in successors[f.id]) for f in ended)
        changes.facts_untyped = sum(
            fact.predicate != RELATED_TO and {one.predicate for one in successors[fact.id]} == {RELATED_TO}
            for fact in ended
        )

    def _successors(self, gone: Collection[Fact], merged: Mapping[int, int]) -> dict[int, list[Fact]]:
        """For each fact that is gone, those that its records stand behind now, or that say the same of merged ends."""
        after, pairs = self.after, {(fact.subject, fact.object) for fact in gone}
        behind = supporting_claims(self.before.facts.between(pairs), self.before.claims.between(pairs))
        claims = after.claims.of_edges({claim.record for fact in gone for claim in behind[fact.id]})
        moved = {f.id: (merged.get(f.subject, f.subject), merged.get(f.object, f.object)) for f in gone}
        now = after.facts.between({*moved.values(), *((claim.subject, claim.object) for claim in claims)})
        support = supporting_claims(now, claims)
        by_record = {claim.record: fact for fact in now for claim in support[fact.id]}
        alike: dict[tuple[Pair, str], list[Fact]] = defaultdict(list)
        old = {fact.id for fact in self.before.facts.by_id([fact.id for fact in now])}
        for fact in now:
            alike[(fact.subject, fact.object), fact.predicate].append(fact)

        def successors(fact: Fact) -> list[Fact]:
            same = alike[moved[fact.id], fact.predicate]
            has_moved = moved[fact.id] != (fact.subject, fact.object)
            by_records = [by_record[claim.record] for claim in behind[fact.id] if claim.record in by_record]
            return by_records or [one for one in same if has_moved or one.id not in old]

        return {fact.id: successors(fact) for fact in gone}

    def _values_lost(self, ended: list[Fact], merged: Mapping[int, int]) -> int:
        """A value that was renamed, that another replaced, or that went with its mention is not lost."""
        after = self.after
        now = after.facts.values_of({merged.get(fact.subject, fact.subject) for fact in ended})
        there = {(fact.subject, said) for fact in now for said in (fact.predicate, fact.value)}
        claims = self.before.claims.values_of({fact.subject for fact in ended})
        given = {(claim.record, claim.value) for claim in after.claims.by_record({claim.record for claim in claims})}
        moved = {(claim.subject, claim.value) for claim in claims if (claim.record, claim.value) in given}
        return sum(
            (fact.subject, fact.value) not in moved
            and there.isdisjoint(
                (merged.get(fact.subject, fact.subject), said) for said in (fact.predicate, fact.value)
            )
            for fact in ended
        )
