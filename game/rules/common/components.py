"""The components that mean the same in more than one rule set."""

from typing import ClassVar

from game.engine.world import Component, Span
from game.geometry.plane import Point


class Acted(Component, frozen=True, tag="acted"):
    """On a group that has had its go in this phase."""

    lasts: ClassVar[Span] = "phase"


class Undeployed(Component, frozen=True, tag="undeployed"):
    """On a group that its player has yet to set down: where the scenario would have put it."""

    at: Point
    facing: float
