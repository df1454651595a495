"""The picture behind the menu: two war engines facing each other through the smoke."""

from functools import lru_cache

import numpy as np
import pygame
from pygame import Surface

from game.geometry.plane import Point, bearing, offset, step
from game.ui.board.sprites import art
from game.ui.theme import BACKDROP, GOLD, SHIELD

_SMOKE = (160, 90)
# Each part's art, its size, and how far it is ahead and to the right, all in the machine's radii.
_GREATER = (
    ("warlord-legs", 1, (0, 0)),
    ("weapon-turbo-laser", 0.52, (0.4, -0.72)),
    ("weapon-gatling", 0.52, (0.4, 0.72)),
    ("warlord-torso", 1, (0, 0)),
)
_LESSER = (
    ("reaver-legs", 1, (0, 0)),
    ("weapon-melta", 0.52, (0.4, -0.72)),
    ("weapon-fist", 0.52, (0.4, 0.72)),
    ("reaver-torso", 1, (0, 0)),
)


@lru_cache(maxsize=1)
def backdrop(size: tuple[int, int]) -> Surface:
    width, height = size
    picture = pygame.transform.smoothscale(_smoke(), size)
    near, far = (width * 0.6, height * 0.69), (width * 0.85, height * 0.22)
    heading = bearing(near, far)
    marks = Surface(size, pygame.SRCALPHA)
    arc = [near, *(step(near, heading + angle, height * 0.86) for angle in range(-36, 37, 2))]
    pygame.draw.polygon(marks, (*GOLD, 20), arc)
    pygame.draw.aalines(marks, (*GOLD, 110), True, arc)
    picture.blit(marks)
    _machine(picture, _GREATER, near, heading, height * 0.2, 0)
    _machine(picture, _LESSER, far, heading + 172, height * 0.125, 1)
    return picture


def _smoke() -> Surface:
    noise = np.random.default_rng(3)
    clouds = np.zeros(_SMOKE)
    for cells, weight in ((6, 0.5), (14, 0.3), (40, 0.2)):
        grain = pygame.surfarray.make_surface(noise.integers(0, 256, (cells, cells, 1)).repeat(3, axis=2))
        clouds += weight / 255 * pygame.surfarray.array_red(pygame.transform.smoothscale(grain.convert(32), _SMOKE))
    x, y = np.meshgrid(np.linspace(0, 1, _SMOKE[0]), np.linspace(0, 1, _SMOKE[1]), indexing="ij")
    light = np.exp(-(((x - 0.76) / 0.36) ** 2) - ((y - 0.45) / 0.7) ** 2) * (0.2 + 1.3 * clouds)
    colours = np.add(BACKDROP, light[..., None] * (78, 58, 28))
    return pygame.surfarray.make_surface(colours.astype(np.uint8)).convert(32)


def _machine(
    picture: Surface, parts: tuple[tuple[str, float, Point], ...], at: Point, facing: float, radius: float, side: int
) -> None:
    for name, size, place in parts:
        image = pygame.transform.rotozoom(art(name, round(2 * radius * size), side), -facing, 1)
        box = image.get_rect(center=offset(at, facing, (place[0] * radius, place[1] * radius)))
        shadow = image.copy()
        shadow.fill((0, 0, 0, 90), special_flags=pygame.BLEND_RGBA_MULT)
        picture.blit(shadow, box.move(radius * 0.06, radius * 0.08))
        picture.blit(image, box)
    for start in range(0, 360, 60):
        ring = [step(at, facing + start + angle, radius * 1.22) for angle in range(4, 57, 2)]
        ring += [step(at, facing + start + angle, radius * 1.2) for angle in range(56, 3, -2)]
        pygame.draw.polygon(picture, SHIELD, ring)
        pygame.draw.aalines(picture, SHIELD, True, ring)
