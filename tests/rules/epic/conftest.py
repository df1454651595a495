import pytest

from tests.rules.epic.table import Table


@pytest.fixture
def table():
    """An empty 180 by 120 table. Every die that a test scripts must be rolled."""
    scene = Table()
    yield scene
    assert not scene.script.unused(), f"scripted dice were never rolled: {scene.script.unused()}\n{scene.text}"
