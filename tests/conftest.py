import itertools
import math
import os
import signal

import hypothesis
import pytest
from hypothesis.internal.conjecture import providers

import ontokeep  # noqa: F401  (switches the dependencies' telemetry off before a test imports one)
from tests import services
from tests.support import LONG_LIMITS, Keep

pytest_plugins = ["tests.neo4j_server", "tests.llm_servers"]

_databases = itertools.count()

hypothesis.settings.register_profile(
    "repeatable",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[hypothesis.HealthCheck.too_slow],
)
hypothesis.settings.load_profile("repeatable")
# Or the examples would draw on the constants of whichever modules the tests before have happened to import.
providers.is_local_module_file = lambda path: False

for _name in ("HF_HUB_ETAG_TIMEOUT", "HF_HUB_DOWNLOAD_TIMEOUT", "UV_HTTP_TIMEOUT"):
    os.environ.setdefault(_name, str(services.PATIENCE))


def pytest_configure():
    """A background job ignores Ctrl-C, and so would the commands and servers that the tests start."""
    if signal.getsignal(signal.SIGINT) is signal.SIG_IGN:
        signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def _own_settings(monkeypatch):
    """None come from outside, and what a command does or prints does not depend on the machine's speed."""
    for name in list(os.environ):
        if name.startswith("ONTOKEEP_") or name == "PREFECT_API_URL":
            monkeypatch.delenv(name)
    for section, limits in LONG_LIMITS.items():
        for key, seconds in limits.items():
            monkeypatch.setenv(f"ONTOKEEP_{section}__{key}".upper(), str(seconds))
    monkeypatch.setattr("ontokeep.cli.common._QUIET_SECONDS", math.inf)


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
