"""The rules that every target of `clean` keeps."""

import json
import os
import shutil
import signal
import subprocess
import sys
import zlib

import networkx
import pyarrow.parquet
import pytest

from ontokeep import InputError, OntokeepError, RefusedError
from ontokeep.ontology_store import schema
from tests.support import Keep
from tests.targets import extractors
from tests.targets.extractors import Chunk, vector

NORVIK, VARIANT, IDA, OLE = "Norvik Limited", "Norvik Ltd.", "Ida Brandt", "Ole Sunde"
FIRST = Chunk("c1", {NORVIK: "company", IDA: "person", OLE: "person"}, [(IDA, NORVIK), (OLE, NORVIK)])
SECOND = Chunk("c2", {VARIANT: "company", IDA: "person", "X1": "gadget"}, [(IDA, VARIANT), (IDA, "X1")])
LATER = Chunk("c3", {VARIANT: "company", "Eva Lind": "person"}, [("Eva Lind", VARIANT)])

IN_NEO4J = ("Neo4j", "Graphiti", "LightRagInNeo4j")


@pytest.fixture(params=["LightRag", "GraphRag", *(pytest.param(name, marks=pytest.mark.slow) for name in IN_NEO4J)])
def tool(request, tmp_path):
    place = request.getfixturevalue("neo4j") if request.param in IN_NEO4J else tmp_path / "graph"
    tool = getattr(extractors, request.param)(place)
    tool.add(FIRST)
    tool.add(SECOND)
    return tool


@pytest.fixture
def keep(tmp_path):
    return Keep(tmp_path, neo4j={"batch_size": 1})


def saved(keep):
    with keep._store._backend.transaction("journal", write=False) as connection:
        return b"".join(zlib.decompress(row.value) for row in connection.execute(schema.saved.select()))


def pair(*names):
    return frozenset(names)


def split(keep):
    return keep.split(keep.entity(VARIANT)["id"], VARIANT)


def test_a_merged_entity_keeps_its_best_connected_row_and_all_that_was_said(tool, keep):
    (before, _), report = tool.graph(), keep.clean(tool.place)
    nodes, weights = tool.graph()
    assert (report.status, [(merge.into, merge.names) for merge in report.merges]) == ("applied", [(NORVIK, [VARIANT])])
    assert nodes.pop(NORVIK) == ("company", {FIRST.said(NORVIK), SECOND.said(VARIANT)}, {"c1", "c2"})
    assert nodes == {name: before[name] for name in (IDA, OLE, "X1")}
    assert weights == {pair(IDA, NORVIK): 2, pair(OLE, NORVIK): 1, pair(IDA, "X1"): 1}
    assert tool.vectors() == {name: vector(name) for name in (NORVIK, IDA, OLE, "X1")}
    assert tool.dangling() == []


def test_a_dry_run_and_a_refusal_change_nothing(tool, keep):
    before, runs = tool.exact(), len(keep.runs())
    assert keep.clean(tool.place, dry_run=True).merges[0].into == NORVIK
    assert len(keep.runs()) == runs
    assert keep.clean(tool.place, confirm=lambda plan: False).status == "planned"
    assert tool.exact() == before


def test_a_run_that_fails_its_gate_changes_nothing(tool, tmp_path):
    Keep(tmp_path).clean(tool.place, confirm=lambda plan: False)
    tool.add(LATER)
    before, aliases = tool.exact(), [[IDA, OLE, "Eva Lind"]]
    keep = Keep(tmp_path, None, None, gate={"least_regression": 1}, resolution={"aliases": aliases})
    assert keep.clean(tool.place).status == "blocked"
    assert tool.exact() == before


def test_cleaning_a_clean_graph_changes_nothing(tool, keep):
    keep.clean(tool.place)
    cleaned = tool.exact()
    assert [keep.clean(tool.place).status for _ in range(2)] == ["unchanged"] * 2
    assert tool.exact() == cleaned


@pytest.mark.parametrize("retype", [False, True])
def test_an_undo_is_exact_and_the_next_clean_makes_the_change_again(tool, keep, retype):
    before = tool.exact()
    keep.clean(tool.place, retype=retype)
    cleaned = tool.exact()
    assert keep.undo_clean(tool.place).status == "undone"
    assert tool.exact() == before
    with pytest.raises(InputError, match="no change to undo"):
        keep.undo_clean(tool.place)
    keep.clean(tool.place, retype=retype)
    assert tool.exact() == cleaned


