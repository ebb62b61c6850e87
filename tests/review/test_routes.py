"""The JSON routes, and who may use them."""

import socket

import pytest
from fastapi.testclient import TestClient

from ontokeep import InputError, Ontokeep, Settings, UnavailableError
from ontokeep.engine.config import as_environment
from ontokeep.web.access import check_exposure
from ontokeep.web.server import create_app, serve
from tests.support import Keep

TOKEN = "a-made-up-token-for-tests"
HOME = "http://localhost:8420"


def client(keep, **settings):
    settings = Settings.model_validate({"embeddings": {"enabled": False}, **settings})
    opened = Ontokeep(keep.folder / "store", settings, actor="host")
    return TestClient(create_app(opened, ["keep.test"] * ("token" in settings.model_fields_set)), base_url=HOME)


@pytest.fixture(scope="module")
def empty(tmp_path_factory):
    return Keep(tmp_path_factory.mktemp("empty"))


def test_a_decision_has_its_reviewer_and_a_latecomer_gets_409(local):
    web, item = client(local), local.item("type", "Gadget")

    def answer(verdict, **headers):
        body = {"answers": [{"items": [item], "verdict": verdict, "reason": "we sell them"}]}
        return web.post("/api/review/answers", json=body, headers=headers)

    assert answer("accept", **{"X-Ontokeep-Actor": "%C3%85sa%1B"}).json()["actor"] == "Åsa"
    late = answer("reject")
    assert late.status_code == 409
    assert late.json()["error"]["cause"].startswith(f"Åsa decided {item} in run 3: d2 promote type Gadget")
    assert web.post("/api/review/runs/3/undo", json={}).json()["actor"] == "host"
    assert answer("reject").status_code == 200


def test_the_quarantine_comes_a_page_at_a_time(local):
    web, whole = client(local), local.quarantine()
    pages = [web.get(f"/api/store/quarantine?limit=4&offset={offset}").json() for offset in (0, 4)]
    assert pages == [{"groups": whole[:4], "next": 4}, {"groups": whole[4:], "next": None}]


BEARER = {"Authorization": f"Bearer {TOKEN}"}
ACCESS = {
    "plain": (False, {}, 200),
    "own origin": (False, {"Origin": HOME}, 200),
    "IPv6 loopback": (False, {"Host": "[::1]:8420"}, 200),
    "another name": (False, {"Host": "other.test:8420"}, 403),
    "a name that starts alike": (False, {"Host": "localhost.other.test"}, 403),
    "another origin": (False, {"Origin": "http://other.test"}, 403),
    "another port": (False, {"Origin": "http://localhost:3000"}, 403),
    "a local file": (False, {"Origin": "null"}, 403),
    "a huge body": (False, {"Content-Length": str(1 << 30)}, 413),
    "a body of no stated length": (False, {"Transfer-Encoding": "chunked"}, 411),
    "no token": (True, {}, 401),
    "wrong token": (True, {"Authorization": "Bearer wrong"}, 401),
    "token": (True, BEARER, 200),
    "token and an allowed name": (True, {**BEARER, "Host": "keep.test", "Origin": "https://keep.test"}, 200),
    "token and another name": (True, {**BEARER, "Host": "other.test"}, 403),
}


@pytest.mark.parametrize(("has_token", "headers", "status"), ACCESS.values(), ids=ACCESS)
def test_host_origin_and_token(empty, has_token, headers, status):
    web = client(empty, **({"token": TOKEN} if has_token else {}))
    response = web.get("/api/review/groups", headers=headers)
    assert (response.status_code, "error" in response.json()) == (status, status != 200)
    assert response.headers["content-security-policy"].startswith("default-src 'none'")
    assert web.get("/", headers=headers).status_code == (200 if status == 401 else status)


@pytest.mark.parametrize(
    ("hosts", "token", "message"),
    [
        (["0.0.0.0"], "", "not loopback"),
        (["::"], "", "not loopback"),
        ([""], "", "not loopback"),
        (["localhost", "keep.test"], "", "not loopback"),
        (["127.0.0.1"], "short", "too short"),
    ],
)
def test_only_loopback_goes_without_a_token(hosts, token, message):
    with pytest.raises(InputError, match=message):
        check_exposure(hosts, token)
    check_exposure(hosts, TOKEN)
    check_exposure(["localhost", "127.0.0.1", "::1"], "")


def test_serving_stops_early_with_one_line(empty, tmp_path):
    with pytest.raises(InputError, match="not loopback"):
        serve(empty, "127.0.0.1", 0, ["keep.test"], pytest.fail)
    with pytest.raises(InputError, match="no store here"):
        serve(Ontokeep(tmp_path / "none"), "127.0.0.1", 0, [], pytest.fail)
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(UnavailableError, match="cannot listen"):
        serve(empty, "127.0.0.1", taken.getsockname()[1], [], pytest.fail)


def test_the_token_is_not_passed_on():
    settings = Settings(token=TOKEN)
    assert TOKEN not in repr(settings)
    assert "ONTOKEEP_TOKEN" not in as_environment(settings)


FAILURES = {
    "no route": ("/api/nothing", None, 404, "Not Found"),
    "no item": ("/api/review/items/r99", None, 404, "no review item r99"),
    "no entity": ("/api/store/entities?name=Nobody", None, 404, "no entity 'Nobody'"),
    "limit": ("/api/review/groups?limit=-1", None, 400, "query.limit"),
    "not JSON": ("/api/review/answers", "{", 400, "JSON"),
    "verdict": ("/api/review/answers", '{"answers": [{"items": ["r1"], "verdict": "x"}]}', 400, "answers.0.verdict"),
    "half a character": ("/api/review/runs/1/undo", '{"reason": "\\ud800"}', 400, "body.reason"),
    "half an id": ("/api/review/answers", '{"answers": [{"items": ["\\ud800"], "verdict": "accept"}]}', 400, ""),
    "no run": ("/api/review/runs/99/undo", "{}", 400, "run 99 is no published review"),
    "no decision": ("/api/review/decisions/d99/undo", "{}", 400, "no decision d99"),
}


@pytest.mark.parametrize(("path", "body", "status", "message"), FAILURES.values(), ids=FAILURES)
def test_a_failure_is_json_with_a_fitting_status(empty, path, body, status, message):
    headers = {"Content-Type": "application/json"}
    response = client(empty).request("POST" if body else "GET", path, content=body, headers=headers)
    assert response.status_code == status
    assert message in response.json()["error"]["message"]


def test_a_busy_store_is_503_and_can_still_be_read(empty):
    web = client(empty, busy_seconds=0)
    with empty._store.write():
        assert web.post("/api/review/runs/1/undo", json={}).status_code == 503
        assert [run["kind"] for run in web.get("/api/store/runs").json()["runs"]] == ["init"]


def test_the_routes_are_described_with_no_page_from_elsewhere(empty):
    web = client(empty)
    described = web.get("/openapi.json").json()
    assert described["components"]["schemas"]["Answer"]["required"] == ["items", "verdict"]
    assert described["paths"]["/api/review/answers"]["post"]["responses"].keys() == {"200", "4XX", "503"}
    assert [web.get(path).status_code for path in ("/docs", "/redoc")] == [404, 404]
