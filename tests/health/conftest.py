import pytest


@pytest.fixture
def found():
    """The offenders of one check of a report; None where it did not run."""
    return lambda report, code: next((list(c.offenders) for c in report.checks if c.code == code), None)
