"""Links, folds and typed descriptions in a store."""

import pytest

from tests.support import Keep, decision, edge, made_up, node


@pytest.fixture
def bare(tmp_path):
    """A store with no declared ontology."""
    return Keep(tmp_path, ontology=None)


def said(phrase, numbers, kinds=(None, None), **more):
    """An edge between two new things for each number, each in a source of its own."""
    for number in numbers:
        ends, source = (made_up(f"tail{number}"), made_up(f"head{number}")), f"doc{number}"
        yield from (node(name, kind, source) for name, kind in zip(ends, kinds, strict=True))
        yield edge(ends[0], phrase, ends[1], source, **{key: text.format(*ends) for key, text in more.items()})


def kinds(keep):
    """The relation of each fact, with `~` where it runs against the edge that `said` made."""
    tails = {made_up(f"tail{number}") for number in range(99)}
    return sorted(("" if tail in tails else "~") + relation for tail, relation, *_ in keep.facts())


def test_a_name_waits_and_its_data_does_not(bare):
    run = bare.feed(node("Tind", "Gadget"), node("Ida", "Person"), edge("Ida", "tinkers with", "Tind"))
    assert (run.records.quarantined, run.edges_in, run.edges_typed, run.holdups[0].name) == (0, 1, 0, "tinkers with")
    assert (bare.entity("Tind")["type"], bare.facts()) == ("Thing", [("Ida", "RELATED_TO", "Tind", None, None)])
    assert bare.rows("fact")[0]["properties"] == {"phrase": "tinkers with"}
    assert (bare.waiting(), bare.review_items()) == ([("unknown-relation", "relation"), ("unknown-type", "label")], [])
    bare.feed(*said("tinkers with", range(5), ("Person", "Gadget")))
    assert (bare.entity("Tind")["type"], bare.waiting()) == ("Gadget", [])
    assert [(fact["type"], fact["properties"]) for fact in bare.rows("fact")] == [("TINKERS_WITH", {})] * 6


def test_a_denial_that_is_a_link_says_so(bare):
    bare.feed(*said("TREATS", range(5)), node("A"), node("B"), edge("A", "TREATS", "B", properties={"negated": True}))
    assert [fact["properties"] for fact in bare.rows("fact") if fact["type"] != "TREATS"] == [{"phrase": "not TREATS"}]


def test_a_rejected_type_takes_its_nodes_out_and_a_rejected_relation_leaves_its_links(bare):
    bare.feed(*said("tinkers with", range(4), ("Person", "Gadget")))
    run = bare.reject(bare.item("type"))
    assert (len(bare.rows("entity")), bare.facts()) == (4, [])
    bare.undo_review(run.run)
    bare.reject(bare.item("relation"))
    bare.feed(*said("tinkers with", range(4, 9)), *said("also tinkers with", range(9, 15)))
    assert kinds(bare) == ["RELATED_TO"] * 15


def test_the_setting_overrides_a_contract_at_the_next_ingestion_and_an_import_takes_nothing_out(tmp_path, bare):
    strict = Keep(tmp_path, tmp_path / "strict")
    strict.feed(*said("tinkers with", [0]))
    assert strict.facts() == []
    Keep(tmp_path, tmp_path / "strict", ontology=None, governance={"waits": "names"}).feed(node("Ida"))
    assert kinds(strict) == ["RELATED_TO"]

    bare.feed(*said("tinkers with", [0]), *said("has employee", [1]))
    bare.import_schemas(bare.file({"relations": ["WORKS_AT"]}))
    bare.feed(node("Ida"))
    assert kinds(bare) == ["RELATED_TO", "~WORKS_AT"]


def test_synonyms_earn_promotion_together_across_runs_and_a_fold_can_be_undone(bare):
    bare.feed(*said("works at", range(3)), *said("worked at", [3]))
    run = bare.feed(*said("has employee", [4, 5]))
    assert kinds(bare) == ["RELATED_TO", *["WORKS_AT"] * 3, *["~WORKS_AT"] * 2]
    assert "both ways to say 'works at'" in bare.explain(decision(run, "alias"))[0]["reason"]
    bare.undo(decision(run, "alias"))
    bare.feed(*said("has employee", range(6, 12)))
    assert (kinds(bare).count("RELATED_TO"), bare.item("relation", "HAS_EMPLOYEE")[0]) == (9, "r")


