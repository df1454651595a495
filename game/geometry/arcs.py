"""Where a weapon can fire. The referee's verdict and the overlay's picture both come from here."""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Literal

import shapely
from msgspec import Struct
from shapely.geometry.base import BaseGeometry

from game.geometry.plane import TOLERANCE, Point, distance, step, within_arc
from game.geometry.shapes import Shape
from game.geometry.sight import Obstacle, first_blocker

Fault = Literal["too far", "too close", "out of arc", "hidden"]


class Verdict(Struct, frozen=True):
    range: float
    seen: Point
    fault: Fault | None = None
    blocker: Obstacle | None = None


class FireZone(Struct, frozen=True):
    """Arc and sight start at `pivot`, `height` above the table; range is measured from the edge of `base`."""

    base: Shape
    pivot: Point
    height: float
    facing: float
    width: float
    long: float
    short: float = 0
    minimum: float = 0
    to_centre: bool = False  # only a target's centre counts, for range, arc and sight

    def measured(self, target: Shape) -> Shape:
        """The part of a target that counts."""
        return Shape(target.at, 0) if self.to_centre else target

    def judge(self, target: Shape, target_height: float, obstacles: Sequence[Obstacle]) -> Verdict:
        """A target may be shot if it is in range, and its centre, near edge or a flank is both in arc and in sight."""
        target = self.measured(target)
        gap = max(0.0, self.base.gap(target))
        if gap > self.long + TOLERANCE:
            return Verdict(gap, target.at, "too far")
        if gap < self.minimum - TOLERANCE:
            return Verdict(gap, target.at, "too close")
        verdict = Verdict(gap, target.at, "out of arc")
        for point in target.flanks(self.pivot):
            if within_arc(self.pivot, self.facing, self.width, point):
                blocker = first_blocker(obstacles, self.pivot, self.height, point, target_height)
                if blocker is None:
                    return Verdict(gap, point)
                if verdict.blocker is None:
                    verdict = Verdict(gap, point, "hidden", blocker)
        return verdict

    def area(self, out_to: float | None = None) -> BaseGeometry:
        """All that is in arc and in range, or within `out_to`, on an empty table."""
        return _area(self, self.long if out_to is None else out_to)

    def shadows(self, target_height: float, obstacles: Iterable[Obstacle]) -> list[tuple[Obstacle, BaseGeometry]]:
        """The dead ground that each obstacle makes within `area`."""
        cast = (
            (obstacle, shadow.intersection(self.area())) for obstacle, shadow in self._cast(target_height, obstacles)
        )
        return [(obstacle, shadow) for obstacle, shadow in cast if shadow.area]

    def visible(self, target_height: float, obstacles: Iterable[Obstacle]) -> BaseGeometry:
        """Every point where `judge` allows a target of this height and no width."""
        shadows = [shadow for _, shadow in self._cast(target_height, obstacles)]
        return self.area().difference(shapely.union_all(shadows)) if shadows else self.area()

    def arc_edges(self) -> tuple[Point, Point, Point]:
        """The left limit, the pivot and the right limit."""
        left, right = (step(self.pivot, self.facing + side * self.width / 2, self.long) for side in (-1, 1))
        return left, self.pivot, right

    def span(self, limit: float) -> float:
        """The farthest from the pivot that this range can be."""
        return limit + self.base.radius + distance(self.base.at, self.pivot)

    def _cast(self, target_height: float, obstacles: Iterable[Obstacle]) -> Iterator[tuple[Obstacle, BaseGeometry]]:
        span = self.span(self.long)
        for obstacle in obstacles:
            at, radius = obstacle.shape.at, obstacle.shape.radius
            away = distance(self.pivot, at)
            spread = math.degrees(math.asin(radius / away)) if away > radius else 180
            if away - radius <= span and within_arc(self.pivot, self.facing, self.width + 2 * spread, at):
                yield obstacle, obstacle.shadow(self.pivot, self.height, target_height, span)


@lru_cache(maxsize=256)
def _area(zone: FireZone, limit: float) -> BaseGeometry:
    area: BaseGeometry = zone.base.grown(limit)
    if zone.width < 360:
        rim = [step(zone.pivot, zone.facing + zone.width * part / 4, 2 * zone.span(limit)) for part in range(-2, 3)]
        area = area.intersection(shapely.polygons([zone.pivot, *rim]))
    return area.difference(zone.base.grown(zone.minimum)) if zone.minimum else area
