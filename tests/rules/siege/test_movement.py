import pytest

from game.engine.answers import Route, Spot
from game.geometry.plane import distance
from game.rules.siege.components import Aboard, Damage, Wreck
from tests.rules.scene import BLUE, ORANGE

movement = pytest.mark.rule("siege.base.movement")
vehicles = pytest.mark.rule("siege.base.vehicles")


def refusal_of(table, group, phase, side=BLUE):
    """Why a unit may not act. A spare unit that can keeps the phase from ending by itself."""
    table.place("tankbustas", (10 + 4 * len(table.events), 66), side)
    table.place("rhino", (10 + 4 * len(table.events), 58), 1 - side)
    table.start(phase, side)
    return table.refusal(table.pick, group).text


@movement
@pytest.mark.parametrize(("profile", "pace"), [("marine", 6), ("ironclad", 6), ("assault-marine", 12), ("knight", 12)])
def test_each_kind_of_unit_has_its_pace(table, profile, pace):
    unit = table.blue(profile, (20, 20))
    assert f'may move {pace}"' in table.refusal(table.move, unit, (20.1 + pace, 20)).text
    table.move(unit, (20 + pace, 20))
    assert table.at(unit) == (20 + pace, 20)
    assert "siege.base.movement" in table.cited


@movement
def test_a_mover_keeps_an_inch_from_the_enemy(table):
    marine = table.blue("marine", (20, 20))
    table.orange("guardsman", (26, 20))
    assert '1"' in table.refusal(table.move, marine, (24.1, 20)).text
    table.move(marine, (23.95, 20))
    assert table.at(marine) == (23.95, 20)


@movement
def test_a_model_cannot_be_nudged_out_of_coherency(table):
    squad = table.blue("marine", spots=[(20, 20), (20, 22)])
    second = table.models(squad)[1]
    assert 'within 2"' in table.refusal(table.move, squad, (22, 20), nudges={second: (22, 23.2)}).text
    table.move(squad, (22, 20), nudges={second: (22, 22.9)})
    assert table.at(second) == pytest.approx((22, 22.9))


@movement
def test_a_run_adds_a_die_and_costs_the_shot_and_the_charge(table):
    marine = table.blue("marine", (20, 20))
    table.orange("guardsman", (34, 20))
    table.dice(run=2)
    table.move(marine, (31, 20), mode="run")
    assert table.at(marine) == pytest.approx((28, 20))
    assert "gave up its shooting" in refusal_of(table, marine, "shooting")
    assert "it ran" in refusal_of(table, marine, "assault")


@movement
def test_difficult_ground_allows_the_better_of_two_dice(table):
    table.terrain("crater", (23, 20), radius=2)
    marine = table.blue("marine", (20, 20))
    table.dice(difficult=[2, 4])
    table.move(marine, (26, 20))
    assert table.at(marine) == pytest.approx((24, 20))


@movement
@pytest.mark.parametrize(("save", "left"), [(3, 2), (2, 1)])
def test_dangerous_ground_wounds_on_a_one_with_only_an_armour_save(table, save, left):
    table.terrain("marsh", (23, 21), radius=4)
    squad = table.blue("marine", spots=[(20, 20), (20, 22)])
    table.dice(difficult=[6, 6], dangerous=[1, 2], armour_save=save)
    table.other_dice(1)
    table.move(squad, (24, 20))
    assert len(table.living(squad)) == left


@movement
@pytest.mark.parametrize(("crater", "tests"), [((20, 20), 1), ((26, 20), 0), ((32, 20), 1)])
def test_jump_infantry_test_only_where_they_take_off_and_land(table, crater, tests):
    table.terrain("crater", crater, radius=2)
    jumper = table.blue("assault-marine", (20, 20))
    table.dice(dangerous=[2] * tests)
    table.move(jumper, (32, 20))
    assert table.at(jumper) == (32, 20)


@movement
def test_one_drag_files_a_squad_through_an_open_gate(table):
    table.adjust("section.03", open=True)
    squad = table.blue("tactical", (70.5, 36))
    table.drag(squad, (80, 36))
    spots = [table.at(model) for model in table.models(squad)]
    assert table.at(squad)[0] > 74
    assert all(distance(a, b) >= 0.999 for a in spots for b in spots if a != b)
    assert all(33.5 <= y <= 38.5 for x, y in spots if 72 < x < 75)


