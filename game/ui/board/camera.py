"""Which part of the table is on screen, and how large."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from pygame import Rect

from game.geometry.plane import Point

Pixels = NDArray[np.float64]  # one row a point

_MARGIN = 0.025  # of the viewport's shorter side, round a fitted table
_NOTCHES_A_STEP = 4  # a wheel's click is a step; a trackpad sends fractions of one
_NOTCHES_TO_DOUBLE = 16
_FRAME_ROOM = 1.6
_CLOSEST = 14  # table units across the viewport's shorter side


class Camera:
    """`scale` is pixels to a table unit. `origin`, the table's top left corner, is always on a whole pixel."""

    def __init__(self, table_size: Point, viewport: Rect) -> None:
        self.table_size = table_size
        self.viewport = Rect(viewport)
        self._corner: Point = (0, 0)  # `origin` before rounding
        self.fit()

    @property
    def fitted_scale(self) -> float:
        margin = 2 * _MARGIN * min(self.viewport.size)
        width, height = (max(1.0, side - margin) for side in self.viewport.size)
        return min(width / self.table_size[0], height / self.table_size[1])

    @property
    def table_rect(self) -> Rect:
        return Rect(self.origin, (round(self.table_size[0] * self.scale), round(self.table_size[1] * self.scale)))

    @property
    def state(self) -> tuple[float, ...]:
        """Equal states give equal pictures."""
        return self.scale, *self.origin, *self.viewport

    def to_screen(self, point: Point) -> Point:
        return self.origin[0] + point[0] * self.scale, self.origin[1] + point[1] * self.scale

    def all_to_screen(self, points: object) -> Pixels:
        return np.asarray(points, dtype=np.float64) * self.scale + self.origin

    def to_table(self, pixel: Point) -> Point:
        return (pixel[0] - self.origin[0]) / self.scale, (pixel[1] - self.origin[1]) / self.scale

    def fit(self) -> None:
        self._zoom = 0.0
        self.scale = self.fitted_scale
        self._put((self.table_size[0] / 2, self.table_size[1] / 2), self.viewport.center)

    def resize(self, viewport: Rect) -> None:
        """Keeps the zoom, and what is in the middle."""
        if viewport == self.viewport:
            return
        middle = self.to_table(self.viewport.center)
        self.viewport = Rect(viewport)
        if round(self._zoom):
            self._rescale()
            self._put(middle, self.viewport.center)
        else:
            self.fit()

    def zoom_at(self, pixel: Point, steps: float) -> None:
        """Positive steps zoom in on what is under the pixel. Zooming all the way out fits the table."""
        held = (pixel[0] - self._corner[0]) / self.scale, (pixel[1] - self._corner[1]) / self.scale
        doublings = math.log2(max(min(self.viewport.size) / _CLOSEST / self.fitted_scale, 2))
        self._zoom = min(max(self._zoom + steps * _NOTCHES_A_STEP, 0), round(doublings * _NOTCHES_TO_DOUBLE))
        if steps < 0 and not self._zoom:
            self.fit()
        else:
            self._rescale()
            self._put(held, pixel)

    def pan(self, dx: float, dy: float) -> None:
        """Slide the table by this many pixels, but never so far that it leaves the middle of the viewport."""
        x, y = self.viewport.center
        self._corner = (
            min(max(self._corner[0] + dx, x - self.table_size[0] * self.scale), x),
            min(max(self._corner[1] + dy, y - self.table_size[1] * self.scale), y),
        )
        self.origin = round(self._corner[0]), round(self._corner[1])

    def reveal(self, point: Point) -> None:
        """Pan as little as will bring a point well into view. A table that is all in view stays still."""
        if self.viewport.contains(self.table_rect):
            return
        inner = self.viewport.scale_by(0.7)
        x, y = self.to_screen(point)
        self.pan(min(max(x, inner.left), inner.right) - x, min(max(y, inner.top), inner.bottom) - y)

    def frame(self, points: Sequence[Point]) -> None:
        """Close in on these points, with plenty of room round them."""
        self.fit()
        if points:
            low, high = np.min(points, axis=0), np.max(points, axis=0)
            spans = np.maximum(_FRAME_ROOM * (high - low), min(self.table_size) / 2)
            closer = float(min(self.viewport.size / spans)) / self.fitted_scale
            self._zoom = max(0, math.floor(math.log2(closer) * _NOTCHES_TO_DOUBLE))
            if self._zoom:
                self._rescale()
                half = np.minimum(np.divide(self.viewport.size, self.scale), self.table_size) / 2
                x, y = np.clip((low + high) / 2, half, self.table_size - half)
                self._put((float(x), float(y)), self.viewport.center)

    def _rescale(self) -> None:
        self.scale = self.fitted_scale * 2 ** (round(self._zoom) / _NOTCHES_TO_DOUBLE)

    def _put(self, point: Point, pixel: Point) -> None:
        self._corner = pixel[0] - point[0] * self.scale, pixel[1] - point[1] * self.scale
        self.pan(0, 0)
