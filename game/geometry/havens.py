"""Ground that a rule puts out of a weapon's reach, in the form of obstacles so that every overlay shows it."""

from shapely.geometry.base import BaseGeometry

from game.geometry.plane import Point
from game.geometry.shapes import Shape
from game.geometry.sight import Obstacle

ANY_HEIGHT = 1e4


class Haven(Obstacle, frozen=True):
    """It hides whatever stands on it, and nothing beyond."""

    def hides(self, eye: Point, eye_height: float, target: Point, target_height: float) -> bool:
        return self.shape.contains(target)

    def shadow(self, eye: Point, eye_height: float, target_height: float, reach: float) -> BaseGeometry:
        return self.shape.polygon


class Screen(Obstacle, frozen=True):
    """It hides only what stands in the area that it `guards`."""

    guards: Shape

    def hides(self, eye: Point, eye_height: float, target: Point, target_height: float) -> bool:
        return self.guards.contains(target) and Obstacle.hides(self, eye, eye_height, target, target_height)

    def shadow(self, eye: Point, eye_height: float, target_height: float, reach: float) -> BaseGeometry:
        return Obstacle.shadow(self, eye, eye_height, target_height, reach).intersection(self.guards.polygon)
