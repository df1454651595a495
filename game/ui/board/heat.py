"""Heat maps: a grid of numbers in bands of colour, laid on the ground."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np
import pygame
from numpy.typing import NDArray
from pygame import Rect, Surface

from game.geometry.grids import Floats
from game.geometry.plane import Point
from game.ui.board.camera import Camera
from game.ui.theme import Colour

Ramp = Literal["own", "enemy", "landing"]

# Each grows lighter all the way up, so it reads without its hue.
_RAMPS: dict[Ramp, tuple[Colour, ...]] = {
    "own": ((52, 56, 170), (36, 110, 214), (30, 176, 214), (110, 230, 206), (226, 255, 226)),
    "enemy": ((96, 24, 124), (176, 34, 108), (232, 70, 56), (252, 156, 44), (255, 240, 140)),
    "landing": ((150, 70, 40), (226, 120, 40), (255, 190, 80), (255, 236, 170), (255, 255, 255)),
}
_WHOLE_ALPHAS, _PATCH_ALPHAS, _STRIPE_ALPHA = (158, 172), (110, 190), 215
_BARE = (44, 36, 34, 120)  # blue first
_STRIPES = 56  # across the table
_MOST_BANDS = 7
_ROUND = (1, 1.5, 2, 3, 4, 5, 6, 8, 10)
_NOTHING = 1e-9
_FINEST_PIXELS = 2.5  # a cell smaller than this needs no smoothing


@dataclass(frozen=True, eq=False)
class Heat:
    """`values[row, column]` covers a square `cell` wide. Where it is 0 there is no band.

    Each of `steps` is the least value of a band.
    """

    values: Floats
    cell: float
    ramp: Ramp
    steps: tuple[float, ...]
    _pictures: dict[bool, Surface] = field(default_factory=dict, repr=False)

    def at(self, point: Point) -> float | None:
        column, row = (math.floor(length / self.cell) for length in point)
        rows, columns = self.values.shape
        return float(self.values[row, column]) if 0 <= row < rows and 0 <= column < columns else None

    @cached_property
    def colours(self) -> tuple[Colour, ...]:
        stops = np.array(_RAMPS[self.ramp])
        places = np.linspace(0, len(stops) - 1, len(self.steps)) if len(self.steps) > 1 else [1.5]
        channels = (np.interp(places, np.arange(len(stops)), channel).round().astype(int) for channel in stops.T)
        return tuple((int(red), int(green), int(blue)) for red, green, blue in zip(*channels, strict=True))

    @property
    def whole(self) -> bool:
        """Whether it is a map of all the table, and not a patch on it."""
        return self.ramp != "landing"

    def picture(self, over_another: bool) -> Surface:
        """A pixel for each cell, and a border of one that repeats the edge.

        A whole map greys the ground, whose own colours would muddy the bands; over another it is in stripes instead.
        """
        if over_another not in self._pictures:
            alphas = np.linspace(*(_WHOLE_ALPHAS if self.whole else _PATCH_ALPHAS), len(self.steps)).tolist()
            bands = [(*colour[::-1], alpha) for colour, alpha in zip(self.colours, alphas, strict=True)]
            palette = np.array([_BARE if self.whole and not over_another else (*bands[0][:3], 0), *bands], np.uint8)
            floors = np.maximum(np.array(self.steps) - _NOTHING, _NOTHING)
            pixels: NDArray[np.uint8] = palette[np.searchsorted(floors, np.pad(self.values, 1, "edge"), "right")]
            if self.whole and over_another:
                period = max(4, round(pixels.shape[1] / _STRIPES))
                gaps = np.add.outer(*map(np.arange, pixels.shape[:2])) % period >= 0.45 * period
                pixels[..., 3] = np.where(gaps | (pixels[..., 3] == 0), 0, _STRIPE_ALPHA)
            self._pictures[over_another] = pygame.image.frombytes(pixels.tobytes(), pixels.shape[1::-1], "BGRA")
        return self._pictures[over_another]

    def labels(self, words: Callable[[float], str]) -> list[str]:
        labels = [words(step) if step else ">0" for step in self.steps]
        open_ended = self.steps[-1] and self.values.max() > self.steps[-1]
        return [*labels[:-1], labels[-1] + "+" * bool(open_ended)]


def counting_steps(most: float) -> tuple[float, ...]:
    """Bands for whole numbers. One weapon more matters most where there are few, so they widen as they go up."""
    if most <= _MOST_BANDS:
        return tuple(range(1, max(1, round(most)) + 1))
    steps = [1.0]
    for wanted in np.geomspace(1, 0.8 * most, _MOST_BANDS)[1:].tolist():
        steps.append(max(steps[-1] + 1, math.floor(_rounded(wanted))))
    return tuple(steps)


def amount_steps(most: float) -> tuple[float, ...]:
    """Even bands at round numbers, the first of them for anything above nothing."""
    if most <= _NOTHING:
        return (0,)
    stride = _rounded(most / _MOST_BANDS, up=True)
    return tuple(round(stride * band, 9) for band in range(math.ceil(most / stride - _NOTHING)))


def _rounded(value: float, up: bool = False) -> float:
    decade = math.pow(10, math.floor(math.log10(value)))
    choices = (decade * each for each in _ROUND if not up or decade * each >= value * (1 - _NOTHING))
    return min(choices, key=lambda choice: abs(choice - value))


def draw_heat(surface: Surface, camera: Camera, heat: Heat, over_another: bool = False, rough: bool = False) -> None:
    """A `rough` one, for a frame in the midst of a zoom, shows its cells."""
    source, clip, size = heat.picture(over_another), surface.get_clip(), heat.cell * camera.scale
    view = clip.clip(camera.table_rect)
    left, top = (edge - size / 2 for edge in camera.origin)  # the middle of the border's first pixel
    first = math.floor((view.left - left) / size), math.floor((view.top - top) / size)
    cells = Rect(first, (math.ceil(view.width / size) + 2, math.ceil(view.height / size) + 2))
    cells = cells.clip(source.get_rect())
    if not view or min(cells.size) < 2:
        return
    # Smooth stretching runs from the middle of the first pixel to the middle of the last; the plain kind, edge to edge.
    smooth = size >= _FINEST_PIXELS and not rough
    stretch, spare = (pygame.transform.smoothscale, 1) if smooth else (pygame.transform.scale, 0)
    picture = stretch(source.subsurface(cells), [max(1, round((side - spare) * size)) for side in cells.size])
    back = 0 if smooth else 0.5
    surface.set_clip(view)
    surface.blit(picture, (round(left + (cells.left - back) * size), round(top + (cells.top - back) * size)))
    surface.set_clip(clip)
