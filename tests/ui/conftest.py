import pytest

from game import catalog
from game.catalog import Game
from game.engine.battle import Battle
from game.engine.turns import EachOnce, Phase, Turns
from game.ui import lengths
from game.ui.input import bindings
from tests import toy
from tests.toy.ruleset import Toy
from tests.ui.player import Player

HOT_SEAT = ("human", "human")


@pytest.fixture
def menu(with_toy):
    return Player()


@pytest.fixture
def scrap(with_toy):
    """A hot-seat toy battle, at its first decision: Blue deploys Sprocket."""
    return Player(catalog.open_battle("toy-scrap", seed=1), HOT_SEAT)


@pytest.fixture
def moving(with_toy):
    """Blue is to choose between Anvil, at (8, 18), and Sprocket."""
    battle = toy.play(toy.battle(), answers=3)
    return Player(Game(battle), HOT_SEAT)


@pytest.fixture
def staged(with_toy):
    """Makes a toy battle in which every turn is one run of the given procedure."""

    def stage(procedure, players=HOT_SEAT, **overrides):
        class Scene(EachOnce):
            name = "scene"

            def run(self, world, entity):
                yield from procedure(world)

        turns = Turns(
            rule="toy.turns", opening=(Phase("deploy", "Deploy", ()),), phases=(Phase("s", "Scene", (Scene(),)),)
        )
        ruleset = type("Staged", (Toy,), {"turns": turns, **overrides})()
        return Player(Game(Battle(ruleset, toy.setup(), 1)), players)

    return stage


@pytest.fixture(autouse=True)
def _usual_keys_and_units():
    """They belong to the process, as the window does."""
    yield
    bindings.use({})
    lengths.use("own")


@pytest.fixture(autouse=True)
def _no_swallowed_fault(request, home):
    """The window turns an exception into a dialog, which a test might not notice."""
    yield
    if request.path.name != "test_faults.py":
        assert [report.read_text() for report in home.glob("reports/*")] == []
