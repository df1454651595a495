"""Hitting and wounding: the extended chart, modifiers, arcs and sustained fire."""

import pytest

from game.rules.titans.components import Arms
from game.rules.titans.views import roster
from tests.rules.titans.armoury import chances, gunner, pin, preview, shoot

rule = pytest.mark.rule


@pytest.fixture
def table(table):
    return pin(table)


WOUND_CHART = {  # by Strength, against Toughness 8 to 15
    8: "4 5 6 6 - - - -",
    9: "3 4 5 6 6 - - -",
    10: "2 3 4 5 6 6 - -",
    11: "2 2 3 4 5 6 6 -",
    12: "2 2 2 3 4 5 6 6",
    13: "2 2 2 2 3 4 5 6",
    14: "2 2 2 2 2 3 4 5",
    15: "2 2 2 2 2 2 3 4",
}


@rule("titans.wound.chart")
@pytest.mark.parametrize("toughness", range(8, 16))
@pytest.mark.parametrize("strength", WOUND_CHART)
def test_every_cell_of_the_wound_chart(table, strength, toughness):
    cell = WOUND_CHART[strength].split()[toughness - 8]
    table.define("warhound", toughness=toughness)
    firer, target = gunner(table, strength=strength), table.orange("warhound", (40, 24), shields=0)
    table.dice(hit=6, wound=[] if cell == "-" else int(cell) - 1)

    shoot(table, firer, target)

    assert [roll.text.rstrip("+") for roll in table.rolls("Wound")] == ([] if cell == "-" else [f"Wound {cell}"])
    assert ("cannot hurt" in table.text) == (cell == "-")
    assert table.damage(target) == 0
    assert "titans.wound.chart" in table.cited


def need(table, firer, target, **dials):
    """What the preview promises, once the referee has asked for the same."""
    promised = preview(table, firer, target, **dials).total.value
    table.dice(hit=1)
    shoot(table, firer, target, **dials)
    assert table.rolls("Hit")[-1].text == f"Hit {promised.split(',')[0]}"
    return promised


@rule("titans.hit.large")
@rule("titans.hit.very-large")
@rule("dreadnoughts.not-large")
@pytest.mark.parametrize(
    ("profile", "needed", "cited"),
    [
        *((name, "4+", "titans.hit.large") for name in ("knight", "stomper", "warlord", "rhino", "baneblade")),
        *((name, "3+", "titans.hit.very-large") for name in ("gargant", "great-gargant")),
        *((name, "5+", None) for name in ("marine-dreadnought", "datafax-dreadnought", "sentinel", "buggy", "guard")),
    ],
)
def test_size_of_the_target(table, profile, needed, cited):
    assert need(table, gunner(table, bs=2), table.orange(profile, (40, 24))) == needed
    assert table.cited & {"titans.hit.large", "titans.hit.very-large"} == {cited} - {None}


@rule("titans.hit.fast")
@pytest.mark.parametrize(("speed", "needed"), [("combat", "2+"), ("fast", "3+")])
def test_a_fast_firer_is_minus_one(table, speed, needed):
    firer = gunner(table)
    table.adjust(firer, speed=speed)
    assert need(table, firer, table.orange("reaver", (40, 24))) == needed
    assert ("titans.hit.fast" in table.cited) == (speed == "fast")


@rule("titans.hit.target-speed")
@pytest.mark.parametrize(("moved", "needed"), [(9.9, "2+"), (10, "3+"), (20, "3+"), (20.1, "4+")])
def test_the_targets_speed(table, moved, needed):
    assert need(table, gunner(table), table.orange("warhound", (40, 24), moved=moved)) == needed
    assert ("titans.hit.target-speed" in table.cited) == (moved >= 10)


@rule("titans.holofield")
@pytest.mark.parametrize(
    ("moved", "added", "net"),
    [(0, "2+", "2+"), (9, "3+", "3+"), (10, "5+", "4+"), (20, "6, then 4+", "5+"), (30, "6, then 5+", "6")],
)
@pytest.mark.parametrize("already_net", [False, True])
def test_a_holofield_by_distance_moved(table, moved, added, net, already_net):
    table.options(holofield_net=already_net)
    assert need(table, gunner(table), table.orange("revenant", (40, 24), moved=moved)) == (
        net if already_net else added
    )
    assert ("titans.holofield" in table.cited) == (moved > 0)


@rule("titans.holofield")
@pytest.mark.parametrize(("effect", "needed"), [("generator-surging", "4+"), ("generator-tripped", "3+")])
def test_generator_damage_spoils_a_holofield(table, effect, needed):
    revenant = table.orange("revenant", (40, 24), moved=12, faults=[("body", effect)])
    assert need(table, gunner(table), revenant) == needed


@rule("titans.hit.aimed")
def test_aiming_costs_one_and_needs_no_location_roll(table):
    firer, target = gunner(table), table.orange("reaver", (40, 24), shields=0)
    table.dice(hit=3, wound=2, level=1)

    shoot(table, firer, target, aim="left-arm")

    assert table.rolls("Hit")[0].text == "Hit 3+"
    assert table.damage(target, "left-arm") == 5
    assert "titans.hit.aimed" in table.cited


@rule("titans.hit.aimed")
def test_only_a_titans_remaining_locations_can_be_aimed_at(table):
    firer, rhino = gunner(table), table.orange("rhino", (40, 34))
    reaver = table.orange("reaver", (40, 20), taken={"left-arm": 60})
    assert table.refusal(shoot, table, firer, rhino, aim="legs").rule == "titans.hit.aimed"
    assert table.refusal(shoot, table, firer, reaver, aim="left-arm").rule == "titans.hit.aimed"


