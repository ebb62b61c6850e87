import itertools
import os
import signal

import pytest

import ontokeep  # noqa: F401  (switches the dependencies' telemetry off before a test imports one)
from tests import services
from tests.support import Keep

pytest_plugins = ["tests.neo4j_server", "tests.llm_servers"]

_databases = itertools.count()


def pytest_configure():
    """A background job ignores Ctrl-C, and so would the commands and servers that the tests start."""
    if signal.getsignal(signal.SIGINT) is signal.SIG_IGN:
        signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def _no_outside_settings(monkeypatch):
    for name in list(os.environ):
        if name.startswith("ONTOKEEP_") or name == "PREFECT_API_URL":
            monkeypatch.delenv(name)


@pytest.fixture(scope="session")
def new_database():
    """Makes an empty database on a real PostgreSQL, and returns its URL."""
    import psycopg

    with services.postgres() as url:

        def create():
            name = f"store{next(_databases)}"
            with psycopg.connect(url, autocommit=True) as connection:
                connection.execute(f"CREATE DATABASE {name}")
            return f"{url.rpartition('/')[0]}/{name}"

        yield create


@pytest.fixture(scope="session")
def prefect_env(tmp_path_factory):
    with services.prefect_server(tmp_path_factory.mktemp("prefect")) as env:
        yield env


@pytest.fixture(params=["sqlite", pytest.param("postgres", marks=pytest.mark.slow)])
def place(request, tmp_path):
    """Where a store goes, on each database in turn."""
    return str(tmp_path / "store") if request.param == "sqlite" else request.getfixturevalue("new_database")()


@pytest.fixture
def keep(tmp_path, place):
    return Keep(tmp_path, place)


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="Fail where a test would be skipped.")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    return _without_skips((yield), item.config)


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    return _without_skips((yield), collector.config)


def _without_skips(report, config):
    if report.skipped and config.getoption("--no-skips"):
        report.outcome, report.longrepr = "failed", f"skipped, which --no-skips forbids: {report.longrepr}"
    return report
