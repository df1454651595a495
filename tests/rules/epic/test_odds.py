"""`odds epic`, checked against icepool."""

import pytest
from icepool import d6

from game.engine.hooks.odds import OddsQuery
from game.rules.epic.hooks.odds import odds
from tests.rules.scene import shipped

pytestmark = pytest.mark.rule("epic.base.shooting")


def ask(weapon, target, modifier=0):
    def keys(text):
        return dict(word.split("=") if "=" in word else ("id", word) for word in text.split())

    return odds(shipped("epic-mirror").profiles, OddsQuery(keys(weapon), keys(target), modifier))


def agrees(report, name, die):
    assert report.exact
    assert report.distributions[name] == pytest.approx({str(each): float(die.probability(each)) for each in die})


def hit(need):
    return (d6 >= max(2, need) if need < 7 else (d6 == 6) & (d6 >= need - 3)).if_else(1, 0)


def killed(hits, units, armour):
    """Everyone takes one hit before anyone takes two, and dies of any failed save."""
    each, extra = divmod(hits, units)

    def dies(count):
        return (count @ (d6 < armour) > 0).if_else(1, 0)

    return extra @ dies(each + 1) + (units - extra) @ dies(each)


@pytest.mark.parametrize(
    ("shots", "ap", "modifier", "armour", "units"),
    [(8, 5, 0, 6, 7), (8, 4, 0, 4, 3), (6, 6, -2, 5, 4), (3, 2, 1, 7, 2), (20, 4, 0, 4, 10), (40, 3, 0, 5, 12)],
)
def test_casualties_among_infantry(shots, ap, modifier, armour, units):
    report = ask(f"shots={shots} ap={ap}", f"type=infantry armour={armour} units={units}", modifier)
    agrees(report, "casualties", (shots @ hit(ap - modifier)).map(lambda hits: killed(hits, units, armour)))


def test_a_need_of_10_never_hits():
    assert ask("shots=5 ap=6", "type=infantry armour=6 units=3", -4).distributions["casualties"] == {"0": 1}


def test_a_macro_weapon_leaves_reinforced_armour_one_save():
    agrees(ask("shots=1 mw=2", "leman-russ"), "casualties", ((d6 >= 2) & (d6 < 4)).if_else(1, 0))


def test_a_titan_killer_strips_a_shield_for_each_point():
    agrees(ask("volcano-cannon", "reaver"), "shields_down", (d6 >= 2).if_else((d6 + 1) // 2, 0))


@pytest.mark.parametrize(
    ("weapon", "target", "words"),
    [("shots=2 ap=4", "rhino", "cannot harm"), ("ap=4 shot=2", "boyz", "shots"), ("ap=4", "boyz units=0", "1 to 100")],
)
def test_a_bad_query_says_what_is_wrong(weapon, target, words):
    with pytest.raises(ValueError, match=words):
        ask(weapon, target)