@rule("titans.arcs.weapon")
def test_each_weapon_has_its_own_arc(table):
    table.define("gun", like="class-5-laser")
    reaver = table.blue("reaver", (10, 24), weapons={"right-arm": "gun", "left-arm": "gun"})
    table.define("guard", models=1)
    wide = table.orange(
        "guard", (30, 44)
    )  # 45 degrees off the centre: inside the near arm's arc, outside the far one's

    assert table.refusal(table.fire, reaver, wide, weapon="left-arm").rule == "titans.arcs.weapon"
    assert preview(table, reaver, wide).total.value == "3+"


@rule("titans.arcs.weapon")
def test_sight_is_from_each_pivot(table):
    table.define("gun", like="class-5-laser")
    reaver = table.blue("reaver", (10, 24), weapons={"right-arm": "gun", "left-arm": "gun"})
    target = table.orange("knight", (50, 24))
    table.terrain("building", (16, 21), size=(2, 4), height=30, name="the spire")

    assert "the spire" in table.refusal(table.fire, reaver, target, weapon="left-arm").text
    assert preview(table, reaver, target).total.value == "2+"


@rule("titans.arcs.weapon")
def test_range_is_from_feet_to_feet(table):
    table.define("reaver", width=7)
    firer = gunner(table, ranges=(10, 30))
    just_in, just_out = table.orange("reaver", (47, 24)), table.orange("reaver", (45.7, 34))  # 37" and 37.07" apart

    assert table.refusal(shoot, table, firer, just_out).rule == "titans.arcs.weapon"
    assert need(table, firer, just_in) == "2+"


def waiting(table, unit):
    return table.get(unit, Arms).mounts[0].wait


@rule("titans.sustained.dice")
def test_sustained_fire_dice_give_the_number_of_hits(table):
    firer, target = gunner(table, sustained=3, damage="2"), table.orange("reaver", (40, 24))
    table.dice(hit=2, sustained=[1, 3, 5], wound=[2] * 6)  # the faces that show 1, 2 and 3

    shoot(table, firer, target)

    assert table.shields(target) == (3, 15, 15, 15)
    assert "6 hits" in table.text


@rule("titans.sustained.dice")
def test_fewer_dice_may_be_rolled(table):
    firer, target = gunner(table, sustained=3), table.orange("reaver", (40, 24))
    table.dice(hit=2, sustained=[2], wound=2)
    shoot(table, firer, target, dice=1)
    assert table.shields(target) == (10, 15, 15, 15)


@rule("titans.sustained.first-jam")
@pytest.mark.parametrize(("faces", "jams"), [([6, 1, 1], 0), ([6, 6, 1], 1)])
def test_a_titans_first_jam_is_only_a_miss(table, faces, jams):
    firer, target = gunner(table, sustained=3), table.orange("reaver", (40, 24))
    table.dice(hit=2, sustained=faces, wound=[1] * faces.count(1))

    shoot(table, firer, target)

    assert waiting(table, firer) == jams
    assert "titans.sustained.first-jam" in table.cited


@rule("titans.sustained.dice")
def test_anyone_elses_jam_costs_a_shooting_phase(table):
    firer, target = gunner(table, "marine-dreadnought", sustained=2), table.orange("reaver", (40, 24))
    table.dice(hit=2, sustained=[6, 1], wound=1)
    shoot(table, firer, target)

    table.next_turn()
    table.reach("shooting")
    assert "Gunner has nothing to fire. Gun is jammed" in table.text
    assert "Gunner has its gun ready again" in table.text
    table.next_turn()
    assert need(table, firer, target) == "2+"


@rule("titans.base.targets")
def test_a_shooting_phase_that_passes_says_why(table):
    gunner(table, facing=180)
    table.orange("reaver", (40, 24))
    table.reach("shooting")
    assert "Gunner has no target. Reaver is outside the 90° arc" in table.text


@rule("titans.base.targets")
def test_a_unit_with_no_target_says_so_and_draws_why(table):
    blind, _ = gunner(table, facing=180), table.blue("reaver", (10, 40))
    table.orange("reaver", (40, 24))
    refusal = table.refusal(table.select, blind, "shooting")
    assert (refusal.rule, bool(refusal.overlays)) == ("titans.arcs.weapon", True)
    assert roster(table.world, 0)[0].status == "Reaver, no target"


@rule("titans.base.weapons")
def test_a_titan_keeps_the_shots_that_a_dead_target_does_not_need(table):
    table.define("gun", like="class-5-laser")
    warhound = table.blue("warhound", (10, 24), weapons={"right-arm": "gun", "left-arm": "gun"})
    rhino, _ = table.orange("rhino", (60, 24)), table.orange("rhino", (60, 40))
    table.other_dice(6)

    table.fire(warhound, rhino)

    assert "it holds back 1 weapon" in table.text
    assert len(table.select(warhound, "shooting").guns({"weapon": "left-arm"})) == 1


@rule("titans.shields.void")
def test_the_forecast_is_the_referees_arithmetic(table):
    firer, target = gunner(table, damage="15"), table.orange("reaver", (40, 24))
    shown = chances(preview(table, firer, target))
    assert (shown["No damage"], shown["Shields only"]) == pytest.approx((11 / 36, 25 / 36))


def test_the_forecast_has_no_bar_for_shields_that_are_off(table):
    firer, target = gunner(table), table.orange("reaver", (40, 24), faults=[("body", "generator-tripped")])
    shown = chances(preview(table, firer, target))
    assert "Shields only" not in shown
    assert shown["No damage"] == pytest.approx(11 / 36)
