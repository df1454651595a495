"""Marks on the board. Rules say what a mark means; the window chooses its colours."""

from typing import Literal

from msgspec import Struct
from shapely.geometry.base import BaseGeometry

from game.geometry.plane import Point
from game.geometry.shapes import Shape

Ink = Literal[
    "arc",  # where a weapon can fire
    "band",  # a range or speed band's limit, or an arc shown for reference: outline only
    "dead",  # ground hidden from a weapon
    "reach",  # where a piece may move or deploy
    "route",  # the way that a piece will go
    "sight",  # a line of fire
    "template",
    "scatter",  # how far a template may stray
    "hit",  # a model that is sure to be hit
    "partial",  # a model that may be hit
    "threat",  # an enemy that can shoot back
    "shield",  # a field that stops shots
    "veil",  # a field that spoils aim
    "track",  # where something will go of its own accord
    "fault",  # the cause of a refusal
]


class Area(Struct, frozen=True):
    """Any polygon or collection of polygons, holes included."""

    ink: Ink
    geometry: BaseGeometry


class Outline(Struct, frozen=True):
    ink: Ink
    shape: Shape


class Trail(Struct, frozen=True):
    ink: Ink
    points: tuple[Point, ...]


class Tag(Struct, frozen=True):
    """A few words in a pill."""

    ink: Ink
    at: Point
    text: str


class Ghost(Struct, frozen=True):
    """A piece as it would stand. `twist` replaces the turn of its twisting sprites."""

    piece: str
    at: Point
    facing: float
    twist: float | None = None


Overlay = Area | Outline | Trail | Tag | Ghost
