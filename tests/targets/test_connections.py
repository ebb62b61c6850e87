"""URIs, logins and failures."""

import json

import pytest

from ontokeep import Settings, converters, readers
from ontokeep.model.errors import InputError
from ontokeep.model.neo4j_settings import parse_uri
from ontokeep.model.projection import published_name
from ontokeep.neo4j_io import QueryError, connect
from tests import services
from tests.support import Keep
from tests.targets.samples import careers

URIS = {
    "neo4j://db:7687": ("neo4j://db:7687", None, None),
    "bolt+s://ida@db/movies": ("bolt+s://db", "ida", "movies"),
    "neo4j+ssc://[::1]:7687/": ("neo4j+ssc://[::1]:7687", None, None),
}


@pytest.mark.parametrize(("uri", "parts"), URIS.items())
def test_a_uri_gives_the_server_the_user_and_the_database(uri, parts):
    assert parse_uri(uri) == parts


@pytest.mark.parametrize(
    "uri",
    [
        "neo4j://ida:hunter2@localhost",
        "bolt://ida:hunter2/#?@localhost:7687",
        "bolt://:hunter2@localhost",
        "neo4j://localhost?password=hunter2",
        "neo4j://ida:hunter2",
        "neo4js://ida:hunter2@localhost",
    ],
)
def test_a_uri_with_a_password_is_refused_and_not_repeated(uri):
    for use in (
        readers.read,
        lambda uris: converters.read_schema(*uris),
        lambda uris: Settings(neo4j={"uri": uris[0]}),
    ):
        with pytest.raises(InputError) as caught:
            use([uri])
        assert "hunter2" not in str(caught.value)


@pytest.mark.parametrize(
    ("name", "role", "published"),
    [
        ("sources", "entity-property", "sources_"),
        ("sources_", "entity-property", "sources__"),
        ("sources_used", "entity-property", "sources_used"),
        ("name", "fact-property", "name"),
        ("__HISTORY__", "relationship", "__HISTORY___"),
        ("__HISTORY__", "label", "__HISTORY__"),
    ],
)
def test_a_users_name_gives_way_only_to_one_of_ours(name, role, published):
    assert published_name(name, role) == published


@pytest.mark.slow
def test_the_server_enforces_reading_and_the_limits(neo4j):
    with connect(uri=neo4j.uri) as database:
        answer = database.ask("UNWIND range(1, 5) AS n RETURN n, date('2020-06-30') AS day", limit=2)
        assert (answer.rows, answer.cut_short) == ([{"n": n, "day": "2020-06-30"} for n in (1, 2)], True)
        assert not database.ask("RETURN 1", limit=1).cut_short
        with pytest.raises(QueryError) as caught:
            database.ask("CREATE ()")
        assert caught.value.tried_to_write
        with pytest.raises(QueryError) as caught:
            database.ask("UNWIND range(1, 99999) AS a UNWIND range(1, 99999) AS b RETURN sum(a % b)", seconds=0.2)
        assert caught.value.timed_out
    with pytest.raises(InputError, match="no such database"), connect(uri=f"{neo4j.uri}/absent"):
        pass


@pytest.mark.slow
def test_failures_are_one_line_and_exit_3_and_no_password_is_shown_or_kept(tmp_path, neo4j, command):
    careers(Keep(tmp_path))
    down = f"neo4j://127.0.0.1:{services.free_port()}"
    failures = [
        command("publish", neo4j.uri, NEO4J_PASSWORD="hunter2-is-wrong"),
        command("publish", down),
        command(down, program="schema_convert"),
    ]
    for done in failures:
        errors = [line for line in done.stderr.splitlines() if not line.startswith("[")]  # less the progress
        assert (done.returncode, done.stdout, len(errors)) == (3, "", 1)
    assert "NEO4J_PASSWORD" in failures[0].stderr

    sent, agrees = command("publish", "--json", ONTOKEEP_NEO4J__URI=neo4j.uri), command("verify", neo4j.uri)
    assert (json.loads(sent.stdout)["mode"], agrees.returncode) == ("first", 0)
    neo4j.run("MATCH (n:Company) SET n.founded = 1")
    differs = command("verify", neo4j.uri, "--json")
    assert (differs.returncode, len(json.loads(differs.stdout)["drift"])) == (1, 1)

    said = "".join(done.stdout + done.stderr for done in (*failures, sent, agrees, differs)).encode()
    kept = b"".join(file.read_bytes() for file in tmp_path.rglob("*") if file.is_file())
    for password in (neo4j.password, "hunter2"):
        assert password.encode() not in said + kept + str(neo4j.run("MATCH (n) RETURN n")).encode()
