"""Results as lines for a terminal."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from ontokeep.model.json import Json
from ontokeep.model.phrasing import clipped, plural

if TYPE_CHECKING:
    from ontokeep.model.language import Usage
    from ontokeep.model.ontology import Ontology
    from ontokeep.model.runs import HealthReport, Holdup, OntologyChange, Run

_MOST_DECISIONS, _WIDEST_CELL = 12, 70


def table(rows: Iterable[Sequence[object]]) -> Iterator[str]:
    cells = [[" ".join(str(cell).split()) for cell in row] for row in rows]
    cells = [[clipped(cell, _WIDEST_CELL) for cell in row[:-1]] + row[-1:] for row in cells]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return ("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip() for row in cells)


def run_summary(run: "Run") -> Iterator[str]:
    if (run.kind, run.status) == ("review", "dry-run"):
        yield "Nothing was decided, so no run was published."
        return
    title = {
        "published": "published",
        "blocked": "was blocked, and published nothing",
        "dry-run": "was a dry run, and changed nothing",
    }
    yield f"Run {run.run} {title[run.status]}. Health: {run.health.status}. Ontology version {run.ontology_version}."
    yield from (f"  {line}" for line in table(_summary_rows(run)))
    yield from (f"  {line}" for line in findings(run.health))
    if run.skeptic:
        yield from run_summary(run.skeptic)
    if step := _next_step(run):
        yield f"Next: {step}"


def _summary_rows(run: "Run") -> Iterator[tuple[str, str]]:
    counts, changes = run.records, run.changes
    if counts.nodes or counts.edges or counts.malformed:
        yield "read", _some(nodes=counts.nodes, edges=counts.edges, malformed=counts.malformed)
        yield (
            "records",
            _some(
                admitted=counts.admitted,
                quarantined=counts.quarantined,
                repeated=counts.repeated,
                skipped=counts.skipped - counts.erased,
                held_out_as_erased=counts.erased,
            ),
        )
    if earlier := _some(
        replayed=changes.records_replayed, withdrawn=changes.records_withdrawn, judged_again=changes.records_rejudged
    ):
        yield "earlier", earlier
    if entities := _some(
        added=changes.entities_added,
        merged_away=changes.entities_merged,
        removed=changes.entities_lost,
        spellings_joined=changes.merges,
    ):
        yield "entities", entities
    if facts := _some(
        added=changes.facts_added,
        merged_away=changes.facts_merged,
        closed_or_removed=changes.facts_lost,
        left_as_plain_links=changes.facts_untyped,
        turned_round=changes.edges_turned,
    ):
        yield "facts", facts
    if run.edges_in is not None:
        typed = "" if run.edges_typed is None else f", {run.edges_typed:.0%} typed"
        yield "edges", f"{run.edges_in:.0%} went in{typed}" + "".join(_holdups(run.holdups[:3]))
    if changes.items_advised:
        yield "skeptic", f"judged {plural(changes.items_advised, 'item')}"
    if run.llm and (run.llm.calls or run.llm.cached):
        yield "model", usage(run.llm)
    for at, decision in enumerate(run.decisions[:_MOST_DECISIONS]):
        yield "" if at else "decided", str(decision)
    if len(run.decisions) > _MOST_DECISIONS:
        yield "", f"and {len(run.decisions) - _MOST_DECISIONS} more"


def _holdups(holdups: Sequence["Holdup"]) -> Iterator[str]:
    for untyped, lead in ((False, "held back by"), (True, "untyped:")):
        causes = [f"{h.reason} {_clipped(h.name)}".strip() + f" ({h.edges:,})" for h in holdups if h.untyped == untyped]
        if causes:
            yield f"; {lead} {', '.join(causes)}"


def _clipped(phrase: str, most: int = 30) -> str:
    return phrase if len(phrase) <= most else phrase[: most - 2].rsplit(" ", 1)[0] + "..."


def usage(used: "Usage") -> str:
    parts = [plural(used.calls, "call"), f"{used.input_tokens:,} tokens in", f"{used.output_tokens:,} out"]
    parts += [f"${used.cost:.4f}"] if used.cost else ["cost unknown"] * (used.cost is None)
    return ", ".join(parts + [f"{used.cached:,} from the cache"] * bool(used.cached))


def _some(**counts: int) -> str:
    return ", ".join(
        f"{n:,} {(name.removesuffix('s') if n == 1 else name).replace('_', ' ')}" for name, n in counts.items() if n
    )


def _next_step(run: "Run") -> str:
    if run.status == "blocked":
        replayable = run.kind in ("ingest", "import") and all(
            c.status != "fail" or "override" in c.remedy for c in run.health.checks
        )
        return (
            f'mend the cause and run it again, or `ontokeep override {run.run} --reason "..."`.'
            if replayable
            else "mend the cause and run it again."
        )
    if run.status == "dry-run":
        return "run it without --dry-run to publish."
    if run.kind == "init":
        return "`ontokeep ingest PATH`."
    if run.kind not in ("ingest", "override"):
        return ""
    steps = ["`ontokeep review list` has questions for you"] * bool(run.open_items)
    steps += ["`ontokeep quarantine` says why records wait"] * bool(run.records.quarantined)
    return "; ".join([*steps, "`ontokeep health` checks the whole graph, and `ontokeep export` writes it."])


def findings(report: "HealthReport") -> Iterator[str]:
    return (
        f"{check.status}: {check.code}: {check.message}. {check.remedy}".rstrip()
        for check in report.checks
        if check.status != "pass"
    )


def ontology_changes(changes: Sequence["OntologyChange"]) -> Iterator[str]:
    yield from table(("breaking" if c.breaking else "compatible", c.subject, c.change) for c in changes)
    yield f"{plural(len(changes), 'change')}, {sum(change.breaking for change in changes)} breaking."


def tree(ontology: "Ontology", counts: Mapping[str, int]) -> Iterator[str]:
    """A type with several parents stands under each, and its subtypes under the first."""
    from ontokeep.model.ontology import ROOT
    from ontokeep.model.taxonomy import Taxonomy

    taxonomy, shown = Taxonomy(ontology), set()
    pending = [(ROOT, "", "")]
    while pending:
        name, lead, indent = pending.pop()
        entity_type = taxonomy.types.get(name)
        notes = [f"{counts[name]:,}"] if name in counts else []
        if entity_type:
            notes += ["promoted"] * (entity_type.origin == "promoted") + ["deprecated"] * entity_type.deprecated
            notes += [f"also {', '.join(entity_type.aliases)}"] * bool(entity_type.aliases)
            notes += [f"has {', '.join(own.name for own in entity_type.properties)}"] * bool(entity_type.properties)
        yield f"{lead}{name}" + (f"  ({'; '.join(notes)})" if notes else "")
        children = [] if name in shown else sorted(taxonomy.children.get(name, ()), reverse=True)
        shown.add(name)
        pending += [
            (child, indent + ("├─ " if at else "└─ "), indent + ("│  " if at else "   "))
            for at, child in enumerate(children)
        ]
    if ontology.relations:
        yield ""
    yield from table(
        (
            relation.name,
            ", ".join(
                ["promoted"] * (relation.origin == "promoted")
                + ["single-valued"] * relation.single_valued
                + ["symmetric"] * relation.symmetric
            ),
            ", ".join(f"{tail} -> {head}" for tail, head in relation.endpoints) or "any ends",
        )
        for relation in ontology.relations
    )


def entity(shown: Json) -> Iterator[str]:
    when = f", true at {shown['at']}" if shown["at"] else ""
    yield f"{shown['name']}  ({shown['id']}, {' and '.join(shown['types'])}; as known after run {shown['run']}{when})"
    sources = list(dict.fromkeys(mention["source"] for mention in shown["mentions"]))
    rows = [("spellings", " | ".join(shown["spellings"])), ("sources", first(sources))]
    for name, value in shown["properties"].items():
        others = [
            f"{v['value']}{_window(v)} from {first(v['sources'])}"
            for v in shown.get("values", {}).get(name, ())
            if v["value"] != value
        ]
        rows.append((name, f"{value}" + (f"  (also {'; '.join(others)})" if others else "")))
    yield from (f"  {line}" for line in table(rows))
    facts = [
        (
            fact["id"],
            f"{_relation(fact)} -> {fact['to_name']}"
            if fact["from"] == shown["id"]
            else f"{_relation(fact)} <- {fact['from_name']}",
            _window(fact)
            + " disputed" * fact["disputed"]
            + (f" ({len(fact['parallel'])} edges)" if "parallel" in fact else ""),
            first(fact["sources"]),
        )
        for fact in shown["facts"]
    ]
    yield from (f"  {line}" for line in (table(facts) if facts else ["no facts" + when]))


def _relation(fact: Json) -> str:
    phrases = [one["properties"].get("phrase") for one in fact.get("parallel", [fact])]
    said = ", ".join(dict.fromkeys(filter(None, phrases))) if fact["type"] == "RELATED_TO" else ""
    return f"{fact['type']} ({said})" if said else str(fact["type"])


def _window(dated: Json) -> str:
    return "".join(
        f" {word} {dated[key]}" for word, key in (("from", "valid_from"), ("until", "valid_to")) if dated[key]
    )


def first(names: Sequence[str], most: int = 3) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")


def outline(value: object, indent: str = "") -> Iterator[str]:
    """Nested JSON as an indented outline, without what is empty. A flat object in a list takes one line."""
    if isinstance(value, dict):
        for key, part in value.items():
            if part in (None, "", [], {}):
                continue
            if _is_flat(part) and not isinstance(part, dict):
                yield f"{indent}{key}: {_inline(part)}"
            else:
                yield f"{indent}{key}:"
                yield from outline(part, indent + "  ")
    elif isinstance(value, list):
        for part in value:
            lines = [f"{indent}  {_inline(part)}"] if _is_flat(part) else list(outline(part, indent + "  "))
            yield from (f"{indent}- {lines[0].lstrip()}", *lines[1:])


def _is_flat(value: object) -> bool:
    if isinstance(value, dict):
        return all(not isinstance(part, dict) and _is_flat(part) for part in value.values())
    return not isinstance(value, list) or not any(isinstance(part, dict | list) for part in value)


def _inline(value: object) -> str:
    if isinstance(value, dict):
        return "; ".join(f"{key}: {_inline(part)}" for key, part in value.items() if part not in (None, "", []))
    return ", ".join(map(str, value)) if isinstance(value, list) else str(value)
