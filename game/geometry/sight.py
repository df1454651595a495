"""Line of sight with heights."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

import shapely
from msgspec import Struct
from shapely.geometry.base import BaseGeometry

from game.geometry.plane import TOLERANCE, Point, bearing, between, crossing, distance, distance_to_segment, step, turn
from game.geometry.shapes import Shape


class Obstacle(Struct, frozen=True):
    """An upright polygon. Sight goes over it, into it and out of it, but not through it."""

    id: str
    name: str
    shape: Shape
    height: float

    def hides(self, eye: Point, eye_height: float, target: Point, target_height: float) -> bool:
        shape = self.shape
        if self.height <= min(eye_height, target_height) or distance_to_segment(shape.at, eye, target) > shape.radius:
            return False
        for a, b in shape.edges():
            share = crossing(eye, target, a, b)
            if share is not None and eye_height + share * (target_height - eye_height) < self.height:
                return not (shape.touches_point(eye) or shape.touches_point(target))
        return False

    def shadow(self, eye: Point, eye_height: float, target_height: float, reach: float) -> BaseGeometry:
        """Every point within `reach` of the eye where `hides` is true."""
        if self.height <= min(eye_height, target_height) or self.shape.distance_to(eye) <= TOLERANCE:
            return shapely.Polygon()
        # An edge hides the ground from `near` to `far` times its own distance from the eye.
        near, far = 1.0, None
        if eye_height > self.height:
            far = (eye_height - target_height) / (eye_height - self.height)
        elif target_height > self.height:
            if eye_height == self.height:
                return shapely.Polygon()
            near = (target_height - eye_height) / (self.height - eye_height)
        if near == 1 and (rim := _far_side(self.shape, eye)):
            behind = _behind(eye, rim, near, far, reach)
            if behind.is_valid:
                return behind
        parts = [_behind(eye, edge, near, far, reach) for edge in self.shape.edges()]
        # Snapping to a grid leaves no slivers, which would upset later intersections.
        return shapely.union_all([part for part in parts if part.is_valid]).difference(
            self.shape.polygon, grid_size=1e-6
        )


def _behind(eye: Point, rim: Sequence[Point], near: float, far: float | None, reach: float) -> BaseGeometry:
    front = list(rim) if near == 1 else [between(eye, point, near) for point in rim]
    if far is not None:
        back = [between(eye, point, far) for point in reversed(rim)]
    else:
        beyond, start = 2 * max(reach, *(distance(eye, point) for point in front)), bearing(eye, rim[-1])
        back = [step(eye, start + turn(start, bearing(eye, rim[0])) * share, beyond) for share in (0, 0.5, 1)]
    behind: BaseGeometry = shapely.polygons([*front, *back])
    return behind


def _far_side(shape: Shape, eye: Point) -> list[Point]:
    """The corners along a convex shape's back, whose shadow is the whole shape's. Empty for any other shape."""
    winding = _winding(shape)
    backs = [winding * _cross(a, b, eye) > 1e-9 for a, b in shape.edges()]
    firsts = [index for index, is_back in enumerate(backs) if is_back and not backs[index - 1]]
    return [shape.corners[(firsts[0] + n) % len(backs)] for n in range(sum(backs) + 1)] if len(firsts) == 1 else []


@lru_cache(maxsize=4096)
def _winding(shape: Shape) -> int:
    """1 or -1 by the way that a convex shape's corners run, and 0 if it is not convex."""
    corners = shape.corners
    bends = [_cross(corners[index - 2], corners[index - 1], corner) for index, corner in enumerate(corners)]
    return all(bend > 0 for bend in bends) - all(bend < 0 for bend in bends)


def _cross(a: Point, b: Point, c: Point) -> float:
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


def first_blocker(
    obstacles: Iterable[Obstacle], eye: Point, eye_height: float, target: Point, target_height: float
) -> Obstacle | None:
    (x, y), dx, dy, length = eye, target[0] - eye[0], target[1] - eye[1], distance(eye, target)
    for obstacle in obstacles:
        # Most lie far to one side of the line or beyond its ends, and this is much quicker than asking each.
        (ox, oy), radius = obstacle.shape.at, obstacle.shape.radius
        margin = (radius + TOLERANCE) * length
        if abs(dx * (oy - y) - dy * (ox - x)) > margin:
            continue
        if not -margin <= dx * (ox - x) + dy * (oy - y) <= length * length + margin:
            continue
        if obstacle.hides(eye, eye_height, target, target_height):
            return obstacle
    return None
