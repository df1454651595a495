import pygame
import pytest

from game import catalog
from game.bots.players import decide
from game.catalog import Game
from game.engine.components import Clock
from game.saves import saves_dir, write_save
from tests.debrief.range import MANGLE, practice
from tests.toy.robots import Health
from tests.ui.player import Player

SOLO = ("human", "normal")


def watching(battle):
    player = Player()
    player.app.watch(Game(battle, SOLO))
    player.wait()
    return player


def shown(player):
    """The turn, and Mangle's hull."""
    world = player.control.playback.world
    return world.the(Clock).round, world.get(MANGLE, Health).hull


@pytest.fixture
def six_hits():
    return watching(practice(["rifle"] * 6, faces=(6,)))


def test_it_steps_both_ways_by_action_and_by_turn(six_hits):
    assert shown(six_hits) == (0, 8)
    seen = []
    for name in ("An action forward",) * 2 + ("A turn forward",) * 2 + ("An action back", "A turn back"):
        six_hits.click(name)
        seen.append(shown(six_hits))
    assert seen == [(1, 8), (1, 7), (2, 7), (3, 6), (2, 6), (2, 7)]


def test_it_plays_to_the_end_and_scrubs_back_with_the_log(six_hits):
    six_hits.press(pygame.K_SPACE)
    assert shown(six_hits) == (6, 2)
    assert six_hits.sees("Blue wins. The range closes")
    assert six_hits.layout_faults() == []
    track = six_hits.app.ui.pixels(six_hits.spots("Timeline")[0].box)
    six_hits.tap((track.left + 1, track.centery))
    six_hits.wait()
    assert shown(six_hits) == (0, 8)
    assert not six_hits.sees("Hit 4+")


def test_playing_on_leaves_the_recording_as_it_was(six_hits, home):
    recorded = six_hits.battle
    before = recorded.history.copy()
    for _ in range(4):
        six_hits.press(pygame.K_PAGEDOWN)
    assert not list(home.glob("autosaves/*"))
    six_hits.click("Play on from here")
    six_hits.click("As Blue, against normal")
    assert shown(six_hits) == (4, 5)
    assert six_hits.sees("Pick a gun")
    assert recorded.history == before


@pytest.mark.parametrize("scenario", ["titans-duel", "epic-mirror", "siege-outpost", "fleet-mirror"])
def test_a_save_is_watched_from_the_menu_and_every_stop_can_be_shown(scenario):
    battle = catalog.open_battle(scenario, 1).battle
    while battle.decision and battle.answers < 40:
        battle.answer(decide(battle, "baseline"))
    write_save(saves_dir() / "mine.json", battle, SOLO)
    player = Player()
    player.click("Load")
    player.click("Watch")
    reel = player.app.screen.reel
    player.press(pygame.K_END)
    assert player.control.playback.world.snapshot() == battle.world.snapshot()
    while reel.index:
        player.press(pygame.K_COMMA)
    assert player.control.playback.world.snapshot() == battle.ruleset.opening(battle.setup).snapshot()