def test_types_change_only_when_asked_for_and_then_stay_so(tool, keep):
    planned = {(one.old, one.new, one.applied) for one in keep.clean(tool.place).retypings}
    assert planned == {("company", "Company", False), ("person", "Person", False)}
    assert tool.graph()[0][IDA][0] == "person"
    keep.clean(tool.place, retype=True)
    tool.add(LATER)
    keep.clean(tool.place)
    types = {name: kind for name, (kind, *_) in tool.graph()[0].items()}
    assert types == {NORVIK: "Company", IDA: "Person", OLE: "Person", "Eva Lind": "Person", "X1": "gadget"}
    assert tool.dangling() == []


def test_a_split_restores_what_the_extractor_wrote_and_its_undo_merges_again(tool, keep):
    before, vectors = tool.graph(), tool.vectors()
    keep.clean(tool.place)
    cleaned, run = tool.graph(), split(keep)
    assert keep.clean(tool.place).splits == [VARIANT]
    assert (tool.graph(), tool.vectors(), tool.dangling()) == (before, vectors, [])
    keep.undo_review(run.run)
    keep.clean(tool.place)
    assert tool.graph() == cleaned


def test_after_additions_only_the_new_part_changes_and_an_old_merge_can_be_split(tool, keep):
    keep.clean(tool.place)
    nodes, weights = tool.graph()
    tool.add(LATER)
    tool.add(Chunk("c4", {NORVIK: "company", IDA: "person"}, [(IDA, NORVIK)]))
    keep.clean(tool.place)
    after, new_weights = tool.graph()
    assert (after[NORVIK][2], after[OLE], VARIANT in after) == ({"c1", "c2", "c3", "c4"}, nodes[OLE], False)
    assert new_weights == weights | {pair(IDA, NORVIK): 3, pair("Eva Lind", NORVIK): 1}
    assert (tool.dangling(), keep.clean(tool.place).status) == ([], "unchanged")

    split(keep)
    keep.clean(tool.place)
    after, new_weights = tool.graph()
    assert after[VARIANT][1:] == ({SECOND.said(VARIANT), LATER.said(VARIANT)}, {"c2", "c3"})
    assert after[NORVIK][2] == {"c1", "c4"}
    assert [new_weights[one] for one in (pair(IDA, NORVIK), pair(IDA, VARIANT), pair("Eva Lind", VARIANT))] == [2, 1, 1]
    assert tool.dangling() == []


def test_another_writers_work_is_never_overwritten(tool, keep):
    def write_meanwhile(plan):
        tool.add(LATER)
        seen.append(tool.exact())
        return True

    seen = []
    with pytest.raises(RefusedError, match=r"another writer has changed .* since the plan was made"):
        keep.clean(tool.place, confirm=write_meanwhile)
    assert tool.exact() == seen[0]
    keep.clean(tool.place)
    tool.add(Chunk("c4", {OLE: "person", "X1": "gadget"}, [(OLE, "X1")]))
    before = tool.exact()
    with pytest.raises(RefusedError, match=r"another writer has changed .* since it was cleaned"):
        keep.undo_clean(tool.place)
    assert tool.exact() == before


def test_a_chunk_that_is_inserted_again_undoes_no_merge(tool, keep):
    tool.add(Chunk("c5", {"NORVIK LTD": "company", "Per Moe": "person"}, [("Per Moe", "NORVIK LTD")]))
    keep.clean(tool.place)
    tool.add(Chunk("c2", {VARIANT: "company"}, []))
    keep.clean(tool.place)
    nodes, weights = tool.graph()
    assert (nodes[NORVIK][2], weights[pair("Per Moe", NORVIK)], tool.dangling()) == ({"c1", "c2", "c5"}, 1, [])
    keep.split(keep.entity(NORVIK)["id"], "NORVIK LTD")
    keep.clean(tool.place)
    assert tool.graph()[1][pair("Per Moe", "NORVIK LTD")] == 1


class KilledError(BaseException):
    pass


def killed_after(step):
    def progress(done, total):
        if done >= step:
            raise KilledError

    return progress


@pytest.mark.parametrize("step", [1, 2, 3])
def test_the_same_command_finishes_what_was_cut_off(tool, keep, step):
    before = tool.exact()
    with pytest.raises(KilledError):
        keep.clean(tool.place, progress=killed_after(step))
    assert "cut off" in keep.clean(tool.place).notes[0]
    assert (tool.graph()[1][pair(IDA, NORVIK)], VARIANT in tool.graph()[0], tool.dangling()) == (2, False, [])
    with pytest.raises(KilledError):
        keep.undo_clean(tool.place, progress=killed_after(step))
    assert keep.undo_clean(tool.place).status == "undone"
    assert tool.exact() == before


