"""Random input finds no exception and no window that never rests."""

import random

import pygame
import pytest

from game import catalog
from game.ui.battle.screen import BattleScreen
from tests.ui.player import Player

KEYS = [
    *map(ord, "qeastcrfvz123=- nnuxdwmi"),
    *(pygame.K_RETURN, pygame.K_RETURN, pygame.K_ESCAPE, pygame.K_TAB, pygame.K_LEFT, pygame.K_F1, pygame.K_F2),
    *(pygame.K_DOWN, pygame.K_DELETE, pygame.K_F3, pygame.K_F6, pygame.K_F7),
]
SIZES = [(1280, 720), (1400, 900), (640, 480)]


def storm(player, chance, steps, scenario):
    app = player.app

    def somewhere():
        pieces = player.control.playback.scene.pieces if isinstance(app.top, BattleScreen) else ()
        roll = chance.random()
        if roll < 0.35 and app.ui.hotspots:
            return app.ui.pixels(chance.choice(app.ui.hotspots).box).center
        if roll < 0.7 and pieces:
            return player.camera.to_screen(chance.choice(pieces).at)
        return tuple(chance.randrange(side) for side in app.ui.surface.size)

    for _ in range(steps):
        roll, button = chance.random(), chance.choice((1, 1, 1, 1, 2, 3))
        if roll < 0.45:
            player.tap(somewhere(), button)
        elif roll < 0.6:
            player.button(pygame.MOUSEBUTTONDOWN, somewhere(), button)
            player.move(end := somewhere())
            if chance.random() < 0.3:
                player.press(chance.choice(KEYS), wait=False)
                player.move(end := somewhere())
            player.button(pygame.MOUSEBUTTONUP, end, button)
        elif roll < 0.94:
            player.press(chance.choice(KEYS), chance.choice((0, 0, 0, 0, pygame.KMOD_LSHIFT, pygame.KMOD_LCTRL)), False)
        elif roll < 0.995:
            player.send(pygame.MOUSEWHEEL, precise_x=0, precise_y=chance.uniform(-3, 2))
        else:
            pygame.display.set_mode(chance.choice(SIZES))
            player.send(pygame.WINDOWRESIZED)
        app.frame(chance.choice((0.02, 0.5)))
        if not isinstance(app.screen, BattleScreen) and chance.random() < 0.2:
            app.play(catalog.open_battle(scenario, chance.randrange(100)))
    player.wait()


@pytest.mark.parametrize("players", [("human", "human"), ("random", "human")])
def test_a_storm_of_input_breaks_nothing(with_toy, home, players):
    player = Player(catalog.open_battle("toy-scrap", seed=1), players)

    storm(player, random.Random(1), 300, "toy-scrap")

    assert list(home.glob("reports/*")) == []
