"""Reserves, deep strike and the attackers who return."""

import pytest

from game.engine.answers import Route, Spot
from game.engine.components import Placement
from game.geometry.plane import distance
from game.rules.siege.components import Aboard, Company, Fleeing, Reserve
from game.rules.siege.models import units
from tests.rules.scene import BLUE, ORANGE, PhaseOver

HIT, ARROW = 6, 1  # on the scatter die
reserves = pytest.mark.rule("siege.reserves")
deep_strike = pytest.mark.rule("siege.base.deep-strike")
ongoing = pytest.mark.rule("siege.forces.ongoing")


def start_turn(table, turn, side=BLUE):
    table.start("start", side, turn)
    return table.decision


@reserves
def test_nothing_is_rolled_before_turn_three(table):
    table.blue("tactical")
    assert isinstance(start_turn(table, 2), PhaseOver)
    assert not table.rolls("arrives")


@reserves
@pytest.mark.parametrize("turn", [3, 4, 8])
@pytest.mark.parametrize(("roll", "arrives"), [(3, False), (4, True)])
def test_a_reserve_needs_a_four_in_every_turn(table, turn, roll, arrives):
    table.blue("tactical")
    table.dice(arrives=roll)
    assert isinstance(start_turn(table, turn), PhaseOver) != arrives
    assert "siege.reserves" in table.cited


@reserves
@pytest.mark.parametrize(("side", "near", "far"), [(BLUE, 5.4, 5.6), (ORANGE, 90.6, 90.4)])
def test_it_must_come_on_within_a_move_of_its_own_edge(table, side, near, far):
    marine = table.place("marine", side=side)
    table.dice(arrives=4)
    assert start_turn(table, 3, side).exits == ()
    assert 'up to 6"' in table.refusal(table.answer, Spot((far, 20))).text
    table.answer(Spot((near, 20)))
    assert table.at(marine) == (near, 20)


@reserves
@pytest.mark.parametrize("profile", ["big-mob", "leman-russ", "land-raider", "reaver", "stormraven", "ironclad"])
def test_there_is_always_an_answer_that_brings_it_on(table, profile):
    unit = table.blue(profile)
    table.dice(arrives=4)
    table.answer(start_turn(table, 3).candidates()[-1])
    assert not table.get(unit, Reserve)


@reserves
def test_an_arrival_may_run(table):
    marine = table.blue("marine")
    table.dice(arrives=4, run=3)
    start_turn(table, 3)
    table.answer(Spot((5, 20), settings={"then": "run"}))
    table.answer(Route(((8, 20),)))
    assert table.at(marine) == (8, 20)


@reserves
def test_troops_may_leave_a_transport_that_came_on_six_inches_but_not_charge(table):
    tank = table.blue("trukk")
    riders = table.blue("boyz", aboard=tank)
    table.blue("ork", (14, 24))
    table.orange("guardsman", (14, 20))
    table.dice(arrives=4)
    start_turn(table, 3)
    table.answer(Spot((3.5, 20)))
    table.activate(riders, "movement")
    table.answer(Spot((8, 20)))
    table.start("assault")
    assert "just arrived" in table.refusal(table.pick, riders).text


def drop(table, profile, aim, **dice):
    unit = table.blue(profile)
    table.dice(arrives=4, **dice)
    start_turn(table, 3)
    table.answer(Spot(aim))
    return unit


@deep_strike
def test_a_deep_strike_scatters_two_dice_and_rings_the_first_model(table):
    unit = drop(table, "terminators", (40, 20), scatter=ARROW, direction=90, distance=[3, 4])
    first, *others = (table.at(model) for model in table.models(unit))
    assert first == pytest.approx((40, 27))
    assert [distance(first, other) for other in others] == pytest.approx([1.57] * 4, abs=0.1)
    table.blue("marine", (10, 10))
    table.start("movement")
    assert "has had its move" in table.refusal(table.pick, unit).text


@deep_strike
@pytest.mark.parametrize("aim", [(73.5, 18), (0.2, 20), (40, 20), (52, 20), (30, 50)])
def test_walls_edges_friends_enemies_and_impassable_ground_cause_mishaps(table, aim):
    table.blue("rhino", (40, 20))
    table.orange("guardsman", (54, 20))
    table.terrain("building", (30, 50), size=(4, 4))
    unit = drop(table, "terminator", aim, scatter=HIT, mishap=1)
    assert table.living(unit) == []


