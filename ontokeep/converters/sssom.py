"""Mappings as SSSOM/TSV (https://mapping-commons.github.io/sssom/): YAML in comments, then a table of CURIEs."""

import csv
import hashlib
import io
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, get_args
from urllib.parse import quote, unquote

import yaml

from ontokeep.converters.source import Source
from ontokeep.converters.vocabulary import MINTED, NAMESPACES, expand, split
from ontokeep.model.errors import InputError
from ontokeep.model.iris import qualified
from ontokeep.model.mappings import BROADER, NARROWER, SAME, ElementKind, Mapping, Predicate

_COLUMNS = (
    "subject_id", "subject_label", "predicate_id", "object_id", "object_label", "mapping_justification",
    "subject_type", "object_type", "confidence", "comment",
)  # fmt: skip
_TYPES: dict[ElementKind, str] = {
    "type": "owl class",
    "relation": "owl object property",
    "property": "owl data property",
}
_PREDICATES: dict[str, Predicate] = {
    **{predicate: predicate for predicate in get_args(Predicate)},
    **{"owl:equivalentClass": SAME, "owl:equivalentProperty": SAME, "rdfs:subClassOf": BROADER},
    **{"rdfs:subPropertyOf": BROADER, "sssom:superClassOf": NARROWER},
}
_BUILT_IN = {"semapv": "https://w3id.org/semapv/vocab/", "skos": NAMESPACES["skos"]}
_TO_REVIEW = "To review: "
_NO_ELEMENT = {"", "sssom:NoTermFound"}
"""The end of a row that maps a literal, or that says that a term has no match."""


def write_sssom(mappings: Sequence[Mapping]) -> str:
    """An element with no IRI gets one in Ontokeep's own namespace."""
    prefixes = {namespace: prefix for prefix, namespace in _BUILT_IN.items()}

    def curie(id: str, name: str) -> str:
        iri = MINTED + quote(name, safe="") if id == name else id
        namespace, local = split(iri)
        if namespace not in prefixes:
            taken = {f"{prefix}_" for prefix in (*prefixes.values(), *NAMESPACES, "sssom")}
            prefixes[namespace] = re.sub(r"[^A-Za-z0-9_]", "x", qualified("", iri, taken)).removesuffix("_")
        return f"{prefixes[namespace]}:{iri.removeprefix(namespace) if namespace else local}"

    table = io.StringIO()
    rows = csv.writer(table, "excel-tab", lineterminator="\n")
    rows.writerow(_COLUMNS)
    for one in mappings:
        rows.writerow([
            curie(one.subject_id, one.subject_label), _text(one.subject_label), one.predicate_id,
            curie(one.object_id, one.object_label), _text(one.object_label),
            "semapv:UnspecifiedMatching" if one.is_stated else "semapv:CompositeMatching",
            _TYPES[one.kind], _TYPES[one.kind], one.confidence, (_TO_REVIEW if one.review else "") + one.why,
        ])  # fmt: skip
    header = {
        "curie_map": {prefix: namespace for namespace, prefix in prefixes.items()},
        "mapping_set_id": f"urn:ontokeep:mappings:{hashlib.sha256(table.getvalue().encode()).hexdigest()[:16]}",
        "license": "https://w3id.org/sssom/license/unspecified",
        "mapping_tool": "ontokeep",
    }
    return "".join(f"# {line}\n" for line in yaml.safe_dump(header).splitlines()) + table.getvalue()


def _text(label: str) -> str:
    """A spreadsheet must not run it as a formula."""
    return f"'{label}" if label.startswith(("=", "+", "-", "@")) else label


def read_sssom(path: Path, *, negated: bool = False) -> list[Mapping]:
    """The rows that say equal, broader or narrower. One whose comment still asks for a review keeps that mark.

    With `negated`, the rows that deny it.
    """
    source = Source.from_path(path)
    lines = list(io.StringIO(source.text, newline=""))
    # A spreadsheet pads the comment lines with tabs, and may quote them.
    start = next((at for at, line in enumerate(lines) if not line.lstrip('"').startswith("#")), len(lines))
    comments = "\n".join(row[0][1:] for row in csv.reader(lines[:start], "excel-tab"))
    try:
        header: Any = yaml.safe_load(comments) or {}
        prefixes = dict(header.get("curie_map") or {})
    except (yaml.YAMLError, AttributeError, TypeError, ValueError):
        raise InputError("its comment lines are not the YAML of a mapping set", file=path) from None
    rows = csv.DictReader(lines[start:], dialect="excel-tab", restval="")
    if missing := [name for name in ("subject_id", "predicate_id", "object_id") if name not in (rows.fieldnames or ())]:
        raise InputError(f"it has no column {missing[0]}", file=path, line=start + 1, remedy="SSSOM is tab-separated.")

    def id_of(curie: str) -> str:
        prefix, _, local = curie.strip().partition(":")
        iri = f"{prefixes[prefix]}{local}" if prefix in prefixes else expand(curie.strip())
        if iri == curie.strip() and not local.startswith("//"):
            raise InputError(f"'{curie}' has no prefix that curie_map defines", file=path, line=start + rows.line_num)
        return unquote(iri.removeprefix(MINTED)) if iri.startswith(MINTED) else iri

    def confidence_of(cell: str) -> float:
        try:
            return float(cell.strip().replace(",", ".") or 1)
        except ValueError:
            raise InputError(f"the confidence '{cell}' is no number", file=path, line=start + rows.line_num) from None

    given = {row["predicate_id"].strip() for row in csv.DictReader(lines[start:], dialect="excel-tab", restval="")}
    if given - {""} and given.isdisjoint(_PREDICATES):
        remedy = f"Use one of {', '.join(_PREDICATES)}."
        raise InputError("no row has a predicate that Ontokeep reads", file=path, remedy=remedy)
    kinds = {word: kind for kind, word in _TYPES.items()}
    return [
        Mapping(
            subject_id=id_of(row["subject_id"]),
            predicate_id=predicate,
            object_id=id_of(row["object_id"]),
            kind=kinds.get(row.get("subject_type", ""), "type"),
            review=row.get("comment", "").startswith(_TO_REVIEW),
            confidence=confidence_of(row.get("confidence", "")),
            comment=row.get("comment", "").removeprefix(_TO_REVIEW),
        )
        for row in rows
        if (predicate := _PREDICATES.get(row["predicate_id"].strip()))
        if (row.get("predicate_modifier", "").strip().casefold() == "not") == negated
        if _NO_ELEMENT.isdisjoint((row["subject_id"].strip(), row["object_id"].strip()))
    ]
