"""Search by names alone: no embedding model takes part."""

import itertools
import json
import random

import pytest
from click.testing import CliRunner

from ontokeep import InputError
from ontokeep.api.tools import Tools
from ontokeep.cli.main import ontokeep
from ontokeep.query.prompt import estimate_tokens
from tests.search.family import AGES, ONTOLOGY, family, names, said
from tests.support import Keep, edge, made_up, node

ANN, BRUNO, CARLA, DMITRI, ELIF, FARID, GRETA = AGES
BROTHER, JOB = (ANN, "HAS_BROTHER", BRUNO), (ANN, "WORKS_AT", "Globex Ltd")
ROLES = {"roles": {"brief": {"rows": 2}, "hasty": {"seconds": 0.01}}}


@pytest.fixture(scope="module")
def graph(tmp_path_factory):
    return family(tmp_path_factory.mktemp("family"), query=ROLES)


FIRST_FACTS = {
    "What is the age of Ann Okafor's brother?": [BROTHER, (BRUNO, "age", 37)],
    "what's the age of the brother of ann okafor": [BROTHER, (BRUNO, "age", 37)],
    "Who is Ann Okafor's brother's wife?": [BROTHER, (BRUNO, "MARRIED_TO", CARLA)],
    "Who is Ann Okafor's wife's brother?": [(ANN, "MARRIED_TO", ELIF), (ELIF, "HAS_BROTHER", DMITRI)],
    "Who is the brother of the wife of Ann Okafor?": [(ANN, "MARRIED_TO", ELIF), (ELIF, "HAS_BROTHER", DMITRI)],
    "Whom does Ann Okafor manage?": [(ANN, "MANAGES", GRETA)],
    "Who is Ann Okafor's boss?": [(FARID, "MANAGES", ANN)],
    "What is Ann Okafor's salary?": [JOB],
    "Which city is Ann Okafor's firm in?": [JOB, ("Globex Ltd", "LOCATED_IN", "Tromsø")],
    "Who works at Globex?": [JOB],
    "Which firm is located in TROMSO?": [("Globex Ltd", "LOCATED_IN", "Tromsø")],
    "How are Ann Okafor and Hooter linked?": [JOB, ("Globex Ltd", "SELLS", "Hooter")],
    "What is the age of e2?": [(BRUNO, "age", 37)],
}


@pytest.mark.parametrize(("question", "first"), FIRST_FACTS.items())
def test_the_chain_that_answers_comes_first(graph, question, first):
    found = graph.search(question)
    assert sorted(said(found)[: len(first)], key=str) == sorted(first, key=str)
    assert (found.outcome, found.notes, found.sources) == ("found", [], ["doc"])


DOUBTS = {
    "How old is Zaphod Beeblebrox's brother?": ("none", "it has no entity that the question names"),
    "Which firm has Ann Okafor founded?": ("none", "no FOUNDED lies within 3 hops of Ann Okafor"),
    "What is Ann Okafor's motto?": ("none", "no motto lies"),
    "Who is Greta Hollis's brother?": ("partial", "only in parts, or by a detour"),
    "Who is Ann Okafor's brother's brother?": ("partial", "only in parts, or by a detour"),
    "What is Ann Okafor's shoe size?": ("partial", "matches 'shoe size'"),
    "Does Dmitri Sato manage Ledgerly?": ("partial", "no direct answer"),
    "Who is Ann Okafur's brother?": ("partial", "Found only by similar name: Ann Okafor."),
    "Who is Okafor's brother?": ("partial", "Found only by similar name: Ann Okafor."),
}


@pytest.mark.parametrize(("question", "expected"), DOUBTS.items())
def test_what_the_graph_lacks_is_said(graph, question, expected):
    found = graph.search(question)
    assert found.outcome == expected[0]
    assert expected[1] in found.notes[0]


def test_a_year_in_the_question_points_to_the_moment(graph):
    assert "set `at` to 1999" in graph.search("Who was Ann Okafor's brother in 1999?").notes[-1]


def test_a_domain_s_word_is_an_alias(tmp_path):
    keep, question = family(tmp_path), "How old is Ann Okafor's brother?"
    before = keep.search(question)
    assert (before.outcome, said(before)[:2]) == ("partial", [BROTHER, (BRUNO, "age", 37)])
    keep.alias_element("Person.age", "old")
    assert keep.search(question).outcome == "found"


