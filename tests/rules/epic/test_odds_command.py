from math import comb

import pytest

from game.engine.hooks.odds import OddsQuery
from game.rules.epic import RULESET
from tests.rules.scene import shipped


def odds(weapon, target, modifier=0):
    keys = (dict(word.split("=") for word in text.split()) for text in (weapon, target))
    report = RULESET.odds(shipped("epic-mirror").profiles, OddsQuery(*keys, modifier))
    assert report.exact
    return {name: {int(value): chance for value, chance in it.items()} for name, it in report.distributions.items()}


def binomial(count, chance):
    return {k: comb(count, k) * chance**k * (1 - chance) ** (count - k) for k in range(count + 1)}


@pytest.mark.parametrize(("modifier", "hits"), [(0, 2 / 6), (-1, 1 / 6), (-2, 1 / 12), (9, 5 / 6)])
def test_with_a_unit_for_every_shot_casualties_are_binomial(modifier, hits):
    found = odds("shots=24 ap=5", "type=infantry armour=4 units=30", modifier)

    assert found["casualties"] == pytest.approx(binomial(24, hits / 2))


def test_everyone_takes_one_hit_before_anyone_takes_two():
    # Both die on two hits and two failed saves, or on three hits of which one unit takes two.
    both = 3 / 8 * (1 / 2 * 1 / 2) + 1 / 8 * (3 / 4 * 1 / 2)

    assert odds("shots=3 ap=4", "type=infantry armour=4 units=2")["casualties"][2] == pytest.approx(both)


def test_a_titan_killer_strips_a_shield_for_each_point():
    found = odds("id=volcano-cannon", "id=reaver void_shields=2")

    assert found["shields_down"] == pytest.approx({0: 1 / 6, 1: 5 / 18, 2: 10 / 18})
    assert found["damage"] == pytest.approx({0: 13 / 18, 1: 5 / 18})


def test_a_barrage_attacks_half_a_war_engines_capacity():
    assert odds("barrage=3", "id=warlord")["shields_down"] == pytest.approx(binomial(4, 2 / 6))


@pytest.mark.parametrize(
    ("weapon", "target", "cause"),
    [
        ("at=4", "id=boyz", "cannot harm"),
        ("ap=5", "type=tank", "choose from infantry"),
        ("ap=5", "reinforced=maybe", "choose from true, false"),
        ("ap=5", "units=500", "from 1 to 100"),
        ("ap=5 shots=0", "id=boyz", "1 or more"),
        ("id=volcano", "id=boyz", "volcano-cannon"),
    ],
)
def test_a_wrong_query_says_why(weapon, target, cause):
    with pytest.raises(ValueError, match=cause):
        odds(weapon, target)
