"""The `odds siege` command against icepool, and the window's forecast against the same sums."""

import icepool
import pytest
from icepool import d, d6

from game.engine.hooks.odds import OddsQuery
from game.rules.siege import RULESET
from tests.rules.scene import shipped
from tests.rules.siege.gunnery import gunner
from tests.rules.siege.table import WALL

NOTHING = icepool.Die([0])


def odds(weapon, target, name, modifier=0):
    keys = [dict(it.split("=") if "=" in it else ("id", it) for it in text.split()) for text in (weapon, target)]
    report = RULESET.odds(shipped("siege-outpost").profiles, OddsQuery(*keys, modifier))
    assert report.exact
    return {int(count): chance for count, chance in report.distributions[name].items()}


def chances(die, most):
    capped = die.clip(None, most)
    return pytest.approx({int(it): float(capped.probability(it)) for it in capped.outcomes()})


def table_roll(bonus):
    return (d6 + bonus).clip(1, 7).map({1: 0, 2: 1, 3: 1, 4: 1, 5: d(2), 6: d(3), 7: d(3) + 1})


def hit_on_wall(strength, armour, bonus):
    return (d6 + strength).map(lambda total: table_roll(bonus) if total > armour else int(total == armour))


@pytest.mark.parametrize(
    ("weapon", "target", "need", "shots", "harm", "hull_points"),
    [
        ("bs=4 strength=9 ap=2 shots=4", "wall", 3, 4, hit_on_wall(9, 15, 0), 4),
        ("bs=3 strength=10 ap=2 shots=3", "wall", 4, 3, hit_on_wall(10, 15, 0), 4),
        ("bs=5 strength=10 ap=1 shots=6", "wall", 2, 6, hit_on_wall(10, 15, 1), 4),
        ("bs=4 strength=8 ap=1 shots=2", "wall", 3, 2, NOTHING, 4),
        ("meltagun range=6 shots=2", "gate", 3, 2, hit_on_wall(8, 14, 1), 4),
        ("bs=4 strength=D ap=2 shots=2", "tower", 3, 2, (d6 > 1).if_else(table_roll(2), 0), 6),
    ],
)
def test_hull_points_lost_by_a_section(weapon, target, need, shots, harm, hull_points):
    assert odds(weapon, target, "hull_points_lost") == chances(shots @ (d6 >= need).if_else(harm, 0), hull_points)


@pytest.mark.parametrize(
    ("weapon", "target", "modifier", "shots", "rolls", "models"),
    [
        ("bs=4 strength=4 ap=5 shots=10", "toughness=4 save=3 models=5", 0, 10, (3, 4, 3), 5),
        ("bs=4 strength=4 ap=5 shots=20", "toughness=3 save=5 models=10", 0, 20, (3, 3, 7), 10),
        ("bs=3 strength=9 ap=2 shots=3", "toughness=4 save=3 models=2 cover=4", 0, 3, (4, 2, 4), 2),
        ("bs=3 strength=3 shots=6", "toughness=6 save=4 models=3 cover=5", 1, 6, (3, 6, 4), 3),
        ("bs=3 strength=3 shots=6", "toughness=7 save=4 models=3", 0, 6, (4, 7, 4), 3),
    ],
)
def test_casualties(weapon, target, modifier, shots, rolls, models):
    hit, wound, save = rolls
    kill = ((d6 >= hit) & (d6 >= wound) & (d6 < save)).if_else(1, 0)
    assert odds(weapon, target, "casualties", modifier) == chances(shots @ kill, models)


def test_the_odds_of_a_volley_at_void_shields_match_its_dice_one_at_a_time(table):
    firer = gunner(table, "lascannon", (20, 18), strength=7, shots=4)
    titan = table.orange("warhound", (50, 18))
    *_, chart = table.activate(firer, "shooting").foresee(table.shot(titan)).forecast.work()
    none = (4 @ ((d6 >= 3) & (d6 >= 5)).if_else(1, 0)).probability(0)
    assert [bar.chance for bar in chart.bars[:2]] == pytest.approx([float(none), 1 - float(none)])


@pytest.mark.parametrize(
    ("weapon", "target", "words"),
    [("strength=11", "wall", "from 1 to 10"), ("strength=4", "wal", "wall"), ("strenght=4", "wall", "strength")],
)
def test_bad_input_is_explained(weapon, target, words):
    with pytest.raises(ValueError, match=words):
        odds(weapon, target, "casualties")


def test_the_forecast_of_a_shot_at_a_wall(table):
    firer = gunner(table, "lascannon", shots=2)
    *_, chart = table.activate(firer, "shooting").foresee(table.shot(WALL)).forecast.work()
    expected = chances(2 @ (d6 >= 3).if_else(hit_on_wall(9, 14, 0), 0), 4)
    assert dict(enumerate(bar.chance for bar in chart.bars)) == expected
