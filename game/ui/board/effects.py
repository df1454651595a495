"""Shots, flames and explosions. Each is a function of its cue and progress alone."""

import math
from collections.abc import Callable
from functools import lru_cache
from random import Random

import numpy as np
import pygame
from pygame import Surface

from game.engine.events import Cue, Effect
from game.geometry.plane import Point, bearing, between, distance, step
from game.ui import theme
from game.ui.board.animation import Moment
from game.ui.board.camera import Camera
from game.ui.board.colours import BLACK, WHITE, mix
from game.ui.board.strokes import circle, stroke
from game.ui.theme import Colour

_HOT: Colour = (255, 238, 180)
_FIRE: Colour = (255, 140, 40)
_EMBER: Colour = (190, 50, 16)
_SMOKE: Colour = (30, 28, 28)
_BEAMS: tuple[Colour, Colour] = ((80, 160, 255), (255, 110, 40))
_LARGEST_PUFF = 500


class _Stage:
    """One cue on the screen, in pixels. `chance` gives the same numbers on every frame."""

    def __init__(self, surface: Surface, camera: Camera, cue: Cue, side: int) -> None:
        self.surface = surface
        self.side = side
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
        head, tail = _out(progress), _out(max(progress * 1.25 - 0.25, 0))
        flights = [(self.chance.uniform(0, 360), reach * self.chance.uniform(0.45, 1)) for _ in range(count)]
        streaks = [np.array([step(at, heading, far * tail), step(at, heading, far * head)]) for heading, far in flights]
        stroke(self.surface, streaks, mix(WHITE, _FIRE, head), 1.5)

    def fireball(self, at: Point, radius: float, progress: float, puffs: int) -> None:
        clouds = [
            (self.chance.uniform(0, 360), self.chance.uniform(0.15, 0.72), self.chance.uniform(0.7, 1.2))
            for _ in range(puffs)
        ]
        spread = _out(min(progress * 1.7, 1))
        for heading, far, size in clouds:
            place = step(at, heading, radius * far * (spread + 0.25 * progress))
            self.puff(place, radius * size * (0.25 + 0.35 * spread), _SMOKE, 0.8 * _pulse(progress))
        for heading, far, size in clouds:
            if (age := progress * (1.0 + far)) < 1:
                place = step(at, heading, radius * far * spread * 0.9)
                self.puff(place, radius * size * (0.15 + 0.3 * spread), _burning(age), 2.2 * (1 - age))
        self.glow(at, radius * (0.9 + spread), _FIRE, 0.9 - 1.2 * progress)
        self.glow(at, radius * (0.6 + 0.5 * spread), _HOT, 1.2 - 3 * progress)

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


def _out(progress: float) -> float:
    return 1 - (1 - progress) ** 2


def _pulse(progress: float) -> float:
    """Up quickly, and down slowly."""
    return min(progress * 6, (1 - progress) * 1.6, 1)


def _burning(age: float) -> Colour:
    age = round(age * 10) / 10
    return mix(_HOT, _FIRE, age / 0.4) if age < 0.4 else mix(_FIRE, _EMBER, (age - 0.4) / 0.6)


def _beam(stage: _Stage, progress: float) -> None:
    colour, power = _BEAMS[stage.side], _pulse(progress)
    tip = between(stage.start, stage.end, min(progress * 6, 1))
    count = min(round(distance(stage.start, tip) / (0.45 * stage.unit)) + 1, 220)
    for index in range(count):
        stage.glow(between(stage.start, tip, index / count), 1.2 * stage.unit, colour, 0.34 * power)
    stage.line(stage.start, tip, mix(colour, WHITE, 0.3), 0.4 * stage.unit * power)
    stage.line(stage.start, tip, WHITE, 0.17 * stage.unit * power)
    for end in (stage.start, tip):
        stage.glow(end, 2.6 * stage.unit, colour, power)
        stage.glow(end, 1.1 * stage.unit, WHITE, power)


def _shell(stage: _Stage, progress: float) -> None:
    for back in range(18, 0, -1):
        if (share := progress - back * 0.016) > 0:
            at = between(stage.start, stage.end, share)
            stage.puff(at, stage.unit * (0.3 + 0.035 * back), (206, 200, 192), 0.5 - 0.025 * back)
    at = between(stage.start, stage.end, progress)
    stage.line(between(stage.start, stage.end, max(progress - 0.04, 0)), at, _HOT, 0.24 * stage.unit)
    stage.glow(at, 1.4 * stage.unit, _FIRE)
    stage.glow(at, 0.6 * stage.unit, WHITE)
    stage.glow(stage.start, 3 * stage.unit, _FIRE, 1 - 3 * progress)
    stage.glow(stage.start, 1.5 * stage.unit, _HOT, 1 - 4 * progress)


def _bullets(stage: _Stage, progress: float) -> None:
    streak = min(1.6 * stage.unit / max(distance(stage.start, stage.end), 1), 0.4)
    for shot in range(7):
        goal = step(stage.end, stage.chance.uniform(0, 360), stage.chance.uniform(0, 0.6) * stage.unit)
        flown = (progress - 0.08 * shot) / 0.4
        if 0 <= flown <= 1:
            head = between(stage.start, goal, flown)
            stage.line(between(stage.start, goal, max(flown - streak, 0)), head, _HOT, 1.6)
            stage.glow(head, 0.55 * stage.unit, _FIRE, 0.8)
        elif 1 < flown < 1.3:
            stage.glow(goal, 0.8 * stage.unit, _HOT, (1.3 - flown) / 0.3)
    if progress < 0.55:
        stage.glow(stage.start, stage.unit, _HOT, 0.65 + 0.35 * math.cos(progress * 78))


