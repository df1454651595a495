"""Who can shoot whom about the walls: keyholes, battlements, shelter and scatter."""

import pytest

from game.engine.answers import Spot
from game.rules.siege.components import Fleeing, Post
from tests.rules.scene import BLUE, ORANGE
from tests.rules.siege.gunnery import ARROW, DOWN, LEFT, RIGHT, dice_rolled, gunner, need
from tests.rules.siege.table import FAR_WALL, TOWER, WALL

rule = pytest.mark.rule
AT_KEYHOLE = (71.5, 21)


def exits(table, group):
    return [option.id for option in table.activate(group, "movement").exits]


@rule("siege.keyholes.fire")
@pytest.mark.parametrize(
    ("model", "count", "section", "y", "firers"),
    [("marine", 14, WALL, 18, 12), ("terminator", 7, TOWER, 27, 6), ("marine", 12, TOWER, 27, 9)],
)
def test_a_keyhole_serves_three_models_or_two_bulky_ones(table, model, count, section, y, firers):
    troops = table.orange(model, count=count, weapons=["lascannon"], section=section, level="inside")
    table.other_dice(1)
    table.shoot(troops, table.blue("marine", (40, y)))
    assert dice_rolled(table, "to hit") == firers
    assert "siege.keyholes.fire" in table.cited


@rule("siege.keyholes.fire")
@pytest.mark.parametrize(
    ("target", "dials", "weapon"),
    [("rhino", {}, "Meltagun"), ("guardsman", {}, "Storm bolter"), ("guardsman", {"weapon": "0"}, "Meltagun")],
)
def test_a_walker_at_a_keyhole_fires_one_weapon(table, target, dials, weapon):
    walker = table.orange("ironclad", section=WALL, level="inside")
    table.other_dice(1)
    table.shoot(walker, table.blue(target, (63, 15)), **dials)
    assert [it.text for it in table.rolls("to hit")] == [f"{weapon}: to hit 3+"]


@rule("siege.keyholes.fire")
def test_a_keyhole_cannot_look_along_the_wall(table):
    troops = table.orange("marine", section=WALL, level="inside")
    assert table.refusal(table.shoot, troops, table.blue("marine", (70, 3))).rule == "siege.keyholes.fire"


@rule("siege.keyholes.fire")
def test_a_towers_garrison_crosses_to_the_side_that_faces_its_target(table):
    troops = table.orange("marine", count=10, weapons=["lascannon"], section=TOWER, level="inside")
    table.other_dice(1)
    table.shoot(troops, table.blue("marine", (70, 10)))
    assert dice_rolled(table, "to hit") == 9


@rule("siege.keyholes.safe")
@pytest.mark.parametrize("firer", ["devastators", "light-artillery", "warhound"])
def test_nothing_outside_can_pick_a_unit_at_the_keyholes(table, firer):
    troops = table.orange("guard-squad", section=WALL, level="inside")
    assert table.refusal(table.shoot, table.blue(firer, (40, 18)), troops).rule == "siege.keyholes.safe"


@rule("siege.keyholes.safe")
def test_attackers_at_a_keyhole_are_as_safe(table):
    top, besieger = table.orange("guard-squad", section=WALL), table.blue("marine", AT_KEYHOLE)
    assert table.refusal(table.shoot, top, besieger).rule == "siege.keyholes.safe"


@rule("siege.keyholes.attackers")
def test_three_attackers_fire_in_through_a_keyhole(table):
    squad = table.blue("marine", spots=[(71.5, 13.5 + gap) for gap in range(4)], weapons=["boltgun"])
    target = table.orange("guardsman", (90, 15))
    table.dice(to_hit=[1] * 3)
    table.shoot(squad, target)
    assert "siege.keyholes.attackers" in table.cited


@rule("siege.keyholes.attackers")
def test_closing_up_brings_a_squad_to_the_wall(table):
    marine, target = table.blue("marine", (67, 15)), table.orange("guardsman", (90, 15))
    assert table.refusal(table.shoot, marine, target).rule == "siege.shelter"
    table.start("movement")
    table.order(marine, f"close {WALL}")
    table.dice(to_hit=1)
    table.shoot(marine, target)
    assert table.at(marine)[0] == pytest.approx(71.5, abs=0.15)


