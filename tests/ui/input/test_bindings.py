import re
from pathlib import Path

import pygame
import pytest

import game.ui
from game.ui.input import bindings
from game.ui.input.bindings import ANYWHERE, COMMANDS, Bindings, chord_of, spelled
from game.ui.menus.keys import BATTLE_KEYS
from game.ui.settings import Preferences
from tests.ui.player import Player


def choose_key(player, action, key, mod=0):
    player.press(pygame.K_F1)
    player.click("Change keys")
    while not player.spots(f"{action} key 1"):
        player.press(pygame.K_PAGEDOWN)
    player.click(f"{action} key 1")
    player.press(key, mod)


def close_dialogs(player):
    while player.app.dialogs:
        player.press(pygame.K_ESCAPE)


@pytest.mark.parametrize(
    ("written", "chord"),
    [
        ("ctrl + z", "Ctrl+Z"),
        ("Alt+Cmd+page up", "Ctrl+Alt+Page Up"),
        ("+", "Plus"),
        ("Ctrl++", "Ctrl+Plus"),
        ("ö", "Ö"),
    ],
)
def test_spellings(written, chord):
    assert spelled(written) == chord


def test_the_usual_keys_are_spelled_as_events_are():
    assert all(spelled(chord) == chord for command in COMMANDS.values() for chord in command.keys)
    assert chord_of(pygame.Event(pygame.KEYDOWN, key=pygame.K_KP7, mod=pygame.KMOD_LSHIFT | pygame.KMOD_NUM)) == "7"


def test_a_key_clashes_only_on_a_screen_that_has_both_actions():
    assert Bindings({}).rivals("hint", "G") == []
    assert Bindings({}).rivals("fit", "M") == ["next-model", "mirror"]


def test_every_action_that_a_hint_or_a_screen_names_exists():
    source = "".join(path.read_text() for path in Path(game.ui.__file__).parent.rglob("*.py"))

    named = set(re.findall(r"""key_of\(["']([\w-]+)["']\)""", source))
    assert named and named <= COMMANDS.keys()


def test_a_rebound_key_acts_and_shows_in_hints_and_the_old_one_is_dead(moving):
    moving.click("Anvil")
    choose_key(moving, "turn-right", pygame.K_k)
    moving.click("Done")
    assert moving.sees("Q, K")
    close_dialogs(moving)
    assert moving.sees("Q and K turn")

    moving.press(pygame.K_e)
    assert moving.control.tool.draft is None
    moving.press(pygame.K_k)
    assert moving.control.tool.draft is not None
    assert Preferences().now.keys == {"turn-right": ("K",)}


@pytest.mark.parametrize(("answer", "keys"), [("Leave it", {}), ("Move it here", {"hint": ("F",), "fit": ()})])
def test_a_clash_is_put_to_the_player(moving, answer, keys):
    choose_key(moving, "hint", pygame.K_f)
    assert moving.sees("F is already in use") and moving.sees("Fit the table")

    moving.click(answer)

    assert Preferences().now.keys == keys


def test_a_key_for_every_screen_cannot_be_a_letter(moving):
    choose_key(moving, "settings", pygame.K_o)
    assert moving.sees("needed for typing")

    moving.press(pygame.K_o, pygame.KMOD_LALT)

    assert bindings.key_of("settings") == "Alt+O"


@pytest.mark.parametrize("door", ["Coverage table", "Scenario editor"])
def test_the_other_boards_follow_the_bindings(door):
    player = Player()
    player.app.change_settings(keys={"rulebook": ("B",)})
    player.click(door)
    close_dialogs(player)

    player.press(pygame.K_F2)
    assert not player.app.dialogs
    player.press(pygame.K_b)
    assert type(player.app.top).__name__ == "Rulebook"


def test_a_battles_list_of_keys_leaves_none_out():
    listed = {word for _, rows in BATTLE_KEYS for keys, _ in rows for word in re.findall(r"[\w-]+", keys)}
    own = {it.id for it in COMMANDS.values() if "battle" in it.scopes and it.group != ANYWHERE}
    assert own - listed == set()
