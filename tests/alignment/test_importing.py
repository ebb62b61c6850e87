"""An import aligns as it goes."""

import pytest

from ontokeep import InputError, RefusedError, write_mappings
from ontokeep.model.mappings import Mapping
from tests.core.test_undo import state
from tests.support import Keep, decision, edge, node

FIELDS = ["vat", "credit_limit", "billing_address"]


def crm(*more):
    customer = {"name": "Customer", "iri": "http://crm/Customer", "properties": [*FIELDS, "phone_number"]}
    relations = [{"name": "locatedIn", "endpoints": [["Customer", "City"]]}]
    return {"iri": "http://crm/", "types": [customer, "City", *more], "relations": relations}


def billing(*more, phone=None, **fields):
    properties = [*FIELDS, {"name": "PhoneNumber", **(phone or {})}]
    client = {"name": "Client", "iri": "http://billing/Client", "properties": properties, **fields}
    relations = [{"name": "LOCATED_IN", "endpoints": [["Client", "City"]]}]
    return {"iri": "http://billing/", "types": [client, "City", *more], "relations": relations}


def questions(keep):
    return {item["name"]: item["id"] for item in keep.review_items() if item["kind"] == "mapping"}


@pytest.fixture
def keep(tmp_path, place):
    keep = Keep(tmp_path, place, ontology=crm())
    keep.feed(node("Norvik", "Customer", "crm"), node("Oslo", "City", "crm"))
    return keep


def test_the_mappings_are_questions_and_an_answer_can_be_undone(keep):
    keep.import_schemas(keep.file(billing()))
    keep.feed(
        node("Kestrel", "Client", properties={"PhoneNumber": "1"}),
        node("Oslo", "City"),
        edge("Kestrel", "LOCATED_IN", "Oslo"),
    )
    asked, before = questions(keep), state(keep)
    assert set(asked) == {
        "type Customer = Client",
        "relation locatedIn = LOCATED_IN",
        "property phone_number = PhoneNumber",
    }
    run = keep.accept(*asked.values())
    customer, kestrel = keep.types()["Customer"], keep.entity("Kestrel")
    assert (customer.iri, customer.equivalent_to) == ("http://crm/Customer", ("http://billing/Client",))
    assert (kestrel["type"], kestrel["properties"]) == ("Customer", {"phone_number": "1"})
    assert keep.facts() == [("Kestrel", "locatedIn", "Oslo", None, None)] and not questions(keep)
    assert keep.explain(run.decisions[0].id)
    keep.undo_review(run.run)
    assert state(keep) == before


def test_an_accepted_mapping_survives_the_next_version_of_either_schema(keep):
    keep.import_schemas(keep.file(billing()))
    keep.accept(*questions(keep).values())
    keep.import_schemas(
        keep.file(billing({"name": "Debtor", "parents": ["Client"]}, phone={"max_length": 8}, label="Payer"))
    )
    keep.import_schemas(keep.file(crm("Invoice")))
    types = keep.types()
    assert set(types) == {"Customer", "City", "Debtor", "Invoice"} and types["Debtor"].parents == ("Customer",)
    assert [own.name for own in types["Customer"].properties if own.max_length] == ["phone_number"]
    assert set(keep.relations()) == {"locatedIn"} and not questions(keep)
    keep.import_schemas(keep.file({"iri": "http://crm/", "types": ["City"]}))
    assert keep.entity("Norvik")["type"] == "Customer"


def test_a_rejection_is_remembered_and_the_questions_go_with_their_import(keep):
    run = keep.import_schemas(keep.file(billing()))
    rejection = keep.reject(questions(keep)["type Customer = Client"])
    keep.import_schemas(keep.file(billing("Invoice")))
    assert len(questions(keep)) == 2
    keep.undo_review(rejection.run)
    assert len(questions(keep)) == 3
    keep.rollback(run.run - 1)
    assert not questions(keep)


def test_a_stated_equivalence_is_honoured_and_undone_with_its_import(keep):
    before = state(keep)
    run = keep.import_schemas(keep.file(billing(equivalent_to="http://crm/Customer")))
    assert set(keep.types()) == {"Customer", "City"} and "type Customer = Client" not in questions(keep)
    keep.undo(decision(run, "import"))
    assert state(keep) == before


