"""The ontology's constraints, and the user's own SHACL, in runs and outside them."""

import random

import pyshacl
import pytest
import rdflib

from ontokeep import InputError, Ontology, diff, write_schema
from ontokeep.converters.write.turtle import XSD
from ontokeep.governance.values import fitted
from ontokeep.model.ontology import Property
from ontokeep.targets import rdf
from tests.support import Keep, edge, node


def firms(*properties, relation=None, **more):
    owns = {"name": "OWNS", "endpoints": [["Firm", "Firm"]], **(relation or {})}
    under = {"name": "CONTROLS", "subproperty_of": ["OWNS"]}
    return {"types": [{"name": "Firm", "properties": list(properties), **more}], "relations": [owns, under]}


def found(report, code):
    return next((list(one.offenders) for one in report.checks if one.code == code), None)


FIRMS = [node(name, "Firm") for name in ("Norvik", "Kestrel", "Zephyr")]
VALUES = {
    "pattern": ({"datatype": "string", "pattern": r"^NO\d+$"}, "NO1", "banana"),
    "pattern anywhere": ({"pattern": r"\p{Lu}"}, "aÅ", "aå"),
    "minimum": ({"datatype": "integer", "minimum": 0}, "0", -5),
    "exclusive": ({"datatype": "float", "exclusive_maximum": 1}, 0.5, 1),
    "no number": ({"maximum": 9}, "9", "nine"),
    "date": ({"datatype": "date", "minimum": "2020-01-01"}, "2020", "2019-12-31"),
    "length": ({"datatype": "string", "max_length": 2}, "åø", "abc"),
    "each of a list": ({"many": True, "min_length": 2}, ["ab"], ["ab", "c"]),
}


@pytest.mark.parametrize(("limits", "good", "bad"), VALUES.values(), ids=VALUES)
def test_a_value_out_of_limits_waits_until_the_limit_goes(tmp_path, limits, good, bad):
    keep = Keep(tmp_path, ontology=firms({"name": "p", **limits}))
    keep.feed(node("Norvik", "Firm", properties={"p": good}), node("Kestrel", "Firm", properties={"p": bad}))
    assert keep.waiting() == [("ill-typed", "property")] and not keep.entity("Kestrel")["properties"]
    loose = {key: value for key, value in limits.items() if key in ("datatype", "many")}
    keep.import_schemas(keep.file(firms({"name": "p", **loose}), "seed.json"))
    assert not keep.waiting()
    keep.import_schemas(keep.file(firms({"name": "p", **limits}), "seed.json"))
    assert keep.waiting() == [("ill-typed", "property")]


def test_a_second_schema_adds_its_limits(tmp_path):
    base = firms({"name": "staff", "datatype": "integer", "maximum": 9})
    keep = Keep(tmp_path, ontology=base | {"types": [*base["types"], {"name": "Bank", "parents": ["Firm"]}]})
    rules = [
        {"name": name, "properties": [{"name": "staff", "minimum": least}]}
        for name, least in (("Firm", 0), ("Bank", 2))
    ]
    keep.import_schemas(keep.file({"types": rules}))
    assert [one.properties[0].limits for one in keep.types().values()] == [{"minimum": n, "maximum": 9} for n in (0, 2)]


@pytest.mark.parametrize("seed", range(20))
def test_admission_agrees_with_pyshacl(seed):
    chance = random.Random(seed)
    numbers = dict.fromkeys(["minimum", "maximum", "exclusive_minimum", "exclusive_maximum"], (-1, 0, 1.5, 2))
    texts = {"pattern": ("^a", "b$", "(?i)^A+$"), "min_length": (1, 2), "max_length": (1, 2)}
    datatype, limits, values = chance.choice(
        [
            ("integer", numbers, range(-2, 4)),
            ("float", numbers, [-1.0, 0.5, 1.5, 2.5]),
            ("string", texts, ["a", "ab", "Aa", "bab"]),
        ]
    )
    own = Property(
        name="p", datatype=datatype, **{key: chance.choice(limits[key]) for key in chance.sample(list(limits), 2)}
    )
    shapes = write_schema(Ontology.model_validate(firms(own)), "shacl").text
    for value in values:
        data = f"@prefix : <urn:ontokeep:ontology#> . @prefix xsd: <{rdflib.XSD}> . "
        data += f':a a :Firm ; :p "{value}"^^{XSD[datatype]} .'
        if pyshacl.validate(data, shacl_graph=shapes, data_graph_format="turtle", shacl_graph_format="turtle")[0]:
            assert fitted(value, own) == value
        else:
            with pytest.raises(ValueError, match="must"):
                fitted(value, own)


