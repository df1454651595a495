import pygame
import pytest

from game import catalog
from game.catalog import Game
from game.dice.expressions import parse
from game.dice.rolls import Check, Direction, Lookup, Total
from game.engine.answers import Pick
from game.engine.battle import RefusedError
from game.engine.decisions import Choose, Option
from game.engine.history import Rolled
from game.saves import latest_autosave
from tests.debrief.range import MANGLE, practice
from tests.toy.robots import Health
from tests.ui.player import Player


def turn_on(player):
    player.click("Menu")
    player.click("Real dice: off")


def keys(player, digits):
    for digit in digits:
        player.press(pygame.K_RETURN if digit == " " else ord(digit))


@pytest.fixture
def rolling(staged):
    """Makes a battle that waits on this roll, and a list for its value."""

    def stage(roll):
        values = []

        def procedure(world):
            yield from Choose(0, "Go", [Option("a", "Roll"), Option("b", "Or roll")], rule="toy.fire")
            values.append((yield from roll))

        player = staged(procedure)
        turn_on(player)
        player.click("Roll")
        assert player.layout_faults() == []
        return player, values

    return stage


@pytest.mark.parametrize(
    ("roll", "typed", "value"),
    [
        (Check("Hit", "toy.fire", 4, 3), "7461 ", 2),
        (Total("Damage", "toy.fire", parse("30+2D6")), "256 ", 37),
        (Total("Damage", "toy.fire", parse("3D10")), "01 10 ", 21),
        (Total("Damage", "toy.fire", parse("2D20")), "173 ", 20),
        (Direction("Direction", "toy.fire"), "270 ", 270),
    ],
)
def test_typed_dice_give_the_roll_its_value(rolling, roll, typed, value):
    player, values = rolling(roll)
    keys(player, typed)
    assert values == [value]
    assert player.sees("Real dice")


def test_a_special_die_is_entered_by_what_it_shows_and_can_be_taken_back(rolling):
    player, values = rolling(Lookup("Artillery", "toy.fire", (2, 4, None), names=("2", "4", "Misfire")))
    player.click("face 4")
    player.click("Take back")
    player.click("Confirm")
    assert values == []
    player.click("face Misfire")
    player.click("Confirm")
    assert values == [None]


def test_an_arrow_is_entered_on_a_compass(rolling):
    player, values = rolling(Direction("Direction", "toy.fire"))
    dial = player.app.ui.pixels(player.spots("compass")[0].box)
    player.tap((dial.centerx, dial.bottom - 4))
    player.wait()
    player.click("Confirm")
    assert values == [pytest.approx(90, abs=2)]


def test_a_roll_may_be_left_to_the_program_and_turning_them_off_rolls_it():
    player = Player(Game(practice(faces=(6,))), ("human", "normal"))
    turn_on(player)
    player.click("Rifle")
    player.click("Roll for me")
    player.click("Rifle")
    player.click("Menu")
    player.click("Real dice: on")
    assert player.battle.world.get(MANGLE, Health).hull == 6
    assert not any(entry.real for entry in player.battle.history.tape if isinstance(entry, Rolled))


def test_the_opening_rolls_are_asked_for_and_the_autosave_never_rolls_for_the_player():
    Player().app.change_settings(real_dice=True)
    player = Player(catalog.open_battle("titans-duel", 1), ("human", "human"))
    assert player.battle.awaited_roll
    for face in "6161":
        if player.battle.awaited_roll:
            keys(player, face * len(player.battle.awaited_roll.sides()) + " ")
    assert player.battle.decision
    resumed = catalog.open_battle(latest_autosave().path).battle
    assert resumed.history == player.battle.history


def test_dice_that_do_not_fit_the_roll_are_refused():
    battle = practice()
    battle.real_dice = True
    battle.answer(Pick("rifle"))
    for faces in ((7,), (0,), (4, 4), ()):
        with pytest.raises(RefusedError):
            battle.throw(faces)
    battle.throw((4,))
    assert battle.world.get(MANGLE, Health).hull == 7
