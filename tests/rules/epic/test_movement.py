"""Coherency, zones of control, terrain and transports."""

import pytest

from game.engine.answers import Pick, Route
from game.engine.components import Placement
from game.engine.overlays import Area, Ghost
from game.rules.epic.components import Aboard
from game.rules.epic.movement.moves import Move
from game.rules.epic.units import base, gap
from tests.rules.epic.staging import everyone_misses, file_of

pytestmark = pytest.mark.rule("epic.base.movement")
MOVEMENT = "epic.base.movement"


@pytest.mark.parametrize(("order", "reach"), [("advance", 20), ("double", 40), ("march", 60)])
def test_an_order_allows_its_moves_and_no_more(table, order, reach):
    tank = table.blue({"leman-russ": 1}, (20, 60))
    table.order(tank, order)
    assert f"can move {reach}cm" in table.refusal(table.move, (21 + reach, 60)).text
    table.move((20 + reach, 60), facing=180)
    assert table.at(tank) == pytest.approx((20 + reach, 60))
    assert table.facing(table.units(tank)[0]) == 180
    assert MOVEMENT in table.cited


def test_one_drag_moves_a_formation_in_its_shape_and_stops_at_full_distance(table):
    tanks = table.blue({"leman-russ": 3}, spots=file_of(3, 20, spacing=5))
    table.order(tanks, "advance")
    table.drag((100, 60))
    assert [table.at(unit) for unit in table.units(tanks)] == [pytest.approx(at) for at in file_of(3, 40, spacing=5)]


@pytest.mark.parametrize(("space", "lost"), [(5, 0), (5.2, 1)])
def test_a_unit_more_than_5cm_from_the_chain_dies_and_brings_a_marker(table, space, lost):
    boyz = table.blue({"boyz": 3}, spots=file_of(3, 20))
    decision = table.order(boyz, "advance")
    route = Route(((25, 60),), nudges={table.units(boyz)[2]: (25, 63 + space)})
    assert bool(decision.preview(route).warning) == bool(lost)
    table.answer(route)
    assert (len(table.living(boyz)), table.markers(boyz)) == (3 - lost, lost)


@pytest.mark.rule("epic.base.war-engines")
@pytest.mark.parametrize(("space", "left"), [(15, 3), (15.2, 2)])
def test_war_engines_keep_5cm_for_each_point_of_capacity(table, space, left):
    tanks = table.blue({"shadowsword": 3}, spots=file_of(3, 20, spacing=15))
    table.order(tanks, "advance")
    table.move((21, 60), nudges={table.units(tanks)[2]: (21, 65.5 + space)})
    assert (len(table.living(tanks)), table.markers(tanks)) == (left, 3 - left)


def test_a_formation_split_by_casualties_closes_up_as_it_moves(table):
    boyz = table.blue({"boyz": 3}, spots=[(20, 56), (20, 60), (20, 70)])
    table.order(boyz, "advance")
    table.drag((28, 60))
    assert len(table.living(boyz)) == 3


def test_a_scattered_formation_closes_up_in_its_first_move_and_goes_on_in_its_second(table):
    boyz = table.blue({"boyz": 2}, spots=[(20, 50), (20, 69)])
    table.order(boyz, "double")
    table.drag((40, 60))
    assert len(table.living(boyz)) == 2
    assert table.at(boyz)[0] > 33


def test_a_move_stays_out_of_zones_of_control_and_shows_them(table):
    tank = table.blue({"leman-russ": 1}, (20, 60))
    table.orange({"boyz": 1}, (40, 60))
    decision = table.order(tank, "double")
    (zone,) = [mark for mark in decision.guides({}) if isinstance(mark, Area) and mark.ink == "threat"]
    assert zone.geometry.bounds == pytest.approx((33.5, 53.5, 46.5, 66.5), abs=0.1)
    assert "zone of control" in table.refusal(table.move, (32, 60)).text
    assert "zone of control" in table.refusal(table.move, (55, 60)).text
    table.move((31.6, 60))


def test_a_drag_goes_round_a_zone_of_control(table):
    tank = table.blue({"leman-russ": 1}, (25, 60))
    table.orange({"boyz": 1}, (40, 60))
    table.order(tank, "double")
    table.drag((55, 60))
    assert table.at(tank) == pytest.approx((55, 60))