def test_an_sssom_file_is_applied_or_refused_whole(keep, tmp_path):
    def given(*pairs):
        write_mappings(
            [Mapping(subject_id=a, object_id=b, subject_label=a, object_label="") for a, b in pairs], tmp_path / "m.tsv"
        )
        return {"mappings": tmp_path / "m.tsv"}

    schema = keep.file(billing({"name": "Site", "iri": "http://billing/Site", "disjoint_with": ["Client"]}))
    with pytest.raises(RefusedError, match="disjoint"):
        keep.import_schemas(schema, **given(("Customer", "http://billing/Client"), ("Customer", "http://billing/Site")))
    keep.import_schemas(schema, **given(("Customer", "http://billing/Client")))
    assert set(keep.types()) == {"Customer", "City", "Site"}


def test_a_narrower_type_gains_a_parent(keep):
    keep.import_schemas(keep.file({"types": ["CapitalCity", "PortCity"]}))
    keep.accept(questions(keep)["type City > PortCity"])
    assert keep.types()["PortCity"].parents == ("City",)


def test_things_that_wait_are_evidence(tmp_path):
    keep, names = Keep(tmp_path, ontology={"types": ["Vessel"]}), ["Skerry", "Fulmar", "Zephyr"]
    keep.feed(*(node(name, "Vessel", "a") for name in names), *(node(name, "Hull Unit", "b") for name in names))
    keep.import_schemas(keep.file({"types": [{"name": "HullUnit", "label": "vessel unit"}]}))
    assert any("shared instances 1.00" in item["why"] for item in keep.review_items())


def test_an_import_cannot_be_undone_under_its_mapping(keep):
    run = keep.import_schemas(keep.file(billing()))
    keep.accept(questions(keep)["type Customer = Client"])
    with pytest.raises(InputError, match="has since become Customer"):
        keep.undo(decision(run, "import"))


def test_a_mapping_to_review_keeps_the_confidence_and_the_comment_of_its_file(tmp_path):
    keep = Keep(tmp_path, ontology={"types": ["Vessel"]})
    unsure = Mapping(
        subject_id="Vessel", subject_label="Vessel", object_id="Barge", object_label="Barge",
        confidence=0.25, review=True, comment="both float",
    )  # fmt: skip
    write_mappings([unsure], tmp_path / "m.tsv")
    keep.import_schemas(keep.file({"types": ["Barge"]}), mappings=tmp_path / "m.tsv")
    assert "confidence 0.25: both float" in str(keep.review_items())


def test_an_undo_of_an_undo_does_not_bring_back_an_import_without_its_schema(keep):
    undone = keep.undo(decision(keep.import_schemas(keep.file(crm("Harbour"))), "import"))
    with pytest.raises(InputError, match="Make that decision again"):
        keep.undo(undone.decisions[-1].id)


def test_mappings_cannot_make_a_cycle_of_relations(keep, tmp_path):
    keep.import_schemas(keep.file({"relations": ["near", {"name": "touches", "subproperty_of": "near"}]}))
    rows = [("near", "borders"), ("borders", "touches")]
    given = [
        Mapping(subject_id=a, subject_label=a, predicate_id="skos:broadMatch", object_id=b, object_label=b)
        for a, b in rows
    ]
    write_mappings(given, tmp_path / "m.tsv")
    with pytest.raises(RefusedError, match="cycle"):
        keep.import_schemas(keep.file({"relations": ["borders"]}), mappings=tmp_path / "m.tsv")


def sssom(keep, predicate, modifier=""):
    head = "subject_id\tpredicate_id\tpredicate_modifier\tobject_id"
    return keep.file(f"{head}\nhttp://billing/Client\t{predicate}\t{modifier}\thttp://crm/Customer\n", "m.tsv")


def test_a_file_of_mappings_with_no_known_predicate_is_refused(keep):
    with pytest.raises(InputError, match="no row has a predicate"):
        keep.import_schemas(keep.file(billing()), mappings=sssom(keep, "skos:closeMatch"))


@pytest.mark.parametrize("stated", [{}, {"equivalent_to": ["http://crm/Customer"]}])
def test_a_negated_mapping_is_neither_asked_nor_applied(keep, stated):
    keep.import_schemas(keep.file(billing(**stated)), mappings=sssom(keep, "skos:exactMatch", "Not"))
    assert {"Customer", "Client"} <= keep.types().keys()
    assert "type Customer = Client" not in questions(keep)


def test_a_negated_mapping_closes_its_question_until_it_is_undone(keep):
    keep.import_schemas(schema := keep.file(billing()))
    run = keep.import_schemas(schema, mappings=sssom(keep, "skos:exactMatch", "Not"))
    assert "type Customer = Client" not in questions(keep)
    keep.undo(decision(run, "reject"))
    assert "type Customer = Client" in questions(keep)
