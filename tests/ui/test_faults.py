"""Whatever goes wrong, the window says so and offers a way on."""

import pygame
import pytest

from game import catalog
from game.catalog import Game
from game.engine.components import Clock
from game.engine.decisions import Choose, Option
from game.saves import list_saves
from tests import toy
from tests.ui.player import Player


def choice(world):
    side = world.the(Clock).side
    return Choose(side, "Choose", [Option("safe", "Safe"), Option("cursed", "Cursed")], rule="toy.move")


@pytest.fixture
def cursed(staged):
    def procedure(world):
        if (yield from choice(world)).option == "cursed":
            raise KeyError("gremlin")

    player = staged(procedure)
    player.click("Cursed")
    return player


def test_a_raising_rule_leaves_a_report_and_can_be_tried_again(cursed, home):
    assert cursed.sees("gremlin") and not cursed.sees("Traceback")
    (report,) = (home / "reports").iterdir()
    assert "Traceback" in report.read_text() and "seed 1" in report.read_text()

    cursed.click("Try again")
    cursed.click("Safe")

    assert cursed.sees("Orange: Choose")


def test_or_skipped(cursed):
    cursed.click("Skip")
    assert cursed.sees("is skipped") and cursed.sees("Orange: Choose")


def test_or_saved_from_just_before_it(cursed):
    cursed.click("Save")
    cursed.press(pygame.K_RETURN)
    assert len(list_saves()) == 1 and cursed.sees("Blue: Choose")


def test_a_raising_bot_is_stood_in_for(staged):
    def broken(world, decision, stream):
        yield
        raise ValueError("lost the plot")

    def procedure(world):
        yield from choice(world)

    player = staged(procedure, ("human", "normal"), tactics={"normal": broken})
    player.click("Safe")
    assert player.sees("lost the plot")

    player.click("Try again")

    assert player.battle.answers == 2 and player.sees("Blue: Choose")


def test_a_card_that_cannot_be_drawn_does_not_trap_the_player(staged):
    def procedure(world):
        yield from choice(world)

    player = staged(procedure, card=lambda *_: 1 / 0)
    player.click("robot.0.0")
    assert len(player.app.dialogs) == 1 and player.sees("ZeroDivisionError")

    player.click("Try again")
    player.click("Safe")

    assert player.sees("Orange: Choose")


def test_play_goes_on_when_the_disk_fails(with_toy, home):
    home.write_text("a file, where the folder should be")
    player = Player(catalog.open_battle("toy-scrap", seed=1))
    assert player.sees("The autosave failed")
    player.click("message")
    player.click((6, 6))
    player.click("Place")

    assert player.battle.answers >= 1 and not player.sees("The autosave failed")


def test_a_battle_that_resumes_early_says_why(with_toy):
    battle = toy.battle()
    battle.notice = "The rules have changed."
    assert Player(Game(battle)).sees("The rules have changed.")
