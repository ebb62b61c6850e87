"""Asks a person where another source contradicts a master, or may mean one of its rows."""

from ontokeep.engine.linking import open_links
from ontokeep.engine.stages.asking import ask_only
from ontokeep.engine.values import Pending, Touched
from ontokeep.graph import Graph
from ontokeep.graph.masters import contradictions
from ontokeep.model.questions import CONFLICTS, LINKS, ConflictQuestion
from ontokeep.model.settings import Settings
from ontokeep.ontology_store import Writer
from ontokeep.partitions.records import MASTER

_GAIN = 0.9
"""Less than one edge's."""
_GAIN_OF_A_LINK = 1.0


def ask_about_conflicts(store: Writer, settings: Settings, pending: Pending, touched: Touched) -> None:
    if store.first_record > 1 or pending.nodes.flagged(MASTER).any():
        _ask_about_values(store, touched)
    links = open_links(store) if settings.governance.closed_types else {}
    ask_only(store, dict.fromkeys(links, _GAIN_OF_A_LINK), [item.id for item in store.items.by_group([LINKS])])


def _ask_about_values(store: Writer, touched: Touched) -> None:
    """A property is in question while its values differ, and nobody has chosen one."""
    graph, before = Graph(store), store.run - 1
    were_open = {
        i.id: i.question for i in store.items.by_group([CONFLICTS]) if isinstance(i.question, ConflictQuestion)
    }
    changed = {*store.facts.revalued_since(before), *touched.regrouped, *(one.entity for one in were_open.values())}
    entities = {one.id: one for one in (*store.entities.mastered(before), *store.entities.mastered_among(changed))}
    questions = [
        ConflictQuestion.about(one.entity.id, one.name, one.master_record, one.others[0].claims[0].record)
        for one in contradictions(graph, list(entities.values()))
        if not graph.choice(one.entity, one.name)
    ]
    ask_only(store, dict.fromkeys(questions, _GAIN), were_open)
