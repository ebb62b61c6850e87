import pytest

from ontokeep.model.ontology import Ontology
from ontokeep.query import Guard
from tests.query.cases import ONTOLOGY


@pytest.fixture(scope="session")
def ontology():
    return Ontology.model_validate(ONTOLOGY)


@pytest.fixture(scope="session")
def guard(ontology):
    return Guard(ontology)
