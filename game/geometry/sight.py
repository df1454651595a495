"""Line of sight with heights."""

from collections.abc import Iterable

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
                return min(shape.distance_to(eye), shape.distance_to(target)) > TOLERANCE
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
        parts = [_behind(eye, a, b, near, far, reach) for a, b in self.shape.edges()]
        # Snapping to a grid leaves no slivers, which would upset later intersections.
        return shapely.union_all([part for part in parts if part.is_valid]).difference(
            self.shape.polygon, grid_size=1e-6
        )


def _behind(eye: Point, a: Point, b: Point, near: float, far: float | None, reach: float) -> shapely.Polygon:
    front = [between(eye, a, near), between(eye, b, near)]
    if far is not None:
        return shapely.Polygon([*front, between(eye, b, far), between(eye, a, far)])
    beyond = 2 * max(reach, *(distance(eye, point) for point in front))
    start, sweep = bearing(eye, b), turn(bearing(eye, b), bearing(eye, a))
    return shapely.Polygon([*front, *(step(eye, start + sweep * share, beyond) for share in (0, 0.5, 1))])


def first_blocker(
    obstacles: Iterable[Obstacle], eye: Point, eye_height: float, target: Point, target_height: float
) -> Obstacle | None:
    for obstacle in obstacles:
        if obstacle.hides(eye, eye_height, target, target_height):
            return obstacle
    return None