@rule("siege.keyholes.duel")
@pytest.mark.parametrize("side", [BLUE, ORANGE])
def test_a_duel_is_at_minus_one_with_four_plus_cover_and_nobody_else_may_be_shot(table, side):
    pair = table.blue("guardsman", AT_KEYHOLE), table.orange("guardsman", section=WALL, level="inside")
    others = table.blue("marine", (60, 21)), table.orange("marine", (85, 21))
    assert table.refusal(table.shoot, pair[side], others[1 - side]).rule == "siege.keyholes.duel"
    table.dice(to_hit=[5, 4], to_wound=4, save=4)
    table.shoot(pair[side], pair[1 - side])
    assert (need(table, "to hit"), need(table, "Keyhole cover save")) == (5, 4)


@rule("siege.keyholes.duel")
def test_a_flamer_in_a_duel_scores_d3_hits_as_its_preview_says(table):
    flamer, troops = gunner(table, "flamer", AT_KEYHOLE), table.orange("marine", section=WALL, level="inside")
    assert table.activate(flamer, "shooting").foresee(table.shot(troops)).lines[0].value == "D3 hits, wound 4+"
    table.dice(hits=3, to_wound=[1, 1, 1])
    table.shoot(flamer, troops)
    assert dice_rolled(table, "to wound") == 3


@rule("siege.keyholes.duel")
def test_there_is_no_close_combat_through_a_keyhole(table):
    marine, troops = (
        table.blue("marine", AT_KEYHOLE, weapons=["melta-bomb"]),
        table.orange("marine", section=WALL, level="inside"),
    )
    table.activate(marine, "assault")
    offered = [option.id for option in table.decision.options if option.refusal is None]
    assert WALL in offered
    assert troops not in offered


@rule("siege.battlements")
def test_any_number_fire_from_a_battlement(table):
    troops = table.orange("guardsman", count=20, section=WALL)
    table.dice(to_hit=[1] * 20)
    table.shoot(troops, table.blue("marine", (55, 18)))
    assert "siege.battlements" in table.cited


@rule("siege.battlements")
@pytest.mark.parametrize(("level", "x"), [("top", 50), ("top", 90), ("inside", 90)])
def test_battlements_and_the_back_of_the_wall_give_three_plus_cover(table, level, x):
    troops = table.orange("guardsman", section=WALL, level=level)
    table.dice(to_hit=6, to_wound=6, save=3)
    table.shoot(gunner(table, "lascannon", (x, 18)), troops)
    assert (table.lost(troops), need(table, "cover save")) == (0, 3)


@rule("siege.battlements")
def test_a_squad_mans_the_wall_shifts_along_it_and_comes_down(table):
    troops = table.orange("guard-squad", (79, 18))
    table.order(troops, f"man {WALL} top")
    assert all(72 < table.at(it)[0] < 75 for it in table.models(troops))
    table.start("movement", ORANGE, 2)
    table.order(troops, f"man {FAR_WALL} inside")
    assert table.get(troops, Post) == Post(FAR_WALL, "inside")
    table.start("movement", ORANGE, 3)
    table.activate(troops, "movement")
    assert table.refusal(table.answer, Spot((68, 6))).rule == "siege.battlements"
    table.answer(Spot((78, 6)))
    assert table.get(troops, Post) is None


@rule("siege.battlements")
def test_a_wall_is_manned_only_from_within_and_from_near(table):
    far, outside = table.orange("marine", (84, 18)), table.orange("marine", (70, 6), name="Picket")
    for group in (far, outside):
        assert not [it for it in exits(table, group) if it.startswith("man")]
        table.pick("stay")


@rule("siege.fearless")
@pytest.mark.parametrize(("x", "flees"), [(80, False), (65, True)])
def test_defenders_take_no_morale_tests_within_the_fortress(table, x, flees):
    troops = table.orange("guardsman", spots=[(x, 18), (x, 20)])
    table.dice(to_hit=6, to_wound=6, morale=[6, 6] * flees, falls_back=[1, 1] * flees)
    table.shoot(gunner(table, "lascannon", (50 if flees else 90, 18)), troops)
    table.end_phase()
    assert (table.get(troops, Fleeing) is not None) == flees
    assert ("siege.fearless" in table.cited) != flees


@rule("siege.overflight")
@pytest.mark.parametrize("flier", ["land-speeder", "assault-marine"])
def test_skimmers_and_jump_infantry_cross_the_wall(table, flier):
    unit = table.blue(flier, (67, 18))
    table.move(unit, (78, 18))
    assert table.at(unit) == (78, 18)
    assert "siege.overflight" in table.cited


