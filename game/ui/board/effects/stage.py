"""The brushes that effects are painted with: light, smoke, sparks, dust and debris."""

import math
from functools import lru_cache
from random import Random

import numpy as np
import pygame
from pygame import Surface

from game.engine.events import Cue
from game.engine.views import PieceView
from game.geometry.plane import Point, between, distance, step
from game.ui.board.camera import Camera
from game.ui.board.colours import BLACK, WHITE
from game.ui.board.strokes import circle, stroke
from game.ui.theme import Colour, mix

HOT: Colour = (255, 238, 180)
FIRE: Colour = (255, 140, 40)
EMBER: Colour = (190, 50, 16)
SMOKE: Colour = (30, 28, 28)
DUST: Colour = (178, 166, 146)
_LARGEST_PUFF = 500


class Stage:
    """One cue on the screen, in pixels. `chance` gives the same numbers on every frame."""

    def __init__(self, surface: Surface, camera: Camera, cue: Cue, side: int, piece: PieceView | None) -> None:
        self.surface = surface
        self.side = side
        self.scale = camera.scale
        self.piece = piece  # the one that is falling
        self.points = [camera.to_screen(point) for point in cue.points]
        self.start, self.end = self.points[0], self.points[-1]
        self.unit = min(max(camera.scale, 11), 40)
        self.radius = max(cue.radius * camera.scale, 0.7 * self.unit)
        self.chance = Random(str(cue.points))

    def glow(self, at: Point, radius: float, colour: Colour, strength: float = 1) -> None:
        """Light, added to what is there."""
        if strength > 0:
            light = self._sized(_soft_disc(mix(BLACK, colour, round(min(strength, 1) * 16) / 16), 0), radius)
            self.surface.blit(light, light.get_rect(center=at), special_flags=pygame.BLEND_RGB_ADD)

    def puff(self, at: Point, radius: float, colour: Colour, opacity: float) -> None:
        if (alpha := round(min(opacity, 1) * 15) * 17) > 0:
            cloud = self._sized(_soft_disc(colour, alpha), radius)
            self.surface.blit(cloud, cloud.get_rect(center=at))

    def line(self, start: Point, end: Point, colour: Colour, width: float) -> None:
        stroke(self.surface, [np.array([start, end])], colour, width)

    def ring(self, at: Point, radius: float, colour: Colour, width: float, strength: float) -> None:
        """A ring of light."""
        box = pygame.Rect(0, 0, 2 * (radius + width + 2), 2 * (radius + width + 2))
        box.center = round(at[0]), round(at[1])
        if (box := box.clip(self.surface.get_clip())) and strength > 0:
            light = Surface(box.size, depth=32)
            stroke(light, [circle((at[0] - box.x, at[1] - box.y), radius)], mix(BLACK, colour, min(strength, 1)), width)
            self.surface.blit(light, box, special_flags=pygame.BLEND_RGB_ADD)

    def sparks(self, at: Point, reach: float, count: int, progress: float) -> None:
        head, tail = out(progress), out(max(progress * 1.25 - 0.25, 0))
        flights = [(self.chance.uniform(0, 360), reach * self.chance.uniform(0.45, 1)) for _ in range(count)]
        streaks = [np.array([step(at, heading, far * tail), step(at, heading, far * head)]) for heading, far in flights]
        stroke(self.surface, streaks, mix(WHITE, FIRE, head), 1.5)

    def fireball(self, at: Point, radius: float, progress: float, puffs: int) -> None:
        clouds = [
            (self.chance.uniform(0, 360), self.chance.uniform(0.15, 0.72), self.chance.uniform(0.7, 1.2))
            for _ in range(puffs)
        ]
        spread = out(min(progress * 1.7, 1))
        for heading, far, size in clouds:
            place = step(at, heading, radius * far * (spread + 0.25 * progress))
            self.puff(place, radius * size * (0.25 + 0.35 * spread), SMOKE, 0.8 * pulse(progress))
        for heading, far, size in clouds:
            if (age := progress * (1.0 + far)) < 1:
                place = step(at, heading, radius * far * spread * 0.9)
                self.puff(place, radius * size * (0.15 + 0.3 * spread), burning(age), 2.2 * (1 - age))
        self.glow(at, radius * (0.9 + spread), FIRE, 0.9 - 1.2 * progress)
        self.glow(at, radius * (0.6 + 0.5 * spread), HOT, 1.2 - 3 * progress)

    def ray(self, start: Point, end: Point, colour: Colour, width: float, power: float) -> None:
        """A line of light with a white core. `width` is in units."""
        halo = 3 * width * self.unit
        count = min(round(2.7 * distance(start, end) / halo) + 1, 220)
        for index in range(count):
            self.glow(between(start, end, index / count), halo, colour, 0.34 * power)
        self.line(start, end, mix(colour, WHITE, 0.3), width * self.unit * power)
        self.line(start, end, WHITE, 0.42 * width * self.unit * power)

    def flash(self, at: Point, radius: float, colour: Colour, strength: float) -> None:
        self.glow(at, radius, colour, strength)
        self.glow(at, 0.45 * radius, WHITE, strength)

    def dust(self, at: Point, inner: float, outer: float, progress: float, puffs: int) -> None:
        """A ring of it, rolling outward."""
        for index in range(puffs):
            heading, far = 360 * (index + self.chance.random()) / puffs, self.chance.uniform(0.6, 1)
            place = step(at, heading, inner + (outer - inner) * far * out(progress))
            colour = mix(DUST, SMOKE, 0.15 * (index % 3))
            self.puff(place, outer * (0.14 + 0.26 * out(progress)), colour, 0.75 * pulse(progress))

    def debris(self, at: Point, reach: float, count: int, progress: float, colour: Colour) -> None:
        """Tumbling chunks, which are largest at the top of their flight."""
        for index in range(count):
            heading, far, size = (self.chance.uniform(*span) for span in ((0, 360), (0.35, 1), (0.12, 0.3)))
            if 0 < progress < 1:
                place = step(at, heading, reach * far * out(progress))
                size *= self.unit * math.sin(math.pi * progress) ** 0.5
                corners = [step(place, heading + 500 * progress * far + turn, size) for turn in (0, 80, 170, 270)]
                pygame.draw.polygon(self.surface, mix(colour, BLACK, 0.25 * (index % 3)), corners)
                pygame.draw.aalines(self.surface, SMOKE, True, corners)

    def part(self, picture: Surface, at: Point, turn: float, size: float = 1, opacity: float = 1) -> None:
        if opacity > 0 and size > 0:
            turned = pygame.transform.rotozoom(picture, -turn, size)
            turned.set_alpha(round(255 * min(opacity, 1)))
            self.surface.blit(turned, turned.get_rect(center=at))

    def _sized(self, picture: Surface, radius: float) -> Surface:
        side = 2 * min(max(round(radius), 1), _LARGEST_PUFF)
        return pygame.transform.smoothscale(picture, (side, side))


@lru_cache(maxsize=512)
def _soft_disc(colour: Colour, alpha: int) -> Surface:
    """It fades to clear, or if it has no alpha, to black."""
    axis = np.linspace(-1, 1, 48)
    inside = np.clip(1 - np.add.outer(axis**2, axis**2), 0, 1)
    disc = Surface((48, 48), pygame.SRCALPHA)
    disc.fill(colour)
    if alpha:
        pygame.surfarray.pixels_alpha(disc)[:] = alpha * inside**1.5
    else:
        pygame.surfarray.pixels3d(disc)[:] = inside[..., None] ** 3 * colour
    return disc


def out(progress: float) -> float:
    return 1 - (1 - progress) ** 2


def pulse(progress: float) -> float:
    """Up quickly, and down slowly."""
    return min(progress * 6, (1 - progress) * 1.6, 1)


def burning(age: float) -> Colour:
    age = round(age * 10) / 10
    return mix(HOT, FIRE, age / 0.4) if age < 0.4 else mix(FIRE, EMBER, (age - 0.4) / 0.6)


def during(progress: float, start: float, end: float) -> float:
    """The progress of one part of an effect: 0 before it, and 1 after."""
    return min(max((progress - start) / (end - start), 0), 1)