SPELLINGS = {
    "Who is Adam's friend?": ["Adam"],
    "Who is Adams?": ["Adams"],
    "Who founded The Who?": ["The Who"],
    "Who is at Las Vegas?": ["Las Vegas"],
    "Where is New York Times?": ["New York Times"],
    "Is C++ older than C#?": ["C#", "C++"],
    "Who is Adam's brother?": ["Adam"],
    "Is Adam at Brother?": ["Adam", "Brother"],
    "张伟明的哥哥是谁": ["张伟明"],
    "अमिताभ बच्चन कौन है?": ["अमिताभ बच्चन"],
}


def test_names_are_told_from_the_words_around_them(tmp_path):
    keep = Keep(tmp_path, ontology=ONTOLOGY)
    people, firms = ["Adam", "张伟明", "अमिताभ बच्चन"], ["Adams", "The Who", "Atlas", "New York Times", "Brother"]
    kinds = {"Person": people, "Company": firms, "City": ["Las Vegas", "New York"], "Product": ["C", "C++", "C#"]}
    keep.feed(*(node(name, kind) for kind, own in kinds.items() for name in own))
    assert {question: sorted(names(keep.search(question))) for question in SPELLINGS} == SPELLINGS


def test_only_what_holds_at_the_moment_and_is_published_is_given(tmp_path, place):
    keep = family(tmp_path, place)

    def jobs(at=None):
        return [job for _, _, job in said(keep.search("Where does Ann Okafor work?", at=at)) if job in firms]

    firms = ("Initech", "Globex Ltd", "Hooli")
    assert [jobs(at) for at in ("2009", "2010", "2020", "2020-05-31", "2020-06", None)] == [
        [], ["Initech"], ["Initech"], ["Initech"], ["Globex Ltd"], ["Globex Ltd"],
    ]  # fmt: skip
    news = [node(ANN, "Person", "blog"), node("Hooli", "Company", "blog")]
    news += [edge(ANN, "WORKS_AT", "Hooli", "blog", valid_from="2023"), edge(ANN, "SUED", "Hooli", "blog")]
    keep.feed(*news, dry_run=True)
    assert jobs() == ["Globex Ltd"]
    keep.feed(*news)
    assert jobs() == ["Hooli"]
    assert "SUED" not in keep.search("Whom has Ann Okafor sued?").text
    keep.retract(source="blog")
    assert (jobs(), keep.search("Hooli").outcome) == (["Globex Ltd"], "none")


def test_rival_values_are_all_given_until_a_person_chooses(tmp_path):
    keep = family(tmp_path)
    keep.feed(node(ANN, "Person", "blog", properties={"age": 41}))

    def ages():
        return {fact["value"]: fact["sources"] for fact in keep.search(ANN, hops=0).facts}

    assert ages() == {40: ["doc"], 41: ["blog"]}
    keep.choose(ANN, "age", "41")
    assert ages() == {41: ["blog"]}


def test_a_hub_hides_neither_its_rare_facts_nor_that_it_was_cut(tmp_path, place):
    keep, staff = family(tmp_path, place), [made_up(number) for number in range(260)]
    records = [node("Globex Ltd", "Company", "hr"), *(node(name, "Person", "hr") for name in [*staff, ELIF])]
    records += [edge(name, "WORKS_AT", "Globex Ltd", "hr") for name in staff]
    keep.feed(*records, edge(ELIF, "FOUNDED", "Globex Ltd", "hr"))
    founder = (ELIF, "FOUNDED", "Globex Ltd")
    found = keep.search("What is the age of the brother of the founder of Globex?")
    assert said(found)[:3] == [founder, (ELIF, "HAS_BROTHER", DMITRI), (DMITRI, "age", 52)]
    assert founder in said(keep.search("Globex"))
    assert keep.search(f"Does {staff[-1]} work at Globex?").outcome == "found"
    everyone = keep.search("Who works at Globex?", budget=100_000)
    assert everyone.truncated
    assert everyone.notes == ["Globex Ltd has more WORKS_AT facts than a search reads."]
    assert not set(staff) & {name for name, _, _ in said(keep.search("What is Ann Okafor's shoe size?"))}


