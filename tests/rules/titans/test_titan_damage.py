"""A Titan's hit locations, levels of damage, effects and repairs."""

import re

import pytest

from game.content.rulebook import rulebook
from game.rules.titans.components import Damage, Wreck
from game.rules.titans.sheets import card
from tests.rules.titans.armoury import gunner, pin, preview, shoot
from tests.rules.titans.table import shipped

rule = pytest.mark.rule


@pytest.fixture
def table(table):
    return pin(table)


def wound(table, profile="reaver", damage=5, state=None, **dice):
    """One wounding hit on a Titan with no shields, which is returned."""
    firer = gunner(table, strength=15, damage=str(damage))
    target = table.orange(profile, (40, 24), shields=0, **state or {})
    table.dice(hit=2, wound=2, **dice)
    shoot(table, firer, target)
    return target


def struck(table, titan):
    return [location for location, _ in table.get(titan, Damage).points]


def locate(table, profile, location, which, expected):
    titan = wound(table, profile, location=location, which=which, body=[1] * (expected == "body"), level=1)
    assert struck(table, titan) == [expected]


@rule("titans.location.imperial")
@pytest.mark.parametrize(
    ("profile", "location", "which", "expected"),
    [
        *(("reaver", face, [], name) for face, name in enumerate(["legs", "right-arm", "left-arm", "carapace"], 1)),
        ("reaver", 5, [], "body"),
        ("reaver", 6, [], "body"),
        ("warlord", 4, 3, "right-carapace"),
        ("warlord", 4, 4, "left-carapace"),
        ("warhound", [4, 4, 2], [], "right-arm"),
    ],
)
def test_the_imperial_table(table, profile, location, which, expected):
    locate(table, profile, location, which, expected)
    assert "titans.location.imperial" in table.cited


@rule("titans.location.ork")
@pytest.mark.parametrize(
    ("location", "which", "expected"),
    [
        (1, [], "legs"),
        (2, 3, "right-arm"),
        (2, 4, "left-arm"),
        (3, 3, "belly-gun"),
        (3, 4, "head-gun"),
        *((face, [], "body") for face in (4, 5, 6)),
    ],
)
def test_the_ork_table(table, location, which, expected):
    locate(table, "gargant", location, which, expected)
    assert "titans.location.ork" in table.cited


@rule("titans.location.eldar")
@pytest.mark.parametrize(
    ("profile", "location", "which", "expected"),
    [
        *(("phantom", face, [], name) for face, name in enumerate(["legs", "right-arm", "left-arm"], 1)),
        ("phantom", 4, 1, "right-wing"),
        ("phantom", 4, 6, "left-wing"),
        ("phantom", 5, [], "body"),
        ("phantom", 6, [], "body"),
        ("revenant", [4, 1], [], "legs"),
        ("eldar-knight", 2, 1, "right-arm"),
        ("eldar-knight", 2, 4, "lower-right-arm"),
        ("eldar-knight", 3, 4, "lower-left-arm"),
    ],
)
def test_the_eldar_table(table, profile, location, which, expected):
    locate(table, profile, location, which, expected)
    assert "titans.location.eldar" in table.cited


@rule("titans.location.body")
@pytest.mark.parametrize(
    ("face", "part"), list(enumerate(["generator", "generator", "control", "control", "reactor", "crew"], 1))
)
def test_a_body_hit_is_divided_again(table, face, part):
    reaver = wound(table, location=5, body=face, level=4)
    assert table.faults(reaver) == [("body", table.codex.tables.titan_effects[part][1])]
    assert "titans.location.body" in table.cited


@rule("titans.location.destroyed")
def test_a_destroyed_location_takes_no_more(table):
    reaver = wound(table, state={"taken": {"left-arm": 60}}, location=3)
    assert (table.damage(reaver), table.faults(reaver)) == (60, [])
    assert "titans.location.destroyed" in table.cited


@rule("titans.stats.locations")
@pytest.mark.parametrize(
    ("profile", "face", "location", "points", "dies"),
    [
        ("reaver", 1, "legs", 60, True),
        ("reaver", 5, "body", 60, True),
        ("reaver", 2, "right-arm", 60, False),
        ("gargant", 5, "body", 120, True),
        ("gargant", 1, "legs", 60, True),
    ],
)
@pytest.mark.parametrize("spare", [0, 1])
def test_a_location_lasts_as_long_as_its_points(table, profile, face, location, points, dies, spare):
    table.other_dice(1)
    titan = wound(table, profile, state={"taken": {location: points - 5 - spare}}, location=face)
    assert table.damage(titan, location) == points - spare
    assert bool(table.get(titan, Wreck)) == (dies and not spare)
    assert (f"All {points} points" in table.text) == (not spare)


