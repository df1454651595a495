"""Hints, the bots' reasons, the debrief and puzzles, through the window's events."""

import pygame
import pytest

from game import catalog
from game.bots.players import decide
from game.catalog import Game
from game.engine.answers import Pick
from game.engine.components import Clock
from game.engine.history import Answered
from tests.debrief.range import practice
from tests.ui.player import Player

SOLO = ("human", "normal")


def answers(battle):
    return [entry.answer for entry in battle.history.tape if isinstance(entry, Answered)]


def test_a_hint_says_what_and_why_and_changes_nothing_until_it_is_played():
    player = Player(Game(practice()), SOLO)
    before = player.battle.digest()
    player.press(pygame.K_h)
    assert player.sees("It hits half the time")
    assert (player.battle.digest(), player.battle.answers) == (before, 0)
    player.press(pygame.K_ESCAPE)
    assert not player.sees("It hits half the time")
    assert not player.app.dialogs
    player.click("Hint")
    player.click("Play it")
    assert answers(player.battle) == [Pick("rifle")]
    assert not player.sees("It hits half the time")


@pytest.mark.parametrize("scenario", ["titans-duel", "epic-mirror", "siege-outpost", "fleet-mirror"])
def test_following_hints_plays_as_hard_does(scenario):
    player = Player(catalog.open_battle(scenario, 2), ("human", "baseline"))
    player.skip()
    for _ in range(8):
        wanted, number = decide(player.battle, "hard"), player.battle.answers
        player.press(pygame.K_h)  # even when this hint has followed the last by itself
        assert player.control.tool.draft == wanted
        assert player.layout_faults() == []
        player.press(pygame.K_RETURN, wait=False)
        if player.app.dialogs:
            player.wait()
            player.click("Do it anyway", wait=False)
        player.skip()
        assert answers(player.battle)[number] == wanted


def test_a_click_on_the_board_puts_the_hint_away(moving):
    moving.click("robot.0.0")
    moving.press(pygame.K_h)
    moving.click((8, 24))
    assert not moving.control.hints.open
    assert moving.control.tool.draft.points[-1] == pytest.approx((8, 24), abs=0.1)


def test_the_log_gives_a_bots_reasons_when_asked_and_remembers_that():
    player = Player(Game(practice()), ("normal", "human"))
    player.click("Look at the board")
    assert not player.sees("It hits half the time")
    player.click("Why")
    assert player.sees("It hits half the time")
    assert Player().app.settings.reasons


def test_a_long_debrief_shows_the_costliest_decisions_so_far():
    player = Player(Game(practice(["rifle", "pistol", "stone", "rifle", "rifle", "rifle"], faces=(6,))), SOLO)
    player.click("Debrief")
    player.app.screen.critic.progress = 0.5
    player.press(pygame.K_DOWN)
    assert player.sees("So far:")
    assert player.sees("Stone")
    assert not player.sees("No other decision cost anything.")


def test_the_debrief_opens_a_costly_decision_to_be_played_again():
    finished = practice(["rifle", "pistol", "stone", "rifle", "rifle", "rifle"], faces=(6,))
    player = Player(Game(finished), SOLO)
    player.click("Debrief")
    for phrase in ("Strength by turn", "Lucky", "Turn 3, fire", "Stone", "No other decision cost anything."):
        assert player.sees(phrase)
    assert player.layout_faults() == []
    player.click("Play it again")
    assert player.battle.world.the(Clock).round == 3
    assert player.sees("Pick a gun")
    assert finished.outcome


def first_puzzle():
    player = Player()
    player.click("Puzzles")
    assert player.sees("0 of 10 done")
    assert player.layout_faults() == []
    player.click("Start")
    player.skip()
    return player


def test_a_solved_puzzle_is_ticked_and_leads_to_the_next(home):
    player = first_puzzle()
    puzzle = player.control.guide.attempt.puzzle
    while not player.app.dialogs:
        player.control.submit(decide(player.battle, "hard"))
        player.skip()
    assert player.sees("Solved")
    assert player.sees("Next puzzle")
    player.click("All puzzles")
    assert player.sees("1 of 10 done")
    assert Player().app.settings.completed == (puzzle.id,)
    assert not list(home.glob("autosaves/*"))


def test_a_missed_puzzle_offers_its_solution_and_another_try():
    player = first_puzzle()
    solution = player.control.guide.attempt.puzzle.solution
    while not player.app.dialogs:
        player.control.submit(player.battle.decision.candidates()[-1])
        player.skip()
    player.click("Show the solution")
    assert player.sees(" ".join(solution.split()))
    player.click("Try again")
    assert player.battle.answers == 0
    assert player.app.settings.completed == ()
