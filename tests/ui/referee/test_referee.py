import pygame
import pytest

from game import catalog
from game.bots.players import decide
from game.engine.components import Placement, Score
from game.engine.history import Refereed
from game.rules.titans.components import Shields
from game.saves import latest_autosave, read_save
from game.ui.referee.screen import RefereeScreen
from game.ui.replay.screen import ReplayScreen
from tests.conformance.rulings import play_until_open
from tests.ui.player import Player

SOLO, HOT_SEAT = ("human", "baseline"), ("human", "human")
TITAN = "blue.001"


def seated(scenario="titans-duel", players=HOT_SEAT):
    game = catalog.open_battle(scenario, 1)
    play_until_open(game.battle, "baseline")
    return Player(game, players), game.battle


def place(battle, piece=TITAN):
    return battle.world.get(piece, Placement).at


def test_a_piece_is_dragged_and_damaged_and_the_log_says_so_until_it_is_undone():
    player, battle = seated()
    before = battle.digest()
    player.click("Menu")
    player.click("Referee mode")
    assert player.sees("Referee mode")
    player.drag(place(battle), (30, 40))
    player.click("Void shield: Number up less")
    player.click("Done")
    assert place(battle) == pytest.approx((30, 40), abs=0.5)
    assert battle.world.get(TITAN, Shields).points == (0, 15, 15, 15)
    assert player.sees("Referee: Iron Psalm is moved")
    player.click("Undo")
    assert battle.digest() == before


def test_a_drop_on_another_piece_is_refused_and_discard_keeps_nothing():
    player, battle = seated()
    before = battle.history.copy()
    player.press(pygame.K_F4)
    player.drag(place(battle), place(battle, "orange.001"))
    assert player.sees("Iron Psalm would overlap Red Tithe.")
    player.press(pygame.K_DELETE)
    assert player.sees("no longer in the battle")
    player.click("Discard")
    assert (player.battle, battle.history) == (battle, before)


def test_closing_the_window_keeps_the_ruling_in_the_autosave():
    player, _ = seated()
    player.press(pygame.K_F4)
    player.click("Score: Points for Blue more")
    player.send(pygame.QUIT)
    saved = read_save(latest_autosave().path, catalog.rulesets()).battle
    assert (saved.history.tape[-1], saved.world.the(Score).points) == (Refereed(), (1, 0))


def test_bots_wait_for_the_referee():
    player, battle = seated()
    player.app.play(catalog.Game(battle, None), ("baseline", "baseline"))
    answers = battle.answers
    player.press(pygame.K_F4)
    assert isinstance(player.app.screen, RefereeScreen)
    assert battle.answers == answers


def test_a_call_in_mid_action_is_kept_until_the_action_ends():
    game = catalog.open_battle("fleet-patrol", 1)
    play_until_open(battle := game.battle, "baseline")
    while not battle.cannot_referee():
        battle.answer(decide(battle, "baseline"))
    player = Player(game, HOT_SEAT)
    player.press(pygame.K_F4)
    assert player.sees("This action must be finished")
    while battle.cannot_referee():
        player.control.session.answer(decide(battle, "baseline"))
    player.move((600, 300))
    player.wait()
    assert isinstance(player.app.screen, RefereeScreen)


def test_a_replay_has_no_referee():
    player, battle = seated()
    player.app.show(screen := ReplayScreen(player.app, catalog.Game(battle, None)))
    screen.control.call_referee()
    player.press(pygame.K_F4)
    assert player.app.screen is screen


@pytest.mark.parametrize(
    ("scenario", "name"),
    [
        ("titans-river", "Third Squad"),
        ("epic-imperator", "Dies Ultima"),
        ("siege-outpost", "Bulwark"),
        ("fleet-patrol", "Steadfast"),
    ],
)
def test_each_rule_sets_settings_fit_the_smallest_window(scenario, name):
    player, _ = seated(scenario)
    player.press(pygame.K_F4)
    player.click(name)
    assert player.words().count(name) >= 2
    assert player.layout_faults() == []


def test_a_solo_player_may_rewind_and_keep_the_dice():
    player, battle = seated(players=SOLO)
    session = player.control.session
    while (
        not any(event.dice for event in battle.history.events[battle.history.marks[-2].events :]) or not battle.answers
    ):
        session.answer(decide(battle, "baseline"))
    player.skip()
    player.click("Menu")
    player.click("Rewind: new dice")
    player.click("Rewind")
    assert battle.history.rewinds == 0
    assert any(event.rule == "game.rewind" for event in battle.history.events)


def test_the_data_sheet_turns_from_a_clicked_formation_to_the_bots_acting_one():
    player, battle = seated("epic-imperator")
    player.app.play(catalog.Game(battle, None), ("baseline", "baseline"))
    control, events = player.control, battle.history.events
    control.inspected = "1.07"
    while not (glides := [cue.piece for event in events for cue in event.cues if cue.effect == "glide"]):
        control.session.answer(decide(battle, "baseline"))
    control.sync(60)
    assert control.inspected == control.group_of(glides[-1])
