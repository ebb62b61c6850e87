"""Tables that are refreshed, master sources, types that flip, and what review teaches."""

import pytest

from ontokeep import InputError
from tests.support import Keep, edge, made_up, node

ONTOLOGY = {
    "types": [
        {"name": "Customer", "properties": [{"name": "number", "key": True}, "status", "city"]},
        {"name": "Person"},
        {"name": "Place"},
        {"name": "Ship", "disjoint_with": ["Person"]},
    ],
    "relations": [{"name": "BUYS_FOR", "endpoints": [["Person", "Customer"]]}],
}


@pytest.fixture
def keep(tmp_path):
    return Keep(tmp_path, str(tmp_path / "store"), ONTOLOGY)


@pytest.fixture
def table(keep, tmp_path):
    def ingest(*rows, columns="name,number,status", file="customers.csv", **options):
        (tmp_path / file).write_text(f"type,{columns}\n" + "".join(f"Customer,{row}\n" for row in rows))
        return keep.ingest(tmp_path / file, **options)

    return ingest


def shown(keep):
    return {entity["id"]: (entity["name"], entity["properties"]) for entity in keep.rows("entity")}


@pytest.mark.parametrize("master", [False, True])
@pytest.mark.parametrize("name", ["Norvik Ltd", "Fjordline AS"])
def test_a_refreshed_row_replaces_the_old_one_and_keeps_its_id_and_edges(keep, table, name, master):
    table("Norvik Ltd,C1,open", "Vestbo AS,C2,open", master=master)
    keep.feed(
        node("Ida", "Person"),
        node("Norvik Ltd", "Customer", properties={"number": "C1"}),
        edge("Ida", "BUYS_FOR", "Norvik Ltd"),
    )
    table(f"{name},C1,closed", "Vestbo AS,C2,open", master=master)
    (entity,) = keep.show("C1")
    assert (entity["id"], entity["properties"]["status"], "values" in entity) == ("e1", "closed", False)
    assert [fact["to"] for fact in keep.rows("fact")] == ["e1"]


@pytest.mark.parametrize("closed", [(), ("Customer",)])
@pytest.mark.parametrize("spelling", ["Norvik", "Norvik Ltd"])
def test_a_renamed_row_keeps_the_mentions_that_only_its_old_name_linked(keep, table, spelling, closed):
    close(keep, *closed)
    table("Norvik Ltd,C1,open", master=True)
    keep.feed(node("Ida", "Person"), node(spelling, "Customer"), edge("Ida", "BUYS_FOR", spelling))
    keep.feed(node("NORVIK LTD.", "Customer", "blog"))
    for name in ("Fjordline AS", "Tindra GmbH"):
        table(f"{name},C1,open", master=True)
        assert (shown(keep)["e1"][0], len(keep.entity("e1")["mentions"]), len(shown(keep))) == (name, 3, 2)
    keep.retract(source="blog")
    keep.feed(node("Tindra", "Customer", "news"))
    assert {mention["name"] for mention in keep.entity("C1")["mentions"]} == {spelling, "Tindra GmbH", "Tindra"}
    assert ([fact["to"] for fact in keep.rows("fact")], keep.waiting()) == (["e1"], [])


def test_a_bare_name_reaches_no_row_through_another_mention(keep, table):
    table("Norvik Marine GmbH,C1,open", "Norvik Marine AG,C2,open", master=True)
    keep.feed(node("Norvik Marine", "Customer", "a"), node("NORVIK MARINE AG", "Customer", "b"))
    assert keep.groups() == [["NORVIK MARINE AG", "Norvik Marine AG"], ["Norvik Marine"], ["Norvik Marine GmbH"]]
    assert [item["kind"] for item in keep.review_items()].count("merge") >= 2


@pytest.mark.parametrize(("row", "given"), [("10442", 10442), ("K-1006", "k-1006")])
def test_a_value_in_another_form_contradicts_nothing(keep, table, row, given):
    table(f"Norvik Ltd,{row},open", master=True)
    keep.feed(node("Norvik", "Customer", properties={"number": given, "status": "Open"}))
    assert (len(keep.groups()), keep.review_items()) == (1, [])


NOT_REFRESHED = {
    "another table": {"file": "branch.csv"},
    "another date": {"columns": "name,number,status,valid_from"},
}


