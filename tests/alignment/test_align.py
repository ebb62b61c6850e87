"""Mappings between two schemas, with no model unless a test says so."""

import random
import subprocess
import sys
from pathlib import Path

import pytest

from ontokeep import InputError, Ontokeep, Ontology, write_mappings
from ontokeep.alignment import align, validated
from ontokeep.converters import read_schema_text
from ontokeep.converters.sssom import read_sssom
from ontokeep.model.mappings import BROADER, NARROWER, SAME, Mapping


def schema(*types, relations=()):
    return Ontology.model_validate({"types": list(types), "relations": list(relations)})


def sure(left, right, **options):
    return sorted(str(one) for one in align(left, right, **options) if not one.review)


def under(parent, *names):
    return [{"name": name, "parents": [parent]} for name in names]


NAMES = {
    "case and plural": ("purchase_orders", "PurchaseOrder", True),
    "word boundaries": ("WebSite", "Website", True),
    "of": ("Port_of_Call", "CallPort", True),
    "British spelling": ("Harbour Organisation", "HarborOrganization", True),
    "ordinal": ("second rib", "Rib_2", True),
    "another number": ("second rib", "Rib_3", False),
    "a letter that is no article": ("Vitamin A", "Vitamin", False),
    "a sign": ("C++", "C", False),
    "negation": ("NonPayingGuest", "PayingGuest", False),
    "a narrowing adjective": ("RetiredPilot", "Pilot", False),
    "a verb's noun": ("Building", "Build", False),
    "unrelated": ("Vessel", "Invoice", False),
}


@pytest.mark.parametrize(("one", "other", "same"), NAMES.values(), ids=NAMES)
def test_names(one, other, same):
    assert bool(sure(schema(one), schema(other))) == same


def test_obo_synonyms_in_both_layouts():
    head = """@prefix : <http://{}.example/> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
        @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
        @prefix oio: <http://www.geneontology.org/formats/oboInOwl#> ."""
    left = """:X_0001 a owl:Class ; rdfs:label "knee cap" ; oio:hasRelatedSynonym :g1 . :g1 rdfs:label "patella" .
        :X_0002 a owl:Class ; rdfs:label "voice box" ; oio:hasExactSynonym "larynx" ."""
    right = ':X_0002 a owl:Class ; rdfs:label "Patella" . :X_0001 a owl:Class ; rdfs:label "Larynx" .'
    read = [read_schema_text(head.format(host) + text) for host, text in (("a", left), ("b", right))]
    assert not read[0].losses and read[0].ontology.types[0].related_names == ("patella",)
    assert sure(*(one.ontology for one in read)) == ["type X_0001 = X_0002", "type X_0002 = X_0001"]


def test_a_stated_equivalence_needs_no_likeness_and_one_iri_no_mapping():
    left = schema({"name": "Client", "equivalent_to": "https://b/Buyer"}, {"name": "Site", "iri": "http://c/Site"})
    right = schema({"name": "Buyer", "iri": "http://b/Buyer"}, {"name": "Site", "iri": "http://c/Site"})
    (found,) = align(left, right)
    assert (found.subject_id, found.object_id, found.confidence, found.is_stated) == (
        "Client",
        "http://b/Buyer",
        1,
        True,
    )


def test_fields_and_instances_find_what_names_do_not():
    fields = ["vat_number", "credit_limit", "billing_address"]
    left, right = schema({"name": "Client", "properties": fields}), schema({"name": "Buyer", "properties": fields})
    assert [one.review for one in align(left, right) if one.kind == "type"] == [True]
    assert "type Client = Buyer" in sure(left, right, instances={("Client", "Buyer"): 0.9})
    assert not align(schema("Client"), schema("Buyer"))


def test_a_relation_is_judged_by_its_ends():
    def with_ends(name, *ends):
        return schema("Person", "Ship", "Port", relations=[{"name": name, "endpoints": [ends]}])

    left = with_ends("hasOwner", "Ship", "Person")
    assert "relation hasOwner = OWNER" in sure(left, with_ends("OWNER", "Ship", "Person"))
    assert "relation hasOwner = OWNER" not in sure(left, with_ends("OWNER", "Port", "Ship"))


def test_broader_and_narrower():
    found = align(schema("CargoShip", "Port", *under("Port", "RiverPort")), schema("Ship", "Port"))
    assert {(str(one), one.predicate_id) for one in found if one.predicate_id != SAME} == {
        ("type CargoShip < Ship", BROADER)
    }
    assert NARROWER in {one.predicate_id for one in align(schema("Ship"), schema("CargoShip", "WarShip"))}


def test_equal_names_that_would_make_a_cycle_are_not_both_sure():
    found = align(schema("Route", *under("Route", "Trip")), schema("Trip", *under("Trip", "Route")))
    assert [(one.review, "cycle" in one.conflict) for one in found] == [(False, False), (True, True)]


SETS = {
    "sound": ([("Ship", SAME, "Craft"), ("Ferry", SAME, "Boat")], ""),
    "cycle": ([("Ship", SAME, "Boat"), ("Ferry", SAME, "Craft")], "cycle"),
    "cycle of broader": ([("Ship", BROADER, "Boat"), ("Ferry", NARROWER, "Craft")], "cycle"),
    "disjoint": ([("Ship", SAME, "Craft"), ("Port", SAME, "Boat")], "disjoint"),
    "disjoint, lower one first": ([("Port", SAME, "Boat"), ("Ship", SAME, "Craft")], "disjoint"),
    "two disjoint types as one": ([("Ferry", SAME, "Boat"), ("Port", SAME, "Boat")], "disjoint"),
    "both narrower": ([("Ship", BROADER, "Craft"), ("Port", BROADER, "Craft")], ""),
}


