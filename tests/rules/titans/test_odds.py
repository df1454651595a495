"""`odds titans`, checked against arithmetic and against icepool."""

import pytest
from icepool import Die, d6

from game.engine.hooks.odds import OddsQuery
from game.rules.titans.hooks.odds import odds
from tests.rules.titans.table import shipped

LASER = "bs=4 strength=13 damage=30+5D6"


def ask(weapon, target, modifier=0):
    def keys(text):
        return dict(word.split("=") if "=" in word else ("id", word) for word in text.split())

    return odds(shipped("titans-duel").profiles, OddsQuery(keys(weapon), keys(target), modifier))


def agrees(report, name, die):
    expected = {str(outcome): float(die.probability(outcome)) for outcome in die.outcomes()}
    assert report.exact
    assert report.distributions[name] == pytest.approx(expected, abs=1e-12)


def on(need, result):
    return (d6 >= need).if_else(result, 0)


@pytest.mark.rule("titans.shields.void")
def test_a_class_5_laser_leaves_four_shields_standing_11_times_in_36():
    report = ask(LASER, "reaver void_shields=4")
    assert report.distributions["shields_down"]["0"] == pytest.approx(11 / 36)
    agrees(report, "shields_down", (on(2, on(2, 30 + 5 @ d6)) // 15).clip(0, 4))


@pytest.mark.parametrize(("modifier", "need"), [(-2, 4), (3, 2)])
def test_the_modifier_adds_to_the_roll(modifier, need):
    report = ask(LASER, "reaver void_shields=4", modifier)
    assert report.distributions["shields_down"]["0"] == pytest.approx(1 - (7 - need) / 6 * 5 / 6)


def test_a_hundred_shots_stay_exact():
    report = ask("bs=3 strength=9 damage=2D6 shots=100", "reaver void_shields=6")
    agrees(report, "shields_down", ((100 @ on(3, on(6, 2 @ d6))) // 15).clip(0, 6))


def test_sustained_fire_stays_exact():
    report = ask("bs=4 strength=11 damage=D6 sustained=3 shots=4", "reaver void_shields=4")
    shot = on(2, (3 @ Die([1, 1, 2, 2, 3, 0])) @ on(4, d6))
    agrees(report, "shields_down", ((4 @ shot) // 15).clip(0, 4))


def test_damage_past_the_shields():
    report = ask("bs=4 strength=15 damage=2D6 linked=2 shots=2", "reaver void_shields=1")
    agrees(report, "damage", (2 @ on(2, 2 @ on(2, 2 @ d6)) - 15).clip(0, None))


def test_squad_fire():
    agrees(ask("boltgun shots=20", "marines"), "casualties", (20 @ on(3, on(4, (d6 < 4).if_else(1, 0)))).clip(0, 10))


@pytest.mark.rule("titans.datafax.extended")
def test_any_hit_at_strength_15_destroys_a_land_raider():
    report = ask("bs=4 strength=15 damage=30", "land-raider")
    # At +5 only a 1 leaves it on the normal tables, at result 6, which on a sponson rolls again on the hull's.
    assert report.exact
    assert report.distributions["destroyed"]["1"] == pytest.approx(5 / 6)


def test_a_blast_may_scatter_so_its_odds_are_sampled():
    report = ask("bs=4 strength=13 damage=15 blast=1", "reaver void_shields=4")
    assert not report.exact
    assert 25 / 36 - 0.01 < report.distributions["shields_down"]["1"] < 25 / 36 + 5 / 36 * 0.4


@pytest.mark.parametrize(
    ("weapon", "target", "cause"),
    [
        ("strenth=4", "reaver", "strength"),
        ("bs=4", "reaver", "`strength`"),
        ("strength=16", "reaver", "strength"),
        ("strength=4 damage=lots", "reaver", "not a dice expression"),
        ("strength=4 damage=D6-9", "reaver", "less than nothing"),
        ("strength=4 blast=nan", "reaver", "blast"),
        ("strength=4 blast=2 sustained=1", "reaver", "template"),
        ("strength=4 shots=0", "reaver", "from 1 to 100"),
        ("lascanon", "reaver", "lascannon"),
        ("power-fist", "reaver", "close combat"),
        ("lasgun range=25", "guard", "beyond the reach"),
        (LASER, "reever", "reaver"),
        (LASER, "phantom void_shields=2", "no shields"),
        (LASER, "reaver void_shields=-1", "whole number"),
    ],
)
def test_a_bad_query_says_what_is_wrong(weapon, target, cause):
    with pytest.raises(ValueError, match=cause):
        ask(weapon, target)