def test_a_self_loop_waits(tmp_path):
    keep = Keep(tmp_path, ontology=firms(relation={"irreflexive": True}))
    keep.feed(*FIRMS, edge("Norvik", "OWNS", "Kestrel"), edge("Zephyr", "OWNS", "Zephyr"))
    assert keep.waiting() == [("self-loop", "edge")]
    merge = keep.merge("Norvik", "Kestrel")
    assert not keep.facts()
    keep.undo_review(merge.run)
    assert len(keep.facts()) == 1


def test_a_cycle_blocks_the_run_that_closes_it(tmp_path):
    keep = Keep(tmp_path, ontology=firms(relation={"acyclic": True}))
    keep.feed(*FIRMS, edge("Norvik", "OWNS", "Kestrel"), edge("Kestrel", "CONTROLS", "Zephyr"))
    assert (
        keep.feed(edge("Norvik", "OWNS", "Zephyr"), edge("Zephyr", "OWNS", "Norvik", valid_to="2001")).status
        == "published"
    )
    run = keep.feed(edge("Zephyr", "CONTROLS", "Kestrel"))
    assert run.status == "blocked" and found(run.health, "relation-cycle") == ["OWNS: Zephyr > Kestrel > Zephyr"]
    keep.override(run.run, reason="it is so")
    assert keep.health().status == "fail" and keep.feed(node("Fulmar", "Firm")).status == "published"


def test_counts_keys_and_lists(tmp_path):
    tags = {"name": "tags", "many": True, "min_count": 2}
    counts = {"cardinalities": [{"type": "Firm", "min": 1, "max": 1}]}
    keep = Keep(tmp_path, ontology=firms("land", "number", tags, keys=[["land", "number"]], relation=counts))
    values = {"Norvik": ("NO", ["a"]), "Kestrel": ("NO", ["a"]), "Zephyr": ("SE", ["a"])}
    run = keep.feed(
        *(
            node(name, "Firm", properties={"land": land, "number": 1, "tags": own})
            for name, (land, own) in values.items()
        ),
        *(node(name, "Firm", "other", properties={"tags": ["b"]}) for name in ("Norvik", "Kestrel")),
        *(edge("Norvik", "OWNS", name) for name in ("Kestrel", "Zephyr")),
        edge("Kestrel", "CONTROLS", "Zephyr"),
    )
    assert sorted(keep.entity("Norvik")["properties"]["tags"]) == ["a", "b"]
    for report in (run.health, keep.health()):
        assert [(line[:6], line[-1]) for line in found(report, "relation-counts")] == [("Norvik", "2"), ("Zephyr", "0")]
        assert [(line[:6], "key" in line) for line in found(report, "value-constraints")] == [
            ("Kestre", True), ("Norvik", True), ("Zephyr", False)
        ]  # fmt: skip


def count(least, most=None):
    return firms(relation={"cardinalities": [{"type": "Firm", "min": least, "max": most}]})


TIGHTER = {
    "a first bound": (firms("p"), firms({"name": "p", "minimum": 0})),
    "a higher minimum": (firms({"name": "p", "minimum": 0}), firms({"name": "p", "minimum": 1})),
    "a shorter length": (firms({"name": "p", "max_length": 9}), firms({"name": "p", "max_length": 8})),
    "a pattern": (firms("p"), firms({"name": "p", "pattern": "a"})),
    "a key": (firms("p", "q"), firms("p", "q", keys=[["p", "q"]])),
    "a required relation": (firms(), count(1)),
    "a lower count": (count(0, 3), count(0, 2)),
    "acyclic": (firms(), firms(relation={"acyclic": True})),
    "no longer transitive": (firms(relation={"transitive": True}), firms()),
    "a subtype's own limit": tuple(
        {"types": [{"name": "A", "properties": ["p"]}, {"name": "B", "parents": ["A"], "properties": own}]}
        for own in ([], [{"name": "p", "minimum": 0}])
    ),
}


@pytest.mark.parametrize(("loose", "tight"), TIGHTER.values(), ids=TIGHTER)
def test_tightening_breaks_and_loosening_does_not(loose, tight):
    loose, tight = Ontology.model_validate(loose), Ontology.model_validate(tight)
    assert any(change.breaking for change in diff(loose, tight))
    assert {change.breaking for change in diff(tight, loose)} == {False}


