"""Splitting a type, retyping an entity, removing an element, and a dry run of every edit."""

import pytest

from ontokeep import InputError, write_schema
from tests.core.test_undo import state
from tests.support import ONTOLOGY, Keep, decision, edge, node, recurring

RECORDS = [
    *(node(name, "Company", properties={"founded": year}) for name, year in (("Norvik", 1949), ("Kestrel", 2015))),
    node("Zephyr", "Charity"),
    node("Ida Brandt", "Person"),
    edge("Ida Brandt", "WORKS_AT", "Norvik"),
]
EDITS = {
    "rename": lambda keep, **more: keep.rename_element("Company", "Firm", **more),
    "merge": lambda keep, **more: keep.merge_element("Charity", "Company", **more),
    "alias": lambda keep, **more: keep.alias_element("Company", "Firm", **more),
    "deprecate": lambda keep, **more: keep.deprecate_element("Charity", **more),
    "move": lambda keep, **more: keep.move_type("Company", "Project", **more),
    "split": lambda keep, **more: keep.split_type("Company", "Startup", where=["founded>2000"], **more),
    "retype": lambda keep, **more: keep.retype("Norvik", "Project", **more),
    "remove a type": lambda keep, **more: keep.remove_element("Organization", **more),
    "remove a relation": lambda keep, **more: keep.remove_element("WORKS_AT", **more),
    "remove a property": lambda keep, **more: keep.remove_element("Organization.founded", **more),
}


def types(keep):
    return {row["name"]: row["type"] for row in keep.rows("entity")}


@pytest.mark.parametrize("edit", EDITS.values(), ids=EDITS)
def test_a_dry_run_shows_the_edit_and_an_undo_takes_it_back(keep, edit):
    keep.feed(*RECORDS)
    before, dry = state(keep), edit(keep, dry_run=True)
    assert dry.status == "dry-run" and state(keep) == before
    run = edit(keep)
    assert (run.changes, run.ontology_changes) == (dry.changes, dry.ontology_changes) and state(keep) != before
    keep.undo(run.decisions[0].id)
    assert state(keep) == before


@pytest.mark.parametrize(
    ("entities", "rules", "moved"),
    [
        (["Zephyr"], [], ["Zephyr"]),
        ([], ["founded < 2000"], ["Norvik"]),
        ([], ["founded>=1949", "name~KES"], ["Kestrel"]),
        (["Zephyr"], ["founded!=1949"], ["Kestrel", "Zephyr"]),
    ],
)
def test_a_split_by_a_list_or_a_rule(keep, entities, rules, moved):
    keep.feed(*RECORDS)
    keep.split_type("Organization", "Member", *entities, where=rules)
    assert sorted(row["name"] for row in keep.rows("entity") if "Member" in row["types"]) == moved
    assert len(keep.facts()) == 1 and not keep.waiting()


@pytest.mark.parametrize(
    ("arguments", "rules", "cause"),
    [
        (["Startup"], ["founded>3000"], "no Company would move"),
        (["Startup"], ["founded>old"], "does not fit"),
        (["Startup"], ["colour=red"], "has no property"),
        (["Startup"], ["founded"], "is no rule"),
        (["Startup", "Zephyr"], [], "Zephyr is no Company"),
        (["Charity", "Norvik"], [], "already means"),
    ],
)
def test_a_bad_split(keep, arguments, rules, cause):
    keep.feed(*RECORDS)
    with pytest.raises(InputError, match=cause):
        keep.split_type("Company", *arguments, where=rules)


def test_a_new_type_outlives_renames_rollbacks_and_retractions(keep):
    first = keep.feed(*RECORDS)
    keep.retype("Norvik", "Charity")
    keep.rename_element("Charity", "Trust")
    assert types(keep)["Norvik"] == "Trust"
    keep.rollback(first.run)
    assert types(keep)["Norvik"] == "Trust"
    keep.retract(source="doc")
    keep.feed(*RECORDS)
    assert types(keep)["Norvik"] == "Trust"