@deep_strike
@pytest.mark.parametrize("roll", [2, 3])
def test_the_opponent_must_place_a_misplaced_unit(table, roll):
    unit = drop(table, "terminator", (73.5, 18), scatter=HIT, mishap=roll)
    assert (table.decision.player, table.decision.exits) == (ORANGE, ())
    table.refusal(table.answer, Spot((73.5, 18)))
    table.answer(Spot((5, 5)))
    assert table.at(unit) == (5, 5)


@deep_strike
def test_a_delayed_unit_tries_again_next_turn_without_a_roll(table):
    unit = drop(table, "terminator", (73.5, 18), scatter=HIT, mishap=4)
    assert start_turn(table, 4).subject == unit


@deep_strike
def test_difficult_ground_is_dangerous_to_a_deep_striker(table):
    table.terrain("crater", (40, 20), radius=3)
    assert table.living(drop(table, "terminator", (40, 20), scatter=HIT, dangerous=1, save=1)) == []


@deep_strike
def test_a_drop_pod_stops_short_of_a_wall(table):
    pod = drop(table, "drop-pod", (81, 18), scatter=ARROW, direction=180, distance=[3, 4])
    assert table.at(pod) == pytest.approx((75 + 1.8, 18), abs=0.11)


@deep_strike
def test_a_drop_pod_can_be_lost_off_the_table_with_all_aboard(table):
    pod = table.blue("drop-pod")
    riders = table.blue("combat-squad", aboard=pod)
    table.dice(arrives=4, scatter=ARROW, direction=270, distance=[6, 6], mishap=1)
    start_turn(table, 3)
    table.answer(Spot((40, 6)))
    assert (table.living(pod), table.living(riders)) == ([], [])


def kill(table, gunner, unit, turn):
    table.adjust(unit, lost=table.codex.models[table.get(unit, Company).profile].wounds - 1)
    table.start("shooting", ORANGE, turn)
    table.other_dice(3)
    table.shoot(gunner, unit)
    table.script.otherwise = None


@pytest.fixture
def gunner(table):
    table.mission(forces="ongoing")
    return table.orange("marine", (30, 20), weapons=["lascannon"])


@ongoing
def test_a_destroyed_attacker_returns_on_a_five_by_its_edge_and_scores_once(table, gunner):
    unit = table.blue("assault-marine", (20, 20))
    kill(table, gunner, unit, 2)
    assert table.score == (0, 2)
    table.dice(returns=[4, 5])
    assert isinstance(start_turn(table, 3), PhaseOver)
    assert list(start_turn(table, 4).ways) == ["edge"]
    table.answer(Spot((10, 20)))
    assert table.lost(unit) == 0
    kill(table, gunner, unit, 4)
    assert table.get(unit, Reserve)
    assert table.score == (0, 2)


@ongoing
def test_a_returning_transport_waits_for_a_returning_squad(table, gunner):
    tank, marine = table.blue("rhino", (20, 20)), table.blue("marine", (20, 30))
    kill(table, gunner, tank, 1)
    kill(table, gunner, marine, 2)
    table.dice(rhino_returns=5, marine_returns=[1, 5])
    assert isinstance(start_turn(table, 3), PhaseOver)
    start_turn(table, 4)
    table.answer(Spot((8, 20)))
    assert (table.at(tank), table.get(marine, Aboard)) == ((8, 20), Aboard(tank))


@ongoing
def test_a_drop_pod_never_returns(table, gunner):
    pod = table.blue("drop-pod", (20, 20))
    kill(table, gunner, pod, 2)
    assert table.living(pod) == []
    assert isinstance(start_turn(table, 3), PhaseOver)


@ongoing
def test_attackers_return_in_the_green_tide(table):
    table.scenario("siege-endless")
    body = next(it for it in units(table.world, BLUE) if it.kind == "infantry")
    mob = body.group
    table.set(mob, Fleeing())
    table.other_dice(6)
    table.dice(regrouping=[6, 6])
    for model in table.models(mob):
        x, y = table.at(model)
        table.set(model, Placement((x - body.at[0] + 5, y), 0))
    start_turn(table, 2)
    assert table.get(mob, Reserve)
    table.answer(start_turn(table, 3).candidates()[0])
    assert len(table.living(mob)) == len(body.bases)
    assert "siege.forces.ongoing" in table.cited
