"""Batteries, lances, shields and the choice of target."""

import pytest
from msgspec.structs import replace

from game.engine.answers import Spot
from game.engine.components import Member
from game.rules.fleet.components import Hulk, Lost

PRINTED = """
1 1 1 0 0/2 1 1 1 0/3 2 2 1 1/4 3 2 1 1/5 4 3 2 1/5 4 3 2 1/6 5 4 2 1/7 6 4 3 2/8 6 5 3 2/9 7 5 4 2/
10 8 6 4 2/11 8 6 4 2/12 9 7 5 3/13 10 7 5 3/14 11 8 5 3/14 11 8 6 3/15 12 9 6 3/16 13 9 6 4/17 13 10 7 4/18 14 10 7 4
"""
ROWS = [[int(cell) for cell in row.split()] for row in PRINTED.split("/")]
# A target for each column, at 10": its profile, facing and last move.
TARGETS = [("murder", 180, 1.9), ("murder", 180, 8), ("murder", 0, 8), ("murder", 90, 8), ("sword", 90, 8)]


def gunboat(table, firepower):
    battery = replace(table.codex.ships["shadow"].weapons[0], strength=firepower, range=24)
    table.define("gunboat", "lunar", weapons=(battery,))
    return table.blue("gunboat", (10, 24))


def dice_at(table, ship, target):
    table.other_dice(1)
    table.fire(ship, target)
    return sum(table.thrown())


@pytest.mark.rule("fleet.base.batteries")
@pytest.mark.parametrize("firepower", range(1, 21))
@pytest.mark.parametrize("column", range(5), ids=list("ABCDE"))
def test_every_cell_of_the_gunnery_table(table, firepower, column):
    ship, (profile, facing, moved) = gunboat(table, firepower), TARGETS[column]
    target = table.orange(profile, (20, 24), facing=facing, moved=moved)

    assert dice_at(table, ship, target) == ROWS[firepower - 1][column]
    assert ROWS[firepower - 1][column] == (firepower * (90, 70, 50, 35, 20)[column] + 50) // 100


@pytest.mark.rule("fleet.base.batteries")
@pytest.mark.parametrize(("length", "dice"), [(10, 7), (6, 9), (6.1, 7), (12, 7), (12.1, 5)])
def test_published_firepower_10_at_a_closing_capital_ship(table, length, dice):
    assert dice_at(table, gunboat(table, 10), table.orange("murder", (10 + length, 24))) == dice


@pytest.mark.rule("fleet.base.batteries")
@pytest.mark.parametrize(("facing", "dice"), [(180, 5), (0, 4), (90, 2), (135, 5), (134, 2)])
def test_an_escort_is_one_column_harder_in_each_aspect(table, facing, dice):
    assert dice_at(table, gunboat(table, 10), table.orange("sword", (20, 24), facing=facing)) == dice


@pytest.mark.rule("fleet.base.batteries")
def test_firepower_above_20_adds_rows(table):
    assert dice_at(table, gunboat(table, 32), table.orange("murder", (20, 24))) == 14 + 8


@pytest.mark.rule("fleet.base.batteries")
@pytest.mark.parametrize(("marker", "dice"), [((15, 24.3), 5), ((9, 24), 5), ((21, 24), 5), ((15, 25), 7)])
def test_blast_markers_between_or_touching_either_ship_shift_one_column(table, marker, dice):
    table.marker(marker)
    assert dice_at(table, gunboat(table, 10), table.orange("murder", (20, 24))) == dice


@pytest.mark.rule("fleet.base.batteries")
def test_shifts_stop_at_the_edges_of_the_table(table):
    table.marker((18, 24))
    assert dice_at(table, gunboat(table, 10), table.orange("sword", (30, 24), facing=90)) == 2


@pytest.mark.rule("fleet.base.batteries")
@pytest.mark.parametrize(("facing", "need"), [(180, "To hit 6"), (90, "To hit 5+")])
def test_dice_are_rolled_against_the_armour_that_faces_the_firer(table, facing, need):
    dice_at(table, gunboat(table, 10), table.orange("lunar", (20, 24), facing=facing))
    assert table.rolls("To hit")[0].text == need


@pytest.mark.rule("fleet.base.batteries")
def test_arc_and_range_are_judged_from_centre_to_centre(table):
    lunar = table.blue("lunar", (20, 24))
    abeam, far = table.orange("murder", (20, 12)), table.orange("murder", (21, 11.9))
    ahead = table.orange("murder", (25.1, 19))

    assert "outside the arc" in table.refusal(table.fire, lunar, ahead, "Port battery").text
    assert 'beyond the 12"' in table.refusal(table.fire, lunar, far, "Port battery").text
    assert "own side" in table.refusal(table.fire, lunar, lunar).text
    assert dice_at(table, lunar, abeam) == 2 + 2