def entities(keep):
    return sorted((row["types"], len(row["mentions"])) for row in keep.rows("entity"))


@pytest.mark.parametrize(
    ("right", "spelling"),
    [("Charity", "TINDRA WORKS Ltd."), ("Organization", "Tindra Works"), ("Person", "Tindra Works")],
)
def test_later_mentions_of_the_corrected_type_join_and_the_persons_type_stands(keep, right, spelling):
    keep.feed(node("Tindra Works", "Company"))
    run = keep.retype("Tindra Works", right)
    keep.feed(*(node(spelling, "Company", source) for source in "abc"))
    assert entities(keep) == [([right], 4)]
    keep.retract(source="doc")
    keep.feed(node("Tindra Works", "Company", "d"))
    assert entities(keep) == [([right], 4)]
    keep.undo(decision(run, "retype"))
    assert entities(keep) == [(["Company"], 4)]


@pytest.mark.parametrize(("kind", "untyped"), [("Product", 1), ("Charity", 0)])
def test_a_preview_counts_the_facts_that_a_retype_leaves_as_plain_links(tmp_path, kind, untyped):
    keep = Keep(tmp_path, ontology=None)
    keep.feed(*recurring("Product"))
    keep.import_schemas(keep.file(ONTOLOGY))
    keep.feed(node("Ida", "Person"), node("Norvik", "Company"), edge("Ida", "WORKS_AT", "Norvik"))
    changes = keep.retype("Norvik", kind, dry_run=True).changes
    assert (changes.facts_untyped, changes.facts_lost, changes.facts_added) == (untyped, 0, 0)
    keep.retype("Norvik", kind)
    assert ("RELATED_TO" in str(keep.facts())) == bool(untyped)


def test_a_namesake_of_a_retyped_entity_keeps_its_type(keep):
    keep.feed(node("Maren Holt", "Person", context="Maren Holt is a mime, born in 1950."))
    keep.retype("Maren Holt", "Actor")
    keep.feed(node("Maren Holt", "Person", "a", context="Maren Holt is a pupil, born in 2012."))
    assert entities(keep) == [(["Actor"], 1), (["Person"], 1)]


def test_subtypes_keep_their_properties_and_a_removed_type_is_not_earned_again(keep):
    keep.feed(*RECORDS, *recurring("Gadget"))
    keep.remove_element("Organization")
    assert keep.entity("Norvik")["properties"] == {"founded": 1949} and len(keep.facts()) == 1
    removal = keep.remove_element("Gadget")
    keep.feed(*recurring("Gadget", 10))
    assert "Gadget" not in keep.types() and len(keep.waiting()) == 6 and len(keep.rows("entity")) == 10
    keep.undo(decision(removal, "remove"))
    assert not keep.waiting()


def test_a_subtype_does_not_earn_a_removed_property(keep):
    keep.feed(*recurring("Company", properties={"founded": 1949}))
    keep.remove_element("Organization.founded")
    assert keep.waiting() == [("unknown-property", "property")] * 6


@pytest.mark.parametrize("right", ["Actor", "Project"])
@pytest.mark.parametrize("source", ["memo", "news"])
def test_a_short_form_joins_a_retyped_entity_as_it_would_have_before(keep, right, source):
    keep.feed(node("Baltic Timber Export Council", "Company", "memo"), node("Ida Brandt", "Company", "memo"))
    keep.retype("Baltic Timber Export Council", right)
    keep.feed(node("BTEC", "Company", source), node("Vestbo", "Company", source))
    assert keep.groups() == [["BTEC", "Baltic Timber Export Council"], ["Ida Brandt"], ["Vestbo"]]
    assert [keep.entity(name)["types"] for name in ("BTEC", "Vestbo")] == [[right], ["Company"]]


