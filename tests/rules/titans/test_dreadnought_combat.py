"""Dreadnoughts with a data card under fire, and their special attacks."""

import pytest

from game.rules.titans.components import Damage, HasFired, Held, Prone, Wreck
from game.rules.titans.shooting.barrels import ready_barrels
from tests.rules.titans.armoury import beside, fight, gunner, pin, preview, shoot

rule = pytest.mark.rule


@pytest.fixture
def table(table):
    return pin(table)


CARD = "marine-dreadnought"


@rule("dreadnoughts.arc")
def test_the_arc_is_the_front_ninety_degrees(table):
    table.define("guard", models=1)
    firer = gunner(table, CARD)
    inside, outside = table.orange("guard", (30, 43)), table.orange("guard", (28, 3))
    assert table.refusal(shoot, table, firer, outside).rule == "dreadnoughts.arc"
    assert preview(table, firer, inside).total.value == "3+"


@rule("dreadnoughts.facing")
@rule("dreadnoughts.no-save")
@pytest.mark.parametrize(("facing", "needed"), [(180, 4), (90, 4), (50, 4), (40, 3), (0, 3)])
def test_the_rear_ninety_degrees_are_weaker_and_a_wound_is_never_saved(table, facing, needed):
    firer, target = gunner(table, CARD, strength=8, damage="3", save=0), table.orange(CARD, (30, 24), facing=facing)
    table.dice(hit=3, wound=needed)

    shoot(table, firer, target)

    assert [roll.text for roll in table.events if roll.dice] == ["Hit 3+", f"Wound {needed}+"]
    assert table.damage(target) == 3
    assert ("dreadnoughts.facing" in table.cited) == (needed == 3)


@rule("dreadnoughts.criticals")
@rule("dreadnoughts.critical-chart")
def test_on_4_damage_8_more_bring_two_criticals_when_the_shooting_is_over(table):
    firer, target = gunner(table, damage="8"), table.orange(CARD, (30, 24), taken={"body": 4})
    table.dice(hit=3, wound=2, location=[1, 3], effect=[2, 5])

    shoot(table, firer, target)
    assert (table.damage(target), table.faults(target)) == (12, [])
    table.end_phase()

    charts = table.codex.tables.criticals
    assert table.faults(target) == [("legs", charts["legs"][1]), ("right-arm", charts["right-arm"][4])]
    assert {"dreadnoughts.criticals", "dreadnoughts.critical-chart"} <= table.cited


@rule("dreadnoughts.criticals")
@pytest.mark.parametrize(("damage", "criticals"), [(4, 0), (5, 1), (9, 1), (10, 2)])
def test_each_total_is_rolled_for_once(table, damage, criticals):
    firer, target = gunner(table, damage=str(damage)), table.orange(CARD, (30, 24))
    table.dice(hit=3, wound=2, location=[1] * criticals, effect=[1] * criticals)
    shoot(table, firer, target)
    table.next_turn()
    assert table.get(target, Damage).criticals == criticals


@rule("dreadnoughts.destroyed")
@pytest.mark.parametrize("points", [10, 15])
def test_with_no_points_left_it_is_destroyed_and_rolls_nothing_more(table, points):
    table.define(CARD, damage=points)
    firer, target = gunner(table, damage=str(points)), table.orange(CARD, (30, 24))
    table.orange("rhino", (60, 60))
    table.dice(hit=3, wound=2)
    shoot(table, firer, target)
    table.end_phase()
    assert table.get(target, Wreck)
    assert "dreadnoughts.destroyed" in table.cited


@rule("dreadnoughts.fields")
@rule("dreadnoughts.criticals")
@pytest.mark.parametrize("kind", ["powerfield", "force-field"])
def test_damage_to_a_field_brings_no_critical(table, kind):
    table.define(kind, damage=6, flicker=6)
    firer, target = gunner(table, damage="10"), table.orange(CARD, (30, 24), field_kind=kind)
    table.set(target, HasFired())
    table.dice(hit=3, flicker=5, wound=2)

    shoot(table, firer, target)
    table.end_phase()

    assert (table.shields(target), table.damage(target), table.faults(target)) == ((0,), 4, [])
    assert "dreadnoughts.fields" in table.cited


@rule("dreadnoughts.fields")
def test_a_holofield_works_as_a_titans_does(table):
    firer, target = gunner(table), table.orange("eldar-dreadnought", (30, 24), field_kind="holofield", moved=8)
    assert preview(table, firer, target).total.value == "4+"


def grapple(table, foe=CARD, arms=("power-fist", "power-fist"), **keys):
    """The foe has no combat arm, so it has no special attack of its own, and on a card WS 2 and one die."""
    blue = table.blue(CARD, (20, 24), weapons=dict(zip(("right-arm", "left-arm"), arms, strict=True)), name="Blue")
    guns = {"weapons": {"right-arm": "lascannon", "left-arm": "lascannon"}} if foe == CARD else {}
    return blue, table.orange(foe, beside(table, blue, foe), name="Orange", **guns | keys)


