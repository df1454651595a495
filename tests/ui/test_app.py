"""The window as a whole."""

import pygame
import pytest

from game import catalog
from game.content.errors import ContentError
from game.ui.app import run
from tests.ui.player import Player


def test_an_idle_window_draws_nothing(moving):
    assert moving.app.idle
    assert not moving.app.frame(1)


def test_no_display_is_a_message(monkeypatch):
    pygame.display.quit()
    monkeypatch.setenv("SDL_VIDEODRIVER", "no-such-driver")
    with pytest.raises(ContentError, match="needs a display"):
        run()


@pytest.mark.parametrize("size", [(1280, 720), (1280, 1024), (3840, 2160)])
def test_no_text_overlaps_or_leaves_the_window(with_toy, size):
    player = Player(size=size)

    def look():
        assert player.layout_faults() == []

    look()
    player.click("New battle")
    look()
    player.app.play(catalog.open_battle("toy-scrap", seed=1))
    player.wait()
    look()
    for key, mod in ((pygame.K_F1, 0), (pygame.K_F2, 0), (pygame.K_ESCAPE, 0), (pygame.K_s, pygame.KMOD_LCTRL)):
        player.press(key, mod)
        look()
        player.press(pygame.K_ESCAPE)


@pytest.mark.parametrize("size", [(1, 1), (40, 30), (1280, 20), (20, 720)])
def test_a_window_too_small_for_the_layout_survives(moving, size):
    for each in (size, (1280, 720)):
        pygame.display.set_mode(each)
        moving.send(pygame.WINDOWSIZECHANGED, x=each[0], y=each[1])
        moving.wait()
        assert not moving.app.dialogs and moving.spots("Menu")
