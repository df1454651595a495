"""Moments of a Titan battle in which the window must show enough to decide on."""

from game import catalog
from game.catalog import Game
from game.engine.components import Placement
from game.engine.overlays import Area
from game.rules.titans.movement.outlook import outlook
from tests.coverage.scenes import bare
from tests.ui.player import Player


def facing_off(blue, orange, gap):
    """The player, then the piece that moves first, then the other."""
    table = bare()
    pieces = table.place(blue, 0, (20, 30)), table.place(orange, 1, (20 + gap, 30), 180)
    player = Player(Game(table.start_battle(1)), ("human", "human"))
    player.skip()
    first = player.battle.decision.player
    return player, pieces[first], pieces[1 - first]


def test_an_overwatch_question_shows_its_odds_before_the_cursor_asks():
    player, watcher, mover = facing_off("marine-dreadnought", "marine-dreadnought", 14)
    player.click(watcher)
    player.click("Overwatch")
    player.skip()
    player.click(mover)
    player.click((27, 30))
    player.click("Move")
    player.skip()
    assert player.sees("may fire on overwatch")
    assert player.sees("Hits on")


def test_a_dreadnoughts_special_attacks_are_spelled_out():
    player, charger, foe = facing_off("marine-dreadnought", "marine-dreadnought", 8)
    player.click(charger)
    player.click("Charge")
    player.click(foe)
    assert player.sees("It gives up its shooting")
    assert not player.sees("Can shoot")
    player.click("Move")
    player.skip()
    assert player.sees("choose how")
    assert {"One attack, 2D6 damage", "One attack, 3+D6 damage and a fall", "Marine Dreadnought 2"} <= {*player.words()}
    assert not [words for words in player.words() if words.endswith("…")]


def test_a_long_kind_gives_way_to_what_the_unit_is_doing():
    player = Player(catalog.open_battle("titans-dreadnoughts", 1), ("human", "human"))
    player.skip()
    assert player.sees("Brother Corvin")
    assert not [words for words in player.words() if "Dreadnought" in words and words.endswith("…")]


def test_a_ghost_outlines_guns_that_share_an_arc_once_at_the_longest_range():
    table = bare()
    reaver = table.place("reaver", 0, (20, 30))
    longest = max((gun.zone for gun in table.ruleset.coverage.guns(table.world, reaver)), key=lambda zone: zone.long)
    _, marks = outlook(table.world, reaver, table.world.get(reaver, Placement))
    assert [mark.geometry for mark in marks if isinstance(mark, Area)] == [longest.area()]


def test_a_move_with_nothing_left_for_stomps_says_so():
    table = bare()
    reaver = table.place("reaver", 0, (20, 30))
    table.place("guard", 1, (25, 30), 180)
    battle = next(it for seed in range(20) if (it := table.start_battle(seed)).decision.player == 0)
    player = Player(Game(battle), ("human", "human"))
    player.click(reaver)
    player.click((31, 30))
    assert player.sees('each stomp takes 3" of the move')
    assert not player.sees("escapes on")