@pytest.mark.parametrize("options", NOT_REFRESHED.values(), ids=NOT_REFRESHED)
def test_a_row_of_another_table_or_date_adds_its_value(keep, table, options):
    table("Norvik Ltd,C1,open")
    table("Norvik Ltd,C1,closed" + ",2024" * ("columns" in options), **options)
    assert len(keep.entity("Norvik Ltd")["mentions"]) == 2


def test_a_rollback_brings_the_old_row_back(keep, table):
    first = table("Norvik Ltd,C1,open")
    table("Norvik Ltd,C1,closed")
    keep.rollback(first.run)
    assert shown(keep) == {"e1": ("Norvik Ltd", {"number": "C1", "status": "open"})}


@pytest.mark.parametrize(
    ("columns", "master"), [("name,number", False), ("name,code", False), ("name,status", True)], ids=str
)
def test_two_rows_of_one_name_are_two_things_and_a_mention_is_asked_about(keep, table, columns, master):
    table("Norvik Ltd,C1", "Norvik Ltd,C2" if not master else "Norvik Ltd,closed", columns=columns, master=master)
    keep.feed(node("Norvik Ltd", "Customer", "news"))
    assert len(keep.rows("entity")) == 3
    assert sum("e3" in item.get("entities", ()) for item in keep.review_items()) == 2


def test_a_master_gives_the_name_and_the_values(keep, table):
    table("NORVIK,C1,open", master=True)
    keep.feed(
        *(
            node("Norvik Ltd", "Customer", f"news{n}", properties={"status": "bust", "city": "Oslo"}, valid_from="2025")
            for n in range(3)
        )
    )
    assert shown(keep) == {"e1": ("NORVIK", {"number": "C1", "status": "open", "city": "Oslo"})}


@pytest.mark.parametrize(
    ("status", "offenders"), [("open", []), ("bust", ["NORVIK (Customer, e1) status: bust (news)"])]
)
def test_a_value_that_differs_from_the_masters_is_reported(keep, table, status, offenders):
    table("NORVIK,C1,open", master=True)
    run = keep.feed(node("Norvik Ltd", "Customer", "news", properties={"status": status, "city": "Oslo"}))
    for health in (run.health, keep.health()):
        assert [line for c in health.checks if c.code == "contradicted-master" for line in c.offenders] == offenders


def close(keep, *types):
    governance = keep.settings.governance.model_copy(update={"closed_types": types})
    keep.settings = keep.settings.model_copy(update={"governance": governance})


@pytest.mark.parametrize("remedy", ["the master lists it", "the type is opened"])
def test_only_a_master_adds_to_a_closed_type(keep, table, remedy):
    close(keep, "Customer")
    table("Norvik Ltd,C1,open", master=True)
    keep.feed(
        *(node(name, "Customer") for name in ("NORVIK", "Vestbo", "Vestbo Ltd", "Vestbo Shipping")),
        node("Ida", "Person"),
        edge("Ida", "BUYS_FOR", "Vestbo"),
    )
    assert keep.groups() == [["Ida"], ["NORVIK", "Norvik Ltd"]]
    assert sorted(keep.waiting()) == [*[("closed-type", "node")] * 3, ("waiting-end", "edge")]
    if remedy == "the master lists it":
        table("Norvik Ltd,C1,open", "Vestbo,C2,open", "Vestbo Shipping,C3,open", master=True)
    else:
        close(keep)
        keep.feed(node("Olaf", "Person", "memo"))
    assert (keep.waiting(), len(keep.rows("fact"))) == ([], 1)


def test_a_closed_type_follows_a_rename_and_a_wrong_name_is_refused(keep):
    close(keep, "Customer")
    keep.rename_element("Customer", "Client")
    keep.feed(node("Vestbo", "Client"))
    assert keep.waiting() == [("closed-type", "node")]
    close(keep, "Clent")
    with pytest.raises(InputError, match="names 'Clent', which is no type"):
        keep.feed(node("Ida", "Person"))


def test_a_table_becomes_a_master_when_it_is_given_as_one(keep, table):
    table("NORVIK,C1,open")
    keep.feed(*(node("Norvik Ltd", "Customer", f"news{n}", properties={"status": "bust"}) for n in range(3)))
    table("NORVIK,C1,open", master=True)
    assert shown(keep) == {"e1": ("NORVIK", {"number": "C1", "status": "open"})}
    assert len(keep.entity("NORVIK")["mentions"]) == 4


