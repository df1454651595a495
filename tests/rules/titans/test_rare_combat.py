"""Rules that a battle between bots may never reach, brought about with the shipped scenarios' own models."""

import pytest

from game.engine.components import Placement, Terrain
from tests.rules.titans.armoury import beside, fight

rule = pytest.mark.rule


def meet(table, scenario, ours, theirs, gap=0.0, facing=180):
    """Stands two of a scenario's units face to face, where its centre line is clearest."""
    table.scenario(scenario)
    blue, orange = table.unit(ours), table.unit(theirs)
    shapes = [terrain.shape for _, terrain in table.world.each(Terrain)]
    x = table.world.setup.scenario.table.width / 2
    depths = range(4, int(table.world.setup.scenario.table.depth) - 4)
    y = max(depths, key=lambda y: min(shape.distance_to((x, y)) for shape in shapes))
    table.set(blue, Placement((x - 3 - gap / 2, y)))
    table.set(orange, Placement(beside(table, blue, theirs, gap), facing))
    return blue, orange


@rule("titans.melee.parry")
@rule("titans.melee.initiative")
@rule("titans.melee.location")
def test_a_reaver_crosses_swords_with_a_phantom(table):
    meet(table, "titans-eldar", "reaver", "phantom")
    table.other_dice(6)
    fight(table)
    assert {f"titans.melee.{name}" for name in ("parry", "initiative", "location")} <= table.cited


@rule("titans.melee.rear")
def test_a_reaver_catches_a_phantom_from_behind(table):
    meet(table, "titans-eldar", "reaver", "phantom", facing=0)
    table.other_dice(1)
    fight(table)
    assert "titans.melee.rear" in table.cited


@rule("dreadnoughts.pound")
@rule("dreadnoughts.tear")
@rule("dreadnoughts.trip")
@rule("dreadnoughts.crush")
@pytest.mark.parametrize("attack", ["pound", "tear", "trip", "crush"])
def test_an_eldar_dreadnought_lays_hands_on_an_ork_one(table, attack):
    _, ork = meet(table, "titans-dreadnoughts", "eldar-dreadnought", "ork-dreadnought")
    table.dice(6)
    table.other_dice(4)
    fight(table, attack)
    assert f"dreadnoughts.{attack}" in table.cited
    assert table.damage(ork)


@rule("titans.blast.malfunction")
def test_a_knights_siege_cannon_bursts(table):
    knight, revenant = meet(table, "titans-eldar", "knight", "revenant", gap=4)
    table.dice(hit=1, scatter=1, artillery=6, wound=6)
    table.other_dice(1)
    table.fire(knight, revenant, weapon="right-arm")
    assert "titans.blast.malfunction" in table.cited
    assert table.damage(knight, "right-arm")
