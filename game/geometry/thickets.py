"""Obstacles that can be seen into, and out of, only so far."""

from itertools import pairwise

import shapely
from shapely.geometry.base import BaseGeometry

from game.geometry.plane import TOLERANCE, Point, bearing, between, crossing, distance, distance_to_segment, step, turn
from game.geometry.sight import Obstacle

_RAYS = 360


class Thicket(Obstacle, frozen=True):
    """Sight between two things lower than it ends after `depth` inside it."""

    depth: float

    def hides(self, eye: Point, eye_height: float, target: Point, target_height: float) -> bool:
        if distance_to_segment(self.shape.at, eye, target) > self.shape.radius:
            return False
        if Obstacle.hides(self, eye, eye_height, target, target_height):
            return True
        return self._smothers(eye_height, target_height) and self._limit(eye, target) is not None

    def shadow(self, eye: Point, eye_height: float, target_height: float, reach: float) -> BaseGeometry:
        behind = Obstacle.shadow(self, eye, eye_height, target_height, reach)
        if not self._smothers(eye_height, target_height):
            return behind
        away = distance(eye, self.shape.at)
        far, ahead = reach + away + self.shape.radius, bearing(eye, self.shape.at)
        corners = [turn(ahead, bearing(eye, corner)) for corner in self.shape.corners]
        left, right = (-180.0, 180.0) if away <= self.shape.radius else (min(corners), max(corners))
        turns = sorted({*corners, *(left + (right - left) * ray / _RAYS for ray in range(_RAYS + 1))})
        rays = [(self._limit(eye, end), end) for end in (step(eye, ahead + angle, far) for angle in turns)]
        slices = [shapely.Polygon([a, b, b_end, a_end]) for (a, a_end), (b, b_end) in pairwise(rays) if a and b]
        return shapely.union_all([behind, *(each for each in slices if each.is_valid)], grid_size=1e-6)

    def _smothers(self, eye_height: float, target_height: float) -> bool:
        return self.height > max(eye_height, target_height) and 2 * self.shape.radius > self.depth

    def _limit(self, eye: Point, target: Point) -> Point | None:
        """Where sight gives out, if it does before the target."""
        length, left = distance(eye, target), self.depth + TOLERANCE
        cuts = sorted({0.0, 1.0, *(crossing(eye, target, a, b) or 0.0 for a, b in self.shape.edges())})
        for first, last in pairwise(cuts):
            if self.shape.contains(between(eye, target, (first + last) / 2)):
                if (last - first) * length > left:
                    return between(eye, target, first + left / length)
                left -= (last - first) * length
        return None
