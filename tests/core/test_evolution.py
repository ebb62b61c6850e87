"""Comparing, importing and editing ontologies, with the data that follows them."""

import copy

import pytest
from rdflib import OWL, RDFS

from ontokeep import InputError, Ontology, RefusedError, diff, read_schema
from tests.support import ONTOLOGY, Keep, decision, edge, made_up, node, recurring, things


def owned(**definition):
    return {"types": [{"name": "A", "properties": [{"name": "p", **definition}]}]}


def related(**definition):
    return {"types": ["A", {"name": "B", "parents": ["A"]}], "relations": [{"name": "R", **definition}]}


CHANGES = {
    "a type is added": ({"types": ["A"]}, {"types": ["A", "B"]}, [False]),
    "a type is removed": ({"types": ["A", "B"]}, {"types": ["A"]}, [True]),
    "a type is renamed": ({"types": ["A"]}, {"types": [{"name": "B", "aliases": ["A"]}]}, [False, False]),
    "a renamed type narrows": (
        owned(),
        {"types": [{"name": "B", "aliases": ["A"], "properties": [{"name": "p", "required": True}]}]},
        [False, True, False, False],
    ),
    "a required property is renamed": (owned(required=True), owned(name="q", aliases="p", required=True), [False] * 2),
    "a renamed property narrows": (owned(), owned(name="q", aliases="p", datatype="date"), [False, True, False]),
    "a renamed relation narrows": (related(), related(name="S", aliases="R", single_valued=True), [False, True, False]),
    "a type loses an ancestor": (related(), {**related(), "types": ["A", "B"]}, [True]),
    "a type gains an ancestor": ({**related(), "types": ["A", "B"]}, related(), [False]),
    "types become disjoint": ({"types": ["A", "B"]}, {"types": ["A", {"name": "B", "disjoint_with": ["A"]}]}, [True]),
    "a property is added": ({"types": ["A"]}, owned(), [False]),
    "a required property is added": ({"types": ["A"]}, owned(required=True), [True]),
    "a property is removed": (owned(), {"types": ["A"]}, [True]),
    "a datatype widens": (owned(datatype="integer"), owned(datatype="float"), [False]),
    "a datatype narrows": (owned(datatype="float"), owned(datatype="integer"), [True]),
    "a value comes and one goes": (owned(values=["x", "y"]), owned(values=["y", "z"]), [False, True]),
    "endpoints widen": (related(endpoints=[["B", "B"]]), related(endpoints=[["A", "A"]]), [False, False]),
    "endpoints narrow": (related(endpoints=[["A", "A"]]), related(endpoints=[["B", "B"]]), [False, True]),
    "a relation becomes single-valued": (related(), related(single_valued=True), [True]),
    "an IRI changes": (related(iri="urn:old#R"), related(iri="urn:new#R"), [True]),
    "an old IRI stays": (related(iri="urn:a#R"), related(iri="urn:b#R", equivalent_to="urn:a#R"), [False, False]),
    "a description changes": (related(), related(description="new"), [False]),
}


@pytest.mark.parametrize(("before", "after", "breaking"), CHANGES.values(), ids=CHANGES)
def test_a_change_is_compatible_or_breaking(before, after, breaking):
    assert [
        change.breaking for change in diff(Ontology.model_validate(before), Ontology.model_validate(after))
    ] == breaking


def test_the_same_ontology_reordered_with_other_blank_nodes_has_an_empty_diff(tmp_path):
    head = f"@prefix : <urn:x:> . @prefix owl: <{OWL}> . @prefix r: <{RDFS}> .\n"
    lines = [
        ":A a owl:Class .",
        ":B a owl:Class .",
        ":C a owl:Class ; r:subClassOf {p} .",
        ":r a owl:ObjectProperty ; r:domain _:{n} ; r:range :C .",
        "_:{n} owl:unionOf ({u}) .",
    ]
    (tmp_path / "one.ttl").write_text(head + "\n".join(lines).format(n="x", u=":A :B", p=":A, :B"))
    (tmp_path / "two.ttl").write_text(head + "\n".join(lines[::-1]).format(n="y", u=":B :A", p=":B, :A"))
    one, two = (read_schema(tmp_path / name).ontology for name in ("one.ttl", "two.ttl"))
    assert (len(one.relations[0].endpoints), diff(one, two)) == (2, [])


@pytest.fixture
def filled(keep):
    keep.feed(
        node("Ida", "Person"),
        node("Norvik", "Company", properties={"founded": 1949}),
        node("Norvik", "Charity", "b"),
        edge("Ida", "WORKS_AT", "Norvik", valid_from="2020"),
        *things("Firm", range(2)),
    )
    return keep


