import pytest

from game.engine.answers import Spot
from game.geometry.plane import distance
from game.rules.siege.components import Fleeing, Reserve, Section, Tunnel
from tests.rules.scene import BLUE, ORANGE, PhaseOver
from tests.rules.siege.table import WALL

HIT, ARROW = 6, 1  # on the scatter die
arrival = pytest.mark.rule("siege.tunneller.arrival")
cutter = pytest.mark.rule("siege.tunneller.cutter")
follow_up = pytest.mark.rule("siege.tunneller.follow-up")


def surface(table, aim, **dice):
    """A drill and its squad; the drill comes up in turn 3."""
    drill = table.blue("tunneller", name="Drill")
    squad = table.blue("combat-squad", aboard=drill, name="Sappers")
    table.dice(**{"drill_arrives": 4, "scatter": HIT} | dice)
    table.start("start", turn=3)
    table.answer(Spot(aim))
    return drill, squad


@arrival
def test_it_scatters_and_leaves_a_hole_and_no_victory_point(table):
    drill, squad = surface(table, (85, 20), scatter=ARROW, direction=90, distance=[2, 3])
    assert table.get(drill, Tunnel).at == pytest.approx((85, 25))
    assert (table.living(drill), table.score) == ([], (0, 0))
    assert isinstance(table.decision, PhaseOver)
    assert table.get(squad, Reserve)


@arrival
@pytest.mark.parametrize("aim", [(95, 20), (82, 60)])
def test_off_the_table_or_in_impassable_ground_it_is_lost_and_its_squad_walks_on(table, aim):
    table.terrain("building", (85, 60), size=(4, 4))
    drill, squad = surface(table, aim, sappers_arrives=4)
    assert (table.get(drill, Tunnel), table.score) == (None, (0, 0))
    assert (table.decision.subject, list(table.decision.ways)) == (squad, ["edge"])


@arrival
@pytest.mark.parametrize(("roll", "fate"), [(3, "destroyed"), (4, "misplaced"), (5, "misplaced"), (6, "delayed")])
def test_a_wall_that_stands_gives_a_mishap_at_minus_two(table, roll, fate):
    table.other_dice(1)
    drill, _ = surface(table, (76, 18), against_armour=[3, 4], mishap=roll)
    assert table.lost(WALL) == 1
    if fate == "misplaced":
        assert table.decision.player == ORANGE
        table.answer(Spot((5, 5)))
    assert (bool(table.get(drill, Tunnel)), bool(table.get(drill, Reserve))) == (fate == "misplaced", fate == "delayed")


@cutter
def test_it_keeps_two_dice_against_a_wall_and_surfaces_if_the_wall_falls(table):
    table.adjust(WALL, lost=3)
    drill, _ = surface(table, (76, 18), against_armour=[4, 4], damage=1)
    assert table.get(WALL, Section).fallen
    assert table.get(drill, Tunnel)


@cutter
@pytest.mark.parametrize("side", [BLUE, ORANGE])
def test_it_rams_any_vehicle_at_strength_seven_ap1_with_two_dice(table, side):
    tank = table.place("rhino", (85, 20), side)
    drill, _ = surface(table, (85, 20), against_armour=[2, 3], damage=5, reach=1)
    assert "Strength 7 against armour 11" in table.text
    assert table.living(tank) == []
    assert table.get(drill, Tunnel)


@cutter
def test_ceramite_denies_its_melta_die(table):
    table.orange("stormraven", (85, 20))
    surface(table, (85, 20), against_armour=4, mishap=6)
    assert len(table.rolls("against armour")[0].dice) == 1


@cutter
def test_troops_take_d3_hits_and_make_way(table):
    marines = table.orange("marine", (85, 20), count=5)
    drill, _ = surface(table, (85, 20), cutter_hits=3, wound=[2, 2, 1])
    assert len(table.living(marines)) == 3
    assert all(distance(table.at(model), (85, 20)) >= 3 - 1e-6 for model in table.living(marines))
    assert table.get(drill, Tunnel)


@cutter
def test_troops_outside_the_fortress_may_flee_from_it(table):
    guard = table.orange("guardsman", (40, 20), count=5)
    surface(table, (40, 20), cutter_hits=1, wound=1, morale=[4, 4], falls_back=[3, 3])
    assert table.get(guard, Fleeing)


@follow_up
@pytest.mark.rule("siege.flyers.interceptor")
def test_its_squad_comes_out_next_turn_cannot_charge_and_draws_no_second_shot(table):
    table.orange("emplacement-quad-gun", (90, 30))
    table.blue("terminator", (86, 36))
    _, squad = surface(table, (85, 20))
    table.start("start", turn=4)
    assert 'within 6"' in table.refusal(table.answer, Spot((85, 28))).text
    table.answer(Spot((85, 24)))
    table.other_dice(1)
    table.play_to("movement", BLUE)
    table.end_phase()
    table.pick(squad)
    assert table.rolls("to hit")
    assert not table.rolls("second shot")
    table.start("assault")
    assert "just arrived" in table.refusal(table.pick, squad).text


@follow_up
def test_a_hole_takes_one_unit_a_turn_and_nothing_bulky(table):
    drill, _ = surface(table, (85, 20))
    first, second = table.blue("marine", name="First"), table.blue("marine", name="Second")
    table.blue("terminator", name="Bulky")
    table.dice(first=[1, 4], second=[1, 4], bulky=[1, 4])
    table.start("start", turn=4)
    table.answer(Spot((85, 24)))
    table.start("start", turn=5)
    assert (table.decision.subject, list(table.decision.ways)) == (first, [drill, "edge"])
    table.answer(Spot((85, 17)))
    assert (table.decision.subject, list(table.decision.ways)) == (second, ["edge"])
    table.answer(Spot((3, 20)))
    assert list(table.decision.ways) == ["deep-strike", "edge"]


@follow_up
@pytest.mark.parametrize(("roll", "left"), [(1, 0), (2, 5)])
def test_a_blocked_hole_is_a_mishap(table, roll, left):
    _, squad = surface(table, (85, 20))
    table.terrain("building", (85, 20), size=(16, 16))
    table.dice(mishap=roll)
    table.start("start", turn=4)
    assert isinstance(table.decision, PhaseOver)
    assert len(table.living(squad)) == left


@arrival
@cutter
@follow_up
def test_a_drill_cuts_up_through_the_garrison_in_night_of_knives(table):
    table.scenario("siege-night")
    table.dice(first_drill_arrives=4, scatter=HIT)
    table.other_dice(1)
    table.start("start", turn=3)
    table.answer(Spot(table.at(table.unit("Engineers"))))
    table.start("start", turn=4)
    table.answer(table.decision.candidates()[0])
    assert {f"siege.tunneller.{it}" for it in ("arrival", "cutter", "follow-up")} <= table.cited
