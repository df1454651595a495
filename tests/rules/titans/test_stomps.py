"""Stomps during a move, and runaways that run things down."""

import pytest

from game.engine.answers import Picks
from game.engine.components import base_of
from game.geometry.plane import step
from game.rules.titans.components import Wreck
from game.rules.titans.contact import foes
from tests.rules.titans.sheets import pin_sheets
from tests.rules.titans.table import ORANGE

HOME = (20, 30)


@pytest.fixture
def table(table):
    return pin_sheets(table)


@pytest.mark.rule("titans.stomp.move")
@pytest.mark.parametrize(("length", "stomps"), [(4, 2), (4.1, 1), (7, 1), (7.1, 0)])
def test_each_stomp_costs_three_inches(table, length, stomps):
    reaver = table.blue("reaver", HOME)  # at Slow speed, so it has 10" to spend
    for y in (28.5, 30, 31.5):
        table.orange("guardsman", (25, y))
    table.dice(escape=[6] * stomps)

    table.move(reaver, (20 + length, 30))

    assert len(table.rolls("Escape")) == stomps
    assert table.speed(reaver) == "combat"
    assert not foes(table.world, reaver)


@pytest.mark.rule("titans.stomp.move")
def test_a_titan_that_stomps_may_still_shoot(table):
    reaver, foe = table.blue("reaver", HOME), table.orange("reaver", (60, 30))
    table.orange("guardsman", (25, 30))
    table.dice(escape=2, hit=1)

    table.move(reaver, (24, 30))
    table.fire(reaver, at=foe, weapon="right-arm")

    assert "titans.stomp.move" in table.cited


@pytest.mark.rule("titans.stomp.move")
def test_the_player_may_choose_whom_to_stomp_and_friends_are_spared(table):
    reaver, friend = table.blue("reaver", HOME), table.blue("guardsman", (25, 30))
    spared, chosen = table.orange("guardsman", (25, 28)), table.orange("guardsman", (25, 32))
    (victim,) = table.models(chosen)
    table.dice(escape=1, wound=2)

    table.move(reaver, (24, 30), stomp="choose")
    table.answer(Picks((victim,)))

    assert not table.models(chosen)
    for unit in (friend, spared):
        assert not base_of(table.world, table.models(unit)[0]).overlaps(base_of(table.world, reaver))


@pytest.mark.rule("titans.stomp.escape")
@pytest.mark.parametrize(
    ("profile", "changes", "need"),
    [
        ("guardsman", {}, "2+"),
        ("terminators", {"models": 1}, "3+"),
        ("bike", {}, "3+"),
        ("marine-dreadnought", {}, "3+"),
        ("datafax-dreadnought", {}, "3+"),
        ("jetbike", {}, "2+"),
        ("land-raider", {}, "4+"),  # Fast speed exactly 20"
        ("rhino", {"speeds": {"combat": 10, "fast": 19}}, "5+"),
        ("falcon", {"speeds": {"combat": 10, "fast": 30}}, "3+"),
        ("baneblade", {}, "6"),
    ],
)
def test_escape_rolls(table, profile, changes, need):
    table.define(profile, **changes)
    reaver, victim = table.blue("reaver", HOME), table.orange(profile, (29, 30))
    table.dice(escape=int(need[0]))

    table.move(reaver, (27, 30))

    assert [roll.text for roll in table.rolls("Escape")] == [f"Escape {need}"]
    assert not base_of(table.world, table.models(victim)[0]).obstructs(HOME, (27, 30), 3.5)


@pytest.mark.rule("titans.stomp.escape")
def test_one_that_escapes_does_not_land_in_a_combat(table):
    reaver, victim = table.blue("reaver", HOME), table.orange("guardsman", (26, 33))
    table.blue("guardsman", (26, 35.3))
    table.dice(escape=2)
    table.move(reaver, (27, 30))
    assert not foes(table.world, table.models(victim)[0])