def state(keep):
    entities = [(e["id"], e["types"], e["properties"]) for e in keep.rows("entity") if e["name"] in ("Ida", "Norvik")]
    return entities, keep.facts(), len(keep.waiting())


IDA, FACT = ("e1", ["Person"], {}), ("Ida", "WORKS_AT", "Norvik", "2020", None)
COMPANY, CHARITY = ("e2", ["Company"], {"founded": 1949}), ("e3", ["Charity"], {})
EDITS = {
    "rename a type": (
        lambda k: k.rename_element("Company", "Business"),
        [IDA, ("e2", ["Business"], {"founded": 1949}), CHARITY],
        [FACT],
        2,
    ),
    "rename a parent": (lambda k: k.rename_element("Organization", "Body"), [IDA, COMPANY, CHARITY], [FACT], 2),
    "rename a relation": (
        lambda k: k.rename_element("works at", "SERVES"),
        [IDA, COMPANY, CHARITY],
        [("Ida", "SERVES", *FACT[2:])],
        2,
    ),
    "rename a property": (
        lambda k: k.rename_element("Organization.founded", "since"),
        [IDA, ("e2", ["Company"], {"since": 1949}), CHARITY],
        [FACT],
        2,
    ),
    "merge types": (lambda k: k.merge_element("Charity", "Company"), [IDA, COMPANY], [FACT], 2),
    "merge a parent into its child": (
        lambda k: k.merge_element("Organization", "Company"),
        [IDA, ("e2", ["Charity"], {"founded": 1949})],
        [FACT],
        2,
    ),
    "merge a relation into its inverse": (
        lambda k: k.merge_element("WORKS_AT", "EMPLOYS", inverse=True),
        [IDA, COMPANY, CHARITY],
        [("Norvik", "EMPLOYS", "Ida", "2020", None)],
        2,
    ),
    "move a type": (lambda k: k.move_type("Company", "Product"), [IDA, ("e2", ["Company"], {}), CHARITY], [], 4),
    "alias": (lambda k: k.alias_element("Company", "Firm"), [IDA, COMPANY, CHARITY], [FACT], 0),
    "deprecate": (lambda k: k.deprecate_element("Charity"), [IDA, COMPANY, CHARITY], [FACT], 2),
    "deprecate for a successor": (
        lambda k: k.deprecate_element("WORKS_AT", use="ADVISES"),
        [IDA, COMPANY, CHARITY],
        [("Ida", "ADVISES", *FACT[2:])],
        2,
    ),
}


@pytest.mark.parametrize(("edit", "entities", "facts", "waiting"), EDITS.values(), ids=EDITS)
def test_an_edit_migrates_the_data_and_can_be_undone(filled, edit, entities, facts, waiting):
    before = state(filled)
    run = edit(filled)
    assert (run.ontology_version, state(filled)) == (2, (entities, facts, waiting))
    filled.undo(decision(run, "edit"))
    assert state(filled) == before
    assert diff(filled.ontology(1), filled.ontology()) == []


def test_an_old_name_keeps_resolving(filled):
    filled.rename_element("Company", "Business")
    filled.feed(node("Zenith", "companies"))
    assert filled.entity("Zenith")["type"] == "Business"


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda k: k.move_type("Organization", "Company"), "cycle"),
        (lambda k: k.move_type("City", "Actor"), "disjoint"),
        (lambda k: k.rename_element("Company", "charities"), "already means the type Charity"),
        (lambda k: k.rename_element("Compny", "X"), "Did you mean 'Company'"),
        (lambda k: k.merge_element("Company", "WORKS_AT"), "is a relation, not a type"),
        (lambda k: k.rename_element("Thing", "X"), "built in"),
    ],
)
def test_an_unsound_edit_is_refused(tmp_path, edit, message):
    with pytest.raises(InputError, match=message):
        edit(Keep(tmp_path))


def revised(**changes):
    """The seed, with some types or relations replaced, or dropped where the value is None."""
    schema = copy.deepcopy(ONTOLOGY)
    for kind in ("types", "relations"):
        named = {element if isinstance(element, str) else element["name"]: element for element in schema[kind]}
        schema[kind] = [element for name, old in named.items() if (element := changes.get(name, old))]
    return schema


