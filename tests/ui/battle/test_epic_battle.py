"""Emperor Titans at the window, with nothing but mouse and key events."""

import pygame

from game.bots.players import decide
from game.catalog import Game
from game.engine.battle import Battle
from game.engine.overlays import Ghost, Outline
from game.rules.epic.ruleset import Epic
from game.rules.epic.units import base, gap
from game.ui.battle.bars import verdict
from tests.rules.epic.staging import file_of
from tests.rules.epic.table import Table
from tests.ui.battle.test_whole_battles import start
from tests.ui.player import Player


def test_a_whole_battle(monkeypatch):
    player = start(monkeypatch, "epic-mirror", "Baseline")
    while player.battle.decision:
        assert player.layout_faults() == []
        player.enact(decide(player.battle, "baseline"))

    battle = player.battle
    cited = {rule for event in battle.history.events for rule in event.rules()}
    assert {"epic.chassis.declared", "epic.base.movement", "epic.base.shooting", "epic.base.victory"} <= cited
    assert player.sees(verdict(battle.outcome.winner)) and player.sees(battle.outcome.reason)
    assert player.layout_faults() == []


def ordered(table, order):
    """The window on a scene in which Blue's only formation, of Marines or a Titan, has passed its test."""
    table.start()
    player = Player(Game(Battle(Epic(), table.world.setup, 1, world=table.world)), ("human", "human"))
    player.skip()
    player.click(order, nth=-1, wait=False)
    player.skip()
    return player


def shown(player, kind):
    return [mark for mark in player.control.tool.preview.overlays if isinstance(mark, kind)]


def test_one_drag_moves_a_formation_and_stops_it_short_of_a_zone_of_control():
    table = Table()
    ours = table.blue({"land-raider": 3}, spots=file_of(3, 40, spacing=6), force="marines")
    (boy,) = table.units(table.orange({"boyz": 1}, (66, 60)))
    player = ordered(table, "Advance")
    player.drag(table.units(ours)[1], (64, 60))
    assert len(shown(player, Ghost)) == 3
    assert player.sees("Coherency") and player.sees("kept")
    player.press(pygame.K_RETURN)
    world = player.battle.world
    assert all(base(world, unit).at[0] > 55 for unit in table.units(ours))
    assert all(gap(base(world, unit), base(world, boy)) > 4.99 for unit in table.units(ours))


def test_a_barrage_shows_who_is_under_its_template():
    table = Table()
    table.blue("reaver", (40, 60))
    theirs = table.orange({"boyz": 3}, spots=[(80, 58), (80, 62), (87.5, 68)])
    player = ordered(table, "Sustained Fire")
    player.hover(table.units(theirs)[0])
    inks = [mark.ink for mark in shown(player, Outline)]
    assert (inks.count("template"), inks.count("hit")) == (1, 2)
    assert player.sees("2 attacks on Boyz")


def test_an_assault_shows_its_odds_before_the_charge():
    table = Table()
    ours = table.blue({"tactical": 3}, spots=file_of(3, 40), force="marines")
    theirs = table.orange({"boyz": 3}, spots=file_of(3, 64))
    player = ordered(table, "Engage")
    player.drag(table.units(ours)[1], table.units(theirs)[1])
    assert player.sees("Your dice 3 FF") and player.sees("You win")
    assert player.layout_faults() == []
