"""Smooth lines and translucent fills, straight on the screen, for marks that change with every frame."""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import pygame
from pygame import Rect, Surface

from game.geometry.plane import Point
from game.ui.board.camera import Pixels
from game.ui.theme import Colour

Rings = Sequence[Pixels]  # a polygon's outside, then its holes; each ends where it began

_CLEAR = (0, 0, 0, 0)
_HATCH_TILE = 360


def circle(centre: Point, radius: float) -> Pixels:
    return _unit_circle(4 * min(max(round(1.6 * math.sqrt(radius)), 4), 64)) * radius + centre


@lru_cache(maxsize=64)
def _unit_circle(sides: int) -> Pixels:
    angles = np.linspace(0, 2 * np.pi, sides + 1)
    return np.column_stack([np.cos(angles), np.sin(angles)])


def stroke(surface: Surface, points: Pixels, colour: Colour, width: float = 1, dash: Point | None = None) -> None:
    """`dash` is the length of a dash and of a gap."""
    if len(points) < 2:
        return
    # pygame puts whole coordinates in the middle of a pixel, and has smooth lines only one pixel wide.
    points = points - 0.5
    if dash:
        _dashed(surface, points, colour, width, dash)
    elif width <= 1:
        pygame.draw.aalines(surface, colour, False, points.tolist())
    else:
        legs = _normals(points[1:] - points[:-1])
        corners = np.concatenate([legs[:1], (legs[1:] + legs[:-1]) / 2, legs[-1:]])
        corners /= np.maximum((corners * corners).sum(axis=1, keepdims=True), 0.3)
        for shift in _strands(width):
            pygame.draw.aalines(surface, colour, False, (points + corners * shift).tolist())


def _dashed(surface: Surface, points: Pixels, colour: Colour, width: float, dash: Point) -> None:
    path = points[:, 0] + 1j * points[:, 1]
    walked = np.concatenate([[0], np.abs(path[1:] - path[:-1]).cumsum()])
    count = max(1, round(walked[-1] / sum(dash)))
    places = np.arange(count) * (walked[-1] / count)
    starts, ends = (np.interp(places + lead, walked, path).view(np.float64).reshape(-1, 2) for lead in (0, dash[0]))
    clip = surface.get_clip().inflate(2 * dash[0], 2 * dash[0])
    seen = ((starts >= clip.topleft) & (starts <= clip.bottomright)).all(axis=1)
    starts, ends = starts[seen], ends[seen]
    normals = _normals(ends - starts)
    for shift in _strands(width):
        for start, end in zip((starts + normals * shift).tolist(), (ends + normals * shift).tolist(), strict=True):
            pygame.draw.aaline(surface, colour, start, end)


def _normals(legs: Pixels) -> Pixels:
    return np.asarray(legs[:, ::-1] * (1, -1) / np.maximum(np.hypot(legs[:, :1], legs[:, 1:]), 1e-9))


@lru_cache(maxsize=64)
def _strands(width: float) -> list[float]:
    if width <= 1:
        return [0]
    return [float(shift) for shift in np.linspace(1 - width, width - 1, math.ceil((width - 1) / 0.75) + 1) / 2]


class Wash:
    """Fills polygons with a translucent colour, which pygame's own drawing would not blend."""

    def __init__(self) -> None:
        self._layer = Surface((0, 0), pygame.SRCALPHA)

    def fill(self, surface: Surface, polygons: Sequence[Rings], colour: Colour, alpha: int, hatch: int = 0) -> None:
        """Overlaps are tinted only once. `hatch` is the spacing of diagonal lines."""
        if not polygons:
            return
        box = _box([rings[0] for rings in polygons]).clip(surface.get_clip())
        if not box:
            return
        if not self._layer.get_rect().contains(box):
            self._layer = Surface(surface.size, pygame.SRCALPHA)
        layer, ink = self._layer, (*colour, alpha)
        layer.set_clip(box)
        layer.fill(_CLEAR)
        for outside, *holes in polygons:
            # A hole must not wipe out another polygon that shows through it.
            around = _box(holes).clip(box) if holes else None
            beneath = layer.subsurface(around).copy() if around else None
            pygame.draw.polygon(layer, ink, outside.tolist())
            for hole in holes:
                pygame.draw.polygon(layer, _CLEAR, hole.tolist())
            if around and beneath:
                layer.blit(beneath, around, special_flags=pygame.BLEND_RGBA_MAX)
        if hatch:
            pattern = _hatching(hatch)
            side = pattern.width
            xs, ys = range(box.left // side * side, box.right, side), range(box.top // side * side, box.bottom, side)
            layer.fblits([(pattern, (x, y)) for y in ys for x in xs], pygame.BLEND_RGBA_MULT)
        surface.blit(layer, box, box)


def _box(rings: Sequence[Pixels]) -> Rect:
    points = np.concatenate(rings)
    (left, top), (right, bottom) = points.min(axis=0).tolist(), points.max(axis=0).tolist()
    return Rect(left - 1, top - 1, right - left + 3, bottom - top + 3)


@lru_cache(maxsize=4)
def _hatching(spacing: int) -> Surface:
    side = _HATCH_TILE // spacing * spacing
    pattern = Surface((side, side), pygame.SRCALPHA)
    pattern.fill((255, 255, 255))
    phase = np.add.outer(np.arange(side), np.arange(side)) % spacing
    pygame.surfarray.pixels_alpha(pattern)[:] = np.interp(abs(phase - spacing // 2), (0.5, 1.6), (255, 160))
    return pattern
