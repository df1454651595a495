import json

import pytest

from game.importing.imports import imported
from game.slices import finished


@pytest.fixture
def bring(tmp_path):
    def run(data, *options):
        data = json.dumps(data) if isinstance(data, dict) else data
        (path := tmp_path / "theirs.dat").write_bytes(data.encode() if isinstance(data, str) else data)
        return finished(imported(path, *options))

    return run
