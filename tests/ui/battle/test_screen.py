"""The battle screen's log, rewind and ruler, and what pointing shows."""

import pygame

from game.catalog import Game
from game.engine.history import Rolled
from tests import toy
from tests.ui.player import Player


def test_a_log_line_opens_its_rule(moving):
    moving.click("Sprocket deploys")
    assert moving.sees("toy.deploy")


def test_the_log_scrolls_back_to_its_start(with_toy):
    player = Player(Game(toy.play(toy.battle())), ("human", "human"))
    player.click("Look at the board")
    assert not player.sees("Sprocket deploys")

    player.wheel((100, 600), 500)

    assert player.sees("Sprocket deploys")


def test_a_solo_player_can_rewind_past_dice(with_toy):
    battle = toy.battle()
    while not (battle.history.tape and isinstance(battle.history.tape[-1], Rolled) and battle.decision.player == 0):
        toy.play(battle, answers=1)
    player = Player(Game(battle), ("human", "normal"))
    answers = battle.answers
    player.press(pygame.K_z, pygame.KMOD_LCTRL)
    assert battle.answers == answers and player.sees("Undo stops at the last roll")

    player.click("Rewind")

    assert battle.answers < answers and player.sees("rewound past dice")


def test_hot_seat_has_no_rewind(moving):
    assert moving.spots("Undo") and not moving.spots("Rewind")


def test_the_ruler_measures_and_moves_nothing(moving):
    moving.press(pygame.K_r)
    moving.click("Exact points")
    moving.drag("robot.0.0", (20, 23))

    assert moving.sees('13"')
    assert moving.sees("Choose a robot")


def test_pointing_shows_terrain_and_any_card(moving):
    moving.hover((24, 9))
    assert moving.sees('Café, building, 8" high')
    moving.hover("robot.1.0")
    assert moving.sees("Brute") and moving.words().count("Mangle") == 2
