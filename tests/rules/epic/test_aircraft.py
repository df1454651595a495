"""Ground attacks and flak."""

import pytest

from game.engine.answers import Spot
from game.engine.components import Placement
from game.rules.epic.aircraft import Approach
from game.rules.epic.shooting.targeting import Shoot
from tests.rules.epic.staging import everyone_misses, file_of
from tests.rules.epic.test_shooting import needs, ready

pytestmark = pytest.mark.rule("epic.base.aircraft")


@pytest.fixture
def flight(table):
    table.blue({"rhino": 1}, (5, 5))
    return table.blue("thunderbolts")


def on_table(table, flight):
    return [unit for unit in table.living(flight) if table.get(unit, Placement)]


def fly(table, flight, at=(85, 60)):
    table.order(flight, "ground-attack")
    table.answer(Spot(at, 0))


def hydras(table, at=(100, 60), **state):
    return table.orange({"hydra": 3}, spots=file_of(3, *at), **state)


def test_aircraft_fly_in_attack_and_leave_in_the_end_phase(table, flight):
    tanks = table.orange({"leman-russ": 4}, spots=file_of(4, 100))
    fly(table, flight)
    everyone_misses(table)
    table.fire(tanks)
    assert sorted(needs(table)) == [("4+", 2), ("6", 2)]
    assert len(on_table(table, flight)) == 2
    table.end_phase()
    assert on_table(table, flight) == []


@pytest.mark.parametrize(("die", "flies"), [(5, True), (4, False)])
def test_each_marker_is_minus_1_on_the_test_and_then_they_are_all_cleared(table, flight, die, flies):
    table.adjust(flight, markers=3)
    table.order(flight, "ground-attack", test=die)
    assert (isinstance(table.decision, Approach), table.markers(flight)) == (flies, 0)


def test_flak_fires_before_the_attack_and_aircraft_neither_break_nor_are_suppressed(table, flight):
    battery = hydras(table)
    fly(table, flight)
    table.dice(hydra_autocannon=[5, 4, 4, 4, 4, 4], saves=5)
    table.pick("no")
    assert (len(table.living(flight)), table.markers(flight), table.broken(flight)) == (1, 2, False)
    everyone_misses(table)
    table.fire(battery)
    assert needs(table)[1:] == [("6", 1), ("4+", 1)]


def test_jinking_saves_on_4_and_forfeits_the_attack(table, flight):
    hydras(table)
    fly(table, flight)
    table.dice(hydra_autocannon=[5, 5, 1, 1, 1, 1], saves=[4, 3])
    table.pick("yes")
    assert len(table.living(flight)) == 1
    assert not isinstance(table.decision, Shoot)


def test_flak_needs_no_sight_reaches_any_part_of_the_run_and_fires_once_a_turn(table, flight):
    table.terrain("building", (40, 80), size=(30, 6), height=30)
    table.orange({"hydra": 1}, (40, 100))
    fly(table, flight, (150, 60))
    everyone_misses(table)
    table.pick("no")
    table.end_phase()
    assert needs(table) == [("5+", 2)]


def test_flak_is_free_and_may_meet_a_second_flight(table, flight):
    second, battery = table.blue("thunderbolts", name="Second"), hydras(table)
    everyone_misses(table)
    for each in (flight, second):
        fly(table, each)
        table.pick("yes")
    assert needs(table) == [("5+", 6)] * 2
    assert table.activate(battery).formation == battery


@pytest.mark.parametrize(("state", "shots"), [("broken", []), ("marched", []), ("marked", [("5+", 4)])])
def test_no_flak_from_the_broken_the_marching_or_the_suppressed(table, flight, state, shots):
    battery = hydras(table, broken=state == "broken", markers=int(state == "marked"))
    if state == "marched":
        table.order(battery, "march")
        table.pick("stay")
    everyone_misses(table)
    fly(table, flight)
    if shots:
        table.pick("yes")
    assert needs(table) == shots


def test_flak_that_has_come_up_since_fires_as_they_leave(table, flight):
    battery = table.orange({"hydra": 1}, (150, 60))
    fly(table, flight)
    table.order(battery, "advance")
    table.move((125, 60))
    table.dice(hydra_autocannon=[5, 1], saves=4)
    table.end_phase()
    assert (len(table.living(flight)), table.markers(flight)) == (2, 1)


def test_ordinary_fire_cannot_hit_them(table, flight):
    tanks = table.orange({"leman-russ": 1}, (70, 20))
    fly(table, flight)
    ready(table, tanks)
    assert "on the ground" in table.refusal(table.fire, table.units(flight)[0]).text