def test_an_import_never_drops_what_the_store_has_earned(keep):
    keep.feed(*recurring("Gadget", properties={"colour": "red"}))
    keep.alias_element("Company", "Firm")
    run = keep.import_schemas(keep.file(ONTOLOGY, "seed.json"))
    assert (run.status, run.ontology_changes, run.decisions) == ("published", [], [])
    keep.import_schemas(
        keep.file(revised(Company={"name": "Company", "parents": ["Organization"], "description": "new"}), "seed.json")
    )
    assert ("Gadget" in keep.types(), keep.types()["Company"].aliases, keep.types()["Company"].description) == (
        True,
        ("Firm",),
        "new",
    )


def test_a_declared_element_adopts_its_promoted_twin(keep):
    edges = [edge(made_up(f"thing{n}"), "BUILT_BY", "Ida", "ab"[n // 3]) for n in range(6)]
    keep.feed(*recurring("Gadget", properties={"colour": "red", "size": 2}), node("Ida", "Person"), *edges)
    schema = {
        "types": [
            "Device",
            {"name": "gadgets", "parents": ["Device"], "properties": [{"name": "Colour", "datatype": "string"}]},
        ],
        "relations": ["BUILDS"],
    }
    run = keep.import_schemas(keep.file(schema))
    adopted = keep.types()["gadgets"]
    assert (adopted.origin, adopted.parents, adopted.aliases, "Gadget" in keep.types()) == (
        "declared",
        ("Device",),
        ("Gadget",),
        False,
    )
    assert keep.entity(made_up("thing0"))["properties"] == {"Colour": "red", "size": 2}
    assert ({fact[:2] for fact in keep.facts()}, run.changes.facts_lost) == ({("Ida", "BUILDS")}, 0)
    keep.undo(decision(run))
    assert ({fact[1] for fact in keep.facts()}, keep.entity(made_up("thing0"))["type"]) == ({"BUILT_BY"}, "Gadget")


def test_omitting_a_type_that_has_instances_is_refused_until_it_is_mapped(filled):
    new_version = filled.file(revised(Charity=None, Planet=None), "seed.json")
    with pytest.raises(RefusedError, match=r"breaking change.*omits Charity, which.*--map Charity="):
        filled.import_schemas(new_version)
    filled.import_schemas(new_version, mapping={"Charity": "Organization"})
    assert ("Planet" in filled.types(), filled.entity("e3")["type"]) == (False, "Organization")


def test_a_plan_names_changes_conflicts_and_records_and_changes_nothing(filled):
    one = filled.file(
        {"types": [{"name": "Firm", "properties": [{"name": "size", "datatype": "integer"}]}, "Desk", "Lamp"]},
        "crm.json",
    )
    two = filled.file({"types": [{"name": "Firm", "properties": [{"name": "size", "datatype": "string"}]}]}, "erp.json")
    plan = filled.import_schemas(one, two, dry_run=True)
    assert [change.subject for change in plan.ontology_changes] == [
        "type Desk",
        "type Firm",
        "property Firm.size",
        "type Lamp",
    ]
    assert plan.warnings == [
        "conflict: erp.json gives the property Firm.size datatype=string; the earlier datatype=integer stands"
    ]
    assert (plan.changes.records_rejudged, filled.ontology().version) == (2, 1)


def test_a_relation_wrongly_made_single_valued_is_stopped_by_the_gate(tmp_path):
    keep = Keep(tmp_path)
    firms = [made_up(n) for n in range(200)]
    edges = [edge("Ida", "ADVISES", firm, valid_from=str(1800 + at)) for at, firm in enumerate(firms)]
    keep.feed(node("Ida", "Person"), *(node(firm, "Company") for firm in firms), *edges)
    run = keep.import_schemas(keep.file(revised(ADVISES={"name": "ADVISES", "single_valued": True}), "seed.json"))
    assert (run.status, keep.relations()["ADVISES"].single_valued) == ("blocked", False)
    assert keep.override(run.run, reason="it is so").changes.facts_lost == 199


def test_another_teams_schema_takes_nothing_away(tmp_path):
    keep = Keep(tmp_path, ontology={"types": ["Person", "Company", "Deal"]})
    keep.import_schemas(keep.file({"types": ["Person", "Company", "Payslip"]}, "hr-v1.json"))
    run = keep.import_schemas(keep.file({"types": ["Person"]}, "hr-v2.json"), replaces="hr-v1.json")
    assert (set(keep.types()), run.warnings) == (
        {"Person", "Company", "Deal"},
        ["hr-v2.json is read as a new version of hr-v1.json, and omits Payslip"],
    )


def test_rulings_and_upstream_changes_follow_a_rename(keep):
    keep.feed(*things("Company", range(2), properties={"mood": "fine"}))
    keep.reject(keep.item("property"))
    keep.feed(
        *(
            node("Norvik", "Company", source, properties={"founded": year})
            for source, year in (("a", 1900), ("b", 1950))
        )
    )
    keep.choose("Norvik", "founded", "1900")
    first = decision(keep.rename_element("Company", "Firm"))
    keep.rename_element("Organization.founded", "since")
    keep.feed(*recurring("Firm", 10, properties={"mood": "fine"}))
    keep.import_schemas(
        keep.file(revised(Company={"name": "Company", "parents": ["Organization"], "properties": ["vat"]}), "seed.json")
    )
    assert ([own.name for own in keep.types()["Firm"].properties], keep.entity("Norvik")["properties"]) == (
        ["vat"],
        {"since": 1900},
    )
    keep.rename_element("Firm", "Business")
    with pytest.raises(InputError, match="added Firm, which has since become Business"):
        keep.undo(first)


def test_a_key_that_is_declared_later_finds_the_entities_already_stored(tmp_path):
    keep = Keep(tmp_path, ontology={"types": [{"name": "Firm", "properties": ["vat"]}]})
    keep.feed(node("Norvik", "Firm", "a", properties={"vat": "NO123456"}))
    keep.import_schemas(
        keep.file({"types": [{"name": "Firm", "properties": [{"name": "vat", "key": True}]}]}, "seed.json")
    )
    keep.feed(node("Zedco", "Firm", "b", properties={"vat": "NO123456"}))
    assert keep.groups() == [["Norvik", "Zedco"]]


def test_a_new_version_tells_of_the_properties_that_it_drops(tmp_path):
    def schema(person, actor, knows):
        types = [
            {"name": "Person", "properties": person},
            {"name": "Actor", "parents": ["Person"], "properties": actor},
        ]
        return {"types": types, "relations": [{"name": "KNOWS", "properties": knows}]}

    keep = Keep(tmp_path, ontology=schema(["born", "mail"], ["agent"], ["via"]))
    keep.feed(node("Ida", "Actor", properties={"born": "1990", "mail": "m", "agent": "Per"}))
    run = keep.import_schemas(keep.file(schema([{"name": "email", "aliases": ["mail"]}, "agent"], [], []), "seed.json"))
    assert run.warnings == ["seed.json omits Person.born, KNOWS.via, so any values of these go to quarantine"]
    assert len(keep.waiting()) == 1


def test_a_new_version_tells_of_what_it_omits_but_was_renamed(tmp_path):
    types = [{"name": "Person", "properties": ["born"]}, {"name": "Payslip", "properties": ["sum"]}]
    keep = Keep(tmp_path, ontology={"types": types, "relations": ["PAYS"]})
    for old, new in (("Payslip", "Wage"), ("PAYS", "FUNDS"), ("Person.born", "birth")):
        keep.rename_element(old, new)
    assert keep.import_schemas(keep.file({"types": ["Person"]}, "seed.json")).warnings == [
        "seed.json omits Person.born, which stays as Person.birth",
        "seed.json omits Payslip, which stays as Wage",
        "seed.json omits PAYS, which stays as FUNDS",
    ]


@pytest.mark.parametrize("parent", ["Organization", "Body"])
def test_what_a_new_version_says_of_a_removed_type_goes_to_its_parent(keep, parent):
    keep.remove_element("Charity")
    if parent != "Organization":
        keep.rename_element("Organization", parent)
    new = copy.deepcopy(ONTOLOGY)
    new["types"] += [{"name": "Trust", "parents": ["Charity"]}, {"name": "Bank", "disjoint_with": ["Charity"]}]
    new["relations"].append({"name": "GIVES_TO", "endpoints": [["Person", "Charity"]]})
    keep.import_schemas(keep.file(new, "seed.json"))
    assert keep.relations()["GIVES_TO"].endpoints == (("Person", parent),)
    assert (keep.types()["Trust"].parents, keep.types()["Bank"].disjoint_with) == ((parent,), ())


@pytest.mark.parametrize("name", [" Firm", "Firm\u00a0", "Fi\x00rm", "Fi\nrm", "Fi\udcffrm"], ids=ascii)
def test_a_name_has_no_outer_space_and_no_control_character(keep, name):
    keep.feed(node("Norvik", "Company"))
    for edit in (keep.rename_element, keep.alias_element, lambda *names: keep.split_type(*names, "Norvik")):
        with pytest.raises(InputError, match="cannot be a name"):
            edit("Company", name)