@pytest.mark.rule("titans.stomp.infantry")
@pytest.mark.parametrize(("titan", "need"), [("warhound", 10), ("reaver", 11), ("gargant", 12)])
def test_the_save_modifier_goes_on_from_minus_seven(table, titan, need):
    table.define("terminators", models=1)
    stomper, victim = table.blue(titan, HOME), table.orange("terminators", (26, 30))
    table.orange("guardsman", (90, 60))
    table.dice(escape=2, wound=2, save=[6, need - 7])

    table.move(stomper, (24, 30))

    assert table.rolls(f"{need}+")  # 3+ on two dice, at -7 for Strength 10, -8 for 11 and -9 for 12
    assert not table.models(victim)
    assert "titans.stomp.infantry" in table.cited


@pytest.mark.rule("titans.stomp.vehicle")
def test_a_stomp_does_half_the_titans_points_per_location_rounded_up(table):
    table.define("warhound", classes={"3": {"points": 1, "damage": 7}})
    hound, dreadnought = table.blue("warhound", HOME), table.orange("marine-dreadnought", (26, 30))
    table.dice(escape=2, wound=6)
    table.move(hound, (26, 30))
    assert table.damage(dreadnought) == 4


@pytest.mark.rule("titans.stomp.vehicle")
@pytest.mark.parametrize(("die", "pierced"), [(6, True), (5, False)])
def test_a_stomp_meets_the_weakest_hull_armour_even_from_the_front(table, die, pierced):
    table.define("warhound", classes={"3": {"points": 1, "damage": 8}})
    hound, tank = table.blue("warhound", HOME), table.orange("land-raider", (27, 30))
    table.orange("guardsman", (90, 60))
    table.dice(escape=3, pierce=die)  # Strength 10 + 4 damage + D6, against 20 at the rear of the hull
    table.other_dice(1)

    table.move(hound, (26, 30))

    assert bool(table.faults(tank)) == pierced
    assert not base_of(table.world, tank).overlaps(base_of(table.world, hound))


@pytest.mark.rule("titans.stomp.vehicle")
def test_a_reaver_flattens_a_battlewagon(table):
    table.scenario("titans-river")
    reaver, wagon = pin_sheets(table).unit("reaver"), table.unit("battlewagon")
    table.adjust(wagon, at=step(table.at(reaver), 0, 7.5))
    table.dice(escape=1)
    table.other_dice(6)

    table.move(reaver, step(table.at(reaver), 0, 5))

    assert table.get(wagon, Wreck)
    assert "titans.stomp.vehicle" in table.cited


@pytest.mark.rule("titans.stomp.escape")
def test_an_immobilised_vehicle_cannot_escape(table):
    reaver = table.blue("reaver", HOME)
    tank = table.orange("rhino", (28, 30), faults=[("track", "immobilised")])
    table.other_dice(6)
    table.move(reaver, (26, 30))
    assert table.get(tank, Wreck)
    assert not table.rolls("Escape")


@pytest.mark.rule("dreadnoughts.collisions")
@pytest.mark.parametrize(("die", "lives"), [(3, True), (4, False)])
def test_infantry_leap_clear_of_a_runaway_on_their_initiative(table, die, lives):
    runaway = table.blue("marine-dreadnought", HOME, faults=[("legs", "staggering")])
    trooper = table.blue("guardsman", (23, 30))
    table.dice(veer=3, distance=[4, 4, 4], leaps_clear=die, wound=[] if lives else 2)

    table.start()

    assert table.at(runaway) == pytest.approx((26, 30))  # 12", held to its Move
    assert bool(table.models(trooper)) == lives
    assert not table.faults(runaway)


@pytest.mark.rule("dreadnoughts.collisions")
def test_a_runaway_veers_into_another_dreadnought_and_both_are_hit(table):
    table.scenario("titans-dreadnoughts")
    runaway, other = table.unit("ork-dreadnought"), table.unit("chaos-dreadnought")
    table.adjust(runaway, at=(40, 6), facing=0, faults=[("legs", "staggering")])
    table.adjust(other, at=(43, 9))
    table.dice(veer=5, distance=[2, 2, 2], wound=[6, 6], damage=[2, 3])

    table.start(side=ORANGE)

    assert table.facing(runaway) == 45
    assert (table.damage(runaway), table.damage(other)) == (2, 3)
    assert not base_of(table.world, runaway).overlaps(base_of(table.world, other))
    assert table.refusal(table.move, runaway, (40, 5)).text.endswith("has moved this turn.")
    assert "dreadnoughts.collisions" in table.cited