KILLED_BEFORE_A_RENAME = """
import os, signal, sys
from ontokeep.cli.main import main

def kill(event, arguments, left=[int(sys.argv.pop())]):
    if event == "os.rename" and os.path.basename(os.path.dirname(arguments[1])) == "graph":
        left[0] -= 1
        if not left[0]:
            os.kill(os.getpid(), signal.SIGKILL)

sys.addaudithook(kill)
main()
"""


@pytest.mark.slow
@pytest.mark.parametrize("tool", ["LightRag", "GraphRag"], indirect=True)
def test_a_real_kill_between_two_files_is_finished_and_leaves_no_draft(tool, keep, tmp_path, monkeypatch):
    def files(folder=tool.folder):
        return {file.name: file.read_bytes() for file in folder.iterdir() if file.is_file()}

    def killed_at(rename, *options):
        line = [sys.executable, "-c", KILLED_BEFORE_A_RENAME, "clean", "graph", "--store", "store", "--yes", *options]
        assert subprocess.run([*line, str(rename)], cwd=tmp_path, capture_output=True).returncode == -signal.SIGKILL

    monkeypatch.setenv("ONTOKEEP_EMBEDDINGS__ENABLED", "false")
    before, vectors, twin = files(), tool.vectors(), shutil.copytree(tool.folder, tmp_path / "twin")
    Keep(tmp_path, tmp_path / "other").clean(twin)
    killed_at(2)
    assert sum(files()[name] != before[name] for name in before) == 1
    killed_at(1)
    assert "cut off" in keep.clean(tool.place).notes[0]
    assert (files(), VARIANT in tool.vectors(), tool.dangling()) == (files(twin), False, [])
    killed_at(2, "--undo")
    assert keep.undo_clean(tool.place).status == "undone"
    assert (files(), tool.vectors()) == (before, vectors)


def test_an_undo_is_kept_for_a_stated_time_and_a_split_needs_none(tool, tmp_path):
    before = tool.graph()
    Keep(tmp_path).clean(tool.place)
    keep = Keep(tmp_path, ontology=None, clean={"undo_days": 0})
    with pytest.raises(InputError, match="no change to undo"):
        keep.undo_clean(tool.place)
    split(keep)
    keep.clean(tool.place)
    assert tool.graph() == before


def test_an_erasure_reaches_what_is_saved(tool, keep):
    keep.clean(tool.place)
    assert b"Norvik" in saved(keep)
    keep.erase(entity=keep.entity(NORVIK)["id"], reason="asked")
    assert b"Norvik" not in saved(keep)


class Gossip(Chunk):
    def said(self, name):
        return super().said(name) + f", founded by {OLE}" * (name == VARIANT)


def test_erasing_a_third_party_leaves_a_merge_whole_and_no_copy_is_saved_again(tool, keep):
    tool.add(Gossip(*vars(LATER).values()))
    keep.clean(tool.place)
    before = tool.graph()
    keep.erase(OLE, reason="asked")
    keep.clean(tool.place)
    assert (tool.graph(), tool.dangling(), len(tool.vectors())) == (before, [], len(before[0]))
    tool.add(Chunk("c6", {"Halden Glass Inc.": "company", "Halden Glass": "company"}, [("Halden Glass",) * 2]))
    report = keep.clean(tool.place)
    assert (report.status, report.can_be_undone, OLE.encode() in saved(keep)) == ("applied", False, False)


def test_rows_of_one_title_that_are_two_things_stay(tmp_path, keep):
    tool = extractors.GraphRag(tmp_path / "graph")
    tool.add(Chunk("c1", {"Paris": "city", IDA: "person"}, [(IDA, "Paris")]))
    rows = [*tool.rows("entities"), tool.rows("entities")[0] | {"id": "other", "type": "person"}]
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), tool.folder / "entities.parquet")
    assert (keep.clean(tool.place).status, tool.rows("entities")) == ("unchanged", rows)


def test_a_passage_that_is_in_two_documents_keeps_both_its_text_units(tmp_path, keep):
    tool = extractors.GraphRag(tmp_path / "graph")
    tool.add(FIRST)
    tool.add(SECOND)
    rows = [*tool.rows("text_units"), tool.rows("text_units")[1] | {"document_id": "copy"}]
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), tool.folder / "text_units.parquet")
    assert keep.clean(tool.place).status == "applied"
    units = [(row["id"], row["document_id"]) for row in tool.rows("text_units")]
    assert (units, tool.dangling()) == ([("c1", "d"), ("c2", "d"), ("c2", "copy")], [])
    split(keep)
    keep.clean(tool.place)
    assert [set(row["entity_ids"]) for row in tool.rows("text_units")] == [set(row["entity_ids"]) for row in rows]