@rule("dreadnoughts.pound")
@rule("dreadnoughts.critical-chart")
def test_pound_does_2d6_and_its_criticals_come_from_the_same_chart(table):
    _, orange = grapple(table)
    table.dice(blue=6, orange=2, wound=4, damage=[3, 4], location=1, effect=1)
    fight(table, "pound")
    assert (table.damage(orange), table.faults(orange)) == (7, [("legs", table.codex.tables.criticals["legs"][0])])
    assert "wins 11 to 4: 1 hit" in table.text
    assert "dreadnoughts.pound" in table.cited


@rule("dreadnoughts.tear")
@pytest.mark.parametrize(("face", "guns"), [(3, ["right-arm"]), (2, ["right-arm", "left-arm"])])
def test_tear_wounds_at_plus_one_and_destroys_the_named_feature(table, face, guns):
    _, orange = grapple(table)
    table.dice(blue=6, orange=2, wound=face)  # Strength 8 against Toughness 8
    fight(table, "tear", "left-arm")
    assert [gun.battery for gun in ready_barrels(table.world, orange)] == guns
    assert "dreadnoughts.tear" in table.cited


@rule("dreadnoughts.tear")
def test_tear_takes_a_track_off_a_tank(table):
    _, rhino = grapple(table, "rhino", moved=5)
    table.dice(pierce=[1, 4])  # 8 + 1 + 1 for the Tear, a D6 and a D20, against 15
    fight(table, "tear", "track")
    assert table.faults(rhino) == [("track", "immobilised")]


@rule("dreadnoughts.trip")
def test_trip_does_3_and_d6_and_leaves_the_victim_at_ws_1(table):
    _, orange = grapple(table)
    table.dice(blue=[6, 2, 2], orange=[2, 5], damage=1, stands_up=3, wound=1)

    fight(table, "trip")
    assert (table.damage(orange), table.get(orange, Prone)) == (4, Prone())
    table.reach("combat", side=1)
    table.pick("normal")

    assert "Orange is on its back" in table.text
    assert "Blue wins 7 to 6" in table.text
    assert "dreadnoughts.trip" in table.cited


@rule("dreadnoughts.crush")
def test_crush_does_d6_each_round_until_the_victim_rolls_a_five(table):
    blue, orange = grapple(table)
    table.dice(blue=6, orange=2, damage=[1, 3], escape=[4, 5])

    fight(table, "crush")
    assert (table.damage(orange), table.get(orange, Held)) == (1, Held(blue))
    table.reach("combat", side=1)

    assert (table.damage(orange), table.get(orange, Held)) == (4, None)
    assert "dreadnoughts.crush" in table.cited


@rule("dreadnoughts.crush")
def test_a_hold_ends_with_the_holder(table):
    blue, orange = grapple(table)
    table.set(orange, Held(blue))
    table.adjust(blue, faults=[("body", "engine-on-fire")])
    table.other_dice(1)
    table.reach("rally")
    assert table.get(blue, Wreck)
    assert not table.get(orange, Held)


@rule("dreadnoughts.crush")
def test_crushing_a_datafax_dreadnought_counts_the_close_combat_die(table):
    grapple(table, "datafax-dreadnought")
    table.dice(blue=6, orange=[2, 2, 2])
    table.other_dice(1)
    fight(table, "crush")
    assert table.rolls("Pierce")[0].text == "Pierce legs 20+ on 8+2D6+D20"


@rule("dreadnoughts.crush")
@rule("dreadnoughts.trip")
@pytest.mark.parametrize(
    ("foe", "arms", "barred"),
    [
        (CARD, ("lascannon", "power-fist"), {"crush"}),
        ("rhino", ("power-fist", "power-fist"), {"trip", "crush"}),
        ("knight", ("power-fist", "power-fist"), {"tear", "trip", "crush"}),
    ],
)
def test_attacks_that_are_barred_say_why(table, foe, arms, barred):
    grapple(table, foe, arms)
    table.reach("combat")
    refused = {option.id: option.refusal.rule for option in table.decision.options if option.refusal}
    assert refused == {attack: f"dreadnoughts.{attack}" for attack in barred}


@rule("titans.base.infantry-melee")
@pytest.mark.parametrize(("weapon", "needed"), [("Power fist", "Wound 4+"), ("Chain-fist", "Wound 2+")])
def test_a_model_with_two_kinds_of_weapon_picks_one(table, weapon, needed):
    grapple(table, arms=("chain-fist", "power-fist"))
    table.dice(blue=[2, 2], orange=4, wound=1)
    fight(table, weapon)
    assert [roll.text for roll in table.rolls("Wound")] == [needed]


@rule("titans.base.vehicles")
def test_a_seized_gun_arm_costs_an_attack_too(table):
    grapple(table, "datafax-dreadnought", faults=[("right-arm", "arm-seized")])
    table.other_dice(1)
    fight(table)
    assert len(table.rolls("Attacks of Orange")[0].dice) == 2
