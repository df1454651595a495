"""What the `normal` bot is meant to do, each in a position that calls for it."""

import pytest

from game import catalog
from game.bots.players import decide
from game.engine.answers import Pick
from game.engine.world import BATTLE
from game.geometry.plane import bearing, turn
from game.geometry.shapes import Shape
from game.rules.common.components import Acted
from game.rules.fleet.components import CommandLost, Holding, Orders, Way
from game.rules.fleet.fields import shelters
from tests.rules.scene import shipped


def let_it_move(table, ship, orders=False):
    table.other_dice(2)
    if not orders:
        table.set(BATTLE, CommandLost(ship))
    table.select(ship)
    while table.decision.subject and (table.decision.subject == ship or table.get(ship, Acted)):
        table.answer(decide(table.battle, "normal"))


def test_it_crosses_the_enemys_bow(table):
    ship, enemy = table.blue("lunar", (24, 30)), table.orange("lunar", (31, 22), facing=90)

    let_it_move(table, ship)

    here, there = table.at(ship), table.at(enemy)
    assert abs(turn(90, bearing(there, here))) <= 45
    assert 45 <= abs(turn(table.facing(ship), bearing(here, there))) <= 135


def test_it_moves_the_shield_ship_first_and_keeps_escorts_in_its_bubble(table):
    escort, host = table.blue("sword", (14, 20)), table.blue("castellian", (14, 24))
    table.orange("murder", (45, 24))
    table.start()
    assert decide(table.battle, "normal") == Pick(host)

    let_it_move(table, host)
    let_it_move(table, escort)

    assert shelters(Shape(table.at(host), 3), Shape(table.at(escort), 0.64))


def test_it_keeps_eldar_fast_under_the_enemys_guns(table):
    ship = table.blue("shadow", (10, 24))
    table.orange("retribution", (36, 24), facing=90)

    let_it_move(table, ship, orders=True)

    assert table.get(ship, Orders).order == "all-ahead-full"
    assert table.get(ship, Way).length > 10


def test_it_closes_to_bite(table):
    kraken, prey = table.blue("doom-ripper", (10, 20)), table.orange("lunar", (17, 24), facing=0)

    let_it_move(table, kraken, orders=True)

    assert table.get(kraken, Holding).victim == prey


def test_it_steers_clear_of_its_own_torpedoes(table):
    launcher, escort = table.blue("lunar", (4, 24)), table.blue("sword", (14, 22), facing=10)
    table.orange("murder", (40, 24))
    table.launch(launcher, (20, 24))
    table.reach("ordnance")
    table.start(turn=2)

    let_it_move(table, escort)

    assert abs(table.at(escort)[1] - 24) > 0.5 + 0.64


@pytest.mark.parametrize(("friend", "fires"), [((15, 30), True), ((15, 24), False)])
def test_it_launches_no_torpedoes_through_a_friend(table, friend, fires):
    ship = table.blue("lunar", (10, 24))
    table.blue("sword", friend)
    table.orange("murder", (20, 24))
    table.select(ship, "shooting")

    assert (decide(table.battle, "normal") != Pick("done")) == fires


@pytest.mark.parametrize(("friend", "fires"), [((10, 40), True), ((31, 24), False)])
def test_it_lays_no_template_on_its_own_ships(table, friend, fires):
    ship = table.blue("dominator", (10, 24))
    table.blue("shadow", friend)
    table.orange("sword", (30, 24))
    table.select(ship, "shooting")

    assert (decide(table.battle, "normal") != Pick("done")) == fires


@pytest.mark.parametrize(("attacker", "answer"), [("sword", "carry-on"), ("retribution", "brace")])
def test_it_braces_only_against_a_heavy_blow(table, attacker, answer):
    ship, target = table.blue(attacker, (20, 24), facing=90), table.orange("shadow", (25, 24))
    table.asks = True
    table.fire(ship, target)

    assert decide(table.battle, "normal") == Pick(answer)


@pytest.mark.parametrize("loser", ["random", "baseline"])
def test_normal_wins_the_mirror(loser):
    wins = 0
    for seed in range(4):
        battle = catalog.new_battle(shipped("fleet-mirror"), seed)
        while battle.decision:
            battle.answer(decide(battle, "normal" if battle.decision.player == seed % 2 else loser))
        wins += battle.outcome.winner == seed % 2
    assert wins >= 3
