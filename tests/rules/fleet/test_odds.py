"""The `odds fleet` command, and the odds that the window and the coverage table show."""

import icepool
import pytest

from game.coverage import finish, scatter
from game.engine.answers import Spot
from game.engine.hooks.coverage import Aim
from game.engine.hooks.odds import OddsQuery
from game.rules.fleet import RULESET
from game.rules.fleet.tactics.estimates import chance_under
from tests.rules.scene import shipped


def hits(weapon, target="", modifier=0):
    keys = [
        dict(word.split("=") if "=" in word else ("id", word) for word in text.split()) for text in (weapon, target)
    ]
    report = RULESET.odds(shipped("fleet-patrol").profiles, OddsQuery(*keys, modifier))
    assert report.exact
    return {int(count): chance for count, chance in report.distributions["hits"].items()}


def binomial(dice, need, rerolled=False):
    die = icepool.d6.reroll(lambda face: face < need, depth=1) if rerolled else icepool.d6
    total = dice @ (die >= need)
    return {int(count): float(total.probability(count)) for count in total.outcomes()}


@pytest.mark.parametrize(
    ("weapon", "target", "dice", "need"),
    [
        ("firepower=10 range=10", "class=capital aspect=closing armour=5", 7, 5),
        ("firepower=10 range=6", "class=capital aspect=closing armour=6", 9, 6),
        ("firepower=10 range=12.5", "class=capital aspect=closing armour=5", 5, 5),
        ("firepower=10 range=10", "class=escort aspect=away armour=4", 4, 4),
        ("firepower=12 range=10", "class=capital aspect=closing armour=4 field=holofield", 6, 4),
        ("firepower=12 range=20", "class=escort aspect=abeam armour=4 field=holofield", 2, 4),
        ("firepower=12", "shadow order=all-ahead-full", 4, 4),
        ("firepower=12", "lunar markers=1", 6, 6),
        ("lunar.port-lances", "stalwart", 2, 5),
        ("dominator.inferno-cannon range=30", "murder", 11, 5),
        ("murder firepower=20", "lunar aspect=abeam", 7, 5),
        ("lances=3", "lunar", 3, 4),
    ],
)
def test_hits_before_shields(weapon, target, dice, need):
    assert hits(weapon, target) == pytest.approx(binomial(dice, need))


def test_a_modifier_and_lock_on():
    assert hits("firepower=10", "armour=5", 1) == pytest.approx(binomial(7, 4))
    assert hits("firepower=10 order=lock-on", "armour=5") == pytest.approx(binomial(7, 5, rerolled=True))


@pytest.mark.parametrize(
    ("weapon", "target", "words"),
    [
        ("range=3", "", "give a weapon"),
        ("firepower=ten", "", "`firepower` must be a whole number"),
        ("firepower=4 range=-1", "", "`range` must be"),
        ("firepower=4 lances=2", "", "not both"),
        ("lunar range=13", "", "from 0 to 12"),
        ("firepwer=4", "", "did you mean 'firepower'"),
        ("firepower=4", "aspect=abem", "did you mean 'abeam'"),
        ("firepower=4", "armour=7", "from 2 to 6"),
        ("firepower=4", "luna", "did you mean 'lunar'"),
    ],
)
def test_a_wrong_query_is_explained(weapon, target, words):
    with pytest.raises(ValueError, match=words):
        hits(weapon, target)


def test_the_forecast_of_a_lance_shot(table):
    ship, target = table.blue("murder", (10, 24)), table.orange("sword", (30, 24))

    *_, chart = filter(None, table.select(ship, "shooting").preview(Spot(piece=target)).forecast.work())

    chances = {bar.label: bar.chance for bar in chart.bars if bar.chance}
    assert (chart.exact, chances) == (True, {"No effect": 0.25, "Shields only": 0.5, "Destroyed": 0.25})


def test_the_coverage_table_and_the_bot_agree_on_where_a_shell_lands(table):
    ship, target = table.blue("annihilator", (10, 24)), table.orange("murder", (30, 24))
    beside = table.orange("murder", (30, 30))
    gun = next(gun for gun in RULESET.coverage.guns(table.world, ship) if gun.template)

    found = finish(scatter(RULESET, table.world, gun, Aim(target))).hits

    # A Hit with no misfire, or an arrow and a 2, which still leaves the template on the base.
    assert chance_under(1.5, 0.64, 0) == pytest.approx(1 / 3 * 5 / 6 + 2 / 3 * 1 / 6)
    assert [found[target], found[beside]] == pytest.approx([chance_under(1.5, 0.64, far) for far in (0, 6)], abs=0.015)
