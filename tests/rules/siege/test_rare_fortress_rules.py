"""Rules of the fortress that a battle between bots may never reach, brought about in the shipped scenarios."""

import pytest

from game.engine.components import Placement
from game.rules.siege.components import Post
from game.rules.siege.movement.room import lift
from tests.rules.scene import BLUE, ORANGE
from tests.rules.siege.gunnery import ARROW, ON_TARGET, RIGHT

rule = pytest.mark.rule


def bring(table, name, x, y):
    """Lines a unit up from a point downwards, as its moves might have."""
    group = table.unit(name)
    for number, piece in enumerate(table.models(group)):
        table.set(piece, Placement((x, y + 1.05 * number)))
    return group


@pytest.fixture
def outpost(table):
    """Its outer face is at x = 56, with keyholes at y = 3, 9, 39 and 45."""
    table.scenario("siege-outpost")
    table.other_dice(1)
    return table


@pytest.fixture
def fortress(table):
    table.scenario("siege-fortress")
    table.other_dice(1)
    return table


@rule("siege.keyholes.attackers")
def test_devastators_fire_in_at_the_sentinel(outpost):
    lift(outpost.world, outpost.unit("Wall Lances"))
    outpost.shoot(bring(outpost, "Squad Dorn", 55.5, 8), outpost.unit("Picket"))
    assert "siege.keyholes.attackers" in outpost.cited


@rule("siege.keyholes.duel")
def test_they_duel_with_a_garrison(outpost):
    outpost.shoot(bring(outpost, "Squad Dorn", 55.5, 38), outpost.unit("Second Squad"))
    assert "siege.keyholes.duel" in outpost.cited


@rule("siege.gate.operate")
@rule("siege.gate.cover")
def test_they_fire_through_the_open_gate(outpost):
    squad = bring(outpost, "Squad Dorn", 40, 22)
    outpost.start("movement", ORANGE)
    outpost.pick(outpost.unit("Outpost Gate"))
    outpost.dice(to_hit=[6] * 4, to_wound=[6, 1, 1, 1])
    outpost.shoot(squad, outpost.unit("Colonel's Guard"))
    assert {"siege.gate.operate", "siege.gate.cover"} <= outpost.cited


@rule("siege.overflight")
@rule("siege.emplacement.disabled")
def test_jump_infantry_take_the_tower_and_silence_its_gun(outpost):
    squad, tower = bring(outpost, "Squad Corvin", 54, 3), outpost.unit("North Tower")
    bring(outpost, "Lance Team", 69, 3)
    outpost.world.drop(outpost.unit("Lance Team"), Post)
    outpost.move(squad, (61, 5.1))
    outpost.start("movement", BLUE, 2)
    outpost.order(squad, f"man {tower} inside")
    outpost.start("shooting", ORANGE)
    assert outpost.refusal(outpost.pick, outpost.unit("Tower Gun")).rule == "siege.emplacement.disabled"
    assert {"siege.overflight", "siege.emplacement.disabled"} <= outpost.cited


@rule("siege.scatter.wall")
def test_a_demolisher_shell_scatters_into_the_wall(outpost):
    outpost.dice(scatter=ARROW, direction=RIGHT, distance=[6, 6])
    outpost.shoot(bring(outpost, "Hammerfall", 40, 42), outpost.unit("South Wall"))
    assert "siege.scatter.wall" in outpost.cited


@pytest.mark.parametrize(
    ("face", "result"),
    [
        pytest.param(face, result, marks=rule(f"siege.damage.{result}"))
        for face, result in ((1, "ricochet"), (2, "scratch"), (3, "structural"), (5, "internal"), (6, "breach"))
    ],
)
def test_a_demolisher_shell_rolls_on_the_table(outpost, face, result):
    outpost.dice(scatter=ON_TARGET, against=[6, 6], damage_to=face)
    outpost.shoot(bring(outpost, "Hammerfall", 40, 42), outpost.unit("South Wall"))
    assert f"siege.damage.{result}" in outpost.cited


@rule("siege.breacher.contact")
@rule("siege.breacher.grind")
def test_the_drill_grinds_into_the_wall(outpost):
    outpost.move(bring(outpost, "Mole", 48, 6), (56, 6), mode="ram")
    outpost.start("start", BLUE, 2)
    outpost.end_phase()
    assert {"siege.breacher.contact", "siege.breacher.grind"} <= outpost.cited


@rule("siege.damage.detonation")
def test_a_stompas_cannon_detonates_a_wall(fortress):
    fortress.dice(scatter=ON_TARGET, against=[6, 6], damage_to=6)
    fortress.shoot(bring(fortress, "Gorkfist", 55, 6), fortress.unit("North Wall"))
    assert "siege.damage.detonation" in fortress.cited


@rule("siege.artillery.barrage")
@rule("siege.base.buildings")
def test_a_barrage_falls_on_the_keep(fortress):
    fortress.dice(scatter=[ON_TARGET] * 3)
    fortress.shoot(fortress.unit("Lobba One"), fortress.unit("The Keep"), weapon="barrage")
    assert {"siege.artillery.barrage", "siege.base.buildings"} <= fortress.cited