def test_a_surname_joins_a_person_who_was_retyped(keep):
    keep.feed(node("Ida Brandt", "Person", "memo"))
    keep.retype("Ida Brandt", "Project")
    keep.feed(node("Ida Brandt", "Person", "news"), node("Brandt", "Person", "news"))
    assert [(one["types"], len(one["mentions"])) for one in keep.rows("entity")] == [(["Project"], 3)]


def test_removing_a_type_keeps_its_mentions_in_an_entity_of_a_subtype(keep):
    keep.feed(*RECORDS)
    keep.feed(
        node("Norvik", "Organization", "b"),
        node("Olaf Lund", "Person", "b"),
        edge("Olaf Lund", "WORKS_AT", "Norvik", "b"),
    )
    before = types(keep), keep.facts()
    keep.remove_element("Organization")
    assert (types(keep), keep.facts()) == before and not keep.waiting()


@pytest.mark.parametrize("edit", [EDITS["split"], lambda keep: keep.remove_element("Company")], ids=["split", "remove"])
def test_an_undo_of_an_undo_that_would_leave_out_the_new_types_is_refused(keep, edit):
    keep.feed(*RECORDS)
    undone = keep.undo(edit(keep).decisions[0].id)
    with pytest.raises(InputError, match="Make that decision again"):
        keep.undo(undone.decisions[-1].id)


def test_an_undo_cannot_take_away_the_type_that_a_person_gave_since(keep):
    keep.feed(*RECORDS)
    renamed, retyped = keep.rename_element("Company", "Firm").decisions[0], keep.retype("Zephyr", "Firm").decisions[0]
    with pytest.raises(InputError, match=f"Undo {retyped.id} first"):
        keep.undo(renamed.id)
    keep.undo(retyped.id)
    keep.undo(renamed.id)
    assert types(keep)["Norvik"] == "Company"


@pytest.mark.parametrize(
    ("renamed", "aliased"),
    [
        ("Company", "Company"),
        ("WORKS_AT", "WORKS_AT"),
        ("Organization.founded", "Organization.founded"),
        ("Organization", "Organization.founded"),
    ],
)
def test_undoing_a_rename_keeps_what_the_element_has_gained_since(keep, renamed, aliased):
    keep.feed(*RECORDS)
    alone = keep.alias_element(aliased, "zork")
    wanted = state(keep)
    keep.undo(alone.decisions[0].id)
    rename = keep.rename_element(renamed, "Blorp")
    keep.alias_element(aliased, "zork")
    keep.undo(rename.decisions[0].id)
    assert state(keep) == wanted


def test_a_rename_brings_back_nothing_that_a_rollback_took(keep):
    first = keep.feed(*RECORDS).run
    keep.feed(*(node(name, "Company", name, properties={"hue": "red"}) for name in ("Ax", "Bel", "Cor", "Dun", "Eke")))
    keep.rename_element("Company", "Firm")
    assert "hue" in keep.ontology().model_dump_json()
    keep.rollback(first)
    assert "hue" not in keep.ontology().model_dump_json() and types(keep)["Norvik"] == "Firm"


def test_a_key_is_exported_under_the_new_name_of_its_property(tmp_path):
    firm = {"name": "Firm", "properties": ["vat", "country"], "keys": [["vat", "country"]]}
    keep = Keep(tmp_path, ontology={"types": [firm]})
    keep.rename_element("Firm.vat", "tax")
    assert "owl:hasKey ( :tax :country )" in write_schema(keep.ontology(), "owl").text


def test_equivalent_types_stay_so_through_a_rename(tmp_path):
    types = [{"name": "Firm", "properties": ["vat"]}, {"name": "Shop", "equivalent_to": "Firm"}]
    keep = Keep(tmp_path, ontology={"types": types})
    keep.feed(node("Norvik", "Shop", properties={"vat": "NO1"}))
    keep.rename_element("Firm", "Business")
    assert keep.entity("Norvik")["properties"] == {"vat": "NO1"} and not keep.waiting()
