"""Takes an element out of the ontology. Data does not earn it again."""

from itertools import product

from ontokeep.governance import absorbing, edits
from ontokeep.governance.candidates import candidate_key
from ontokeep.governance.draft import Draft
from ontokeep.governance.vocabulary import Vocabulary
from ontokeep.model.decisions.ontology import Rejection, Removal
from ontokeep.model.ontology import EntityType
from ontokeep.model.topics import CandidateKind, Topic


def remove(draft: Draft, name: str) -> tuple[Removal, list[Rejection]]:
    """A type's subtypes go to its parent, and take its properties with them.

    The rejections keep it from coming back under another of its names, or as a property of a subtype.
    """
    target = edits.editable(draft, name)
    owner, own = target
    kind: CandidateKind = "type" if isinstance(owner, EntityType) else "relation"
    vocabulary, topics = Vocabulary(draft.taxonomy), dict[int, Topic]()
    below = sorted(draft.taxonomy.subtree(owner.name) - {owner.name}) if own and kind == "type" else []
    for holder, text in product((owner.name, *below), target.element.spellings()):
        about = ("property", kind, holder, text) if own else (kind, text)
        key = candidate_key(about, vocabulary)
        topics.setdefault(key, Topic(key, "property" if own else kind, f"{holder}.{text}" if own else text, about))
    if own:
        fields: dict[str, object] = {"properties": tuple(one for one in owner.properties if one is not own)}
        if isinstance(owner, EntityType):
            fields["keys"] = tuple(names for names in owner.keys if set(names).isdisjoint(own.spellings()))
        patch = draft.change(owner.model_copy(update=fields))
    elif isinstance(owner, EntityType):
        children = [
            child.model_copy(update={"properties": absorbing.with_properties(child.properties, owner.properties)})
            for child in draft.types.values()
            if owner.name in child.parents
        ]
        patch = draft.change(*children, remove=[owner])
    else:
        patch = draft.change(*absorbing.subproperties_moved(draft, owner.name, None), remove=[owner])
    first, *others = topics.values()
    rejections = [Rejection(topic=topic, stance="rejected", reason=f"{target.title} was removed") for topic in others]
    return Removal(topic=first, stance="rejected", reason="a person's edit", patch=patch), rejections