@vehicles
@pytest.mark.parametrize(("profile", "most"), [("rhino", 18), ("trukk", 24), ("land-speeder", 30)])
def test_flat_out_adds_six_inches_or_more_for_the_fast(table, profile, most):
    vehicle = table.blue(profile, (10, 20))
    assert 'may move 12"' in table.refusal(table.move, vehicle, (22.1, 20)).text
    table.refusal(table.move, vehicle, (10.1 + most, 20), mode="flat-out")
    table.move(vehicle, (10 + most, 20), mode="flat-out")
    table.orange("guardsman", (45, 20))
    assert "gave up its shooting" in refusal_of(table, vehicle, "shooting")


@vehicles
def test_a_heavy_tank_moves_six_inches_and_never_flat_out(table):
    tank = table.blue("leman-russ", (10, 20))
    assert 'may move 6"' in table.refusal(table.move, tank, (16.1, 20)).text
    assert "cannot go flat out" in table.refusal(table.move, tank, (15, 20), mode="flat-out").text


@vehicles
@pytest.mark.parametrize(("length", "needs"), [(0, [3, 3]), (6, [3, 6]), (12, [6, 6])])
def test_speed_decides_how_many_guns_fire_snap_shots(table, length, needs):
    tank = table.blue("rhino", (10, 20), weapons=["lascannon", "heavy-bolter"])
    target = table.orange("guardsman", (40, 20))
    if length:
        table.move(tank, (10 + length, 20))
    table.other_dice(1)
    table.shoot(tank, target)
    assert sorted(int(roll.text.rstrip("+")[-1]) for roll in table.rolls("to hit")) == needs


@vehicles
def test_difficult_ground_immobilises_a_vehicle_on_a_one(table):
    table.terrain("crater", (16, 20), radius=2)
    tank = table.blue("rhino", (10, 20))
    table.dice(dangerous=1)
    table.move(tank, (22, 20))
    assert table.get(tank, Damage) == Damage(lost=1, immobile=True)


@vehicles
@pytest.mark.parametrize(("facing", "armour"), [(180, 13), (90, 11), (0, 10)])
def test_equalling_the_armour_that_faces_the_firer_glances(table, facing, armour):
    gunner = table.blue("marine", (10, 20), weapons=["lascannon"])
    tank = table.orange("vindicator", (30, 20), facing=facing)
    table.dice(hit=3, against_armour=armour - 9)
    table.shoot(gunner, tank)
    assert table.get(tank, Damage) == Damage(lost=1)


@vehicles
@pytest.mark.parametrize(
    ("roll", "damage", "statuses"),
    [
        (2, Damage(lost=1), {"snap"}),
        (3, Damage(lost=1), {"stunned"}),
        (4, Damage(lost=1, guns_lost=(0,)), set()),
        (5, Damage(lost=1, immobile=True), set()),
    ],
)
def test_a_penetration_rolls_on_the_damage_table_with_one_more_for_ap2(table, roll, damage, statuses):
    gunner = table.blue("marine", (10, 20), weapons=["lascannon"])
    tank = table.orange("rhino", (30, 20))
    table.dice(hit=3, against_armour=3, damage=roll)
    table.shoot(gunner, tank)
    assert (table.get(tank, Damage), table.statuses(tank)) == (damage, statuses)


@vehicles
def test_an_explosion_hits_every_passenger_and_those_nearby(table):
    gunner = table.blue("marine", (10, 20), weapons=["lascannon"])
    tank = table.orange("rhino", (30, 20))
    riders = table.orange("guardsman", count=5, aboard=tank)
    near, far = table.orange("guardsman", (30, 24)), table.orange("guardsman", (30, 15))
    table.dice(hit=3, against_armour=3, damage=6, reach=2, wound=[3, 3, 1, 1, 1, 1], save=[1, 1], pinning=[4, 4])
    table.shoot(gunner, tank)
    assert [len(table.living(unit)) for unit in (tank, near, far, riders)] == [0, 0, 1, 4]
    assert table.statuses(riders) == {"grounded"}


@vehicles
@movement
def test_a_wreck_spills_its_passengers_and_is_difficult_ground(table):
    gunner = table.blue("marine", (24, 20), weapons=["lascannon"])
    tank = table.orange("rhino", (30, 20))
    riders = table.orange("guardsman", aboard=tank)
    table.adjust(tank, lost=2)
    table.dice(hit=3, against_armour=2, pinning=[3, 4])
    table.shoot(gunner, tank)
    assert distance(table.at(riders), (30, 20)) < 3
    table.start("movement", ORANGE)
    table.dice(difficult=[1, 2])
    start = table.at(riders)
    table.move(riders, (start[0] + 6, start[1]))
    assert distance(table.at(riders), start) == pytest.approx(2)