@pytest.fixture
def lightrag(tmp_path):
    tool = extractors.LightRag(tmp_path / "graph")
    tool.add(FIRST)
    tool.add(SECOND)
    return tool


def test_empty_values_and_outer_spaces_stay_in_lightrags_graph(lightrag, keep):
    graph = networkx.read_graphml(file := lightrag.folder / extractors.GRAPHML)
    graph.nodes[OLE].update(description=" A founder.\n", file_path="")
    graph.edges[IDA, "X1"].update(keywords="")
    networkx.write_graphml(graph, file)
    assert keep.clean(lightrag.place).status == "applied"
    cleaned = networkx.read_graphml(file)
    assert (cleaned.nodes[OLE], cleaned.edges[IDA, "X1"]) == (graph.nodes[OLE], graph.edges[IDA, "X1"])


def test_a_rewritten_file_keeps_its_owner_and_its_permissions(lightrag, keep):
    owner = (1234, 5678) if os.geteuid() == 0 else (os.geteuid(), max([os.getegid(), *os.getgroups()]))
    os.chown(file := lightrag.folder / extractors.GRAPHML, *owner)
    file.chmod(0o640)
    assert keep.clean(lightrag.place).status == "applied"
    assert (file.stat().st_uid, file.stat().st_gid, file.stat().st_mode & 0o777) == (*owner, 0o640)


def test_a_directed_graph_is_refused_and_keeps_its_directions(lightrag, keep):
    file = lightrag.folder / extractors.GRAPHML
    networkx.write_graphml(networkx.read_graphml(file).to_directed(), file)
    before = lightrag.exact()
    with pytest.raises(InputError, match="has directed edges"):
        keep.clean(lightrag.place)
    assert lightrag.exact() == before


@pytest.mark.parametrize("name", ["LightRag", "GraphRag", pytest.param("LightRagInNeo4j", marks=pytest.mark.slow)])
def test_a_survivor_with_no_type_takes_that_of_a_row_that_joins_it(name, request, tmp_path, keep):
    tool = getattr(extractors, name)(request.getfixturevalue("neo4j") if name in IN_NEO4J else tmp_path / "graph")
    tool.add(Chunk("c1", FIRST.types | {NORVIK: "UNKNOWN"}, FIRST.pairs))
    tool.add(SECOND)
    before = tool.graph()
    keep.clean(tool.place)
    assert (tool.graph()[0][NORVIK][0], keep.clean(tool.place).status) == ("company", "unchanged")
    split(keep)
    keep.clean(tool.place)
    assert tool.graph() == before


@pytest.mark.slow
def test_tenants_stay_apart_and_equal_payments_stay_two(neo4j, keep):
    neo4j.run(
        """CREATE (:Entity:Person {name: $ida, uuid: 'a', group_id: 'one'})
        CREATE (p:Entity:Person {name: $ida, uuid: 'b', group_id: 'two'})
        FOREACH (name IN $names |
            CREATE (p)-[:PAID {weight: 2}]->(:Entity:Company {name: name, uuid: name, group_id: 'two'}))""",
        ida=IDA, names=[NORVIK, VARIANT],
    )  # fmt: skip
    assert [keep.clean(neo4j.uri).nodes for _ in range(2)] == [(4, 3), (3, 3)]
    assert neo4j.run("MATCH ()-[r]->(b) RETURN sum(r.weight) AS sum, count(DISTINCT b) AS ends") == [
        {"sum": 4, "ends": 1}
    ]


@pytest.mark.slow
def test_a_survivors_value_keeps_its_datatype_where_the_other_node_has_another(neo4j, keep):
    kept = {"name": NORVIK, "sector": "shipping", "description": ["A firm."], "ports": ["Oslo"]}
    other = {"name": VARIANT, "sector": ["freight"], "description": "A carrier.", "ports": ["Kiel"]}
    kept |= {"years": [2019], "summary": 5}
    other |= {"years": ["2020"], "summary": "Small."}
    neo4j.run(
        """CREATE (:Person {name: $ida})-[:WORKS_AT]->(a:Company), (b:Company) SET a = $kept, b = $other""",
        ida=IDA, kept=kept, other=other,
    )  # fmt: skip

    def companies():
        return [row["c"] for row in neo4j.run("MATCH (c:Company) RETURN c ORDER BY c.name")]

    assert [keep.clean(neo4j.uri).status for _ in range(2)] == ["applied", "unchanged"]
    assert companies() == [kept | {"description": ["A firm.", "A carrier."], "ports": ["Oslo", "Kiel"]}]
    split(keep)
    keep.clean(neo4j.uri)
    assert companies() == [kept, other]


