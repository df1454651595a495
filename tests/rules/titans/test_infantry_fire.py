"""Squads shooting and being shot, by the base game's rules."""

import pytest

from game.engine.components import Placement
from game.rules.titans.components import Moved, Prone
from tests.rules.titans.armoury import chances, gunner, pin, preview, shoot

pytestmark = pytest.mark.rule("titans.base.infantry-shooting")

rule = pytest.mark.rule


@pytest.fixture
def table(table):
    return pin(table)


def line_up(table, squad, *spots):
    for piece, spot in zip(table.models(squad), spots, strict=True):
        table.set(piece, Placement(spot, table.facing(piece)))
    return table.models(squad)


@pytest.mark.parametrize(("x", "needed"), [(20, "Hit 3+"), (30, "Hit 4+")])
def test_hits_wounds_and_modified_saves_kill_the_nearest(table, x, needed):
    table.define("guard", models=4)
    table.define("marines", models=3)
    guard, marines = table.blue("guard", (10, 24)), table.orange("marines", (x, 24))
    near, middle, far = line_up(table, marines, (x, 24), (x + 1.2, 24), (x + 2.4, 24))
    table.dice(hit=[6, 6, 6, 1], wound=[5, 5, 4], save=[4, 3])
    table.other_dice(1)

    table.fire(guard, far if x == 30 else near)

    assert [roll.text for roll in table.events if roll.dice][:3] == [needed, "Wound 5+", "Save 4+"]
    assert table.models(marines) == (middle, far)
    assert "Guard fires 4 lasguns at Marines" in table.text
    assert "titans.base.infantry-shooting" in table.cited


@pytest.mark.parametrize(("faces", "left"), [([4, 5], 5), ([4, 4], 4)])
def test_terminators_save_on_two_dice(table, faces, left):
    firer, squad = gunner(table, save=-6), table.orange("terminators", (40, 24))
    table.dice(hit=3, wound=2, save=faces)
    shoot(table, firer, squad)
    assert len(table.models(squad)) == left


def test_a_save_that_cannot_be_made_is_explained(table):
    firer, squad = gunner(table, save=-4), table.orange("marines", (40, 24))
    table.dice(hit=3, wound=2)
    shoot(table, firer, squad)
    assert "No save: 3+ armour is no use at -4\nMarines loses 1 model" in table.text


@rule("titans.base.cover")
@pytest.mark.parametrize(("kind", "needed"), [("woods", "4+"), ("ruin", "5+")])
def test_cover(table, kind, needed):
    firer, squad = gunner(table), table.orange("guard", (40, 24))
    table.terrain(kind, (40, 24), size=(4, 10), height=0.5)
    assert preview(table, firer, squad).total.value == needed


@pytest.mark.parametrize(("faces", "wounds"), [([6, 4], 1), ([6, 3], 0), ([5], 0)])
def test_a_seven_takes_a_six_and_then_a_four(table, faces, wounds):
    firer, squad = gunner(table, bs=1), table.orange("guard", (40, 24), moved=10)
    table.dice(*faces, wound=[1] * wounds)
    shoot(table, firer, squad)
    assert len(table.rolls("Wound")) == wounds


def test_ten_is_impossible(table):
    firer, squad = gunner(table, bs=1, to_hit=(-4, -4)), table.orange("guard", (40, 24))
    assert "impossible" in table.refusal(shoot, table, firer, squad).text


@rule("titans.base.weapons")
@pytest.mark.parametrize(("moved", "shots"), [(0, 18), (3, 9)])
def test_still_marines_fire_twice_and_moving_ones_no_heavy_weapon(table, moved, shots):
    marines = table.blue("marines", (10, 24), specials=("lascannon",), moved=moved)
    guard = table.orange("guard", (28, 24))
    table.other_dice(1)
    table.fire(marines, guard)
    assert sum(len(roll.dice) for roll in table.rolls("Hit")) == shots + (not moved)


def test_a_squad_that_ran_holds_its_fire(table):
    guard, _ = table.blue("guard", (10, 24)), table.orange("guard", (28, 24))
    table.set(guard, Moved("run"))
    table.reach("shooting")
    assert "Guard ran this turn" in table.text


@rule("dreadnoughts.trip")
def test_a_tripped_trooper_does_not_fire_with_his_squad(table):
    guard, target = table.blue("guard", (10, 24)), table.orange("guard", (28, 24))
    table.set(table.models(guard)[0], Prone())
    table.other_dice(1)
    table.fire(guard, target)
    assert sum(len(roll.dice) for roll in table.rolls("Hit")) == 9


