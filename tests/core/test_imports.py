"""An import only adds, unless it is a new version; and an IRI is an element's identity."""

import shutil

import pytest

from ontokeep import InputError, diff
from ontokeep.engine import jobs
from ontokeep.model.iris import qualified
from tests.support import Keep, decision, node

CRM, HR = {"types": ["Address", "Invoice"]}, {"types": ["Address", "Payslip"]}


def write(keep, path, schema):
    (keep.folder / path).parent.mkdir(exist_ok=True)
    return keep.file(schema, path)


VERSIONS = {
    "the same name in another folder": ("hr/seed.json", None, None, False),
    "a number in the name": ("seed-v2.json", None, None, False),
    "the same path": ("seed.json", None, None, True),
    "the same IRI": ("hr/other.json", "urn:crm", None, True),
    "another IRI": ("hr/seed.json", "urn:hr", None, False),
    "replaces by name": ("hr/other.json", None, "seed.json", True),
    "replaces by IRI": ("hr/other.json", None, "urn:crm", True),
    "replaces by decision": ("hr/other.json", None, "d1", True),
}


@pytest.mark.parametrize(("path", "iri", "replaces", "is_new_version"), VERSIONS.values(), ids=VERSIONS)
def test_what_is_a_new_version(tmp_path, path, iri, replaces, is_new_version):
    keep = Keep(tmp_path, ontology={**CRM, "iri": "urn:crm"})
    file = write(keep, path, {**HR, "iri": iri})
    keep.import_schemas(file, replaces=replaces)
    assert set(keep.types()) == {"Address", "Payslip"} | (set() if is_new_version else {"Invoice"})
    assert keep.import_schemas(file).decisions == []


def test_replaces_must_name_one_import(tmp_path):
    keep = Keep(tmp_path, ontology=CRM)
    file = write(keep, "hr/seed.json", HR)
    keep.import_schemas(file)
    for name, message in (("seed.json", "could mean several"), ("nowhere/seed.json", "names no earlier import")):
        with pytest.raises(InputError, match=message):
            keep.import_schemas(file, replaces=name)


def test_a_path_holds_when_the_project_moves(tmp_path):
    (tmp_path / "old").mkdir()
    Keep(tmp_path / "old", ontology=CRM)
    keep = Keep(shutil.copytree(tmp_path / "old", tmp_path / "new"), ontology=None)
    keep.import_schemas(keep.file(HR, "seed.json"))
    assert set(keep.types()) == {"Address", "Payslip"}


@pytest.fixture
def released(tmp_path, monkeypatch):
    """A store that knows only the name of its schema's file."""
    with monkeypatch.context() as patch:
        patch.setattr(jobs, "paths_of", lambda *_: ())
        return Keep(tmp_path, ontology=CRM)


def test_an_import_without_a_path_gets_one_from_its_next_version(released):
    assert released.import_schemas(released.file(CRM, "seed.json")).warnings == []
    released.import_schemas(released.file(HR, "seed.json"))
    assert set(released.types()) == {"Address", "Payslip"}


def test_a_name_alone_removes_nothing(released):
    file = released.file(HR, "seed.json")
    assert "--replaces d1" in released.import_schemas(file).warnings[0]
    assert "Invoice" in released.types()
    released.import_schemas(file, replaces="d1")
    assert (set(released.types()), released.import_schemas(file).decisions) == ({"Address", "Payslip"}, [])


def owner(name, *properties):
    return {"name": name, "properties": properties}


SECOND_SCHEMAS = {
    "the root has other properties": [owner("Thing", "nick"), "Group"],
    "a subtype defines the property again": [owner("Person", {"name": "code", "datatype": "integer"})],
    "the root has the same property": [owner("Thing", "code")],
}


@pytest.mark.parametrize("types", SECOND_SCHEMAS.values(), ids=SECOND_SCHEMAS)
def test_another_schema_and_its_next_version_leave_the_values(tmp_path, types):
    keep = Keep(tmp_path, ontology={"types": [owner("Thing", "code"), "Person"]})
    keep.feed(node("Ida", "Person", properties={"code": "x7"}))
    for version in (types, ["Group"]):
        keep.import_schemas(keep.file({"types": version}, "other.json"))
        assert keep.entity("Ida")["properties"] == {"code": "x7"}


def test_another_schema_follows_a_rename(tmp_path):
    keep = Keep(tmp_path, ontology=CRM)
    keep.rename_element("Address", "Site")
    keep.import_schemas(keep.file(HR))
    assert set(keep.types()) == {"Site", "Invoice", "Payslip"}


def accounts(space, parent, name="Account"):
    account = {"name": name, "iri": f"{space}Account", "parents": [parent]}
    return {
        "types": [parent, {**account, "properties": [{"name": "code", "iri": f"{space}code"}]}],
        "relations": [{"name": "owns", "iri": f"{space}owns", "endpoints": [[parent, name]]}],
    }


def test_two_iris_are_two_elements_in_every_version(tmp_path):
    keep = Keep(tmp_path, ontology=accounts("urn:crm#", "Party"))
    for space in ("http://x.org/ledger/1.0/", "http://x.org/ledger/1.0/", "http://x.org/ledger/2.0/"):
        keep.import_schemas(keep.file(accounts(space, "Item"), "ledger.json"))
        types = keep.types()
        assert {t.name: (t.parents, t.iri) for t in types.values() if t.iri} == {
            "Account": (("Party",), "urn:crm#Account"),
            "ledger_Account": (("Item",), f"{space}Account"),
        }
        assert keep.relations()["ledger_owns"].endpoints == (("Item", "ledger_Account"),)
    keep.feed(node("Cash", "ledger_Account", properties={"code": 1}))
    assert keep.entity("Cash")["properties"] == {"ledger_code": 1}


def test_one_iri_is_one_element_and_the_import_can_be_undone(tmp_path):
    keep = Keep(tmp_path, ontology=accounts("http://x.org/", "Party"))
    run = keep.import_schemas(keep.file(accounts("https://x.org/", "Item", "x_Account")))
    assert (set(keep.types()), keep.types()["Account"].parents) == ({"Party", "Item", "Account"}, ("Party", "Item"))
    keep.undo(decision(run))
    assert diff(keep.ontology(1), keep.ontology()) == []


NAMES = {
    "http://xmlns.com/wordnet/1.6/Person": "wordnet_Person",
    "http://dbpedia.org/ontology/Person": "dbpedia_Person",
    "https://schema.org/Person": "schema_Person",
    "http://www.w3.org/2006/vcard/ns#Person": "vcard_Person",
    "http://example.org/hr.owl#Person": "hr_Person",
    "http://www.w3.org/2000/01/rdf-schema#Person": "rdfs_Person",
    "http://www.w3.org/2004/02/skos/core#Person": "skos_Person",
    "http://example.org/staff-list#Person": "staff_list_Person",
    "http://k.test/Person": "k_test_Person",
    "http://harbour.org/k/Person": "harbour_Person",
    "urn:ledger:Person": "ledger_Person",
    "http://example.org/taken/Person": "example_Person",
}


@pytest.mark.parametrize(("iri", "name"), NAMES.items())
def test_the_second_class_gets_a_readable_name(iri, name):
    assert qualified("Person", iri, {"taken_Person"}) == name