@rule("siege.overflight")
@pytest.mark.parametrize(("flier", "x", "mode"), [("land-speeder", 65, "move"), ("stormraven", 50, "zoom")])
def test_nothing_that_flies_stops_on_the_wall(table, flier, x, mode):
    assert table.refusal(table.move, table.blue(flier, (x, 18)), (73.5, 18), mode=mode).rule == "siege.overflight"


@rule("siege.overflight")
def test_jump_infantry_land_on_an_empty_battlement(table):
    table.orange("guardsman", section=FAR_WALL)
    jumpers = table.blue("assault-squad", (64, 11))
    assert f"man {FAR_WALL} top" not in exits(table, jumpers)
    table.pick(f"man {WALL} top")
    assert table.get(jumpers, Post) == Post(WALL, "top")


@rule("siege.shelter")
@pytest.mark.parametrize(("firer", "target"), [("devastators", "guardsman"), ("reaver", "warhound")])
def test_the_walls_shelter_the_courtyard_whatever_the_heights(table, firer, target):
    refusal = table.refusal(table.shoot, table.blue(firer, (50, 18)), table.orange(target, (88, 18)))
    assert refusal.rule == "siege.shelter"
    assert refusal.text.endswith("is sheltered by North Wall.")


@rule("siege.shelter")
@pytest.mark.parametrize(
    ("firer", "at", "words"), [("basilisk", (20, 18), "Earthshaker"), ("marine", (80, 5), "Boltgun")]
)
def test_bombardment_and_enemies_within_reach_the_courtyard(table, firer, at, words):
    table.other_dice(6)
    table.shoot(table.blue(firer, at), table.orange("guardsman", (88, 18)))
    assert table.rolls(f"{words}: to wound")


def russ(table):
    return table.blue("leman-russ", (40, 18), weapons=["battle-cannon"])


@rule("siege.scatter.wall")
def test_a_blast_that_would_scatter_over_the_wall_hits_it(table):
    picket, behind = table.orange("guardsman", (68, 18)), table.orange("guardsman", (77, 18), name="Behind")
    table.dice(scatter=ARROW, direction=RIGHT, distance=[6, 6], against=[6, 1])
    table.shoot(russ(table), picket)
    assert (table.lost(WALL), table.lost(behind)) == (1, 0)
    assert "siege.scatter.wall" in table.cited


@rule("siege.scatter.wall")
@pytest.mark.parametrize("firer", ["leman-russ", "reaver"])
def test_a_blast_at_the_battlement_goes_no_further(table, firer):
    top, behind = table.orange("guardsman", section=WALL), table.orange("guardsman", (78.5, 18), name="Behind")
    table.other_dice(1)
    table.dice(scatter=ARROW, direction=RIGHT, distance=[5, 5])
    table.shoot(table.blue(firer, (40, 18), weapons=["battle-cannon"]), top)
    assert "The shot strays, but no further than North Wall" in table.text
    assert table.lost(behind) == 0
    assert len(table.rolls("against armour 14")) == 1


@rule("siege.scatter.wall")
def test_a_blast_drifts_along_the_top_to_the_next_battlement(table):
    top, next_door = table.orange("guardsman", section=FAR_WALL), table.orange("guardsman", section=WALL, name="Next")
    table.dice(scatter=ARROW, direction=DOWN, distance=[6, 6], against=[1, 1], to_wound=2, save=1)
    table.shoot(table.blue("leman-russ", (40, 6), weapons=["battle-cannon"]), top)
    assert (table.lost(top), table.lost(next_door)) == (0, 1)


@rule("siege.scatter.wall")
def test_a_blast_at_the_battlement_may_fall_short(table):
    top, below = table.orange("guardsman", section=WALL), table.blue("guardsman", (66, 19.5))
    table.dice(scatter=ARROW, direction=LEFT, distance=[5, 5], to_wound=2)
    table.shoot(russ(table), top)
    assert (table.lost(top), table.lost(below)) == (0, 1)


@rule("siege.scatter.wall")
def test_artillery_scatters_over_the_wall(table):
    behind = table.orange("guardsman", (80, 18))
    table.dice(scatter=ARROW, direction=RIGHT, distance=[6, 6], to_wound=2)
    table.shoot(table.blue("light-artillery", (20, 18)), at=(68, 18))
    assert table.lost(behind) == 1
