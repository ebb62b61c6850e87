"""A real Neo4j for the tests: from Maven's jars on loopback, or the empty one that `NEO4J_URI` names.

`python -m tests.neo4j_server` keeps one up until it is interrupted, and prints the variables that point at it.
"""

import contextlib
import fcntl
import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import pytest

from tests import services

VERSION = "5.26.30"
CACHE = Path(__file__).resolve().parent.parent / ".cache" / f"neo4j-{VERSION}"

_POM = f"""<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>local</groupId><artifactId>neo4j-for-tests</artifactId><version>1</version>
  <dependencies>
    <dependency><groupId>org.neo4j</groupId><artifactId>neo4j</artifactId><version>{VERSION}</version></dependency>
  </dependencies>
</project>
"""
_SETTINGS = """
server.default_listen_address=127.0.0.1
server.bolt.enabled=true
server.bolt.listen_address=127.0.0.1:{port}
server.bolt.advertised_address=127.0.0.1:{port}
server.bolt.telemetry.enabled=false
server.http.enabled=false
server.https.enabled=false
server.memory.pagecache.size=256m
dbms.security.auth_enabled=true
dbms.usage_report.enabled=false
db.tx_log.preallocate=false
db.transaction.monitor.check.interval=200ms
"""


@dataclass
class Server:
    uri: str
    user: str
    password: str = field(repr=False)

    def __post_init__(self):
        from neo4j import GraphDatabase

        self.driver = GraphDatabase.driver(self.uri, auth=(self.user, self.password), notifications_min_severity="OFF")

    def run(self, query, **params):
        with self.driver.session() as session:
            return session.run(query, params).data()

    def empty(self):
        self.run("MATCH (n) CALL (n) { DETACH DELETE n } IN TRANSACTIONS")
        for kind in ("CONSTRAINT", "INDEX"):
            for row in self.run(f"SHOW {kind} YIELD name, type WHERE type <> 'LOOKUP' RETURN name"):
                self.run(f"DROP {kind} $name", name=row["name"])

    def environment(self):
        return {"NEO4J_USERNAME": self.user, "NEO4J_PASSWORD": self.password}


def java(main, *arguments, heap="768m"):
    """The command that runs one of Neo4j's programs. The jars are fetched the first time."""
    if not shutil.which("java"):
        pytest.skip("Java 17 or later is not installed")
    opens = [f"--add-opens=java.base/{name}=ALL-UNNAMED" for name in ("java.nio", "java.io", "sun.nio.ch")]
    return ["java", f"-Xmx{heap}", "-XX:+UseSerialGC", *opens, "-cp", f"{_jars()}/*", main, *map(str, arguments)]


def _jars():
    CACHE.mkdir(parents=True, exist_ok=True)
    with (CACHE / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (CACHE / "lib").is_dir():
            if not shutil.which("mvn"):
                pytest.skip("Maven is not installed")
            (CACHE / "pom.xml").write_text(_POM)
            command = ["mvn", "-q", "-B", "dependency:copy-dependencies", "-DoutputDirectory=fetching"]
            done = subprocess.run(command, cwd=CACHE, capture_output=True, text=True)
            if done.returncode:
                pytest.skip(f"Maven could not fetch Neo4j {VERSION}: {(done.stdout + done.stderr)[:500]}")
            (CACHE / "fetching").rename(CACHE / "lib")
    return CACHE / "lib"


@contextlib.contextmanager
def started(home=None, heap="768m", settings=""):
    """A new server. It serves the databases under `home`, if one is given."""
    from neo4j import GraphDatabase

    with tempfile.TemporaryDirectory(prefix="ontokeep-neo4j-") as folder:
        home, port, password = Path(home or folder), services.free_port(), secrets.token_hex(12)
        Path(folder, "neo4j.conf").write_text(_SETTINGS.format(port=port) + settings)
        places = (f"--home-dir={home}", f"--config-dir={folder}")
        command = java("org.neo4j.server.CommunityEntryPoint", *places, heap=heap)

        def listens():
            socket.create_connection(("127.0.0.1", port), timeout=1).close()
            return True

        with services.running(command, listens, Path(folder, "log"), cwd=folder) as process:
            uri = f"bolt://127.0.0.1:{port}"
            with GraphDatabase.driver(uri, auth=("neo4j", "neo4j")) as driver:
                driver.execute_query(
                    "ALTER CURRENT USER SET PASSWORD FROM 'neo4j' TO $new", new=password, database_="system"
                )
            server = Server(uri, "neo4j", password)
            with server.driver:
                server.driver.execute_query("RETURN 1")  # retried until the database is up
                try:
                    yield server
                finally:
                    process.kill()  # its data is thrown away, so a clean shutdown would only cost time


@pytest.fixture(scope="session")
def neo4j_server():
    if not os.environ.get("NEO4J_URI"):
        with started() as server:
            yield server
        return
    server = Server(os.environ["NEO4J_URI"], os.getenv("NEO4J_USERNAME", "neo4j"), os.getenv("NEO4J_PASSWORD", ""))
    with server.driver:
        if server.run("MATCH (n) RETURN 1 LIMIT 1"):
            pytest.fail("The tests erase their database, and the one at NEO4J_URI holds data. Empty it, or unset that.")
        yield server
        server.empty()


@pytest.fixture
def neo4j(neo4j_server, monkeypatch):
    """An empty database, with its credentials in the environment."""
    neo4j_server.empty()
    for name, value in neo4j_server.environment().items():
        monkeypatch.setenv(name, value)
    return neo4j_server


def main():
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    try:
        with started() as server, contextlib.suppress(KeyboardInterrupt):
            for name, value in {"NEO4J_URI": server.uri, **server.environment()}.items():
                print(f"export {name}={value}", flush=True)
            signal.pause()
    except (pytest.skip.Exception, pytest.fail.Exception) as error:
        sys.exit(error.msg)


if __name__ == "__main__":
    main()