def _flame(stage: _Stage, progress: float) -> None:
    """Tongues stream from the template's point, which comes first, to all over its far end."""
    tip = max(stage.points, key=lambda point: distance(stage.start, point))
    length = max(distance(stage.start, tip), stage.unit)
    for tongue in range(56):
        goal = between(
            stage.chance.choice(stage.points), between(stage.start, tip, 0.75), stage.chance.uniform(0.2, 0.7)
        )
        age = (progress - 0.55 * tongue / 56) / 0.45
        if 0 <= age < 1:
            at, radius = between(stage.start, goal, _out(age)), length * (0.025 + 0.13 * _out(age))
            stage.puff(at, radius, _burning(age), 2 * (1 - age))
            stage.glow(at, 1.6 * radius, _FIRE, 0.2 * (1 - age))


def _scatter(stage: _Stage, progress: float) -> None:
    at = between(stage.start, stage.end, _out(min(progress * 1.3, 1)))
    stroke(stage.surface, [circle(stage.start, stage.radius)], theme.MUTED, 1, (4, 4))
    stroke(stage.surface, [np.array([stage.start, at])], _HOT, 2, (6, 4))
    stage.glow(at, 1.5 * stage.radius, _FIRE, 0.45)
    stroke(stage.surface, [circle(at, stage.radius)], _HOT, 2.2)
    if distance(stage.start, at) > 8:
        for barb in (-150, 150):
            stage.line(at, step(at, bearing(stage.start, at) + barb, 9), _HOT, 2)


def _blast(stage: _Stage, progress: float) -> None:
    stage.fireball(stage.start, 1.1 * stage.radius, progress, 12)
    stage.ring(stage.start, stage.radius * _out(min(2.5 * progress, 1)), _HOT, 2.5, 1 - progress)
    stage.sparks(stage.start, 1.5 * stage.radius, 12, progress)


def _shield(stage: _Stage, progress: float) -> None:
    radius, power = 1.14 * stage.radius, _pulse(progress)
    stage.puff(stage.start, 1.25 * radius, theme.SHIELD, 0.5 * power)
    stage.ring(stage.start, radius, theme.SHIELD, 2 + 0.25 * stage.unit * power, power)
    stage.ring(stage.start, radius * (1 + 0.3 * _out(progress)), theme.SHIELD, 2, 0.8 - progress)
    for _ in range(6):
        heading = stage.chance.uniform(0, 360) + 50 * progress
        bolt = [step(stage.start, heading + 6 * n, radius * stage.chance.uniform(0.88, 1.08)) for n in range(7)]
        if power > 0.3:
            stroke(stage.surface, [np.array(bolt)], mix(theme.SHIELD, WHITE, power), 1.4)
        stage.glow(bolt[3], 0.5 * radius, theme.SHIELD, 0.5 * power)


def _hit(stage: _Stage, progress: float) -> None:
    radius = min(stage.radius, 2 * stage.unit)
    stage.glow(stage.start, 2.2 * radius, _FIRE, 1 - progress)
    stage.glow(stage.start, radius, WHITE, 1.2 - 2 * progress)
    stage.sparks(stage.start, 2.2 * radius, 14, progress)


def _strike(stage: _Stage, progress: float) -> None:
    """Two crossing slashes."""
    radius, lean = max(min(stage.radius, 3 * stage.unit), stage.unit), stage.chance.uniform(20, 60)
    stage.glow(stage.start, 1.8 * radius, _FIRE, 0.8 * _pulse(progress))
    for slash, heading in enumerate((lean, lean + 85)):
        if 0 < (age := (progress - 0.25 * slash) / 0.75) < 1:
            tail, head = (step(stage.start, heading, radius * (2.6 * end - 1.3)) for end in (age**3, min(3 * age, 1)))
            belly = between(tail, head, 0.6)
            blade = [tail, step(belly, heading + 90, 0.2 * radius), head, step(belly, heading + 90, 0.03 * radius)]
            pygame.draw.polygon(stage.surface, WHITE, blade)
            pygame.draw.aalines(stage.surface, _HOT, True, blade)
    stage.sparks(stage.start, 1.6 * radius, 9, progress)


def _explode(stage: _Stage, progress: float) -> None:
    radius = 1.25 * stage.radius
    stage.glow(stage.start, 3 * radius, _HOT, 0.8 - 3 * progress)
    stage.ring(stage.start, 1.9 * radius * _out(progress), _HOT, 4, 0.9 - 1.3 * progress)
    stage.fireball(stage.start, radius, progress, 20)
    for burst in range(3):
        at = step(stage.start, stage.chance.uniform(0, 360), 0.6 * radius)
        stage.fireball(at, 0.5 * radius, min(max((progress - 0.12 * (burst + 1)) / 0.6, 0), 1) or 1, 5)
    stage.sparks(stage.start, 2.1 * radius, 28, progress)


_PAINTERS: dict[Effect, Callable[[_Stage, float], None]] = {
    "beam": _beam,
    "shell": _shell,
    "bullets": _bullets,
    "flame": _flame,
    "scatter": _scatter,
    "blast": _blast,
    "shield": _shield,
    "hit": _hit,
    "strike": _strike,
    "explode": _explode,
}


def draw_effects(surface: Surface, camera: Camera, moment: Moment) -> None:
    for cue, progress in moment.effects:
        _PAINTERS[cue.effect](_Stage(surface, camera, cue, moment.side), progress)
