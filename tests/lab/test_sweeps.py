import re
from collections import Counter

import pytest

from game import catalog
from game.content.errors import ContentError
from game.lab.resizing import army_points, resized
from game.lab.sweeps import Step, sweep_from
from tests import toy


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("rounds=6..10:2", (6, 8, 10)),
        ("rounds=4..2", (2, 3, 4)),
        (" Rounds = 7, 3,7", (3, 7)),
        ("orange=100..700", (100, 200, 300, 400, 500, 600, 700)),
        ("orange=50%..100%:25%", (100, 150, 200)),  # of Blue's two robots, at 100 each
    ],
)
def test_values_are_spelled_as_lists_ranges_or_shares(with_toy, text, values):
    assert sweep_from(text, toy.setup()).values == values


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("weather", "choose from blue, orange, rounds"),
        ("rounds", "takes numbers"),
        ("rounds=50%", "takes numbers"),
        ("rounds=nan", "takes numbers"),
        ("rounds=2.5", "whole numbers"),
        ("rounds=0..4", "runs from 1 to 50"),
        ("rounds=1..4:0", "a step is more than 0"),
        ("blue=1..9000:1", "at most 100 values"),
        (f"{toy.TOY.switches[0].id}=maybe", "choose from off, on"),
        (toy.TOY.switches[0].id, "at on, a small game has one robot a side"),
    ],
)
def test_a_bad_sweep_is_refused_before_any_game(with_toy, text, message):
    with pytest.raises(ContentError, match=re.escape(message)):
        sweep_from(text, toy.setup())


def test_each_kind_of_setting_reaches_the_scenario():
    setup = catalog.load_setup("fleet-convoy")

    def last(text):
        sweep = sweep_from(text, setup)
        return Step(sweep.setting, sweep.values[-1]).applied(setup, 0).scenario

    assert last("rounds=3").rounds == 3
    assert last("deploy").options["deploy"] is True
    assert last("mission.convoy_points=0,40").mission.convoy_points == 40
    assert last("convoy_points=40").mission.convoy_edge == setup.scenario.mission.convoy_edge


@pytest.mark.parametrize("source", ["titans-dreadnoughts", "epic-warmonger", "siege-outpost", "fleet-mirror"])
@pytest.mark.parametrize("side", [0, 1])
def test_a_resized_army_is_legal_within_its_allowance_and_seeded(source, side):
    setup = catalog.load_setup(source)
    ruleset = catalog.rulesets()[setup.scenario.ruleset]
    whole = army_points(ruleset, setup, side)
    assert resized(ruleset, setup, side, whole, 1).scenario.armies == setup.scenario.armies
    for least, most in ((1, whole * 6 // 10), (whole + 1, whole * 17 // 10)):
        changed = resized(ruleset, setup, side, most, 1)
        assert least <= army_points(ruleset, changed, side) <= most
        assert list(ruleset.problems(changed)) == []
        assert changed.scenario.armies[1 - side] == setup.scenario.armies[1 - side]
    assert changed == resized(ruleset, setup, side, most, 1)


def test_every_unit_is_as_likely_to_be_dropped_and_none_is_repeated_out_of_turn():
    def names(points, seed):
        return [unit.name for unit in resized(toy.TOY, setup, 0, points, seed).scenario.armies[0].units]

    setup = toy.setup()
    kept = Counter(name for seed in range(100) for name in names(150, seed))
    assert kept.total() == 100 and 35 <= kept["Anvil"] <= 65
    assert sorted(names(400, 0)) == ["Anvil", "Anvil 2", "Sprocket", "Sprocket 2"]
    assert len(names(1, 0)) == 1


def test_limits_other_than_points_still_bind():
    setup = catalog.load_setup("siege-outpost")
    units = resized(catalog.rulesets()["siege"], setup, 1, 1600, 0).scenario.armies[1].units
    assert sum(unit.warlord for unit in units) == 1
    assert sum(unit.profile == "bastion" for unit in units) <= 2
