"""Blast markers and flame templates, and how much of a base lies under one."""

import math
from typing import Literal

from msgspec import Struct

from game.geometry.plane import Point, offset, step
from game.geometry.shapes import Shape, polygon

Under = Literal["full", "partial", "clear"]


class Template(Struct, frozen=True):
    """A round marker; with a `length`, a teardrop whose round end has this radius; or any `outline`.

    A barrage has `extras`: the centres of more templates like the first. Points are (ahead, right) of where it is laid.
    """

    name: str
    radius: float
    length: float = 0
    outline: tuple[Point, ...] = ()
    extras: tuple[Point, ...] = ()

    def cluster(self, at: Point, heading: float = 0) -> tuple[Shape, ...]:
        """The template and its extras."""
        return tuple(self.laid(offset(at, heading, spot), heading) for spot in ((0, 0), *self.extras))

    def laid(self, at: Point, heading: float = 0) -> Shape:
        """A marker is centred on `at`; a teardrop has its point there."""
        if self.outline:
            return polygon([offset(at, heading, point) for point in self.outline])
        if not self.length:
            return Shape(at, self.radius)
        to_centre = self.length - self.radius
        sweep = 90 + math.degrees(math.asin(self.radius / to_centre))
        head = [step((to_centre, 0), sweep * (part / 12 - 1), self.radius) for part in range(25)]
        return polygon([at, *(offset(at, heading, point) for point in head)])


def under(template: Shape, base: Shape) -> Under:
    if not template.touches(base):
        return "clear"
    return "full" if template.covers(base) else "partial"
