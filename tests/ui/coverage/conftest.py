import pygame
import pytest

from game import catalog
from game.engine.components import Name, Placement
from tests.ui.player import Player


class Arranger(Player):
    """Someone at the coverage table. A piece is known by its name."""

    def __init__(self, source, size=(1280, 720)):
        super().__init__(size=size)
        self.app.open_table(catalog.open_table(source) if isinstance(source, str) else source)
        self.move((0, 0))
        self.wait()

    @property
    def world(self):
        return self.app.screen.table.world

    @property
    def toolbox(self):
        return self.app.screen.toolbox

    def piece(self, name):
        return next(it for it in self.world.having(Name, Placement) if self.world.get(it, Name).text == name)

    def place(self, name):
        return self.world.get(self.piece(name), Placement)

    def grip(self, name):
        screen = self.app.screen
        return screen.hand.grips(screen.gestures.slack)[name]

    def choose(self, chooser, option):
        self.click(chooser)
        self.click(option)

    def until(self, phrase):
        """Only as long as it takes to show, though more work may be in hand."""
        self.app.frame(0.1)
        while not self.sees(phrase):
            assert not self.app.idle, f"no '{phrase}' among {self.words()}"
            self.app.frame(0.1)

    def undo(self):
        self.press(pygame.K_z, pygame.KMOD_CTRL)

    def name_it(self, name):
        self.type(name)
        self.press(pygame.K_RETURN)


@pytest.fixture
def arranger(with_toy):
    return Arranger


@pytest.fixture
def table(arranger):
    """Anvil stands at (8, 18) and Mangle at (40, 18), face to face, with a café at (24, 9)."""
    return arranger("toy-scrap")