def test_a_key_finds_its_entity_for_as_long_as_it_has_it(keep, table):
    table("7,Norvik Ltd,C1", "8,Vestbo AS,C2", columns="id,name,number", master=True)
    assert [entity["name"] for entity in keep.show("c2")] == ["Vestbo AS"]
    assert "Vestbo AS" in str(keep.search("Who is C2?"))
    keep.retract(source="customers.csv")
    with pytest.raises(InputError, match="knows no entity"):
        keep.show("C2")


def night(keep, type, about):
    records = (
        node("Norvik", type, None, context=about),
        node("Ida", "Person", None),
        edge("Ida", "BUYS_FOR", "Norvik", None),
    )
    keep.feed(*records, snapshot="nightly")
    return [(entity["id"], entity["types"]) for entity in keep.show("Norvik")]


def test_a_type_that_flips_for_a_night_splits_nothing_and_loses_no_edge(keep):
    night(keep, "Customer", "It buys ferries.")
    assert night(keep, "Place", "It lies by the sea.") == [("e1", ["Customer", "Place"])]
    assert [fact["type"] for fact in keep.rows("fact")] == ["BUYS_FOR"]
    for _ in range(3):
        found = night(keep, "Customer", "It buys ferries.")
    assert found == [("e1", ["Customer"])]


def test_a_flip_to_a_disjoint_type_is_another_thing(keep):
    night(keep, "Person", "A pilot.")
    assert len(night(keep, "Ship", "A ferry.")) == 2


PEOPLE = "Ida Brandt, Tor Aasen, Liv Solberg, Per Vestby, Eva Haugen, Nils Lunde, Gro Myhre, Jon Tangen, Siv Dahl"


def meet(keep, people):
    """Each person comes with a bare surname from another source. Returns how many entities the first makes."""
    names = [name for full in people.split(", ") for name in (full, full.split()[1])]
    keep.feed(*(node(name, "Person", name) for name in names))
    return len({keep.show(name)[0]["id"] for name in names[:2]})


def test_answers_teach_the_resolver_and_an_undo_takes_the_lesson_back(keep):
    meet(keep, PEOPLE)
    run = keep.accept(*(item["id"] for item in keep.review_items()))
    assert meet(keep, "Olaf Quist") == 1
    keep.undo_review(run.run)
    assert meet(keep, "Sven Ryen") == 2


def test_rejections_move_the_like_questions_down_the_queue(keep):
    meet(keep, PEOPLE)
    keep.feed(node("Tesekeda", "Customer", "a"), node("Tesekedo", "Customer", "b"))
    *answered, surname, firm = (item["id"] for item in keep.review_items())
    keep.reject(*answered)
    assert [item["id"] for item in keep.review_items()] == [firm, surname]


@pytest.mark.parametrize(("verdict", "shown"), [("accept", 1955), ("reject", 1950)])
def test_a_contradiction_is_a_question_until_a_value_is_chosen(tmp_path, verdict, shown):
    keep = Keep(tmp_path)
    keep.feed(node("Norvik", "Company", "crm", properties={"founded": 1950}), master=True)
    keep.feed(node("Norvik", "Company", "press", properties={"founded": 1955}))
    (item,) = keep.review_items()
    assert (item["name"], item["master"]["value"], item["other"]["source"]) == ("founded of Norvik", 1950, "press")
    run = getattr(keep, verdict)(item["id"])
    assert (keep.entity("Norvik")["properties"]["founded"], keep.review_items()) == (shown, [])
    keep.undo_review(run.run)
    assert keep.review_items() == [item]
    keep.export_review(tmp_path / "queue.csv")
    keep.erase(source="press")
    assert keep.review_items() == []


def test_a_contradiction_names_the_masters_row_though_another_source_agreed_first(tmp_path):
    keep = Keep(tmp_path)
    keep.feed(*(node("Norvik", "Company", str(year), properties={"founded": year}) for year in (1950, 1955)))
    keep.feed(node("Norvik", "Company", "crm", properties={"founded": 1950}), master=True)
    assert [item["master"] for item in keep.review_items()] == [{"value": 1950, "source": "crm"}]


WITHOUT_MASTER = {
    "a table": ("name,number,status", "", {}),
    "a snapshot": ("name,number,status", "", {"snapshot": "crm"}),
    "a named source": ("name,number,status,source", ",crm", {}),
}