@rule("titans.base.targets")
def test_the_nearest_unit_of_a_kind_claims_the_shot(table):
    guard = table.blue("guard", (10, 24))
    _, far, tank = table.orange("orks", (20, 28)), table.orange("orks", (28, 18)), table.orange("rhino", (30, 30))
    assert table.refusal(table.fire, guard, far).rule == "titans.base.targets"
    assert preview(table, guard, tank, weapon="lasgun").forecast


@rule("titans.base.templates")
def test_under_a_blast_each_model_takes_his_own_chances(table):
    table.define("guard", models=5)
    firer, guard = gunner(table, blast=2, save=-3), table.orange("guard", (40, 24))
    centre, _, clipped, _, outside = line_up(table, guard, (40, 24), (41.2, 24), (40, 26), (40, 21.8), (40, 28))
    table.dice(hit=3, partly=[3, 4], wound=[1, 2, 2])

    shoot(table, firer, centre)

    assert table.models(guard) == (centre, clipped, outside)


@rule("titans.base.templates")
def test_a_flame_needs_no_roll_to_hit(table):
    table.define("guard", models=2)
    firer, guard = gunner(table, "marine-dreadnought", flame=(10, 4), save=-3), table.orange("guard", (19, 24))
    covered, outside = line_up(table, guard, (18.5, 24), (18.5, 28))
    assert chances(preview(table, firer, covered))["1 killed"] == pytest.approx(5 / 6)
    table.dice(wound=2, break_test=[1, 1])
    shoot(table, firer, covered)
    assert table.models(guard) == (outside,)


@rule("titans.base.templates")
def test_firing_everything_spares_friends_from_the_flamer(table):
    table.define("guard", models=2)
    guard, orks = table.blue("guard", (10, 24), specials=("flamer",)), table.orange("orks", (18, 24))
    line_up(table, guard, (13, 24), (11, 24))
    table.other_dice(1)

    assert any(line.value == "would burn friends" for line in preview(table, guard, orks, weapon="all").lines)
    table.fire(guard, orks)
    assert "flamer" not in table.text
    table.fire(guard, orks, weapon="flamer")
    assert "fires its flamer" in table.text


def test_sustained_fire_cannot_pick_off_the_far_end_of_a_squad(table):
    table.define("guard", models=3)
    firer, guard = gunner(table, sustained=1, save=-3), table.orange("guard", (40, 24))
    *_, far = line_up(table, guard, (40, 24), (43, 24), (46, 24))
    table.dice(hit=3, sustained=5, wound=[2, 2, 2])
    shoot(table, firer, far)
    assert table.models(guard) == (far,)


@rule("titans.sustained.dice")
def test_each_burst_starts_from_the_nearest_model_still_standing(table):
    table.define("shuriken-catapult", sustained=1, strength=4, save=-2)
    table.define("guardians", models=2, weapon="shuriken-catapult")
    table.define("guard", models=3)
    guardians, guard = table.blue("guardians", (20, 24)), table.orange("guard", (40, 24))
    line_up(table, guard, (34, 24), (37, 24), (40, 24))
    table.dice(hit=[6, 6], sustained=[3, 1], wound=[6, 6, 6])
    table.fire(guardians, guard)
    assert not table.models(guard)


def test_a_model_killed_by_his_squads_own_shell_does_not_fire(table):
    table.define("guard", models=3)
    guard, orks = table.blue("guard", (10, 24), specials=("multi-melta",)), table.orange("orks", (28, 24))
    neighbour, *_ = line_up(table, guard, (10, 25.2), (10, 20), (10, 24))
    table.dice(hit=[1, 1], scatter=1, artillery=6, wound=[2, 2], break_test=[1, 1])

    table.fire(guard, orks)

    assert neighbour not in table.models(guard)
    assert [len(roll.dice) for roll in table.rolls("Hit")] == [1, 1]


def test_a_squads_second_marker_falls_though_the_model_under_it_is_dead(table):
    table.define("guard", models=2)
    guard, orks = table.blue("guard", (10, 24), specials=("multi-melta",) * 2), table.orange("orks", (28, 24))
    table.other_dice(6)
    table.fire(guard, orks)
    assert len(table.rolls("Hit")) == 2
