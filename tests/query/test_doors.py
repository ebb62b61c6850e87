"""An agent's way through both doors: a real MCP client on `ontokeep mcp`, and the routes."""

import asyncio
import json
import os

import pytest
from click.testing import CliRunner

from ontokeep.cli.main import ontokeep
from tests import services
from tests.query.world import PREFIXES, world

TOOLS = [
    "schema",
    "check",
    "run",
    "diagnose",
    "estimate",
    "refine",
    "intent_schema",
    "intent",
    "search",
    "history",
    "state",
]
QUESTION = "Who works at Globex?"
WRONG = {
    "sparql": PREFIXES + "SELECT ?name { ?c a :Compny ; rdfs:label $firm ; :WORKS_AT ?p . ?p rdfs:label ?name }",
    "cypher": "MATCH (c:Compny {name: $firm})-[:WORKS_AT]->(p) RETURN p.name AS name",
}


async def journey(call, language):
    """`call` gives a tool's JSON."""
    schema = await call("schema", question=QUESTION)
    assert "WORKS_AT" in schema["text"] and "Planet" not in schema["text"]
    assert ("PREFIX" in schema["text"]) == (language == "sparql")

    refused = await call("run", query=WRONG[language], parameters={"firm": "Globex"})
    assert [error["code"] for error in refused["errors"]] == ["UNKNOWN_LABEL", "WRONG_DIRECTION"]
    assert (refused["errors"][0]["suggestions"][0].lstrip(":"), refused["rows"]) == ("Company", [])

    mended = {"query": refused["corrected"], "parameters": {"firm": "Globex"}}
    answer = await call("run", **mended)
    assert (answer["rows"], answer["sources"], answer["run"]) == ([{"name": "Ida Brandt"}], ["payroll"], 2)
    assert [(await call(tool, **mended))["ok"] for tool in ("check", "estimate", "refine")] == [True] * 3

    empty = await call("diagnose", query=mended["query"], parameters={"firm": "ACME Corp."})
    assert empty["near"] == [{"value": "Acme Corporation", "spelling": "ACME Corp."}]

    assert "WORKS_AT" in json.dumps(await call("intent_schema", question=QUESTION))
    count = {
        "start": {"class": "Project", "alias": "p"},
        "return": [{"alias": "p", "aggregate": "count", "as_name": "n"}],
    }
    assert (await call("intent", intent=count))["rows"] == [{"n": 2}]

    for tool, more, projects in (("history", {}, ["Skerry", "Fulmar"]), ("state", {"at": "2021"}, ["Skerry"])):
        (entity,) = (await call(tool, name="Ida Brandt", **more))["entities"]
        assert [fact["to_name"] for fact in entity["facts"] if fact["type"] == "ASSIGNED_TO"] == projects


@pytest.mark.slow
@pytest.mark.parametrize("language", WRONG)
def test_an_mcp_client_goes_from_a_question_to_rows_with_sources(tmp_path, request, language):
    from mcp import Client, StdioServerParameters

    neo4j = request.getfixturevalue("neo4j") if language == "cypher" else None
    keep = world(tmp_path, neo4j={"uri": neo4j and neo4j.uri})
    (tmp_path / "ontokeep.toml").write_text('store = "store"\n[query.roles.chat]\nrows = 4')
    server = StdioServerParameters(
        command=str(services.BIN / "ontokeep"),
        args=["mcp", "--role", "chat", "--actor", "agent"],
        cwd=tmp_path,
        env=os.environ | ({"ONTOKEEP_NEO4J__URI": neo4j.uri} if neo4j else {}),
    )

    async def session():
        async with Client(server, read_timeout_seconds=services.PATIENCE) as client:

            async def call(tool, **arguments):
                result = await client.call_tool(tool, arguments)
                assert json.loads(result.content[0].text) == result.structured_content
                assert result.is_error == (result.structured_content.get("ok") is False)
                return result.structured_content

            assert [tool.name for tool in (await client.list_tools()).tools] == TOOLS
            await journey(call, language)
            assert len((await call("run", query="SELECT * { ?s ?p ?o }"))["rows"]) == 4
            unknown = await client.call_tool("history", {"name": "Ida Brant"})
            assert unknown.is_error and "Did you mean 'Ida Brandt'?" in unknown.content[0].text

    asyncio.run(session())
    assert {(entry["actor"], entry["role"]) for entry in keep.query_audit()} == {("agent", "chat")}


