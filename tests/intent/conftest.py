import pytest

from tests.intent.world import filled


@pytest.fixture(scope="session")
def world(tmp_path_factory):
    """Nothing may write to it."""
    return filled(tmp_path_factory.mktemp("world"))