STAFF, TOOLS, UNTYPED = ("Pilot", "Port"), ("Recipe", "Utensil"), (None, None)


@pytest.mark.parametrize("together", [True, False])
@pytest.mark.parametrize(
    ("known", "phrase", "ends", "becomes"),
    [
        (STAFF, "employs", STAFF[::-1], "~WORKS_AT"),
        (STAFF, "employs", TOOLS, "RELATED_TO"),
        (STAFF, "employs", ("Port", "Utensil"), "RELATED_TO"),
        (STAFF, "works for", TOOLS, "RELATED_TO"),
        (STAFF, "works for", UNTYPED, "WORKS_AT"),
        (UNTYPED, "works for", UNTYPED, "WORKS_AT"),
        (UNTYPED, "employs", UNTYPED, "RELATED_TO"),
    ],
)
def test_the_table_folds_where_the_ends_agree_and_asks_elsewhere(bare, together, known, phrase, ends, becomes):
    first, second = [*said("works at", range(7), known)], [*said(phrase, range(10, 16), ends)]
    for batch in [first + second] if together else [first, second]:
        bare.feed(*batch)
    assert kinds(bare) == sorted(["WORKS_AT"] * 7 + [becomes] * 6)
    assert ["another name of WORKS_AT" in one["why"] for one in bare.review_items()] == [True] * (
        becomes == "RELATED_TO"
    )


def test_shared_pairs_settle_an_ambiguous_word(bare):
    bare.feed(*said("manufactures", range(6)))
    bare.feed(*said("makes", range(4, 8)))
    assert kinds(bare) == ["MANUFACTURES"] * 8


def test_a_folded_phrase_does_not_carry_its_relation_to_other_types(bare):
    bare.feed(*said("works at", range(7), STAFF), *said("employs", [7], STAFF[::-1]))
    bare.feed(*said("employs", range(10, 30), TOOLS))
    assert (kinds(bare).count("RELATED_TO"), bare.relations()["WORKS_AT"].endpoints) == (20, (STAFF,))


def test_a_synonym_goes_to_the_declared_relation_unless_every_change_needs_approval(tmp_path, keep):
    keep.feed(*said("adviser to", range(6), ("Person", "Company")))
    assert (kinds(keep), keep.relations()["ADVISES"].aliases) == (["ADVISES"] * 6, ("ADVISER_TO",))
    careful = Keep(tmp_path, tmp_path / "careful", governance={"require_approval": True})
    careful.feed(*said("adviser to", range(6), ("Person", "Company")))
    assert (careful.facts(), "another name of ADVISES" in careful.review_items()[0]["why"]) == ([], True)


def test_a_bare_preposition_is_asked_about_and_not_promoted(bare):
    bare.feed(*said("of", range(6)))
    assert (kinds(bare), [item["name"] for item in bare.review_items()]) == (["RELATED_TO"] * 6, ["OF"])


def test_descriptions_grow_a_relation_and_keep_their_weight(bare):
    rows = [*said("", range(3), context="{} trains {}."), *said("", [3, 4], context="{1} is trained by {0}.")]
    bare.feed(*(row | {"properties": {"weight": 2}} if row["kind"] == "edge" else row for row in rows))
    assert (kinds(bare), bare.rows("fact")[0]["properties"]) == (["TRAINS"] * 5, {"weight": 2})
    bare.export_to("rdf", bare.folder / "graph.ttl")
    assert (bare.folder / "graph.ttl").read_text().count("weight") >= 5


def keyed(keywords, numbers, ends, context="They belong together."):
    """As LightRAG gives them."""
    more = {"properties": {"keywords": keywords}, "undirected": True}
    return [row | more if row["kind"] == "edge" else row for row in said("", numbers, ends, context=context)]


