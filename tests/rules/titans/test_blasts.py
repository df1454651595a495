"""Blast markers against Titans, and where a miss goes."""

import pytest

from game.engine.overlays import Outline
from game.rules.titans.components import Arms, Damage
from tests.rules.titans.armoury import gunner, pin, preview, shoot

rule = pytest.mark.rule


@pytest.fixture
def table(table):
    return pin(table)


HIT, ARROW, MISFIRE = 1, 3, 6  # faces of the scatter and artillery dice


def struck(table, titan):
    return dict(table.get(titan, Damage).points)


@rule("titans.blast.small")
def test_a_small_marker_hits_one_random_location(table):
    firer, warhound = gunner(table, blast=1.5), table.orange("warhound", (40, 24), shields=0)
    table.dice(hit=2, wound=2, location=1, level=1)
    shoot(table, firer, warhound)
    assert struck(table, warhound) == {"legs": 5}
    assert "titans.blast.small" in table.cited


@rule("titans.blast.large")
def test_a_large_marker_hits_under_its_hole_and_elsewhere_on_four_at_one_less_strength(table):
    firer, warhound = gunner(table, blast=3, strength=11), table.orange("warhound", (40, 24), shields=0)
    table.dice(hit=2, covers_right_arm=4, covers_left_arm=3, covers_legs=6, wound=[3, 4, 3], body=1, level=[1, 1])

    shoot(table, firer, warhound)

    assert [roll.text for roll in table.rolls("Wound")] == ["Wound 3+", "Wound 4+", "Wound 4+"]
    assert struck(table, warhound) == {"body": 5, "right-arm": 5}
    assert "titans.blast.large" in table.cited


@rule("titans.blast.large")
def test_shields_feel_a_blast_once_and_the_rest_lands_under_the_hole(table):
    firer, warhound = gunner(table, blast=3, damage="20"), table.orange("warhound", (40, 24), shields=1)
    table.dice(hit=2, wound=2, body=1, level=1)
    shoot(table, firer, warhound)
    assert struck(table, warhound) == {"body": 5}


@rule("titans.blast.large")
def test_an_aimed_marker_is_centred_on_the_location(table):
    firer, warlord = gunner(table, blast=2), table.orange("warlord", (40, 24), shields=0)
    marks = preview(table, firer, warlord, aim="left-arm").overlays
    (marker,) = (mark.shape for mark in marks if isinstance(mark, Outline) and mark.ink == "template")
    table.dice(hit=3, wound=2)
    table.other_dice(1)

    shoot(table, firer, warlord, aim="left-arm")

    assert marker.at[1] > 26
    assert struck(table, warlord) == {"left-arm": 5}
    assert table.rolls("Covers body")
    assert not table.rolls("Covers right arm")


@rule("titans.blast.legs")
@pytest.mark.parametrize(
    ("profile", "radius", "reached"),
    [("reaver", 2, False), ("phantom", 2, False), ("reaver", 2.5, True), ("warhound", 2, True), ("gargant", 2, True)],
)
def test_a_two_inch_marker_cannot_cover_a_tall_titans_body_and_legs(table, profile, radius, reached):
    firer, titan = gunner(table, blast=radius), table.orange(profile, (40, 24), shields=0)
    warned = any(line.rule == "titans.blast.legs" for line in preview(table, firer, titan).lines)
    table.dice(hit=2)
    table.other_dice(1)
    shoot(table, firer, titan)
    assert bool(table.rolls("Covers legs")) == reached != warned


@rule("titans.blast.legs")
def test_a_small_marker_rolls_a_tall_titans_legs_again(table):
    firer, reaver = gunner(table, blast=1.5), table.orange("reaver", (40, 24), shields=0)
    table.dice(hit=2, wound=2, location=[1, 2], level=1)
    shoot(table, firer, reaver)
    assert struck(table, reaver) == {"right-arm": 5}


@rule("titans.blast.legs")
@pytest.mark.parametrize("radius", [1.5, 2])
@pytest.mark.parametrize("dice", [{"hit": 3}, {"hit": 2, "scatter": ARROW, "artillery": 1, "direction": 90}])
def test_aimed_at_the_legs_it_hits_nothing_else_even_when_it_scatters(table, radius, dice):
    firer, reaver = gunner(table, blast=radius), table.orange("reaver", (40, 24), shields=0)
    table.dice(wound=2, level=1, **dice)
    shoot(table, firer, reaver, aim="legs")
    assert struck(table, reaver) == {"legs": 5}


@rule("titans.blast.scatter")
@pytest.mark.parametrize("scatter", [HIT, ARROW])
def test_a_miss_scatters_by_the_artillery_die_and_hits_whoever_is_there(table, scatter):
    firer, target = gunner(table, blast=1), table.orange("knight", (40, 24))
    friend = table.blue("warhound", (40, 32))
    table.dice(hit=1, scatter=scatter, artillery=4, direction=90, wound=2)

    shoot(table, firer, target)

    assert (table.shields(target), table.shields(friend)) == ((10, 10), (10, 15))
    assert 'It scatters 8"' in table.text
    assert "titans.blast.scatter" in table.cited


@rule("titans.blast.scatter")
def test_it_strays_no_more_than_half_the_range(table):
    table.define("reaver", width=7)
    firer, target = gunner(table, blast=1), table.orange("reaver", (29, 24))
    table.dice(hit=1, scatter=ARROW, artillery=5, direction=90)
    shoot(table, firer, target)
    assert 'It scatters 6"\nThere is nobody under the template' in table.text


@rule("titans.blast.malfunction")
def test_a_misfire_with_an_arrow_is_a_dud(table):
    firer, target = gunner(table, blast=2), table.orange("reaver", (40, 24))
    table.dice(hit=1, scatter=ARROW, artillery=MISFIRE)
    shoot(table, firer, target)
    assert table.shields(target) == table.shields(firer) == (15,) * 4
    assert not table.get(firer, Arms).mounts[0].lost
    assert "titans.blast.malfunction" in table.cited


@rule("titans.blast.malfunction")
def test_a_misfire_with_a_hit_bursts_inside_the_firers_shields(table):
    firer, target = gunner(table, blast=2), table.orange("reaver", (40, 24))
    table.dice(hit=1, scatter=HIT, artillery=MISFIRE, wound=2, level=1)

    shoot(table, firer, target)

    assert (struck(table, firer), table.shields(firer)) == ({"right-arm": 5}, (15,) * 4)
    assert table.get(firer, Arms).mounts[0].lost
    assert "nobody under" not in table.text