SHAPES = """@prefix : <http://example.org/> . @prefix sh: <http://www.w3.org/ns/shacl#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
:S sh:targetClass :Firm ; sh:closed true ; sh:ignoredProperties ( <http://www.w3.org/1999/02/22-rdf-syntax-ns#type> ) ;
  sh:property [ sh:path :staff ; sh:datatype xsd:int ; sh:maxCount 1 ; sh:minInclusive 0 ],
    [ sh:path :share ; sh:datatype xsd:decimal ; sh:maxCount 1 ], [ sh:path :owns ; sh:class :Firm ] .
:W sh:targetClass :Firm ; sh:severity sh:Warning ; sh:not [ sh:path :staff ; sh:hasValue "13"^^xsd:int ] .
"""
SPARQL = """:Q sh:targetClass :Firm ; sh:sparql [ sh:message "It owns a larger firm." ; sh:select \"""
  PREFIX : <http://example.org/> SELECT $this
  WHERE { $this :staff ?ours ; :owns ?it . ?it :staff ?its
  FILTER(?its > ?ours) }\""" ] ."""


def firm(name, staff):
    return node(name, "Firm", properties={"staff": staff, "share": 0.5})


@pytest.fixture
def shaped(tmp_path):
    def make(text):
        (tmp_path / "shapes.ttl").write_text(text)
        keep = Keep(tmp_path, ontology=None, gate={"shapes": [str(tmp_path / "shapes.ttl")]})
        keep.init(keep.file(SHAPES, "seed.ttl"))
        return keep

    return make


def test_sound_data_meets_closed_shapes_and_their_datatypes(shaped):
    keep = shaped(SHAPES + ":X sh:targetClass :Frim ; sh:closed true .")
    run = keep.feed(firm("Norvik", 9), firm("Kestrel", 13), edge("Norvik", "owns", "Kestrel"))
    assert found(run.health, "shape-violations") == [] and [
        line[:7] for line in found(run.health, "shape-warnings")
    ] == ["Kestrel"]
    assert found(keep.health(), "shape-violations") == [] and "Frim" in found(keep.health(), "shape-warnings")[1]


def test_a_sparql_constraint_judges_what_a_run_changed(shaped, monkeypatch):
    keep = shaped(SHAPES + SPARQL)
    keep.feed(firm("Norvik", 9), firm("Kestrel", 20), firm("Zephyr", 1), firm("Fulmar", 1))
    read, triples_at = [], rdf.triples_at
    monkeypatch.setattr(rdf, "triples_at", lambda graph, now, some: read.append(some) or triples_at(graph, now, some))
    run = keep.feed(edge("Norvik", "owns", "Kestrel"))
    assert run.status == "blocked" and "It owns a larger firm." in found(run.health, "shape-violations")[0]
    assert len(set().union(*read)) == 2
    keep.override(run.run, reason="it is so")
    keep.rename_element("Firm", "Company")
    assert keep.feed(edge("Norvik", "owns", "Zephyr")).status == "published"
    assert len(found(keep.health(), "shape-violations")) == 1


def test_an_audit_runs_the_shapes_of_its_ontology(tmp_path):
    keep = Keep(tmp_path, ontology=None)
    batch = keep.batch([firm("Norvik", 9), firm("Kestrel", 20), firm("Zephyr", -5), edge("Norvik", "owns", "Kestrel")])
    report = keep.audit(batch, ontology=keep.file(SHAPES + SPARQL, "shapes.ttl")).health
    assert report.status == "fail" and len(found(report, "shape-violations")) == 1
    assert "at least 0" in found(report, "faulty-records")[0]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (":S sh:targetClass", "shapes.ttl: its shapes cannot be read"),
        (SHAPES + SPARQL.replace("WHERE", "WERE"), "refuses"),
    ],
)
def test_bad_shapes_are_bad_input(shaped, text, cause):
    with pytest.raises(InputError, match=cause):
        shaped(text).feed(firm("Norvik", 9))


def test_rdf_data_is_typed_by_iri(tmp_path):
    head = "@prefix owl: <http://www.w3.org/2002/07/owl#> . @prefix crm: <http://x/crm#> . "
    name = "{}:name a owl:DatatypeProperty ."
    head += "@prefix ledger: <http://x/ledger#> . "
    keep = Keep(tmp_path, ontology=None)
    keep.init(
        keep.file(head + "crm:Account a owl:Class . crm:of a owl:ObjectProperty . " + name.format("crm"), "a.ttl")
    )
    keep.import_schemas(
        keep.file(
            head + "ledger:Account a owl:Class . ledger:of a owl:ObjectProperty . " + name.format("ledger"), "b.ttl"
        )
    )
    keep.ingest(
        keep.file(
            head + 'crm:Norvik a crm:Account . crm:c a ledger:Account ; ledger:name "Cash" ; ledger:of crm:Norvik .',
            "data.ttl",
        )
    )
    assert {row["name"]: row["type"] for row in keep.rows("entity")} == {"Norvik": "Account", "Cash": "ledger_Account"}
    assert keep.facts() == [("Cash", "ledger_of", "Norvik", None, None)]