@rule("titans.damage.level")
@pytest.mark.parametrize(
    ("profile", "damage", "face", "level"),
    [
        ("reaver", 29, 3, 0),
        ("reaver", 29, 4, 1),
        ("reaver", 29, 6, 2),
        ("reaver", 30, 3, 1),
        ("reaver", 30, 6, 3),
        ("warlord", 30, 6, 2),
        ("warhound", 5, 3, 1),
        ("knight", 5, 6, 3),
    ],
)
def test_the_level_comes_from_the_die_the_class_and_the_damage(table, profile, damage, face, level):
    table.other_dice(1)
    titan = wound(table, profile, damage, location=2, level=face)
    assert table.faults(titan) == [("right-arm", table.codex.tables.titan_effects["weapon"][level])]
    assert table.damage(titan, "right-arm") == damage
    assert {"titans.damage.level", "titans.damage.effects"} <= table.cited


@rule("titans.damage.level")
def test_points_already_lost_do_not_raise_the_level(table):
    reaver = wound(table, state={"taken": {"legs": 40}}, location=1, level=3)
    assert table.faults(reaver) == [("legs", "scored-armour")]


def test_the_rulebook_prints_the_shipped_table_of_levels():
    printed = re.findall(
        r"(\d+) (?:to \d+|or more)(?: damage)?: (\d), (\d), (\d)", rulebook()["titans.damage.level"].text
    )
    rows = shipped("titans-duel").profiles.tables.levels
    assert [tuple(map(int, row)) for row in printed] == [(row.damage, *row.rolls) for row in rows]


@rule("titans.damage.escalation")
@pytest.mark.parametrize(
    ("face", "effect"), [(1, "limping"), (2, "crippled-knee"), (4, "leg-severed"), (6, "leg-severed")]
)
def test_an_unrepaired_location_is_one_level_worse(table, face, effect):
    reaver = wound(table, damage=30, state={"faults": [("legs", "scored-armour")]}, location=1, level=face)
    assert ("legs", effect) in table.faults(reaver)
    assert ("titans.damage.escalation" in table.cited) == (face < 6)


@rule("titans.damage.effects")
def test_effects_reach_the_weapon_that_was_hit_and_no_other(table):
    firer, target = gunner(table), table.orange("reaver", (40, 24))
    table.adjust(firer, faults=[("right-arm", "sights-rattled"), ("left-arm", "dead-arm"), ("body", "crew-shaken")])
    assert preview(table, firer, target).total.value == "4+"
    assert table.refusal(table.fire, firer, target, weapon="left-arm").rule == "titans.damage.effects"


@rule("titans.damage.effects")
def test_a_weapon_blown_off_flashes_back_into_the_body(table):
    reaver = wound(table, damage=30, location=2, level=6, flashback=[3, 4])
    gauges = {gauge.label: gauge.value for gauge in card(table.world, reaver).gauges}
    assert (gauges["Right arm"], gauges["Body"], gauges["Legs"]) == ("0", "53", "60")


@rule("titans.damage.effects")
def test_a_meltdown_takes_the_neighbours_with_it(table):
    near, far = table.orange("rhino", (40, 33)), table.orange("rhino", (40, 48))
    table.other_dice(6)
    reaver = wound(table, damage=30, location=[5, 2], body=5, level=6)
    assert [bool(table.get(unit, Wreck)) for unit in (reaver, near, far)] == [True, True, False]


@rule("titans.damage.repair")
def test_repairable_effects_are_mended_on_five_but_points_are_not(table):
    faults = [("legs", "limping"), ("left-arm", "dead-arm"), ("right-arm", "blown-off")]
    reaver = table.blue("reaver", (10, 24), faults=faults, taken={"legs": 12})
    table.dice(limping=5, dead_weapon=4)

    table.reach("rally")

    assert (table.faults(reaver), table.damage(reaver)) == (faults[1:], 12)
    assert "titans.damage.repair" in table.cited


@rule("titans.damage.repair")
@pytest.mark.parametrize(("face", "lost"), [(1, True), (2, False)])
def test_a_breached_reactor_that_is_not_repaired_may_melt_down(table, face, lost):
    reaver = table.blue("reaver", (10, 24), faults=[("body", "reactor-breached")])
    table.dice(breached=4, holds=face)
    table.other_dice(1)
    table.reach("rally")
    assert bool(table.get(reaver, Wreck)) == lost


@rule("titans.stats.locations")
def test_the_data_sheet_is_live(table):
    sheet = card(table.world, table.blue("knight", (10, 24), faults=[("body", "link-static")], shields=(0, 7)))
    assert {line.label: line.value for line in sheet.stats} == {
        "WS": "3",
        "BS": "4",
        "S/T": "10",
        "D/L": "20",
        "I": "3",
    }
    assert sheet.gauges[0].fills == (0.7, 0)
    assert "T10, 10 points, flicker 5+" in [line.value for line in sheet.notes]
    assert sheet.original
