"""The coverage table, with a fortress on it."""

import pytest
import shapely

from game import catalog
from game.coverage import FreeTable, damage_map, finish, weapons_map, who_can_shoot
from game.dice.odds import sampled
from game.engine.components import group_of, name_of, pieces_of
from game.engine.decisions import Refusal
from game.engine.hooks.coverage import Aim
from game.rules.siege.components import Post, Section
from game.ui.board.fields import Battery
from tests.rules.scene import shipped

SIEGE = catalog.rulesets()["siege"]


def walled(*kinds):
    """An empty table with sections down the line x = 72 to 75, the first centred on y = 36."""
    table = FreeTable.from_setup(SIEGE, shipped("siege-fortress"), empty=True)
    return table, [table.place(kind, 1, (73.5, 36 + 12 * number), 180) for number, kind in enumerate(kinds)]


def test_placing_a_unit_adds_no_fortress():
    table, _ = walled()
    table.place("tactical", 0, (20, 20))
    assert table.world.having(Section) == ()


def test_a_squad_put_on_a_wall_is_posted_there_and_moves_with_it():
    table, (wall,) = walled("wall")
    on_top = group_of(table.world, table.place("devastators", 1, (72.4, 36)))
    assert table.world.get(on_top, Post) == Post(wall, "top")

    table.move(wall, (50, 20))

    assert table.world.get(wall, Section).shape.at == (50, 20)
    assert all(table.shape(wall).contains(table.shape(piece).at) for piece in pieces_of(table.world, on_top))
    table.move(pieces_of(table.world, on_top)[0], (20, 20))
    assert not table.world.has(on_top, Post)


def test_keyholes_leave_dead_ground_at_the_foot_of_the_wall():
    table, _ = walled("wall")
    table.place("guard-lascannons", 1, (74.6, 36))

    heat = finish(weapons_map(SIEGE, table.world, 1, 1.3))

    assert heat.at((50, 36)) >= 3
    assert heat.at((71.25, 36)) == heat.at((71.25, 50)) == 0


def test_a_wall_stops_the_shells_that_scatter_towards_it():
    table, _ = walled("wall", "wall")
    tank, victim = table.place("vindicator", 0, (52, 42)), table.place("marine", 1, (69, 42))
    gun = SIEGE.coverage.guns(table.world, tank)[0]
    land = SIEGE.coverage.landing(table.world, gun, Aim(victim))

    landings = sampled(None, [lambda _: land()], 400).stages[0]

    assert max(landing.shapes[0].at[0] for landing in landings) <= 72
    assert "Stopped by the wall" in {landing.event for landing in landings}


def test_a_unit_behind_the_wall_is_sheltered_until_the_gate_is_opened():
    table, (gate,) = walled("gate")
    tank, victim = table.place("vindicator", 0, (58, 36)), table.place("marine", 1, (80, 36))
    guns = SIEGE.coverage.guns(table.world, tank)
    assert SIEGE.coverage.attack(table.world, guns, Aim(victim)).rule == "siege.shelter"

    table.adjust(gate, "gate", "open")

    assert not isinstance(SIEGE.coverage.attack(table.world, guns, Aim(victim)), Refusal)


def test_the_damage_map_keeps_the_walls():
    table, _ = walled("wall", "wall")
    table.place("vindicator", 0, (58, 42))
    victim = table.place("marine", 1, (20, 20))

    heat = finish(damage_map(SIEGE, table.world, 0, victim, cell=2))

    assert heat.at((69, 41)) > 0.2
    assert heat.at((79, 41)) == 0


@pytest.mark.parametrize("sections", [(), ("gate",)])
def test_a_battle_gets_the_scenarios_fortress_if_the_table_has_none(sections):
    table, _ = walled(*sections)
    attacker = table.place("rhino", 0, (40, 36))
    table.place("tactical", 1, (85, 36))

    world = table.start_battle(1).world

    assert name_of(world, attacker) == "Rhino"
    assert len(world.having(Section)) == (len(sections) or 7)


def shown_as_in_reach(table, piece, point):
    """The probe, the map and the drawn arcs must agree."""
    world, height = table.world, 9
    probed = any(
        line.verdict.fault is None for line in finish(who_can_shoot(SIEGE, world, point, height, 0)).sightlines
    )
    assert probed == (finish(weapons_map(SIEGE, world, 0, height, cell=1)).at(point) > 0)
    assert probed == shapely.contains_xy(Battery.of(SIEGE, world, piece, height).outline(), *point)
    return probed


@pytest.mark.rule("siege.shelter")
def test_overlays_show_the_shelter_of_a_wall_from_a_titan_that_sees_over_it():
    table, _ = walled("wall")
    titan = table.place("warhound", 0, (50, 36))

    assert not shown_as_in_reach(table, titan, (90.5, 36.5))
    assert shown_as_in_reach(table, titan, (90.5, 54.5))


@pytest.mark.rule("siege.artillery.light")
def test_overlays_show_light_artillerys_six_inches_of_dead_ground():
    table, _ = walled("wall")
    gun = table.place("light-artillery", 0, (30, 36))

    assert not shown_as_in_reach(table, gun, (80.5, 36.5))
    assert shown_as_in_reach(table, gun, (81.5, 36.5))
