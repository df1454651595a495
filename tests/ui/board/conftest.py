import numpy as np
import pygame
import pytest

from game.ui.board.camera import Camera
from game.ui.board.renderer import BoardRenderer, Scene
from tests.ui.board.showcase import bare_setup


class Board:
    """A small table in a viewport that does not fill its surface."""

    OUTSIDE = (255, 0, 255)

    def __init__(self, theme="ash", size=(40, 30)):
        self.surface = pygame.Surface((700, 540), depth=32)
        self.surface.fill(self.OUTSIDE)
        self.camera = Camera(size, pygame.Rect(30, 20, 640, 500))
        self.renderer = BoardRenderer(bare_setup(theme, size), "in")

    def frame(self, scene=None, **fields):
        """Indexed by x and y."""
        self.renderer.draw(self.surface, self.camera, scene or Scene(**fields))
        return pygame.surfarray.array3d(self.surface).astype(int)

    def show(self, scene=None, **fields):
        """The first sharp frame."""
        for _ in range(500):
            picture = self.frame(scene, **fields)
            if not self.renderer.refining:
                return picture
        raise AssertionError("the picture never settles")

    def at(self, picture, point):
        x, y = self.camera.to_screen(point)
        return picture[int(x), int(y)]

    def changed(self, before, after):
        """The table points of the pixels that differ."""
        pixels = np.argwhere((before != after).any(axis=2))
        return (pixels + 0.5 - self.camera.origin) / self.camera.scale


@pytest.fixture
def new_board():
    return Board


@pytest.fixture
def board():
    return Board()