@pytest.mark.slow
def test_nan_is_not_taken_for_another_writers_work(neo4j, keep):
    neo4j.run(
        """CREATE (:Person {name: $ida})-[:WORKS_AT]->(:Company {name: $kept, staff: $nan, town: $nan}),
        (:Company:Carrier {name: $other, sales: [$nan], share: $nan, city: 'Oslo', town: 'Kiel'})""",
        ida=IDA, kept=NORVIK, other=VARIANT, nan=float("nan"),
    )  # fmt: skip
    query = "MATCH (c:Company) RETURN c.city AS city ORDER BY c.name"
    assert (keep.clean(neo4j.uri).status, neo4j.run(query)) == ("applied", [{"city": "Oslo"}])
    assert neo4j.run("MATCH (c:Company) RETURN c.town AS town") == [{"town": "Kiel"}]
    assert (keep.undo_clean(neo4j.uri).status, neo4j.run(query)) == ("undone", [{"city": None}, {"city": "Oslo"}])
    keep.clean(neo4j.uri)
    split(keep)
    keep.clean(neo4j.uri)
    assert neo4j.run("MATCH (c:Company) WHERE c.share IS NOT NULL RETURN c.name AS name") == [{"name": VARIANT}]


@pytest.mark.slow
def test_a_chosen_value_and_its_undo_reach_the_survivor(neo4j, keep):
    neo4j.run(
        """CREATE (:Person {name: $ida})-[:WORKS_AT]->(:Company {name: $kept, Founded: 1949, city: 'Oslo'}),
        (:Company {name: $other, Founded: 1950, city: 'Kiel'})""",
        ida=IDA, kept=NORVIK, other=VARIANT,
    )  # fmt: skip

    def cleaned():
        return keep.clean(neo4j.uri).status, neo4j.run("MATCH (c:Company) RETURN [c.Founded, c.city] AS it")[0]["it"]

    assert cleaned() == ("applied", [1949, "Oslo"])
    run = keep.choose(NORVIK, "founded", "1950")
    assert [cleaned(), cleaned()] == [("applied", [1950, "Oslo"]), ("unchanged", [1950, "Oslo"])]
    keep.undo(run.decisions[0].id)
    assert cleaned() == ("applied", [1949, "Oslo"])


@pytest.mark.slow
def test_a_constraint_stops_a_plan_and_one_made_since_leaves_a_change_to_finish(neo4j, keep):
    def constrain(report=None):
        neo4j.run("CREATE CONSTRAINT codes FOR (c:Listed) REQUIRE c.code IS UNIQUE")
        return True

    neo4j.run(
        """CREATE (:Person {name: $ida})-[:WORKS_AT]->(:Company {name: $kept, code: 1}),
        (:Company:Listed {name: $other}), (:Company:Listed {name: 'Halden Glass', code: 1})""",
        ida=IDA, kept=NORVIK, other=VARIANT,
    )  # fmt: skip
    constrain()
    with pytest.raises(RefusedError, match="two nodes of Listed would have code 1, against the constraint codes"):
        keep.clean(neo4j.uri)
    assert neo4j.run("MATCH (c:Company) RETURN count(c) AS companies") == [{"companies": 3}]
    neo4j.run("DROP CONSTRAINT codes")
    with pytest.raises(OntokeepError, match=r"already exists.*only partly made.*the same command"):
        keep.clean(neo4j.uri, confirm=constrain)
    neo4j.run("DROP CONSTRAINT codes")
    keep.clean(neo4j.uri)
    listed = neo4j.run("MATCH (c:Listed) RETURN c.name AS name ORDER BY name")
    assert [row["name"] for row in listed] == ["Halden Glass", NORVIK]


def test_the_command_shows_a_plan_and_needs_a_yes(tool, keep, command):
    before, asked = tool.exact(), command("clean", tool.place)
    assert (asked.returncode, tool.exact()) == (1, before)
    assert f"{NORVIK} <- {VARIANT}" in asked.stdout
    assert json.loads(command("clean", tool.place, "--yes", "--json").stdout)["status"] == "applied"
    assert (command("clean", tool.place, "--undo", "--yes").returncode, tool.exact()) == (0, before)