@vehicles
def test_a_wreck_that_is_off_the_table_hinders_nothing(table):
    table.set("wreck.000", Wreck("wreck-vehicle"))
    marine = table.blue("marine", (20, 20))
    table.move(marine, (26, 20))
    assert table.at(marine) == (26, 20)


@vehicles
def test_bulky_models_take_two_places(table):
    tank = table.blue("rhino", (20, 20))
    six, five = (
        table.blue("terminator", (20, 25), count=6, facing=90),
        table.blue("terminator", (20, 15), count=5, facing=90),
    )
    assert "10 places, and the unit needs 12" in table.refusal(table.order, six, f"board {tank}").text
    table.pick("stay")
    table.order(five, f"board {tank}")
    assert table.get(five, Aboard) == Aboard(tank)


@movement
def test_troops_may_run_after_they_disembark(table):
    tank = table.blue("land-raider", (20, 20))
    marine = table.blue("marine", aboard=tank)
    table.orange("guardsman", (38, 20))
    table.dice(run=4)
    table.activate(marine, "movement")
    table.answer(Spot((28, 20), settings={"then": "run"}))
    table.refusal(table.answer, Route(((32.1, 20),)))
    table.answer(Route(((32, 20),)))
    assert "gave up its shooting" in refusal_of(table, marine, "shooting")
    assert "it ran" in refusal_of(table, marine, "assault")


@vehicles
def test_troops_who_board_a_transport_that_then_speeds_off_fire_snap_shots(table):
    tank, marine = table.blue("rhino", (20, 20)), table.blue("marine", (20, 24), weapons=["boltgun"])
    guard = table.orange("guardsman", (50, 20))
    table.order(marine, f"board {tank}")
    table.move(tank, (32, 20))
    table.dice(hit=5)
    table.shoot(marine, guard)
    assert table.rolls("to hit")[0].text.endswith("to hit 6")


@vehicles
def test_troops_stay_aboard_a_transport_that_moved_over_six_inches(table):
    tank, _ = table.blue("rhino", (20, 20)), table.blue("marine", (10, 10))
    riders = table.blue("combat-squad", aboard=tank)
    table.move(tank, (26.5, 20))
    assert 'moved more than 6"' in table.refusal(table.pick, riders).text


@vehicles
@pytest.mark.parametrize(("transport", "may_charge"), [("rhino", False), ("land-raider", True), ("trukk", True)])
def test_only_an_assault_vehicle_or_an_open_top_lets_troops_charge(table, transport, may_charge):
    tank = table.blue(transport, (20, 20))
    riders = table.blue("combat-squad", aboard=tank)
    table.orange("guardsman", (38, 20))
    table.move(tank, (26, 20))
    table.activate(riders, "movement")
    assert 'within 6"' in table.refusal(table.answer, Spot((26, 29))).text
    table.answer(Spot((32, 20)))
    if may_charge:
        assert table.activate(riders, "assault").subject == riders
    else:
        assert "not an assault vehicle" in refusal_of(table, riders, "assault")


@vehicles
def test_a_tank_shock_routs_troops_who_fail_their_test(table):
    tank, guard = table.blue("rhino", (20, 20)), table.orange("guardsman", (26, 20))
    table.dice(morale=[4, 4], falls_back=[6, 6])
    table.move(tank, (30, 20), mode="ram")
    assert (table.at(tank), table.at(guard)) == (pytest.approx((30, 20)), pytest.approx((38, 20)))


@vehicles
def test_death_or_glory_kills_the_model_that_fails_to_stop_the_tank(table):
    tank, guard = table.blue("rhino", (20, 20)), table.orange("guardsman", (26, 20), weapons=["lascannon"])
    table.dice(morale=[3, 4], against_armour=2)
    table.move(tank, (30, 20), mode="ram")
    table.pick("glory")
    assert (table.lost(tank), table.living(guard)) == (1, [])


@vehicles
def test_in_a_ram_each_takes_a_hit_from_the_armour_of_the_other(table):
    raider, _ = table.blue("land-raider", (20, 20)), table.orange("chimera", (30, 20))
    table.dice(against_armour=1)
    table.move(raider, (32, 20), mode="ram")
    assert "Strength 8 against armour 12" in table.text
    assert "Strength 7 against armour 14 can do no harm" in table.text