def test_a_unit_that_starts_in_a_zone_must_leave_or_charge(table):
    tank = table.blue({"leman-russ": 1}, (34, 60))
    boyz = table.orange({"boyz": 1}, (40, 60))
    table.activate(tank)
    assert table.refusal(table.pick, "sustained").rule == MOVEMENT
    table.dice(action_test=6)
    table.pick("advance")
    assert table.refusal(table.pick, "stay").rule == MOVEMENT
    table.move((33, 60))
    assert gap(base(table.world, table.units(tank)[0]), base(table.world, table.units(boyz)[0])) >= 5


GOING = {  # for infantry, vehicles and war engines: free, dangerous or impassable
    "building": "-XX",
    "bunker": "-XX",
    "ruin": "-DD",
    "woods": "-DD",
    "jungle": "-XD",
    "scrub": "---",
    "marsh": "DDD",
    "river": "DX-",
    "cliff": "XXX",
}


@pytest.mark.parametrize("kind", GOING)
@pytest.mark.parametrize(("column", "unit"), list(enumerate(("boyz", "leman-russ", "shadowsword"))))
def test_the_terrain_table(table, kind, column, unit):
    table.terrain(kind, (32, 60), size=(12, 12))
    mover, going = table.blue({unit: 1}, (20, 60)), GOING[kind][column]
    table.order(mover, "advance")
    if going == "X":
        assert kind in table.refusal(table.move, (32, 60)).text
        return
    table.dice(*[1] * (going == "D"), critical_hit=[1] * (going == "D" and unit == "shadowsword"))
    table.move((32, 60))
    assert (table.damage(mover), table.markers(mover)) == (going == "D", 0)


def test_starting_in_dangerous_terrain_is_tested_and_a_2_is_safe(table):
    table.terrain("woods", (20, 60), radius=5)
    tank = table.blue({"leman-russ": 1}, (20, 60))
    table.order(tank, "advance")
    table.dice(in_woods=2)
    table.move((35, 60))
    assert table.living(tank)


def test_a_cautious_pace_makes_each_move_5cm_with_a_reroll(table):
    table.terrain("woods", (25, 60), radius=15)
    tank = table.blue({"leman-russ": 1}, (20, 60))
    table.order(tank, "double")
    table.dice(in_woods=[1, 1], cautious=[2, 2])
    table.drag((60, 60), pace="cautious")
    assert table.at(tank) == pytest.approx((30, 60))
    assert table.living(tank)


def test_a_move_wholly_on_a_road_gains_5cm(table):
    table.terrain("road", (50, 60), size=(80, 6))
    tank = table.blue({"leman-russ": 1}, (20, 60))
    table.order(tank, "advance")
    assert "can move 20cm" in table.refusal(table.move, (40, 70)).text
    assert "can move 25cm" in table.refusal(table.move, (46, 60)).text
    table.move((45, 60))


def mechanised(table, **keys):
    squad = table.blue({"rhino": 1, "tactical": 2}, force="marines", **keys)
    return squad, *table.units(squad)


def test_a_transport_collects_by_contact_and_unloads_only_after_a_later_move(table):
    squad, rhino, *men = mechanised(table, spots=[(20, 60), (20, 56), (20, 64)])
    decision = table.order(squad, "advance")
    assert [option.id for option in decision.dials[0].options] == ["keep", "mount"]
    table.drag((100, 60), troops="mount")
    assert all(table.get(man, Aboard) and not table.get(man, Placement) for man in men)
    assert 45 < table.at(rhino)[0] < 50


def test_a_double_can_collect_in_one_move_and_unload_in_the_next(table):
    squad, rhino, *men = mechanised(table, spots=[(20, 60), (20, 56), (20, 64)])
    table.order(squad, "double")
    table.drag((70, 60), troops="lift")
    assert table.at(rhino)[0] == pytest.approx(70, abs=1)
    assert all(gap(base(table.world, man), base(table.world, rhino)) <= 5 for man in men)


