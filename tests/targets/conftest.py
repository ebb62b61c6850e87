import os
import subprocess

import pytest

from tests import services


@pytest.fixture
def command(tmp_path):
    """Runs an installed command in the test's folder, where `Keep` has its store."""

    def run(*arguments, program="ontokeep", **variables):
        env = {**os.environ, "ONTOKEEP_STORE": "store", "ONTOKEEP_EMBEDDINGS__ENABLED": "false", **variables}
        line = [services.BIN / program, *map(str, arguments)]
        return subprocess.run(line, cwd=tmp_path, env=env, capture_output=True, text=True)

    return run
