import json

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from ontokeep import InputError, Ontokeep, Settings
from ontokeep.cli.main import ontokeep
from ontokeep.query.scoring import exact_match, interval, same_rows, token_f1
from tests.intent.cases import IDA, OMAR, WEI, WORKS, named
from tests.intent.world import filled, of, people
from tests.support import patient

ROWS = {
    "other orders": ([["a", 1], ["b", 2]], [[2, "b"], [1, "a"]], True),
    "one row's columns swapped": ([["a", "b"], ["c", "d"]], [["a", "b"], ["d", "c"]], False),
    "the same columns, paired otherwise": ([["a", 1], ["b", 2]], [["a", 2], ["b", 1]], False),
    "a repeated row": ([[1], [1]], [[1]], True),
    "a row more": ([[1], [2]], [[1]], False),
    "a column more": ([[1, 1]], [[1]], False),
    "nothing": ([], [], True),
    "nothing against something": ([], [[None]], False),
    "floats": ([[3.0, 0.1 + 0.2]], [[3, 0.3]], True),
    "large numbers": ([[12345678901.0]], [[12345678902]], False),
    "true is not one": ([[True]], [[1]], False),
    "a list's order": ([[["b", "a"]]], [[["a", "b"]]], True),
    "an entity": ([[{"id": "e1", "name": "Ida"}]], [[{"labels": ["P"], "properties": {"name": "Ida"}}]], True),
}


@pytest.mark.parametrize(("ours", "theirs", "same"), ROWS.values(), ids=ROWS)
def test_row_sets(ours, theirs, same):
    assert same_rows(ours, theirs) is same_rows(theirs, ours) is same


@given(st.lists(st.lists(st.integers(0, 2), min_size=4, max_size=4)), st.permutations(range(4)))
def test_no_order_matters_and_every_row_does(rows, order):
    turned = [[row[column] for column in order] for row in reversed(rows)]
    assert same_rows(rows, turned)
    assert not same_rows(rows, [*turned, [3, 0, 0, 0]])


@pytest.mark.parametrize(
    ("answer", "references", "exact", "f1"),
    [
        ("The Acme, Inc.", ["acme inc"], 1, 1),
        ("Acme", ["Globex", "Acme Inc"], 0, 2 / 3),
        ("3.5", ["35"], 0, 0),
        ("-4", ["4"], 0, 0),
        ("A", ["The"], 0, 0),
        ("", ["Acme"], 0, 0),
        ("ＴＯＫＹＯ 東京", ["Tokyo 東京"], 1, 1),
    ],
)
def test_short_answers(answer, references, exact, f1):
    assert (exact_match(answer, references), token_f1(answer, references)) == (exact, pytest.approx(f1))


def test_an_interval_is_seeded_and_near_the_normal_one():
    values = [0, 1] * 200
    assert interval(values) == interval(values) == pytest.approx((0.5, 0.451, 0.549), abs=0.004)
    assert interval([1.0]) == (1, 1, 1)


def lines(path, *rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return path


def test_answers_are_scored_against_rows_a_query_or_a_text(tmp_path, scripted):
    keep, staff = filled(tmp_path, llm=scripted.settings), people(traverse=[WORKS], filter=named("Birchwood", "f"))
    intents = {"how many?": staff | {"return": [of("p", aggregate="count")]}, "nobody?": None}
    scripted.script = lambda asked: {"intent": intents.get(asked.data["question"], staff)}
    names = [name for row in keep.run_intent(staff).rows for name in row.values()]
    file = lines(
        tmp_path / "q.jsonl",
        {"question": "who?", "rows": names[::-1]},
        {"question": "who, by a query?", "query": keep.compile_intent(staff, language="sparql").query},
        {"question": "who else?", "rows": [IDA, OMAR, WEI]},
        {"question": "nobody?", "rows": []},
        {"question": "how many?", "answer": [2, "two"]},
    )
    found = keep.evaluate_questions(file)
    assert [list(one["scores"].values()) for one in found["questions"]] == [[1], [1], [0], [0], [1, 1]]
    means = [(own["measure"], own["questions"], own["mean"]) for own in found["measures"]]
    assert means == [("same_rows", 4, 0.5), ("exact_match", 1, 1), ("token_f1", 1, 1)]


def test_a_bad_reference_query_is_found_before_a_model_is_called(tmp_path, scripted):
    file = lines(tmp_path / "q.jsonl", {"question": "a", "rows": []}, {"question": "b", "query": "SELECT ?x WHERE {"})
    with pytest.raises(InputError, match=r"q.jsonl:2: the query did not run"):
        filled(tmp_path, llm=scripted.settings).evaluate_questions(file)
    assert not scripted.asked


def test_pairing_shows_a_gain_that_the_two_intervals_hide(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, right in (("old.csv", 30), ("new.csv", 36)):
        rows = "".join(f"q{n};yes;{'Yes.' if n < right else ''}\r\n" for n in range(60))
        (tmp_path / name).write_text(f"Question;Answer;Given\r\n{rows}", encoding="utf-8-sig")
    old = CliRunner().invoke(ontokeep, ["evaluate", "--questions", "old.csv", "--json"]).stdout
    (tmp_path / "old.json").write_text(old, encoding="utf-8")
    new = Ontokeep(settings=patient()).evaluate_questions("new.csv", against="old.json")["measures"][0]
    assert new["low"] < json.loads(old)["measures"][0]["high"]
    assert 0 < new["difference"]["low"] < new["difference"]["mean"] == pytest.approx(0.1)
    shown = CliRunner().invoke(ontokeep, ["evaluate", "--questions", "new.csv", "--against", "old.json"]).stdout
    assert "+0.10 (+0.03 to +0.18)" in shown
    assert shown.count("wrong") == 24


BAD = {
    "no reference": ('{"question": "a"}\n', "q:1: .*exactly one of rows, query and answer"),
    "two references": ('{"question": "a", "rows": [], "answer": "b"}\n', "q:1: .*exactly one"),
    "ragged rows": ('{"question": "a", "rows": [[1], [1, 2]]}\n', "q:1: .*number of columns"),
    "a question twice": ("question,answer\na,b\na,c\n", "q:3: line 2 has this question too"),
    "a broken line": ('{"question": "a", "answer": "b"}\n{"question": }\n', "q:2: not valid JSON"),
    "only a header": ("question,answer\n", "no questions"),
    "something else": ("left,right\n", "no file of questions"),
}


@pytest.mark.parametrize(("text", "said"), BAD.values(), ids=BAD)
def test_a_bad_file_names_its_place(tmp_path, text, said):
    (tmp_path / "q").write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match=said):
        Ontokeep(tmp_path / "store", Settings()).evaluate_questions(tmp_path / "q")


@pytest.mark.parametrize(
    ("earlier", "said"), [({"questions": 3}, "no evaluation"), ({"questions": []}, "none of the questions")]
)
def test_only_an_evaluation_of_the_same_questions_can_be_compared(tmp_path, earlier, said):
    file = lines(tmp_path / "q.jsonl", {"question": "a", "answer": "b", "given": "b"})
    with pytest.raises(InputError, match=said):
        Ontokeep(tmp_path / "store", Settings()).evaluate_questions(file, against=lines(tmp_path / "e.json", earlier))