def test_troops_get_out_within_5cm(table):
    squad, _, first, _ = mechanised(table, at=(20, 60), mounted=True)
    table.order(squad, "advance")
    assert "within 5cm" in table.refusal(table.move, (40, 60), nudges={first: (48.5, 60)}, troops="dismount").text
    table.move((40, 60), nudges={first: (48.2, 60)}, troops="dismount")
    assert table.at(first) == (48.2, 60)


@pytest.mark.parametrize(("troops", "saves", "left"), [("tactical", [4, 3], 1), ("guard-infantry", [6, 5], 1)])
def test_passengers_of_a_wreck_take_their_armour_or_a_6(table, troops, saves, left):
    squad = table.orange({"rhino": 1, troops: 2}, (60, 60), mounted=True, force="marines")
    table.order(table.blue({"land-raider": 1}, (20, 60)), "advance")
    table.pick("stay")
    table.dice(hits_on=[4, 1], saves=[1, *saves])
    table.fire(squad)
    assert [bool(table.get(unit, Placement)) for unit in table.living(squad)] == [True] * left


def test_passengers_of_a_macro_weapons_kill_have_no_save(table):
    squad = table.orange({"rhino": 1, "tactical": 2}, (60, 60), mounted=True, force="marines")
    table.orange({"rhino": 1}, (170, 10))
    table.order(table.blue({"shadowsword": 1}, (20, 60)), "sustained")
    table.dice(hits_on=2)
    table.fire(squad)
    assert not table.living(squad)


def test_survivors_of_a_wreck_and_troops_getting_out_never_share_a_spot(table):
    table.terrain("marsh", (40, 60), radius=12)
    squad = table.blue({"rhino": 2, "tactical": 4}, (20, 60), mounted=True, force="marines")
    table.order(squad, "advance")
    table.dice(in_marsh=[1, 6], saves=[6, 6])
    table.drag((40, 60), troops="dismount")
    shapes = [base(table.world, unit) for unit in table.living(squad)]
    assert len(shapes) == 5
    assert all(gap(one, other) > -0.01 for one in shapes for other in shapes if one is not other)


def test_casualties_in_the_first_move_let_the_rest_be_plotted_afresh(table):
    table.terrain("woods", (30, 60), radius=8)
    tanks = table.blue({"leman-russ": 2}, spots=file_of(2, 20))
    table.order(tanks, "march")
    table.dice(in_woods=[1, 6])
    table.drag((80, 60))
    assert isinstance(table.decision, Move)
    assert table.decision.moves == 2


def test_the_preview_shows_each_unit_where_it_will_stand(table):
    table.terrain("building", (35, 60), size=(6, 6))
    tanks = table.blue({"leman-russ": 4}, spots=file_of(4, 20, spacing=5))
    decision = table.order(tanks, "double")
    route = decision.plot([(50, 60)], None, {})
    ghosts = {mark.piece: mark.at for mark in decision.preview(route).overlays if isinstance(mark, Ghost)}
    table.answer(route)
    assert ghosts == {unit: table.at(unit) for unit in table.living(tanks)}
    assert len(ghosts) == 4


@pytest.mark.rule("epic.base.orders")
def test_overwatch_example(table):
    """No trigger from Sustained Fire; declined after half a Double; fired next turn at a charge, before the assault."""
    watchers = table.blue({"devastator": 2}, spots=file_of(2, 30), force="marines")
    gunners, boyz = table.orange({"basilisk": 1}, (30, 20)), table.orange({"boyz": 6}, spots=file_of(6, 74))
    everyone_misses(table)
    table.order(watchers, "overwatch")
    table.order(gunners, "sustained")
    table.pick("hold-fire")
    assert "overwatch" not in table.decision.prompt
    table.order(boyz, "double")
    table.drag((54, 60))
    assert table.at(boyz)[0] == pytest.approx(59)
    for _ in range(2):
        assert "on overwatch" in table.decision.prompt
        table.pick("hold-fire")
    table.answer(Pick("hold-fire"))
    table.next_turn()
    table.order(boyz, "engage")
    table.charge(watchers)
    assert "on overwatch" in table.decision.prompt
    table.fire(boyz)
    assert 0 < table.text.index("fires at Boyz") < table.text.index("Boyz assaults")
