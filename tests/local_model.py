import pytest


@pytest.fixture(scope="session")
def local_model():
    pytest.fail("no local model")
