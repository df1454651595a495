"""Small signs, drawn as lines: the typeface has no ticks or arrows."""

from collections.abc import Sequence
from itertools import pairwise

import pygame
from pygame import FRect

from game.geometry.plane import Point
from game.ui.kit.painter import Painter
from game.ui.theme import Colour


def sign(ui: Painter, centre: Point, points: Sequence[Point], colour: Colour, width: float = 2) -> None:
    """A line through points about a centre."""
    size, fine = ui.px(24), 4
    sheet = pygame.Surface((size * fine, size * fine), pygame.SRCALPHA)
    sheet.fill((*colour, 0))
    path = [(pygame.Vector2(point) * ui.scale + (size / 2, size / 2)) * fine for point in points]
    radius = width * ui.scale * fine / 2
    for start, end in pairwise(path):
        side = (end - start).normalize().rotate(90) * radius
        pygame.draw.polygon(sheet, colour, (start + side, end + side, end - side, start - side))
    for point in path:
        pygame.draw.circle(sheet, colour, point, radius)
    ui.image(pygame.transform.smoothscale(sheet, (size, size)), FRect(centre, (0, 0)))


def tick(ui: Painter, centre: Point, colour: Colour) -> None:
    sign(ui, centre, ((-4.5, 0.5), (-1.5, 3.5), (4.5, -3.5)), colour, 2.4)