@pytest.mark.parametrize(("columns", "more", "options"), WITHOUT_MASTER.values(), ids=WITHOUT_MASTER)
def test_only_a_master_replaces_a_masters_row(keep, table, columns, more, options):
    table(f"Norvik Ltd,C1,open{more}", columns=columns, master=True, **options)
    for _ in range(4):
        table(f"Norvik Ltd,C1,closed{more}", columns=columns, **options)
    assert shown(keep) == {"e1": ("Norvik Ltd", {"number": "C1", "status": "open"})}
    assert len(keep.entity("Norvik Ltd")["mentions"]) == 2
    table(f"Norvik Ltd,C1,open{more}", columns=columns, master=True, **options)
    assert len(keep.entity("Norvik Ltd")["mentions"]) == 1


def test_a_masters_row_that_gains_its_key_replaces_the_old_row(keep, table):
    table("Norvik Ltd,,open", master=True)
    table("Norvik Ltd,C1,closed", master=True)
    assert shown(keep) == {"e1": ("Norvik Ltd", {"number": "C1", "status": "closed"})}


def test_a_row_that_had_its_key_leaves_a_namesake_with_none(keep, table):
    table("Norvik Ltd,,open", "Norvik Ltd,C1,open", master=True)
    table("Norvik Ltd,C1,closed", master=True)
    assert sorted(values["status"] for _, values in shown(keep).values()) == ["closed", "open"]


def test_a_mention_that_a_closed_type_keeps_out_names_the_rows_that_it_may_be(keep, table):
    close(keep, "Customer")
    table("Norvik Ltd,C1,open", "Norvik Ltd,C2,open", master=True)
    keep.feed(node("Norvik", "Customer", "news"), node("Norvik", "Customer", "blog"), node("Vestbo", "Customer"))
    assert [row["why"].partition("; ")[2] for row in keep.rows("quarantined")] == [*["it may be e1 or e2"] * 2, ""]
    assert "Norvik Ltd (e2)" in str(keep.quarantine())


def test_mentions_of_both_types_join_an_entity_that_was_given_a_disjoint_type(keep):
    keep.feed(node("Ida Brandt", "Person", "memo"))
    keep.retype("Ida Brandt", "Ship")
    keep.feed(node("Ida Brandt", "Person", "news"), node("Brandt", "Person", "news"))
    keep.feed(node("Ida Brandt", "Ship", "log"))
    keep.feed(node("Ida Brandt", "Person", "blog"), node("Ida Brandt", "Ship", "register"))
    assert [(one["types"], len(one["mentions"])) for one in keep.rows("entity")] == [(["Ship"], 6)]


@pytest.mark.parametrize("master", [False, True])
def test_a_merge_with_one_of_two_rows_of_one_name_leaves_the_other_alone(keep, table, master):
    table("Norvik Ltd,C1,open", "Norvik Ltd,C2,open", master=master)
    keep.feed(node("Big Fjord", "Customer", "news"))
    keep.merge("e2", "Big Fjord")
    for status in ("open", "closed"):
        table("Norvik Ltd,C1,open", f"Norvik Ltd,C2,{status}", master=master)
        assert [(one["properties"]["number"], len(one["mentions"])) for one in keep.rows("entity")] == [
            ("C1", 1),
            ("C2", 2),
        ]


def test_a_retyping_holds_for_one_of_two_rows_of_one_name(keep, table):
    table("Norvik Ltd,C1,open", "Norvik Ltd,C2,open", master=True)
    keep.retype("e2", "Ship")
    for status in ("open", "closed", "open"):
        table(f"Norvik Ltd,C1,{status}", f"Norvik Ltd,C2,{status}", master=True)
        assert [(one["id"], one["types"]) for one in keep.rows("entity")] == [("e1", ["Customer"]), ("e2", ["Ship"])]


@pytest.mark.parametrize(
    ("endings", "parent"),
    [((" GmbH", " Ltd", " S.A.", ", Inc.", " AG", ""), "Organization"), ((" Brandt",) * 6, "Person")],
)
def test_a_table_with_no_schema_is_placed_by_the_names_of_its_rows(tmp_path, endings, parent):
    keep = Keep(tmp_path, tmp_path / "new", None)
    rows = "".join(f'"{made_up(number)}{ending}",Customer\n' for number, ending in enumerate(endings))
    keep.ingest(keep.file(f"name,type\n{rows}", "customers.csv"), master=True)
    assert list(keep.types()["Customer"].parents) == [parent]
