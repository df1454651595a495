"""One shape for bases, terrain and templates: an exact disc, or a polygon."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import shapely
from msgspec import Struct

from game.geometry.plane import (
    TOLERANCE,
    Point,
    bearing,
    crossing,
    distance,
    distance_to_segment,
    middle,
    nearest_on_segment,
    offset,
    step,
)

# Drawn circles have this many sides a quarter: one of 100" radius is then within 0.008" of true.
CIRCLE_DETAIL = 64


class Shape(Struct, frozen=True, omit_defaults=True, cache_hash=True):
    """A disc, or a polygon if it has corners. A polygon's `radius` bounds it, to rule it out cheaply."""

    at: Point
    radius: float
    corners: tuple[Point, ...] = ()

    def edges(self) -> Iterator[tuple[Point, Point]]:
        return zip(self.corners, self.corners[1:] + self.corners[:1], strict=True)

    def contains(self, point: Point) -> bool:
        if distance(self.at, point) > self.radius + TOLERANCE:
            return False
        if not self.corners:
            return True
        x, y = point
        inside = False
        for (ax, ay), (bx, by) in self.edges():
            if (ay > y) != (by > y) and x < ax + (y - ay) * (bx - ax) / (by - ay):
                inside = not inside
        return inside

    def nearest_edge(self, point: Point) -> Point:
        """The closest point of the outline, from inside or out."""
        if not self.corners:
            return step(self.at, bearing(self.at, point), self.radius)
        return min((nearest_on_segment(point, a, b) for a, b in self.edges()), key=lambda near: distance(near, point))

    def distance_to(self, point: Point) -> float:
        """Negative inside: the depth."""
        if not self.corners:
            return distance(self.at, point) - self.radius
        to_edge = min(distance_to_segment(point, a, b) for a, b in self.edges())
        return -to_edge if self.contains(point) else to_edge

    def touches_point(self, point: Point) -> bool:
        if distance(self.at, point) > self.radius + TOLERANCE:
            return False
        return self.contains(point) or self.distance_to(point) <= TOLERANCE

    def gap(self, other: "Shape") -> float:
        """Edge to edge: zero when touching, negative when overlapping."""
        if not other.corners:
            return self.distance_to(other.at) - other.radius
        if not self.corners:
            return other.distance_to(self.at) - self.radius
        apart: float = self.polygon.distance(other.polygon)
        if apart > 0:
            return apart
        shared = self.polygon.intersection(other.polygon)
        return -2 * shared.area / shared.length if shared.area else 0.0

    def within(self, other: "Shape", reach: float) -> bool:
        if distance(self.at, other.at) > self.radius + other.radius + reach + TOLERANCE:
            return False
        return self.gap(other) <= reach + TOLERANCE

    def touches(self, other: "Shape") -> bool:
        return self.within(other, 0)

    def overlaps(self, other: "Shape") -> bool:
        return distance(self.at, other.at) < self.radius + other.radius and self.gap(other) < -TOLERANCE

    def covers(self, other: "Shape") -> bool:
        """Whether the whole of the other shape lies under this one."""
        if not other.corners:
            return self.distance_to(other.at) <= TOLERANCE - other.radius
        if not self.corners:
            return all(self.contains(corner) for corner in other.corners)
        return bool(self.polygon.buffer(TOLERANCE).covers(other.polygon))

    def obstructs(self, start: Point, end: Point, clearance: float) -> bool:
        """Whether a disc of radius `clearance` overlaps this shape on its way from start to end."""
        clearance -= TOLERANCE
        if distance_to_segment(self.at, start, end) >= self.radius + clearance:
            return False
        if not self.corners or self.contains(start):
            return True
        return any(
            crossing(start, end, a, b) is not None
            or distance_to_segment(a, start, end) < clearance
            or distance_to_segment(end, a, b) < clearance
            or distance_to_segment(start, a, b) < clearance
            for a, b in self.edges()
        )

    def flanks(self, viewer: Point) -> tuple[Point, ...]:
        """Where a viewer may catch sight of this shape: its centre, near edge and extremes."""
        if self.corners:
            return self.at, self.nearest_edge(viewer), *self.corners
        if not self.radius:
            return (self.at,)
        towards = bearing(self.at, viewer)
        return self.at, *(step(self.at, towards + side, self.radius) for side in (0, 90, -90))

    def bounds(self) -> tuple[float, float, float, float]:
        if not self.corners:
            x, y = self.at
            return x - self.radius, y - self.radius, x + self.radius, y + self.radius
        xs, ys = zip(*self.corners, strict=True)
        return min(xs), min(ys), max(xs), max(ys)

    def inside(self, size: Point) -> bool:
        """Whether it is wholly on a table of this width and depth."""
        left, top, right, bottom = self.bounds()
        return min(left, top, size[0] - right, size[1] - bottom) >= -TOLERANCE

    def grown(self, margin: float) -> shapely.Polygon:
        """All that lies within `margin` of it, for drawing."""
        if self.corners:
            return self.polygon.buffer(margin, CIRCLE_DETAIL)
        return shapely.Point(self.at).buffer(self.radius + margin, CIRCLE_DETAIL)

    @property
    def polygon(self) -> shapely.Polygon:
        return _as_polygon(self)


@lru_cache(maxsize=4096)
def _as_polygon(shape: Shape) -> shapely.Polygon:
    return shapely.Polygon(shape.corners) if shape.corners else shape.grown(0)


def polygon(corners: Sequence[Point]) -> Shape:
    centre = middle(corners)
    return Shape(centre, max(distance(centre, corner) for corner in corners), tuple(corners))


def rectangle(at: Point, length: float, width: float, facing: float = 0) -> Shape:
    signs = ((1, -1), (1, 1), (-1, 1), (-1, -1))
    corners = tuple(offset(at, facing, (ahead * length / 2, right * width / 2)) for ahead, right in signs)
    return Shape(at, distance(at, corners[0]), corners)


def regular(at: Point, radius: float, sides: int) -> Shape:
    return Shape(at, radius, tuple(step(at, 360 * side / sides, radius) for side in range(sides)))


def sector(pivot: Point, facing: float, width: float, radius: float) -> shapely.Polygon:
    if width >= 360:
        return shapely.Point(pivot).buffer(radius, CIRCLE_DETAIL)
    parts = max(2, round(CIRCLE_DETAIL * width / 90))
    rim = [step(pivot, facing - width / 2 + width * part / parts, radius) for part in range(parts + 1)]
    return shapely.Polygon([pivot, *rim])
