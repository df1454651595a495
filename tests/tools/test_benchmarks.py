import importlib

import pytest

from game import catalog
from game.bots.players import at_random
from tests import toy

pytestmark = pytest.mark.usefixtures("with_toy")


@pytest.fixture
def tool(pytestconfig, monkeypatch, capsys):
    monkeypatch.syspath_prepend(pytestconfig.rootpath / "tools")

    def run(command):
        monkeypatch.setattr("sys.argv", command.split())
        return importlib.import_module(command.split()[0]).main(), capsys.readouterr().out

    return run


def test_the_ladder_fails_a_bot_that_is_no_better_and_resumes(tool, monkeypatch):
    # With the same bot under both names, each wins one game of every seat-swapped pair.
    tactics = {"normal": at_random, "baseline": at_random}
    monkeypatch.setattr(catalog.rulesets()["fleet"], "tactics", tactics)
    command = "ladder fleet-patrol --players normal,baseline --games 6 --jobs 1"
    status, out = tool(command)
    assert status == 1 and ", 50% (" in out and "target 70% MISSED" in out
    tactics["normal"] = None
    assert tool(command) == (1, out)


def test_the_soak_counts_errors_and_says_how_to_see_them(tool, monkeypatch):
    monkeypatch.setitem(toy.TOY.tactics, "hard", at_random)
    status, out = tool("soak toy-scrap --games 2 --hard-games 1 --jobs 1")
    assert status == 0 and "toy-scrap: 3 games, 0 errors" in out
    monkeypatch.setitem(toy.TOY.tactics, "hard", None)
    status, out = tool("soak toy-scrap --games 0 --hard-games 1 --jobs 1 --fresh")
    assert status == 1 and "--seed 0 --players hard,normal --trace" in out


def test_games_are_timed_and_scaled(tool):
    assert "normal makes 99% of all these decisions" in tool("benchmark_games toy-scrap --games 1")[1]
    scaling = importlib.import_module("benchmark_scaling")
    (small, *_), (large,) = scaling.small_and_large(toy.setup(), 1)
    assert [len(army.units) for it in (small, large) for army in it.scenario.armies] == [2, 2, 20, 20]
