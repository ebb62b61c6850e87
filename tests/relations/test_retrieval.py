"""Scoring retrieval, its gate, and what a search and a tool's page show."""

import json

import pytest

from ontokeep import InputError
from ontokeep.mcp.paging import page_of
from ontokeep.query.prompt import estimate_tokens
from tests.support import Keep, edge, made_up, node

STORY = [
    *(node("Ida Brandt", "Person", "a"), node("Norvik Ltd.", "Company", "a")),
    edge("Ida Brandt", "WORKS_AT", "Norvik Ltd.", "a"),
    *(node("Norvik Limited", "Company", "b"), node("Skerry", "Project", "b")),
    edge("Norvik Limited", "launched", "Skerry", "b"),
    node("Skerry", "Project", "c"),
]


def asking(tmp_path, question, *sources, **settings):
    file = tmp_path / "questions.jsonl"
    file.write_text(json.dumps({"question": question, "sources": sources}))
    return Keep(tmp_path, gate={"retrieval": str(file)}, **settings), file


def failed(run):
    return [check.message for check in run.health.checks if check.status == "fail"]


def test_a_right_merge_gains_recall_and_a_run_that_buries_the_answer_is_blocked(tmp_path):
    keep, file = asking(tmp_path, "What did the firm of Ida Brandt launch?", "a", "b")
    assert keep.feed(*STORY).status == "published"
    found = keep.evaluate_retrieval(file)
    assert [found[side]["mean"] for side in ("raw", "governed", "difference")] == [0.5, 1, 0.5]
    run = keep.feed(*(node("Ida Brandt", "Person", f"spam{number}") for number in range(5)))
    assert (run.status, failed(run)) == ("blocked", ["the run lowers recall from 1.000 to 0.500"])
    assert keep.feed(node("Olaf Lund", "Person", "d")).status == "published"


@pytest.mark.parametrize(
    ("waits", "messages"), [("records", ["recall is 0.000, where the raw records give 1.000"]), ("names", [])]
)
def test_a_first_run_is_blocked_if_what_waits_costs_answers(tmp_path, waits, messages):
    keep, _ = asking(tmp_path, "What did Norvik Limited launch?", "c", governance={"waits": waits})
    assert failed(keep.feed(*STORY[3:])) == messages


def test_questions_are_read_from_a_table_and_must_name_the_stores_sources(keep):
    keep.feed(*STORY)
    found = keep.evaluate_retrieval(keep.file("question,sources\nwho is ida brandt?,a; z\n", "q.csv"))
    assert (found["governed"]["mean"], found["warnings"]) == (0.5, ["the store lacks 1 of the sources, such as 'z'"])
    with pytest.raises(InputError, match="has none of its sources"):
        keep.evaluate_retrieval(keep.file('{"question": "Who?", "sources": ["z"]}', "q.jsonl"))
    with pytest.raises(InputError, match=r"q.jsonl:1.*sources"):
        keep.evaluate_retrieval(keep.file('{"question": "Who?"}\n{"question": "Why?"}', "q.jsonl"))


def test_a_search_gives_descriptions_phrases_and_short_citations_and_prefers_proper_names(tmp_path):
    keep, chunk = Keep(tmp_path, ontology=None), "0123abcd" * 16
    keep.feed(
        *(node(name, None, "a") for name in ("country", "Peru")),
        edge("Peru", "counts as", "country", "a"),
        *(node("Tind", None, chunk, context="A ferry."), node("Bergen", None, chunk)),
        edge("Tind", "moors in", "Bergen", chunk),
    )
    found = keep.search("Which country is home to Tind?")
    assert found.text.splitlines()[:2] == ['Tind (Thing): "A ferry."', 'Tind "moors in" Bergen [0123abcd]']
    assert (found.sources, found.entities[0]["description"]) == ([chunk, "a"], "A ferry.")


ROWS = [{"name": made_up(number), "source": "f" * 64} for number in range(200)]


def pages_of(answer, budget):
    first = page_of(answer, 1, budget)
    pages = [page_of(answer, page, budget) for page in range(1, first["pages"] + 1)]
    assert max(estimate_tokens(json.dumps(page)) for page in pages) <= budget
    return pages


def test_pages_keep_to_the_budget_and_add_up_to_the_answer():
    pages = pages_of({"ok": True, "rows": ROWS, "row_sources": [["f" * 64]] * 200}, 1000)
    assert [row for page in pages for row in page["rows"]] == ROWS
    assert all(page["ok"] and page["row_sources"] == [["ffffffff"]] * len(page["rows"]) for page in pages)
    pages = pages_of({"entities": [{"id": "e1", "facts": list(range(900))}]}, 300)
    assert [fact for page in pages for fact in page["entities"][0]["facts"]] == list(range(900))
    answer = {"rows": [{"text": 'a "word" ' * 900}]}
    assert json.loads("".join(page["part"] for page in pages_of(answer, 300))) == answer


def test_a_small_answer_has_one_page_and_no_numbers():
    assert page_of({"rows": [1]}, 1, 300) == {"rows": [1]}
    with pytest.raises(InputError, match="no page 2"):
        page_of({"rows": [1]}, 2, 300)
