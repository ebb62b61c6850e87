"""Cypher for the keys of an ontology. Uniqueness is the one constraint that Neo4j's Community edition has."""

from ontokeep.converters.conversion import Loss, Written
from ontokeep.converters.write.losses import unsaid
from ontokeep.model.ontology import ROOT, Ontology
from ontokeep.model.taxonomy import Taxonomy


def write(ontology: Ontology) -> Written:
    taxonomy = Taxonomy(ontology)
    losses = unsaid(ontology, "a uniqueness constraint", types="properties", relations="properties", properties="key")
    # A node may carry only its most specific label, so each subtype has the constraint too.
    keys = [
        ("(e:{})", label, own.name)
        for entity_type in ontology.types
        for own in entity_type.properties
        if own.key
        for label in sorted(taxonomy.subtree(entity_type.name) - {ROOT})
    ]
    keys += [("()-[e:{}]-()", each.name, own.name) for each in ontology.relations for own in each.properties if own.key]
    lines = []
    for pattern, owner, name in dict.fromkeys(keys):
        # Cypher expands `\u0060` to a backtick even between backticks.
        if "\\" in owner + name or not (owner + name).isprintable():
            losses.append(
                Loss(f"{owner}.{name}", "a name with a backslash or a control character cannot be quoted safely")
            )
        else:
            scope = pattern.format(_quoted(owner))
            lines.append(f"CREATE CONSTRAINT IF NOT EXISTS FOR {scope} REQUIRE e.{_quoted(name)} IS UNIQUE;\n")
    return Written("".join(lines) or "// The ontology has no key, so it needs no constraint.\n", tuple(losses))


def _quoted(name: str) -> str:
    return "`" + name.replace("`", "``") + "`"
