"""Barrage points, templates and their blast markers."""

from itertools import combinations

import pytest

from game.engine.overlays import Outline
from game.geometry.plane import distance
from tests.rules.epic.staging import everyone_misses, file_of
from tests.rules.epic.test_shooting import dead, gunner, needs, ready

pytestmark = pytest.mark.rule("epic.base.barrage")
TABLE = {  # points: extra templates, extra markers, AP, AT
    (1,): (0, 0, "6", "6"),
    (2,): (0, 0, "5+", "6"),
    (3,): (0, 0, "4+", "5+"),
    (4, 5): (1, 0, "4+", "5+"),
    (6, 7): (1, 1, "4+", "5+"),
    (8, 9): (2, 1, "4+", "5+"),
    (10, 12): (2, 2, "4+", "5+"),
    (13, 15): (2, 3, "4+", "5+"),
    (16, 18, 20): (2, 4, "4+", "5+"),
}


def marks(table, target, ink):
    overlays = table.decision.preview(table.shot(target)).overlays
    return [mark.shape for mark in overlays if isinstance(mark, Outline) and mark.ink == ink]


@pytest.mark.parametrize(("points", "row"), [(points, row) for span, row in TABLE.items() for points in span])
def test_the_barrage_table(table, points, row):
    ours = gunner(table, barrage=str(points))
    theirs = table.orange({"tactical": 2, "rhino": 1}, spots=[(50, 56), (50, 60), (50, 64)], force="marines")
    ready(table, ours)
    templates = marks(table, theirs, "template")
    everyone_misses(table)
    table.fire(theirs)
    assert (len(templates) - 1, table.markers(theirs) - 1) == row[:2]
    assert sorted(needs(table)) == ([(row[2], 3)] if row[2] == row[3] else [(row[2], 2), (row[3], 1)])
    assert {shape.radius for shape in templates} == {3.7}
    assert all(distance(templates[0].at, extra.at) == pytest.approx(7.4) for extra in templates[1:])
    assert all(distance(one.at, other.at) > 7.39 for one, other in combinations(templates, 2))


def test_a_formation_pools_the_points_of_its_unsuppressed_units(table):
    ours, theirs = gunner(table, 4, barrage="1", markers=1), table.orange({"boyz": 2}, spots=file_of(2, 50))
    ready(table, ours)
    everyone_misses(table)
    table.fire(theirs)
    assert "3BP, 1 template" in table.text


def test_the_template_covers_as_many_as_it_can_and_shows_them(table):
    ours = gunner(table, barrage="3")
    theirs = table.orange(
        {"guard-infantry": 9}, spots=[(40, 60), (47, 60), *file_of(3, 54), *file_of(2, 58), (65, 66), (72, 66)]
    )
    ready(table, ours)
    shown = {shape.at for shape in marks(table, theirs, "hit")}
    table.dice(hits_on=[6] * len(shown))
    places = [table.at(unit) for unit in table.units(theirs)]
    table.fire(theirs)
    assert len(shown) >= 5
    assert {places[number] for number in dead(table, theirs)} == shown


def test_friends_under_it_are_attacked_and_every_formation_takes_the_markers(table):
    ours, theirs = gunner(table, barrage="6"), table.orange({"boyz": 3}, spots=[(50, 55), (50, 60), (50, 65)])
    friends = table.blue({"tactical": 3}, spots=[(46.5, 60), (42, 60), (38, 60)])
    others = table.orange({"boyz": 3}, spots=[(53.5, 60), (58, 60), (62, 60)])
    ready(table, ours)
    assert (46.5, 60) in [shape.at for shape in marks(table, theirs, "fault")]
    everyone_misses(table)
    table.fire(theirs)
    assert [table.markers(each) for each in (theirs, friends, others)] == [2, 2, 2]


@pytest.mark.parametrize(("escort", "saves"), [("soopagun", 0), ("rocket-launcher", 1)])
def test_an_ability_counts_only_if_every_weapon_has_it(table, escort, saves):
    table.define("battery", like="tactical", weapons=[{"weapon": "soopagun"}, {"weapon": escort}])
    ours, theirs = table.blue({"battery": 1}, (20, 60)), table.orange({"tactical": 2}, spots=file_of(2, 50))
    ready(table, ours)
    table.dice(hits_on=[4, 1], saves=[4] * saves)
    table.fire(theirs)
    assert len(dead(table, theirs)) == 1 - saves


@pytest.mark.rule("epic.base.war-engines")
def test_a_war_engine_under_the_centre_takes_half_its_capacity_and_keeps_its_own_hits(table):
    ours, theirs = gunner(table, barrage="3"), table.orange({"shadowsword": 2}, spots=[(50, 60), (56, 60)])
    ready(table, ours)
    table.dice(hits_on=[6, 6, 6], saves=[6] * 3)
    table.fire(theirs)
    assert needs(table) == [("5+", 2), ("5+", 1)]
    assert [(event.text.split(" saves")[0], len(event.dice)) for event in table.rolls("saves")] == [
        ("Shadowsword 1", 2),
        ("Shadowsword 2", 1),
    ]