BANNED = """:B sh:targetClass :Firm ; sh:sparql [ sh:message "It owns a banned firm." ;
  sh:prefixes [ sh:declare [ sh:prefix "x" ; sh:namespace "http://example.org/"^^xsd:anyURI ] ] ;
  sh:select "SELECT $this WHERE { $this x:owns ?it FILTER(?it IN (x:Kestrel)) }" ] ."""
NAMING_INDIVIDUALS = {
    "target": ":N sh:targetNode :Norvik ; sh:property [ sh:path :owns ; sh:maxCount 1 ] .",
    "in": ":N sh:targetClass :Firm ; sh:property [ sh:path :owns ; sh:in ( :Zephyr ) ] .",
    "value": ":N sh:targetClass :Firm ; sh:not [ sh:path :owns ; sh:hasValue :Kestrel ] .",
    "sparql": BANNED,
}


@pytest.mark.parametrize("shape", NAMING_INDIVIDUALS.values(), ids=NAMING_INDIVIDUALS)
def test_shapes_know_an_entity_by_the_iri_from_its_source(shaped, shape):
    keep, head = shaped(SHAPES + shape), "@prefix : <http://example.org/> . "
    assert keep.ingest(keep.file(head + ":Norvik a :Firm ; :owns :Zephyr . :Zephyr a :Firm .", "a.ttl")).status == (
        "published"
    )
    assert found(keep.health(), "shape-violations") == []
    run = keep.ingest(keep.file(head + ":Norvik a :Firm ; :owns :Kestrel . :Kestrel a :Firm .", "b.ttl"))
    assert (run.status, [line[:6] for line in found(run.health, "shape-violations")]) == ("blocked", ["Norvik"])


def test_shapes_may_name_both_of_two_merged_things_and_one_that_is_yet_to_come(shaped):
    targets = ":N sh:targetNode :a, :b, :c ; sh:property [ sh:path :staff ; sh:minCount 1 ] ."
    keep, head = shaped(SHAPES + targets), "@prefix : <http://example.org/> . "
    twins = ':a a :Firm ; :name "Norvik Marine" ; :staff 3 . :b a :Firm ; :name "NORVIK MARINE" .'
    assert (keep.ingest(keep.file(head + twins, "a.ttl")).status, len(keep.rows("entity"))) == ("published", 1)
    (missing,) = found(keep.health(), "shape-violations")
    assert "<http://example.org/c>" in missing


def test_sound_rdf_meets_its_shapes_of_iris_dates_and_languages(tmp_path, caplog):
    head = SHAPES.partition(":S ")[0] + "@prefix owl: <http://www.w3.org/2002/07/owl#> . "
    status = ":S sh:targetClass :Order ; sh:property [ sh:path :status ; sh:in ( :Open :Shut ) ; sh:minCount 1 ] ."
    more = """:T sh:targetClass :Order ; sh:property [ sh:path :due ; sh:datatype xsd:date ],
      [ sh:path :note ; sh:languageIn ( "en" "de" ) ] ."""
    keep = Keep(tmp_path, ontology=None, gate={"shapes": [str(tmp_path / "shapes.ttl")]})
    keep.file(head + status + more, "shapes.ttl")
    keep.init(keep.file(head + status + ":due a owl:DatatypeProperty . :note a owl:DatatypeProperty .", "seed.ttl"))
    order = ':first a :Order, <http://www.w3.org/2000/01/rdf-schema#Resource> ; :status :Open ; :note "Eilig"@de ; '
    run = keep.ingest(keep.file(head + order + ':due "2020-01-02"^^xsd:date .', "a.ttl"))
    assert (run.status, keep.groups(), keep.quarantine()) == ("published", [["first"]], [])
    report = keep.health()
    assert (found(report, "shape-violations"), found(report, "shape-warnings")) == (
        [],
        ["note languageIn: not checked: the graph keeps no language tags"],
    )
    run = keep.ingest(keep.file(head + ':second a :Order ; :status :Shut ; :due "soon" .', "b.ttl"))
    (fault,) = found(run.health, "shape-violations")
    assert (run.status, fault[:6], "due Datatype" in fault, "Traceback" in caplog.text) == (
        "blocked",
        "second",
        True,
        False,
    )


def test_a_value_that_is_a_target_is_named_and_blocks_only_the_run_that_brings_it(shaped):
    keep = shaped(SHAPES + ":V sh:targetObjectsOf :staff ; sh:maxInclusive 99 .")
    run = keep.feed(firm("Norvik", 100), firm("Kestrel", 200), firm("Zephyr", 1))
    assert [line[:19] for line in found(run.health, "shape-violations")] == [
        "MaxInclusive: '100'",
        "MaxInclusive: '200'",
    ]
    keep.override(run.run, reason="it is so")
    assert keep.feed(edge("Norvik", "owns", "Zephyr")).status == "published"
