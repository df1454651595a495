"""The bots' judgement, in positions where the right answer is plain, and over whole sieges."""

import pytest

from game import catalog
from game.bots.players import decide
from game.engine.answers import Pick
from game.engine.components import Objective, group_of
from game.geometry.plane import distance
from game.rules.siege.components import ATTACKER, Post, Section
from game.rules.siege.fortress.layout import is_within
from game.rules.siege.tactics.plans import intruders
from tests.rules.scene import ORANGE, shipped
from tests.rules.siege.table import GATE, WALL


def wish(table, level="normal"):
    assert table.decision
    return decide(table.battle, level)


def act(table, group, phase):
    table.activate(group, phase)
    table.answer(wish(table))


def relay(table):
    return table.world.each(Objective)[0][1].area.at


@pytest.mark.parametrize("level", ["baseline", "normal"])
def test_the_attackers_guns_concentrate_on_the_section_that_is_nearly_down(table, level):
    guns = [table.blue("vindicator", (55, y)) for y in (10, 26)]
    table.adjust(WALL, lost=3)

    for gun in guns:
        table.activate(gun, "shooting")
        assert wish(table, level).piece == WALL
        table.answer(Pick("hold"))


def test_it_does_not_bring_a_wall_down_on_its_own_troops(table):
    tank = table.blue("vindicator", (55, 24))
    table.blue("ork", spots=[(71.4, 15 + 1.2 * place) for place in range(8)])
    table.blue("ork", spots=[(70.2, 15 + 1.2 * place) for place in range(8)])
    table.adjust(WALL, lost=1)
    table.orange("terminators", (66, 45))

    table.activate(tank, "shooting")

    assert group_of(table.world, wish(table).piece) != WALL


def test_troops_go_in_by_an_open_gate(table):
    table.adjust(GATE, open=True, forced=True)
    squad = table.blue("combat-squad", (69, 36))
    table.orange("guardsman", (90, 45))
    table.dice(run=6)

    act(table, squad, "movement")

    assert is_within(table.world, table.at(squad))


def test_troops_close_up_to_force_a_gate_that_nobody_holds(table):
    squad = table.blue("tactical", (68, 36))

    act(table, squad, "movement")
    table.end_phase()
    table.answer(Pick("hold"))

    assert table.world.get(GATE, Section).open


def test_a_drill_makes_for_a_wall_and_leaves_the_gate_to_the_troops(table):
    drill = table.blue("breaching-drill", (50, 36))

    act(table, drill, "movement")

    x, y = table.at(drill)
    assert x > 58
    assert abs(y - 36) > 2


def test_the_defender_shoots_the_drill_before_an_empty_tank(table):
    team = table.orange("devastators", section=WALL)
    table.blue("rhino", (60, 12))
    drill = table.blue("breaching-drill", (58, 22))

    table.activate(team, "shooting")

    assert wish(table).piece == drill


def test_spare_defenders_man_an_empty_wall(table):
    table.blue("rhino", (10, 12))
    table.orange("guard-squad", relay(table))
    spare = table.orange("guard-squad", (79, 18))

    act(table, spare, "movement")

    assert table.world.get(spare, Post).section == WALL


def test_the_garrison_falls_back_on_the_relay_once_the_enemy_is_in(table):
    garrison = table.orange("guard-squad", section=WALL)
    table.blue("combat-squad", (80, 44))
    before = distance(table.at(garrison), relay(table))

    act(table, garrison, "movement")

    assert not table.world.has(garrison, Post)
    assert distance(table.at(garrison), relay(table)) < before - 3


def test_the_defender_shuts_an_open_gate(table):
    table.blue("rhino", (10, 12))
    table.adjust(GATE, open=True)
    table.start("movement", ORANGE)

    assert wish(table) == Pick(GATE)


def play(seed, players):
    """The winner, and whether any attacking infantry got within the walls."""
    battle, inside = catalog.new_battle(shipped("siege-outpost"), seed), False
    while battle.decision:
        battle.answer(decide(battle, players[battle.decision.player]))
        inside = inside or any(body.kind == "infantry" for body in intruders(battle.world))
    return battle.outcome.winner, inside


def test_the_attacker_usually_gets_troops_inside():
    assert sum(play(seed, ("normal", "normal"))[1] for seed in range(5)) >= 3


@pytest.mark.parametrize("side", [0, 1])
def test_normal_beats_random_from_either_side(side):
    players = ("normal", "random") if side == ATTACKER else ("random", "normal")
    assert [play(seed, players)[0] for seed in range(2)] == [side, side]