@pytest.mark.rule("fleet.base.batteries")
def test_the_preview_gives_the_aspect_and_each_shift_with_its_cause(table):
    table.marker((13, 24))
    lines = table.preview(gunboat(table, 10), table.orange("shadow", (15, 24)))

    assert lines["Capital ship closing"] == "column B"
    assert [lines[cause] for cause in ('Within 6"', "Blast markers", "Holofield")] == [
        "1 column left",
        "1 column right",
        "1 column right",
    ]
    assert lines["Column C"] == "5 dice, need 4+"


@pytest.mark.rule("fleet.base.lances")
def test_lances_hit_on_4_whatever_the_armour_range_and_markers(table):
    ship, target = table.blue("murder", (10, 24)), table.orange("lunar", (33, 24), faults=["shields"])
    table.marker((20, 24))
    table.dice(to_hit=[4, 3])

    table.fire(ship, target, "Prow lances")

    assert table.hits(target) == 7
    assert "fleet.base.lances" in table.cited


@pytest.mark.rule("fleet.base.shields")
def test_published_two_shields_and_three_hits_leave_two_markers_and_one_damage(table):
    ship, target = gunboat(table, 4), table.orange("murder", (20, 24))
    table.dice(to_hit=[5, 5, 6])

    table.fire(ship, target)

    assert (len(table.markers), table.hits(target)) == (2, 7)
    assert all(x < 20 for x, _ in table.markers)


@pytest.mark.rule("fleet.base.shields")
def test_touching_markers_keep_shields_down_until_the_ship_moves_clear(table):
    ship, target = gunboat(table, 6), table.orange("murder", (20, 24))
    table.marker((21, 24), (20, 25))
    table.dice(to_hit=[5, 1, 1])
    table.fire(ship, target)
    assert table.hits(target) == 7

    table.move(target, (15, 24))
    table.dice(to_hit=[5, 5, 1, 1, 1])
    table.fire(ship, target)

    assert table.hits(target) == 7


@pytest.mark.rule("fleet.base.shields")
def test_the_end_phase_removes_d6_markers_but_none_that_touch_ships(table):
    table.blue("lunar", (10, 24))
    table.marker((11, 24), (30, 10), (32, 10), (34, 10))
    table.dice(markers_to_remove=2)

    table.start("end")

    assert table.markers == ((11, 24), (34, 10))


@pytest.mark.rule("fleet.targets")
def test_a_volley_is_aimed_before_its_own_markers_fall(table):
    ship, target = table.blue("hive", (20, 34)), table.orange("murder", (20, 24), facing=90)
    table.dice(burrows=1, to_hit=[5, *[1] * 13])

    table.fire(ship, target)

    assert table.thrown() == [7, 7]


@pytest.mark.rule("fleet.targets")
def test_a_failed_test_leaves_only_the_nearest_enemy_and_costs_no_shot(table):
    ship, near, far = gunboat(table, 1), table.orange("murder", (18, 22)), table.orange("murder", (20, 26))
    table.dice(leadership=[4, 5], to_hit=1)

    table.fire(ship, far)

    assert table.refusal(table.fire, ship, far).rule == "fleet.targets"
    table.fire(ship, near)


@pytest.mark.rule("fleet.targets")
def test_one_passed_test_frees_all_its_weapons(table):
    ship = table.blue("lunar", (20, 24))
    _, far = table.orange("murder", (18, 16)), table.orange("murder", (22, 14))
    table.dice(leadership=[4, 4], to_hit=[1] * 4)

    table.fire(ship, far, "Port battery")
    table.fire(ship, far, "Port lances")

    assert len(table.rolls("Leadership")) == 1
    assert "fired" in table.refusal(table.answer, Spot(piece=far, settings={"weapon": "1"})).text


@pytest.mark.rule("fleet.base.damage", "fleet.targets")
def test_a_hulk_blocks_fire_and_is_no_target(table):
    ship, hulk = gunboat(table, 6), table.orange("murder", (15, 24))
    behind, _ = table.orange("murder", (20, 24.5)), table.orange("murder", (25, 30))
    table.set(hulk, Hulk(), Lost("destroyed"))
    table.world.drop(hulk, Member)

    assert "behind the hulk" in table.refusal(table.fire, ship, behind).text
    assert table.refusal(table.fire, ship, hulk).rule == "fleet.targets"


@pytest.mark.rule("fleet.targets")
def test_pointing_at_an_enemy_that_lies_under_a_friend_aims_at_the_enemy(table):
    ship, target = table.blue("murder", (10, 24)), table.orange("lunar", (20, 24))
    friend = table.blue("sword", (20.3, 24))
    decision = table.select(ship, "shooting")

    assert decision.aim((20.2, 24), friend, None, {}).piece == target
    assert decision.aim((20.9, 24), friend, None, {}).piece == friend
