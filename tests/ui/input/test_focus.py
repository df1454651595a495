"""Screens without a mouse."""

import pygame
import pytest

from game.engine.components import Placement
from game.ui.input.bindings import COMMANDS
from game.ui.kit.widgets import Scroll, button
from game.ui.layer import Layer
from tests.ui.player import Player


def tab_to(player, name):
    for _ in range(80):
        player.press(pygame.K_TAB)
        if player.app.focus.spot.name == name:
            return
    raise AssertionError(f"Tab never reaches {name}")


class Rows(Layer):
    """Buttons that share a name, far down a pane and far apart."""

    def __init__(self, app):
        super().__init__(app)
        self.scroll, self.pressed = Scroll(), []

    def draw(self, ui):
        button(ui, pygame.FRect(20, 20, 100, 30), "Above", lambda: self.pressed.append("above"))
        with self.scroll.pane(ui, pygame.FRect(20, 60, 300, 200)) as column:
            for number in range(14):
                for line in range(20 * (number == 9)):
                    column.paragraph(f"Line {line}")
                button(ui, column.take(34), "Row", lambda number=number: self.pressed.append(number))
                column.gap(4)


@pytest.mark.parametrize(
    ("key", "mod", "order"),
    [
        (pygame.K_TAB, 0, [*range(14), "above", 0]),
        (pygame.K_TAB, pygame.KMOD_LSHIFT, [*range(13, -1, -1), "above", 13]),
        (pygame.K_DOWN, 0, [*range(14), 13, 13]),
    ],
)
def test_the_ring_visits_each_control_of_a_pane_once_and_shows_it_whole(key, mod, order):
    player = Player()
    player.app.show(rows := Rows(player.app))
    player.wait()
    player.press(pygame.K_TAB)
    for _ in order:
        player.press(key, mod)
        assert player.app.focus.spot.box.height >= 30
        player.press(pygame.K_RETURN)

    assert rows.pressed == order


def test_settings_by_keyboard():
    player = Player()
    tab_to(player, "Settings")
    player.press(pygame.K_RETURN)
    tab_to(player, "Volume")
    player.press(pygame.K_LEFT)
    tab_to(player, "Centimetres")
    player.press(pygame.K_SPACE)
    assert (player.app.settings.volume, player.app.settings.units) == (65, "cm")

    tab_to(player, "Change keys")
    player.press(pygame.K_RETURN)
    tab_to(player, "confirm key 1")
    for action in list(COMMANDS)[1:30]:
        player.press(pygame.K_DOWN)
        assert player.app.focus.spot.name == f"{action} key 1"


def test_arrows_go_down_a_menu_and_the_mouse_puts_the_ring_away(moving):
    for key in (pygame.K_ESCAPE, pygame.K_DOWN):
        moving.press(key)
    assert moving.app.focus.spot.name == "Save"

    moving.move((5, 5))

    assert moving.app.focus.spot is None


def test_in_a_battle_f6_reaches_the_panels_and_esc_gives_the_keys_back(moving):
    moving.press(pygame.K_F6)
    tab_to(moving, "Rules")
    moving.press(pygame.K_RETURN)
    assert moving.app.dialogs

    moving.press(pygame.K_ESCAPE)
    moving.press(pygame.K_ESCAPE)

    assert not moving.app.dialogs and moving.app.focus.spot is None


def test_the_arrows_carry_a_piece_across_the_table():
    player = Player()
    player.click("Coverage table")
    screen = player.app.screen
    piece = next(iter(screen.table.ruleset.coverage.models(screen.table.world)))
    start = screen.table.world.get(piece, Placement).at
    player.press(pygame.K_F7)
    player.app.key_pointer.at.update(screen.viewer.camera.to_screen(start))

    for key in (pygame.K_SPACE, pygame.K_RIGHT, pygame.K_RIGHT, pygame.K_SPACE):
        player.press(key)

    gone = 32 * player.app.ui.scale / screen.viewer.camera.scale
    assert screen.table.world.get(piece, Placement).at == pytest.approx((start[0] + gone, start[1]), abs=0.3)
