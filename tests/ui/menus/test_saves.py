"""Saving under a name, loading, and Continue."""

import pygame
import pytest

from game.content.folders import file_as_typed
from game.saves import list_saves, saves_dir
from tests.ui.player import Player


def test_a_named_save_loads_as_it_was(moving):
    digest = moving.battle.digest()
    moving.press(pygame.K_s, pygame.KMOD_LCTRL)
    moving.type("Last stand")
    moving.press(pygame.K_RETURN)
    assert [save.path.name for save in list_saves()] == ["Last stand.json"]

    later = Player()
    later.click("Load")
    later.click("Last stand")

    assert later.battle.digest() == digest
    assert later.control.session.players == ("human", "human")


def test_continue_resumes_at_the_last_decision(moving):
    moving.click("Anvil")

    later = Player()
    later.click("Continue")

    assert later.sees("Blue: Move Anvil")


@pytest.mark.parametrize("name", ["../up", "a/b\\c", "what?", "NUL", ".hidden"])
def test_any_name_makes_a_listed_file_in_the_saves_folder(name):
    path = file_as_typed(saves_dir(), name, ".json")
    assert path.parent == saves_dir()
    assert not path.name.startswith(".") and path.stem != "NUL" and not set(path.name) & set("\\?")


def test_a_broken_save_is_a_message(menu):
    saves_dir().mkdir(parents=True)
    (saves_dir() / "torn.json").write_text('{"format": "titanfield-save", "vers')
    menu.click("Load")
    menu.click("torn")

    assert menu.sees("cut off")
