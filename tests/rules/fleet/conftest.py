import pytest

from tests.rules.fleet.table import Table


@pytest.fixture
def table():
    """An empty 72 by 48 starfield. Every die that a test scripts must be rolled."""
    scene = Table()
    yield scene
    assert not scene.script.unused(), f"scripted dice were never rolled: {scene.script.unused()}\n{scene.text}"