def client_of(keep, role=None):
    from fastapi.testclient import TestClient

    from ontokeep.web.server import create_app

    return TestClient(create_app(keep, role=role), base_url="http://localhost", headers={"X-Ontokeep-Actor": "agent"})


def test_the_routes_give_the_same(tmp_path):
    keep = world(tmp_path)
    client = client_of(keep)

    async def call(tool, **arguments):
        return client.post(f"/api/query/{tool}", json=arguments).raise_for_status().json()

    asyncio.run(journey(call, "sparql"))
    assert {entry["actor"] for entry in keep.query_audit()} == {"agent"}
    assert {f"/api/query/{tool}" for tool in TOOLS} <= set(client.get("/openapi.json").json()["paths"])


def test_a_door_keeps_its_limits(tmp_path, monkeypatch):
    client = client_of(world(tmp_path, query={"rows": 1, "roles": {"all": {"rows": 99}}}))
    monkeypatch.setattr("ontokeep.api.tools._MOST_SOURCES", 2)

    chosen = client.post("/api/query/run", json={"query": "ASK {}", "role": "all"})
    assert chosen.is_client_error and "unknown key 'role'" in chosen.text
    shown = client.post("/api/query/history", json={"name": "Ida Brandt"}).json()
    assert (len(shown["entities"][0]["facts"]), shown["truncated"]) == (1, True)
    answer = client.post("/api/query/run", json={"query": PREFIXES + "ASK { ?p :WORKS_AT ?c }"}).json()
    assert (answer["sources"], answer["sources_truncated"]) == (["badge", "contract"], True)


def test_an_entity_and_a_refused_intent_are_audited_until_the_entity_is_erased(tmp_path):
    keep = world(tmp_path)
    client, intent = client_of(keep), {"start": {"class": "Ida Brandt", "alias": "p"}, "return": [{"alias": "p"}]}
    (ida,) = client.post("/api/query/history", json={"name": "Ida Brandt"}).json()["entities"]
    client.post("/api/query/state", json={"name": "Ida Brandt", "at": "2021", "known_at": "run:2"})
    client.post("/api/query/history", json={"name": "Nobody"})
    assert client.post("/api/query/intent", json={"intent": intent}).status_code == 422

    keys = ("actor", "action", "query", "parameters", "at", "run", "rows", "error")
    assert [[entry[key] for key in keys] for entry in reversed(keep.query_audit())] == [
        ["agent", "history", "Ida Brandt", {}, None, 2, 4, None],
        ["agent", "state", "Ida Brandt", {"known_at": "run:2"}, "2021", 2, 3, None],
        ["agent", "history", "Nobody", {}, None, None, None, "BAD_INPUT"],
        ["agent", "intent", json.dumps(intent), {}, None, None, None, "INVALID_INTENT"],
    ]
    keep.erase(ida["id"])
    assert "Brandt" not in json.dumps(keep.query_audit())


def test_a_server_under_a_role_only_answers_queries(tmp_path):
    keep = world(tmp_path, query={"roles": {"chat": {"rows": 2, "answer_bytes": 600}}})
    client = client_of(keep, "chat")
    paths, every = (set(one.get("/openapi.json").json()["paths"]) for one in (client, client_of(keep)))
    assert paths == {f"/api/query/{tool}" for tool in TOOLS} < every
    others = [*(every - paths), "/", "/static/index.html"]
    assert {client.request(method, path).status_code for path in others for method in ("GET", "POST")} == {404}

    assert len(client.post("/api/query/run", json={"query": "SELECT ?s { ?s ?p ?o }"}).json()["rows"]) == 2
    shown = client.post("/api/query/history", json={"name": "Ida Brandt"}).json()
    assert shown["truncated"] and len(json.dumps(shown["entities"][0]["facts"])) <= 300
    assert {entry["role"] for entry in keep.query_audit()} == {"chat"}
    unknown = CliRunner().invoke(ontokeep, ["serve", "--role", "caht", "--port", "0", "--store", tmp_path / "store"])
    assert "there is no role 'caht'" in str(unknown.exception)