def test_an_edge_s_text_guides_a_graph_that_has_no_relations(tmp_path):
    keep = Keep(tmp_path, ontology=ONTOLOGY)
    texts = {"Bob Cratchit": "Employs him as a clerk.", "Jacob Marley": "Was haunted\nby his ghost."}
    people = [node(name, "Person") for name in ["Scrooge", *texts]]
    keep.feed(*people, *(edge("Scrooge", "", name, context=text) for name, text in texts.items()))
    found = keep.search("Whose ghost haunts Scrooge?")
    assert found.text.splitlines()[1] == 'Scrooge RELATED_TO Jacob Marley, "Was haunted by his ghost." [doc]'


def test_any_budget_holds_and_a_cut_is_said(graph):
    chance = random.Random(0)
    for question in chance.sample([*FIRST_FACTS, *DOUBTS], 12):
        whole = graph.search(question, budget=100_000)
        assert not whole.truncated
        for budget in (1, chance.randint(2, 120), max(whole.tokens, 1)):
            cut = graph.search(question, budget=budget)
            assert cut.tokens == estimate_tokens(cut.text) <= budget
            assert whole.text.startswith(cut.text)
            assert cut.truncated == (cut.text != whole.text) == any("left out" in note for note in cut.notes)


def test_hops_bound_the_walk(graph):
    question = "What is the age of Ann Okafor's wife's brother?"
    assert [(DMITRI, "age", 52) in said(graph.search(question, hops=hops)) for hops in (1, 2)] == [False, True]
    assert said(graph.search(question, hops=0)) == [(ANN, "age", 40)]


def test_a_role_limits_it_and_the_audit_keeps_it(graph, monkeypatch):
    brief = graph.search(ANN, role="brief", at="2021")
    assert (len(brief.facts), brief.notes) == (2, ["The limit of 2 rows left out 4 facts."])
    with pytest.raises(InputError, match="no role 'brif'"):
        graph.search(ANN, role="brif")
    keys = ("action", "actor", "role", "query", "at", "rows", "error")
    assert [[entry[key] for key in keys] for entry in graph.query_audit(limit=2)] == [
        ["search", "tester", "brif", ANN, None, None, "BAD_INPUT"],
        ["search", "tester", "brief", ANN, "2021", 2, None],
    ]
    clock = itertools.count()
    monkeypatch.setattr("time.monotonic", lambda: next(clock))
    assert graph.search(ANN, role="hasty").notes == ["The time limit ended the search early."]


@pytest.mark.parametrize(
    ("question", "options", "cause"),
    [
        (" ", {}, "is empty"),
        ("x" * 20_001, {}, "longer than 20000"),
        ("Ann \ud800", {}, "not UTF-8"),
        (ANN, {"budget": 0}, "at least 1 token"),
        (ANN, {"hops": 7}, "from 0 to 6"),
        (ANN, {"at": "soon"}, "--at: 'soon' is not a date"),
    ],
    ids=range(6),
)
def test_bad_input_is_refused(graph, question, options, cause):
    with pytest.raises(InputError, match=cause):
        graph.search(question, **options)


def test_any_text_is_a_question(graph):
    chance = random.Random(0)
    pieces = [
        ANN,
        "brother",
        "'s",
        "’",
        "\0",
        "%",
        "');--",
        "e1",
        "e" + "9" * 30,
        "\u0301",
        "张",
        "🙂",
        "_",
        "+",
        "İ",
        "ß",
    ]
    for length in [*range(1, 13)] * 3 + [600]:
        question = "?" + "".join(chance.choice(pieces) + chance.choice(["", " "]) for _ in range(length))
        assert json.loads(json.dumps(graph.search(question).to_json()))["question"] == question


def test_the_command_and_the_tool_give_what_the_method_does(graph, monkeypatch):
    monkeypatch.setenv("ONTOKEEP_EMBEDDINGS__ENABLED", "false")
    question = "Where does Ann Okafor work?"
    command = ["search", question, "--store", str(graph.folder / "store"), "--at", "2021", "--budget", "45"]
    expected = graph.search(question, at="2021", budget=45).to_json()
    assert json.loads(CliRunner().invoke(ontokeep, [*command, "--json"]).output) == expected
    assert Tools(graph).search(question, at="2021", budget=45) == {**expected, "sources_truncated": False}
    assert len(Tools(graph, "brief").search(question)["facts"]) == 2
    assert CliRunner().invoke(ontokeep, command).output.splitlines() == [
        "Ann Okafor (Person)",
        "Ann Okafor WORKS_AT Globex Ltd, salary: 900, from 2020-06 [doc]",
        "Ann Okafor age: 40 [doc]",
        "",
        "The budget of 45 tokens left out 4 facts.",
    ]