@pytest.mark.parametrize(("rows", "fault"), SETS.values(), ids=SETS)
def test_the_validator(rows, fault):
    left = schema({"name": "Ship", "disjoint_with": ["Port"]}, "Port", *under("Ship", "Ferry"))
    given = [Mapping(subject_id=a, predicate_id=predicate, object_id=b) for a, predicate, b in rows]
    first, second = validated(given, left, schema("Craft", *under("Craft", "Boat")))
    assert not first.conflict and fault in second.conflict and bool(fault) == bool(second.conflict)


@pytest.mark.parametrize("seed", range(10))
def test_sure_mappings_are_valid_and_do_not_depend_on_order(seed):
    chance = random.Random(seed)

    def drawn():
        names = chance.sample(["Ship", "Port", "Crew", "Cargo", "CargoShip", "Route", "Dock", "Tug", "Pilot"], 7)
        return [
            {"name": name, "parents": chance.sample(names[:at], min(at, chance.randint(0, 1)))}
            | {"disjoint_with": chance.sample(names[:at], int(at > 0 and chance.random() < 0.2))}
            for at, name in enumerate(names)
        ]

    left, right = drawn(), drawn()
    found = align(schema(*left), schema(*right))
    assert found == align(schema(*reversed(left)), schema(*reversed(right)))
    assert not any(one.conflict for one in validated(found, schema(*left), schema(*right)))


@pytest.fixture
def written(tmp_path):
    left = schema({"name": "Ship", "iri": "http://a.example/v1#Ship", "properties": ["=size"]}, "Cargo\tPort", "BigTug")
    right = schema(
        {"name": "Ships", "iri": "http://a.example/v2#Ships", "properties": ["size"]}, "CargoPort", "Tug", "X"
    )
    mappings = align(left, right)
    write_mappings(mappings, tmp_path / "m.sssom.tsv")
    return mappings, tmp_path / "m.sssom.tsv"


def test_sssom_reads_back(written):
    def rows(mappings):
        return [(one.subject_id, one.predicate_id, one.object_id, one.kind, one.review) for one in mappings]

    mappings, path = written
    assert len(mappings) > 3 and rows(read_sssom(path)) == rows(mappings)
    padded = [line + "\t\t" if line.startswith("#") else line for line in path.read_text().splitlines()]
    path.write_bytes("\r\n".join(padded).encode("utf-8-sig"))
    assert rows(read_sssom(path)) == rows(mappings)


@pytest.mark.slow
def test_the_sssom_package_validates_it(written):
    parsers = pytest.importorskip("sssom.parsers")
    mappings, path = written
    subprocess.run([Path(sys.executable).with_name("sssom"), "validate", path], check=True)
    assert len(parsers.parse_sssom_table(path).df) == len(mappings)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("subject_id,predicate_id,object_id\n", "m.tsv:1: it has no column subject_id"),
        ("subject_id\tpredicate_id\tobject_id\nx:A\tskos:exactMatch\ty:B\n", "m.tsv:2: 'x:A' has no prefix"),
        ("# [\nsubject_id\n", "not the YAML"),
    ],
)
def test_bad_sssom(tmp_path, text, cause):
    (tmp_path / "m.tsv").write_text(text)
    with pytest.raises(InputError, match=cause):
        read_sssom(tmp_path / "m.tsv")


@pytest.mark.slow
def test_the_model_finds_a_synonym(tmp_path):
    for name, types in (("a.yaml", "[Person, Cinema, Harbour]"), ("b.yaml", "[Person, MovieTheater, Invoice]")):
        (tmp_path / name).write_text(f"types: {types}")
    found = Ontokeep(tmp_path / "none").align(tmp_path / "a.yaml", tmp_path / "b.yaml")
    assert [str(one) for one in found] == ["type Person = Person", "type Cinema = MovieTheater"]
    assert not (tmp_path / "none").exists()


@pytest.mark.parametrize(
    ("one", "other", "review"),
    [
        ("min_water_depth", "max_water_depth", True),
        ("port_call_arrival", "port_call_departure", True),
        ("max_water_depth", "maxWaterDepths", False),
    ],
)
def test_names_that_differ_in_one_word_are_only_asked_about(one, other, review):
    found = align(*(schema({"name": "Harbour", "properties": [name]}) for name in (one, other)))
    assert [mapping.review for mapping in found if mapping.kind == "property"] == [review]


def test_sssom_rows_without_two_elements_are_passed_over(tmp_path):
    rows = [
        "subject_id\tsubject_label\tpredicate_id\tobject_id",
        "a:Tug\t\tskos:exactMatch\tsssom:NoTermFound",
        "\ta boat\tskos:exactMatch\ta:Ship",
        "a:Boat\tsmall\u2028ship\tskos:exactMatch\ta:Ship",
    ]
    (tmp_path / "m.tsv").write_text("\n".join(["# curie_map: {a: 'http://a/'}", *rows]), encoding="utf-8")
    assert [one.subject_id for one in read_sssom(tmp_path / "m.tsv")] == ["http://a/Boat"]
