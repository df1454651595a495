import pytest

from tests.rules.siege.table import Table


@pytest.fixture
def table():
    """A bare fortress on a 96 by 72 table. Every die that a test scripts must be rolled."""
    scene = Table()
    yield scene
    assert not scene.script.unused(), f"scripted dice were never rolled: {scene.script.unused()}\n{scene.text}"