@pytest.mark.parametrize(
    ("keywords", "ends", "facts", "symmetric"),
    [
        ("written by", ("Book", "Author"), ["WRITTEN_BY"] * 6 + ["~WRITTEN_BY"] * 6, [False]),
        ("written by", ("Book", "Person"), ["RELATED_TO"] * 12, []),
        ("married to", ("Person", "Person"), ["MARRIED_TO"] * 12, [True]),
    ],
)
def test_a_keyword_is_symmetric_only_by_its_meaning(bare, keywords, ends, facts, symmetric):
    bare.feed(*keyed(keywords, range(6), ends), *keyed(keywords, range(6, 12), ends[::-1]))
    assert [one if "WRITTEN" in one else one.lstrip("~") for one in kinds(bare)] == facts
    assert [one.symmetric for name, one in bare.relations().items() if name != "RELATED_TO"] == symmetric


@pytest.mark.parametrize("order", [slice(None), slice(None, None, -1)])
def test_a_keyword_takes_the_direction_that_sentences_gave_its_types(bare, order):
    shown = keyed("written by", range(6), ("Book", "Person"), "{} was written by {}.")
    hidden = keyed("written by", range(10, 16), ("Person", "Book")) + keyed("written by", range(20, 26), ("Book",) * 2)
    for batch in (shown, hidden)[order]:
        bare.feed(*batch)
    assert kinds(bare) == sorted(["RELATED_TO", "WAS_WRITTEN_BY", "~WAS_WRITTEN_BY"] * 6)


def test_a_description_takes_a_declared_relation_until_that_is_undone(keep):
    run = keep.feed(*said("", [0], ("Company", "Person"), context="{1} advises {0}."))
    assert (kinds(keep), run.decisions[0].subject) == (["~ADVISES"], "descriptions that say 'advise' as ADVISES")
    keep.rename_element("ADVISES", "COUNSELS")
    assert kinds(keep) == ["~COUNSELS"]
    undone = keep.undo(decision(run, "read"))
    keep.feed(*said("", [1], ("Company", "Person"), context="{1} advises {0}."))
    assert kinds(keep) == ["RELATED_TO"] * 2
    keep.undo(decision(undone, "undo"))
    assert kinds(keep) == ["~COUNSELS"] * 2


def test_a_stray_type_is_neither_the_entitys_nor_an_endpoint(bare):
    types = ["Substance"] * 8 + ["Method"]
    bare.feed(*(node("Water", kind, context=f"Use {at}.") for at, kind in enumerate(types)))
    assert bare.entity("Water")["types"] == ["Substance"]
    bare.feed(
        *said("dissolves", range(60), ("Substance", "Substance")), *said("dissolves", [60, 61], ("Event", "Place"))
    )
    assert (bare.relations()["DISSOLVES"].endpoints, len(bare.facts())) == ((("Substance", "Substance"),), 62)


def test_only_the_best_doubts_are_asked_once_the_queue_is_long(tmp_path):
    families = [made_up(number) for number in range(70)]
    rows = [node(f"{first} {name}", "Person") for name in families for first in ("Ida", "Olaf", "Dr.")]
    for name, most, asked in (("short", 5, 50), ("long", 100, 140)):
        keep = Keep(tmp_path, tmp_path / name, governance={"questions_per_100_edges": most})
        assert keep.feed(*rows).open_items == asked


def test_a_link_keeps_its_phrase_and_direction_in_exports_and_queries(bare):
    bare.feed(node("Abe"), node("Zed"), edge("Zed", "tinkers with", "Abe"))
    for form in ("rdf", "graphml", "neo4j-csv"):
        target = bare.folder / ("graph.ttl" if form == "rdf" else form)
        bare.export_to(form, target)
        assert "tinkers with" in "".join(file.read_text() for file in (target, *target.glob("*")) if file.is_file())
    assert bare.facts() == [("Zed", "RELATED_TO", "Abe", None, None)]
    assert bare.guard().check("MATCH (a)-[r:RELATED_TO]-(b) RETURN r.phrase LIMIT 1").ok
